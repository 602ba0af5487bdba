"""Predictions of objects, from COCO results or YOLO's text files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from synthgen.errors import SynthgenError
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.files import read_json, read_rows, unusable
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array
from synthgen.people.anatomy import COCO_KEYPOINTS

JOINTS = len(COCO_KEYPOINTS)
MOST_IN_A_VIEW = 5000
# COCO's joints, then with the feet, with our hands, and all of COCO-WholeBody.
_SKELETONS = (JOINTS, 23, 65, 133)
_YOLO_POSES = {5 + n * size + score: size for n in (17, 23) for size in (2, 3) for score in (0, 1)}


@dataclass(frozen=True)
class Detections:
    view: Array  # (D,)
    label: Array  # (D,) the model's own number for the class
    score: Array  # (D,)
    box: Array  # (D, 4) as written, until a task makes them xywh; NaN if there is none
    joints: Array  # (D, 17, 3), or (D, 0, 3)
    is_yolo: bool = False  # Coordinates are then shares of the picture, until `placed`.

    @property
    def usual_format(self) -> str:
        return "cxcywh" if self.is_yolo else "xywh"

    def __getitem__(self, rows: Array | slice) -> "Detections":
        columns = (self.view, self.label, self.score, self.box, self.joints)
        view, label, score, box, joints = (column[rows] for column in columns)
        return Detections(view, label, score, box, joints, self.is_yolo)

    def placed(self, truth: Truth) -> "Detections":
        """Those of the scored views, in pixels, sorted by view and then from the surest."""
        view = truth.numbered(self.view)
        order = np.lexsort((-self.score, view))
        found = replace(self, view=view)[order[view[order] >= 0]]
        if len(counts := np.bincount(found.view)) and counts.max() > MOST_IN_A_VIEW:
            raise SynthgenError(
                f"{truth.name(int(counts.argmax()))} has {counts.max():,} predictions, and the "
                f"limit is {MOST_IN_A_VIEW:,}. Keep the surest."
            )
        if not self.is_yolo:
            return found
        size = np.column_stack([truth.width, truth.height])[found.view]
        joints = found.joints.copy()
        joints[..., :2] = joints[..., :2] * size[:, None] - 0.5
        return replace(found, box=found.box * np.tile(size, 2), joints=joints)

    def surest(self, count: int) -> "Detections":
        """At most this many in each view, of detections that have been placed."""
        return self[np.arange(len(self.view)) - np.searchsorted(self.view, self.view) < count]


def read_detections(
    path: Path, catalogue: Catalogue, field: str, notes: list[str]
) -> tuple[Detections, Array]:
    """With the views that they speak of. `field` is bbox, keypoints or keypoints_3d."""
    is_text = path.is_dir() or path.suffix.lower() == ".txt"
    if is_text and field != "keypoints_3d" and (path.is_dir() or path.stat().st_size):
        return _read_yolo(path, catalogue, field == "keypoints", notes)
    found = _read_coco(path, catalogue, field, notes)
    return found, np.unique(found.view)


def _read_coco(file: Path, catalogue: Catalogue, field: str, notes: list[str]) -> Detections:
    entries = read_json(file)
    if isinstance(entries, dict):
        entries = entries.get("annotations")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise SynthgenError(
            f"{file} is not COCO results: a list of {{image_id, category_id, {field}, score}}."
        )
    ids = [entry.get("image_id", entry.get("file_name")) for entry in entries]
    for place in (n for n, image in enumerate(ids) if type(image) not in (int, str, float)):
        raise SynthgenError(f"{file}: entry {place + 1} has no image_id that is a number or name.")
    views = {image: catalogue.view_of_image(image, file) for image in dict.fromkeys(ids)}

    def column(key: str, size: int, default: float | None = None) -> Array:
        if default is not None and not any(key in entry for entry in entries):
            return np.full((len(entries), size), default, float)
        return _numbers(file, key, [entry.get(key) for entry in entries], size)

    if entries and field != "keypoints_3d" and not any("score" in entry for entry in entries):
        notes.append(_no_scores(file))
    joints = np.empty((len(entries), 0, 3))
    if field != "bbox":
        joints = _joints(file, field, [entry.get(field) for entry in entries])
    return Detections(
        np.array([views[image] for image in ids], int),
        column("category_id", 1, None if field == "bbox" else 1)[:, 0],
        column("score", 1, 1)[:, 0],
        column("bbox", 4, None if field == "bbox" else np.nan),
        joints,
    )


def _joints(file: Path, key: str, values: list[Any]) -> Array:
    first = _flat(values[:1])
    size = first.size if first is not None and first.size / 3 in _SKELETONS else 3 * JOINTS
    return _numbers(file, key, values, size).reshape(len(values), size // 3, 3)[:, :JOINTS]


def _numbers(file: Path, key: str, values: list[Any], size: int) -> Array:
    """(D, size)."""
    if (table := _flat(values)) is not None and table.size == len(values) * size:
        table = table.reshape(len(values), size)
        place = next(iter(unusable(table)), None)
        if place is None:
            return table
    else:
        sizes = (None if (row := _flat(value)) is None else row.size for value in values)
        place = next((n for n, found in enumerate(sizes) if found != size), 0)
    wanted = "a number" if size == 1 else f"{size} numbers"
    raise SynthgenError(
        f"{file}: entry {place + 1} needs {wanted} as its {key}, and has {values[place]!r:.60}."
    )


def _flat(values: Any) -> Array | None:
    try:
        return np.array(values, float).ravel()
    except (ValueError, TypeError):
        return None


def _read_yolo(
    path: Path, catalogue: Catalogue, has_joints: bool, notes: list[str]
) -> tuple[Detections, Array]:
    files, tables, has_scores = catalogue.view_files(path, [".txt"]), [], True
    layout = "class cx cy w h " + ("x y v ... score" if has_joints else "score")
    for view, file in files.items():
        rows = read_rows(file, [*_YOLO_POSES, *([] if has_joints else [5, 6])], layout)
        if len(rows) and np.abs(rows[:, 1:5]).max() > 2:
            raise SynthgenError(
                f"{file} has pixels. YOLO's boxes are shares of the picture's size."
            )
        size = _YOLO_POSES.get(rows.shape[1], 2)
        is_scored = (rows.shape[1] - 5) % size == 1
        has_scores &= is_scored or not len(rows)
        table = np.ones((len(rows), 7 + 3 * JOINTS * has_joints))
        table[:, 0], table[:, 1] = view, rows[:, -1] if is_scored else 1
        table[:, 2:7] = rows[:, :5]
        if has_joints:
            for axis in (0, 1):
                table[:, 7 + axis :: 3] = rows[:, 5 + axis :: size][:, :JOINTS]
        tables.append(table)
    if not has_scores:
        notes.append(_no_scores(path) + " Ultralytics writes them with save_conf=True.")
    table = np.concatenate([np.empty((0, 7 + 3 * JOINTS * has_joints)), *tables])
    joints = table[:, 7:].reshape(len(table), JOINTS * has_joints, 3)
    found = Detections(
        table[:, 0].astype(int), table[:, 2], table[:, 1], table[:, 3:7], joints, True
    )
    return found, np.array(list(files), int)


def _no_scores(path: Path) -> str:
    return f"{path} has predictions with no score, which all count as equally sure."
