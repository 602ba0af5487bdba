"""Choosing a few views of a dataset of any size. The same dataset always gives the same ones."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.seeds import Seed

T = TypeVar("T")


@dataclass(frozen=True)
class Place:
    shot: Shot
    frame: int
    camera: str

    def view(self, later: int = 0) -> View:
        return self.shot.view(self.frame + later, self.camera)


def some(items: Sequence[T], count: int, *address: str | int) -> list[T]:
    """In their own order. At random, since even steps would keep time with splits and matrices."""
    if len(items) <= count:
        return list(items)
    chosen = Seed(0).stream("sample", *address).choice(len(items), count, replace=False)
    return [items[index] for index in sorted(chosen)]


def places(shots: Sequence[Shot], count: int, video_step: int = 1) -> list[Place]:
    """At most `count`, shared evenly by the shots. A video offers one frame in `video_step`."""
    chosen: list[Place] = []
    for shot in some(shots, count, "shots"):
        frames = range(0, shot.frames, video_step if shot.frame_rate else 1)
        cells = range(len(frames) * len(shot.cameras))
        for cell in some(cells, math.ceil(count / len(shots)), "views", shot.index):
            frame, camera = divmod(cell, len(shot.cameras))
            chosen.append(Place(shot, frames[frame], shot.cameras[camera]))
    return some(chosen, count, "places")


@contextmanager
def trusting(root: Path) -> Iterator[None]:
    """Explains a record that is JSON but does not hold what it should."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise SynthgenError(
            f"A record in {root} cannot be used ({error!r}). `synthgen check` finds damaged ones."
        ) from error


def no_shots(root: Path) -> SynthgenError:
    return SynthgenError(f"{root} has no finished shots. Run `synthgen render` to make them.")
