"""The lines of a KITTI label file."""

import numpy as np

from synthgen.dataset.objects import Box, Box3d, Object
from synthgen.dataset.view import View
from synthgen.export.classes import CLASSES
from synthgen.export.source import Source
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, Y, norm
from synthgen.scene.taxonomy import Category

# The visible shares below which a thing is partly and heavily occluded. KITTI's were judged by eye.
_OCCLUSION_STEPS = (0.9, 0.5)
_NO_BOX_3D = "-1 -1 -1 -1000 -1000 -1000 -10"
_RIDDEN_WITHIN = 1.0  # metres between the centres of a rider's box and their cycle's


def label_lines(source: Source, view: View, level_from_camera: Transform) -> list[str]:
    lines = []
    for group in _groups(view):
        first = group[0]
        if source.ignores(first) or not first.area:
            if shown := [item.bbox for item in group if item.bbox]:
                lines.append(f"DontCare -1 -1 -10 {_ends(view, shown)} {_NO_BOX_3D}")
            continue
        box = _ends(view, [item.bbox_amodal for item in group])
        solid = _enclosing([item.box_3d for item in group])
        width, length, height = solid.size
        foot = level_from_camera.apply(solid.centre) + height / 2 * Y
        right, _, ahead = level_from_camera.rotate(solid.camera_from_box[:, 1])
        rotation_y = np.arctan2(-ahead, right)
        alpha = (rotation_y - np.arctan2(foot[0], foot[2]) + np.pi) % (2 * np.pi) - np.pi
        occluded = sum(first.visible_fraction < step for step in _OCCLUSION_STEPS)
        lines.append(
            f"{_type(first)} {first.truncation:.2f} {occluded} {alpha:.4f} {box} "
            + _text(np.array([height, width, length, *foot, rotation_y]), 4)
        )
    return lines


def _groups(view: View) -> list[list[Object]]:
    """What each label covers. KITTI's Cyclist is a rider together with what they ride."""
    groups = {item.id: [item] for item in view.objects if CLASSES[item.category].kitti}
    cycles = [i for i in view.objects if i.category in (Category.BICYCLE, Category.MOTORCYCLE)]
    for rider in (item for item in view.objects if item.category == Category.RIDER):
        gaps = [norm(cycle.box_3d.centre - rider.box_3d.centre) for cycle in cycles]
        if gaps and min(gaps) < _RIDDEN_WITHIN:
            groups[rider.id] += groups.pop(cycles.pop(int(np.argmin(gaps))).id)
    return list(groups.values())


def _ends(view: View, boxes: list[Box]) -> str:
    """The first and last pixel of them all, as far as they lie in the picture."""
    corners, sizes = np.reshape(boxes, (-1, 2, 2)).swapaxes(0, 1)
    ends = [corners.min(axis=0), (corners + sizes - 1).max(axis=0)]
    return _text(np.clip(ends, 0, (view.width - 1, view.height - 1)).ravel(), 2)


def _enclosing(boxes: list[Box3d]) -> Box3d:
    axes = boxes[0].camera_from_box
    corners = np.concatenate([box.corners for box in boxes]) @ axes
    low, high = corners.min(axis=0), corners.max(axis=0)
    return Box3d(axes @ (low + high) / 2, high - low, axes)


def _type(item: Object) -> str | None:
    is_sitting = item.category == Category.PERSON and item.attributes.get("action") == "sit"
    return "Person_sitting" if is_sitting else CLASSES[item.category].kitti


def _text(values: Array, decimals: int) -> str:
    return " ".join(f"{value:.{decimals}f}" for value in values.tolist())
