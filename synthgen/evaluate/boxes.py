"""Overlaps of boxes, and telling when predictions are written in another convention."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pycocotools import mask as rle

from synthgen.errors import SynthgenError
from synthgen.evaluate.detections import Detections
from synthgen.evaluate.ranking import Pairs
from synthgen.evaluate.truth import Truth, spans
from synthgen.geometry.vectors import Array

_FORMATS = {"xywh": "a corner and a size", "xyxy": "two corners", "cxcywh": "a centre and a size"}
_NETWORK_SIZES = (320, 416, 512, 640, 800, 1024, 1280, 1333)
_SAMPLED_VIEWS, _SAMPLED_IN_EACH = 100, 20


def iou(found: Array, true: Array, over_found: bool = False) -> Array:
    """(D, N) of boxes. `over_found` divides by the found box's area instead of the union."""
    if not len(found) or not len(true):
        return np.zeros((len(found), len(true)))
    return rle.iou(found, true, np.full(len(true), over_found, np.uint8))


def box_pairs(found: Detections, truth: Truth, boxes: Array, among: Array, least: float) -> Pairs:
    """With the objects where `among` is true, whose boxes are `boxes`."""

    def overlaps(rows: slice, objects: Array) -> tuple[Array, Array]:
        return iou(found.box[rows], boxes[objects]), iou(found.box[rows], boxes[objects], True)

    return Pairs.of(found, truth, np.flatnonzero(among), overlaps, least)


def as_xywh(boxes: Array, box_format: str | None) -> Array:
    first, second = boxes[:, :2], boxes[:, 2:]
    if box_format == "xyxy":
        return np.hstack([first, second - first])
    return np.hstack([first - second / 2, second]) if box_format == "cxcywh" else boxes


def check_boxes(path: Path, found: Detections, truth: Truth, true_boxes: Array) -> None:
    """Refuses boxes that would fit the truth far better if they were read in another way.

    A stated --box-format is trusted.
    """
    if not len(found.view):
        return
    if np.abs(found.box).max() <= 2:
        raise SynthgenError(f"The boxes in {path} are shares of the picture. Give them in pixels.")
    for row in np.flatnonzero((found.box[:, 2:] < 0).any(axis=1))[:1]:
        raise SynthgenError(
            f"{path} has a box with a negative size in {truth.name(found.view[row])}. Boxes are "
            "left, top, width and height, unless --box-format says otherwise."
        )
    if truth.options.box_format:
        return
    shared = np.intersect1d(found.view, truth.view)
    views = shared[:: len(shared) // _SAMPLED_VIEWS + 1]
    sample = found[np.isin(found.view, views)].surest(_SAMPLED_IN_EACH)
    ours, theirs = spans(truth.view, len(truth)), spans(sample.view, len(truth))

    def hits(boxes: Array) -> int:
        overlaps = (iou(boxes[theirs[view]], true_boxes[ours[view]]) for view in views)
        return sum(int((overlap.max(axis=0) >= 0.5).sum()) for overlap in overlaps)

    counts = {cause: hits(boxes) for cause, boxes in _other_readings(sample, truth)}
    cause, given = max(counts, key=counts.__getitem__), hits(sample.box)
    possible = min(len(sample.view), np.isin(truth.view, views).sum())
    if counts[cause] >= max(2 * given + 3, possible / 4):
        raise SynthgenError(
            f"The boxes in {path} seem to be {cause} Read that way, {counts[cause]} of a sample "
            f"match the truth, against {given}. To score them as they are, pass --box-format "
            f"{found.usual_format}."
        )


def _other_readings(sample: Detections, truth: Truth) -> Iterator[tuple[str, Array]]:
    written = sample.box.copy()
    written[:, :2] += written[:, 2:] / 2 * sample.is_yolo
    for name, meaning in _FORMATS.items():
        yield f"{meaning}: pass --box-format {name}.", as_xywh(written, name)
    size = np.column_stack([truth.width, truth.height] * 2)[sample.view]
    fix = "scale them back to the picture's own size."
    for factor in (0.25, 0.5, 2, 4):
        yield f"for pictures resized by {factor:g}: {fix}", sample.box / factor
    for side in _NETWORK_SIZES:
        for shape, before in (
            (f"{side} x {side}", size),
            (f"{side} on the longer side", size.max(axis=1, keepdims=True)),
            (f"{side} on the shorter side", size.min(axis=1, keepdims=True)),
        ):
            yield f"for pictures resized to {shape}: {fix}", sample.box * before / side
