"""What every task provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.resampling import Resampling
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.truth import Needs, Truth
from synthgen.geometry.vectors import Array

_MOST_EXAMPLES = 10


@dataclass(frozen=True)
class Metric:
    meaning: str
    is_error: bool = False  # Lower is better.
    unit: str = ""  # One that has none is a share, which is at most 1.


@dataclass(frozen=True)
class Curves:
    title: str
    lines: Mapping[str, tuple[Array, Array]]
    x_label: str
    y_label: str
    log_x: bool = False
    y_range: tuple[float, float] | None = (0, 1)


@dataclass(frozen=True)
class Example:
    view: int
    caption: str
    draw: Callable[[View], Array]  # (H, W, 3) uint8 RGB


class Task(ABC):
    """One set of predictions: read, then matched with the truth once, then measured many times."""

    metrics: ClassVar[Mapping[str, Metric]]  # The first is the headline.
    takes: ClassVar[tuple[str, ...]] = ()  # its options, besides those of every task
    alignments: ClassVar[tuple[str, ...]] = ("none",)  # what --align may be

    predicted: Array  # the catalogue's views for which it has predictions
    scored: Array | None = None  # the truth's objects that count, if it scores objects

    def __init__(self, path: Path, catalogue: Catalogue) -> None:
        self.path, self.options = path, catalogue.options
        self.notes: list[str] = []
        self.read(catalogue)

    @abstractmethod
    def read(self, catalogue: Catalogue) -> None: ...

    @classmethod
    def needs(cls, tasks: Sequence["Task"]) -> Needs:
        """For all the sets that are compared."""
        return Needs()

    @abstractmethod
    def match(self, truth: Truth, resampling: Resampling) -> None: ...

    @abstractmethod
    def measure(self, part: Slice) -> dict[str, Array]:
        """Each metric of the data itself, followed by that of each resample."""

    def breakdowns(self) -> dict[str, dict[str, float]]:
        """Such as an error for each joint."""
        return {}

    def curves(self, parts: Sequence[Slice]) -> list[Curves]:
        return []

    def examples(self) -> dict[str, list[Example]]:
        """The worst cases, under their headings."""
        return {}

    def require_every_view(self, truth: Truth) -> None:
        """Or none, which scores zero."""
        missing = np.flatnonzero(~np.isin(truth.chosen, self.predicted))
        if len(missing) and len(self.predicted):
            raise SynthgenError(
                f"{self.path} has nothing for {len(missing):,} of {len(truth):,} views, such as "
                f"{truth.name(missing[0])}. Predict them, choose with --camera or --split, or pass "
                "--skip-missing."
            )


def worst(badness: Array, kinds: Iterable[object]) -> list[int]:
    """The rows with the most badness, if they have any, and only one of each kind."""
    order, keys = np.argsort(-np.nan_to_num(badness), kind="stable"), list(kinds)
    first: dict[object, int] = {}
    for row in order[badness[order] > 0].tolist():
        first.setdefault(keys[row], row)
        if len(first) == _MOST_EXAMPLES:
            break
    return list(first.values())


def require_video(truth: Truth, task: str) -> None:
    if not truth.frame_rate.all():
        raise SynthgenError(f"{task} needs video, and these are stills. Render with a frame_rate.")
