"""Pictures of mistakes: the truth in cyan and the prediction in magenta."""

from collections.abc import Iterable

import cv2
import numpy as np

from synthgen.dataset.view import View
from synthgen.geometry.vectors import Array
from synthgen.people.anatomy import COCO_KEYPOINTS

_SIZE = np.array([360, 270])
_TRUE, _PREDICTED = (0, 240, 255), (255, 60, 220)
_ROOM = 1.8  # the crop's size over the box's
_NARROWEST_PX = 120

_SIDE_BONES = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
BONES = np.array(
    [
        [COCO_KEYPOINTS.index(name) for name in ends]
        for ends in (
            *((f"{s}_{a}", f"{s}_{b}") for a, b in _SIDE_BONES for s in ("left", "right")),
            *((f"{side}_shoulder", f"{side}_hip") for side in ("left", "right")),
            *((f"left_{name}", f"right_{name}") for name in ("shoulder", "hip")),
        )
    ]
)


def box_lines(boxes: Array) -> Array:
    """(4 N, 2, 2) ends of the sides, with pixel centres at integers."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    boxes = np.reshape(boxes, (-1, 1, 4))
    rings = boxes[..., :2] + corners * boxes[..., 2:] - 0.5
    return np.stack([rings[:, :-1], rings[:, 1:]], axis=2).reshape(-1, 2, 2)


def bone_lines(joints: Array) -> Array:
    """Of (17, 2) pixels, which are NaN where unknown."""
    return joints[BONES]


def close_up(view: View, box: Array, true: Iterable[Array], predicted: Iterable[Array]) -> Array:
    """The surroundings of a box, with lines between (2, 2) ends drawn on them."""
    full = np.array([view.width, view.height])
    zoom = min((_SIZE / np.maximum(box[2:] * _ROOM, 1)).min(), _SIZE[0] / _NARROWEST_PX)
    zoom = max(zoom, (_SIZE / full).min())
    slack = full - _SIZE / zoom
    centred = box[:2] + box[2:] / 2 - _SIZE / zoom / 2
    corner = np.where(slack > 0, np.clip(centred, 0, np.abs(slack)), slack / 2)
    picture = cv2.warpAffine(view.image, np.column_stack([np.eye(2), -corner]) * zoom, tuple(_SIZE))
    for lines, colour in ((predicted, _PREDICTED), (true, _TRUE)):
        for ends in (ends for ends in lines if np.isfinite(ends).all()):
            start, end = np.clip((ends - corner) * zoom, -1e4, 1e4).round().astype(int).tolist()
            cv2.line(picture, start, end, colour, 2, cv2.LINE_AA)
    return picture


def tinted(view: View, wrongness: Array) -> Array:
    """The whole picture, magenta by (H, W) shares."""
    share = 0.7 * np.clip(wrongness, 0, 1)[..., None]
    return reduced((view.image * (1 - share) + share * _PREDICTED).astype(np.uint8))


def reduced(picture: Array) -> Array:
    zoom = min(_SIZE[0] / picture.shape[1], 1)
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
