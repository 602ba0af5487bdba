"""A stored dataset as a sequence of views."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from synthgen.dataset.layout import StoredDataset
from synthgen.dataset.matching import Wanted
from synthgen.dataset.objects import Record
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.errors import SynthgenError, suggest
from synthgen.geometry.vectors import Array

Names = str | Iterable[str] | None


class Dataset(Sequence[View]):
    """The views of the shots that were finished when it was opened, by shot, frame and camera.

    It holds no open file, and 12 bytes for each view, so it can be pickled or forked.
    """

    def __init__(self, path: str | Path) -> None:
        self._stored = StoredDataset(Path(path).expanduser().absolute())
        self.root = self._stored.root
        self.header: Record = self._stored.header()
        self._shots = np.array(self._stored.finished(), np.int32)

    def __repr__(self) -> str:
        return f"Dataset({str(self.root)!r}: {len(self)} views in {len(self._shots)} shots)"

    @property
    def splits(self) -> list[str]:
        return list(self.header["recipe"]["splits"])

    @property
    def categories(self) -> dict[int, str]:
        return {category["id"]: category["name"] for category in self.header["categories"]}

    @property
    def keypoint_names(self) -> list[str]:
        return self.header["keypoints"]

    @property
    def shot_indices(self) -> list[int]:
        return self._shots.tolist()

    def shot(self, index: int) -> Shot:
        """By its own number, whatever shots are missing before it."""
        return Shot(self._stored.shot(index).folder, index)

    def shots(self) -> Iterator[Shot]:
        """Each shot that has a view here. A shot itself is never filtered."""
        return map(self.shot, self.shot_indices)

    @cached_property
    def _rows(self) -> Array:
        """(N, 3) shot, frame, and the camera's place among the shot's."""
        return _stacked(_all_rows(shot) for shot in self.shots())

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "View | Dataset":
        if isinstance(index, slice):
            return self._of(self._rows[index])
        number, frame, camera = self._rows[index].tolist()
        shot = self.shot(number)
        return shot.view(frame, shot.cameras[camera])

    def __iter__(self) -> Iterator[View]:
        for shot, rows in self._runs():
            yield from _views(shot, rows)

    def filter(
        self,
        split: Names = None,
        camera: Names = None,
        where: Callable[[View], bool] | None = None,
        **attributes: Any,
    ) -> "Dataset":
        """The views that meet every condition.

        An attribute is given a value, a list or set of values, or a function of the value. Those
        that are not the shot's or the frame's must all hold for one object that can be seen.
        """
        splits, cameras, wanted = _listed(split), _listed(camera), Wanted(attributes)
        _require("split", splits, self.splits)
        kept, known_cameras = [], set()
        for shot, rows in self._runs():
            known_cameras.update(shot.cameras)
            if (splits is not None and shot.split not in splits) or not wanted.suits_shot(shot):
                continue
            if cameras is not None:
                rows = rows[np.isin(shot.cameras, cameras)[rows[:, 2]]]
            if where or not wanted.is_settled_by(shot):
                views = _views(shot, rows)
                rows = rows[[wanted.suits(v) and (not where or bool(where(v))) for v in views]]
            kept.append(rows)
        _require("camera", cameras, sorted(known_cameras))
        wanted.require_known()
        return self._of(_stacked(kept))

    def _runs(self) -> Iterator[tuple[Shot, Array]]:
        for rows in np.split(self._rows, np.flatnonzero(np.diff(self._rows[:, 0])) + 1):
            if len(rows):
                yield self.shot(int(rows[0, 0])), rows

    def _of(self, rows: Array) -> "Dataset":
        subset = copy(self)
        subset._rows, subset._shots = rows, np.unique(rows[:, 0])
        return subset


def _all_rows(shot: Shot) -> Array:
    grid = np.mgrid[shot.index : shot.index + 1, : shot.frames, : len(shot.cameras)]
    return grid.reshape(3, -1).T


def _stacked(rows: Iterable[Array]) -> Array:
    return np.concatenate([np.empty((0, 3)), *rows]).astype(np.int32)


def _views(shot: Shot, rows: Array) -> Iterator[View]:
    if np.array_equal(rows, _all_rows(shot)):
        return shot.views()
    return (shot.view(frame, shot.cameras[camera]) for _, frame, camera in rows.tolist())


def _listed(names: Names) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _require(what: str, names: list[str] | None, valid: list[str]) -> None:
    for name in names or ():
        if valid and name not in valid:
            raise SynthgenError(f"{name!r} is not a {what} here. {suggest(name, valid)}")
