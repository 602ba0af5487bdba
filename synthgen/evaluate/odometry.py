"""Camera trajectories, in TUM's format: the camera's pose in a world of the method's choosing."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.spatial.transform import Rotation

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate.alignment import aligned
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.files import read_rows
from synthgen.evaluate.resampling import Means, Resampling
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Curves, Metric, Task, require_video, worst
from synthgen.evaluate.truth import Needs, Truth
from synthgen.geometry.vectors import Array

_LAYOUT = "time x y z qx qy qz qw"
_SAME_TIME = 0.1  # of the time between frames
_LEAST_TRAVEL = 0.01  # metres, below which a fitted scale hides any error; chosen by eye
_PLOTTED = 3


class Odometry(Task):
    metrics: ClassVar = {
        "ATE": Metric("RMS error of position, with each trajectory aligned", True, "m"),
        "RPE": Metric("RMS error of the move from one pose to the next", True, "m"),
        "RPE_rotation": Metric("RMS error of the turn from one pose to the next", True, "deg"),
        "tracked": Metric("The share of frames with a pose, over which errors are taken"),
    }
    takes = ("align",)
    alignments = ("none", "scale")

    def read(self, catalogue: Catalogue) -> None:
        files = catalogue.sequence_files(self.path, [".txt", ".tum", ".csv"])
        self.predicted = np.concatenate([np.empty(0, int), *(views for views, _ in files)])
        self._rows: dict[int, tuple[Path, Array]] = {}  # of each view's sequence
        for views, file in files:
            self._rows |= dict.fromkeys(views.tolist(), (file, read_rows(file, [8], _LAYOUT)))

    @classmethod
    def needs(cls, tasks: Sequence[Task]) -> Needs:
        return Needs(of_view=_world_from_camera)

    def match(self, truth: Truth, resampling: Resampling) -> None:
        require_video(truth, "Odometry")
        self.require_every_view(truth)
        self._truth, self._true = truth, np.array(truth.view_extras)
        self._errors = np.full((len(truth), 3), np.nan)
        self._positions = np.full((len(truth), 3), np.nan)
        self._inverted_errors = np.full(len(truth), np.nan)
        is_left_out = np.zeros(len(truth), bool)
        for views in truth.sequences():
            if self._is_too_still(views):
                is_left_out[views] = True
            elif truth.chosen[views[0]] in self._rows:
                self._match_sequence(views, *self._rows[truth.chosen[views[0]]])
        is_tracked = np.where(is_left_out, np.nan, ~np.isnan(self._errors[:, 0]))
        self._means = Means(truth, resampling, np.column_stack([self._errors**2, is_tracked]))
        if is_left_out.any():
            self.notes.append(
                f"{len(np.unique(truth.sequence[is_left_out]))} sequence(s) of {self.path} are "
                f"left out, such as that of {truth.name(int(is_left_out.argmax()))}: the camera is "
                "still, so --align scale would fit any poses. Score them with --align none."
            )
        if np.nansum(self._inverted_errors**2) * 25 < np.nansum(self._errors[:, 1] ** 2):
            self.notes.append(
                f"The poses in {self.path} fit far better when inverted. TUM's format holds the "
                "camera's place in the world, not the transform from the world to the camera."
            )

    def _is_too_still(self, views: Array) -> bool:
        travel = np.linalg.norm(np.ptp(self._true[views, :3, 3], axis=0))
        return self.options.align == "scale" and bool(travel < _LEAST_TRAVEL)

    def _match_sequence(self, views: Array, file: Path, rows: Array) -> None:
        if len(rows) < 2:  # One pose can be aligned with anything.
            return
        views, rows = self._at_frames(views, file, rows)
        found, true = _poses(file, rows), self._true[views]
        if self._is_too_still(views):  # The method lost track as soon as the camera moved.
            return
        positions, moves, turns = self._compared(found, true)
        self._positions[views] = positions
        self._errors[views, 0] = np.linalg.norm(positions - true[:, :3, 3], axis=1)
        self._errors[views[1:], 1:] = np.column_stack([moves, turns])
        self._inverted_errors[views[1:]] = self._compared(np.linalg.inv(found), true)[1]

    def _at_frames(self, views: Array, file: Path, rows: Array) -> tuple[Array, Array]:
        """The views that have a pose, and their rows. Poses between frames are passed over."""
        times, step = self._truth.time[views], 1 / self._truth.frame_rate[views[0]]
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        middles = (rows[1:, 0] + rows[:-1, 0]) / 2
        nearest = rows[np.searchsorted(middles, times)]
        is_near = np.abs(nearest[:, 0] - times) <= _SAME_TIME * step
        if is_near.sum() < 2 or rows[-1, 0] > times[-1] + step / 2:
            raise SynthgenError(
                f"The times in {file} run from {rows[0, 0]:g} to {rows[-1, 0]:g}. They must be the "
                f"frames' own in seconds: 0 to {times[-1]:g}, in steps of {step:.6g}."
            )
        return views[is_near], nearest[is_near]

    def _compared(self, found: Array, true: Array) -> tuple[Array, Array, Array]:
        """The aligned positions, and each step's error in metres and in degrees."""
        may_scale = self.options.align == "scale"
        positions, scale = aligned(found[:, :3, 3], true[:, :3, 3], may_scale)
        ours, theirs = (np.linalg.inv(poses[:-1]) @ poses[1:] for poses in (true, found))
        theirs[:, :3, 3] *= scale
        wrong = np.linalg.inv(ours) @ theirs
        turns = np.degrees(Rotation.from_matrix(wrong[:, :3, :3]).magnitude())
        return positions, np.linalg.norm(wrong[:, :3, 3], axis=1), turns

    def measure(self, part: Slice) -> dict[str, Array]:
        *squares, tracked = self._means.of(part)
        return dict(zip(self.metrics, [*np.sqrt(squares), tracked]))

    def curves(self, parts: Sequence[Slice]) -> list[Curves]:
        truth, charts = self._truth, []
        for view in worst(self._errors[:, 0], truth.sequence)[:_PLOTTED]:
            views = truth.sequence == truth.sequence[view]
            paths = {"true": self._true[views, :2, 3], "predicted": self._positions[views, :2]}
            lines = {name: (path[:, 0], path[:, 1]) for name, path in paths.items()}
            title = f"From above, worst at {truth.name(view)}"
            charts.append(Curves(title, lines, "East (m)", "North (m)", y_range=None))
        return charts


def _world_from_camera(view: View) -> Array:
    return view.camera.world_from_camera.matrix


def _poses(file: Path, rows: Array) -> Array:
    """(N, 4, 4)."""
    if not np.allclose(np.linalg.norm(rows[:, 4:], axis=1), 1, atol=0.02):
        raise SynthgenError(f"{file} has a quaternion whose length is not 1. A row is `{_LAYOUT}`.")
    poses = np.tile(np.eye(4), (len(rows), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = Rotation.from_quat(rows[:, 4:]).as_matrix(), rows[:, 1:4]
    return poses
