"""3D poses of COCO's 17 joints, in the camera's frame. The root is midway between the hips."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from synthgen.dataset.objects import Object
from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate.alignment import aligned
from synthgen.evaluate.boxes import check_boxes, iou
from synthgen.evaluate.classes import PEOPLE
from synthgen.evaluate.detections import JOINTS, Detections
from synthgen.evaluate.object_task import ObjectTask, described, identities
from synthgen.evaluate.pictures import BONES, bone_lines, close_up
from synthgen.evaluate.resampling import Means, Resampling, mean_of_known
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Example, Metric, Task, worst
from synthgen.evaluate.truth import Needs, Truth, spans
from synthgen.geometry.vectors import Array
from synthgen.people.anatomy import COCO_KEYPOINTS

_HIPS = [COCO_KEYPOINTS.index(name) for name in ("left_hip", "right_hip")]
_SAME_PERSON = 0.3  # the least IoU
_LONGEST_BONE = 5.0  # metres, beyond which the unit must be another
_MM = 1000


class Pose3d(ObjectTask):
    metrics: ClassVar = {
        "MPJPE": Metric("Mean error of a joint, with the roots put together", True, "mm"),
        "PA-MPJPE": Metric("Mean error after the best turn, shift and scale", True, "mm"),
        "root_depth": Metric("Mean error in the root's depth", True, "mm"),
        "bone_length": Metric("Mean error in the lengths of 12 bones", True, "mm"),
        "jitter": Metric("Mean error in a joint's acceleration about the root", True, "m/s^2"),
        "found": Metric("The share of people with a pose, over whom the errors are taken"),
    }
    takes = ("annotations", "classes", "box_format")
    field = "keypoints_3d"

    @classmethod
    def needs(cls, tasks: Sequence[Task]) -> Needs:
        return Needs(PEOPLE, of_object=_joints)

    def match(self, truth: Truth, resampling: Resampling) -> None:
        self._truth, self._true = truth, np.reshape(truth.object_extras, (-1, JOINTS, 3))
        found = self.of_categories(self.detections.placed(truth), PEOPLE)
        self._check(found)
        self.scored = counted = ~truth.is_ignored
        by = np.where(counted, self._assigned(found), -1)
        poses = np.append(found.joints, np.full((1, JOINTS, 3), np.nan), axis=0)[by]
        self._offsets = (poses - _root(poses)) - (self._true - _root(self._true))
        fitted = poses.copy()
        fitted[by >= 0] = aligned(poses[by >= 0], self._true[by >= 0], may_scale=True)[0]
        errors = {
            "MPJPE": _MM * _lengths(self._offsets).mean(axis=1),
            "PA-MPJPE": _MM * _lengths(fitted - self._true).mean(axis=1),
            "root_depth": _MM * np.abs(_root(poses) - _root(self._true))[:, 0, 2],
            "bone_length": _MM * np.abs(_bones(poses) - _bones(self._true)).mean(axis=1),
            "jitter": self._jitter(),
            "found": by >= 0,
        }
        table = np.column_stack([errors[name] for name in self.metrics])[counted]
        self._means = Means(truth, resampling, table, np.flatnonzero(counted))

    def _check(self, found: Detections) -> None:
        if not len(found.view):
            return
        if (bone := np.median(_bones(found.joints))) > _LONGEST_BONE:
            raise SynthgenError(f"A typical bone in {self.path} is {bone:.0f} long. Give metres.")
        if not np.isnan(found.box).any():
            check_boxes(self.path, found, self._truth, self._truth.box)
        if np.median(np.abs(_root(found.joints)[..., 2])) < 0.1:
            self.notes.append(
                f"The poses in {self.path} have their root at the camera, so root_depth means "
                "nothing, and only a bbox can tell which of several people each is."
            )

    def _assigned(self, found: Detections) -> Array:
        """(N,) each person's pose, or -1: by boxes if there are any, or else by distance."""
        truth, by = self._truth, np.full(len(self._true), -1)
        for rows, people in zip(spans(found.view, len(truth)), spans(truth.view, len(truth))):
            if np.isnan(found.box[rows]).any():
                merit = 1 / (1 + _lengths(found.joints[rows, None] - self._true[people]).mean(-1))
            else:
                merit = iou(found.box[rows], truth.box[people])
                merit[merit < _SAME_PERSON] = 0
            poses, whose = linear_sum_assignment(merit, maximize=True)
            is_match = merit[poses, whose] > 0
            by[people.start + whose[is_match]] = rows.start + poses[is_match]
        return by

    def _jitter(self) -> Array:
        """(N,) NaN unless the person has a pose in the frames before and after."""
        truth, jitter = self._truth, np.full(len(self._true), np.nan)
        keys = np.column_stack([truth.frame[truth.view], truth.id, truth.sequence[truth.view]])
        order = np.lexsort(keys.T)
        follows = (np.diff(keys[order], axis=0) == (1, 0, 0)).all(axis=1)
        is_inner = follows[:-1] & follows[1:]
        inner = order[1:-1][is_inner]
        rate = truth.frame_rate[truth.view[inner]]
        change = _lengths(np.diff(self._offsets[order], 2, axis=0)[is_inner]).mean(axis=1)
        jitter[inner] = np.where(rate > 0, change * rate**2, np.nan)
        return jitter

    def measure(self, part: Slice) -> dict[str, Array]:
        return dict(zip(self.metrics, self._means.of(part)))

    def breakdowns(self) -> dict[str, dict[str, float]]:
        errors = _MM * mean_of_known(_lengths(self._offsets), axis=0)
        return {"Error by joint (mm)": dict(zip(COCO_KEYPOINTS, errors))}

    def examples(self) -> dict[str, list[Example]]:
        truth, errors = self._truth, _MM * _lengths(self._offsets).mean(axis=1)
        examples = [
            Example(
                truth.view[item],
                f"{described(truth, item)}: {errors[item]:.0f} mm out",
                partial(self._draw, item),
            )
            for item in worst(errors, identities(truth))
        ]
        return {"The worst poses, drawn from the true root": examples}

    def _draw(self, item: int, view: View) -> Array:
        poses = (self._true[item], self._true[item] + self._offsets[item])
        true, predicted = (bone_lines(view.camera.project(pose)) for pose in poses)
        return close_up(view, self._truth.box[item], true, predicted)


def _joints(person: Object) -> Array:
    return np.array(person.record["keypoints_3d"][:JOINTS], float)


def _root(poses: Array) -> Array:
    return poses[:, _HIPS].mean(axis=1, keepdims=True)


def _lengths(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def _bones(poses: Array) -> Array:
    return _lengths(poses[:, BONES[:, 0]] - poses[:, BONES[:, 1]])
