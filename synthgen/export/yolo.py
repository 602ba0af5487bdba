"""Ultralytics' YOLO: boxes, polygons or poses, as shares of the picture's width and height."""

import logging
from collections.abc import Callable

import numpy as np
import yaml

from synthgen.dataset.objects import Object, Record
from synthgen.dataset.view import View
from synthgen.export.folder import Folder
from synthgen.export.polygons import outline
from synthgen.export.source import Source, grouped_name, numbers
from synthgen.geometry.vectors import Array
from synthgen.people.anatomy import COCO_KEYPOINTS, FOOT_KEYPOINTS

log = logging.getLogger(__name__)


def class_ids(header: Record) -> list[int]:
    """Our category of each YOLO class, for boxes and segments."""
    return [category["id"] for category in header["categories"] if category["is_thing"]]


def write_boxes(source: Source, out: Folder) -> None:
    _write_things(source, out, _box)


def write_segments(source: Source, out: Folder) -> None:
    _write_things(source, out, _polygon)


def write_poses(source: Source, out: Folder) -> None:
    names = COCO_KEYPOINTS + (FOOT_KEYPOINTS if source.options.feet else ())

    def rows(view: View) -> list[str]:
        return [
            f"0 {numbers([*_box(view, item), *_keypoints(view, item, len(names))], 6)}"
            for item in source.kept(view)
            if item.is_person
        ]

    flips = [names.index(_mirrored(name)) for name in names]
    details = {"names": {0: "person"}, "kpt_shape": [len(names), 3], "flip_idx": flips}
    _write(source, out, rows, details)


def _write_things(source: Source, out: Folder, shape: Callable[[View, Object], Array]) -> None:
    ids, names = class_ids(source.dataset.header), source.dataset.categories
    classes = {category: number for number, category in enumerate(ids)}

    def rows(view: View) -> list[str]:
        return [
            f"{classes[item.category]} {numbers(shape(view, item), 6)}"
            for item in source.kept(view)
        ]

    _write(source, out, rows, {"names": dict(enumerate(names[category] for category in ids))})


def _write(source: Source, out: Folder, rows: Callable[[View], list[str]], details: Record) -> None:
    filled: dict[str, None] = {}
    for shot in source.shots():
        filled[shot.split] = None
        for view in source.views(shot):
            stem, picture = f"{shot.split}/{grouped_name(view)}", view.path("image")
            out.link(f"images/{stem}{picture.suffix}", picture)
            out.write_lines(f"labels/{stem}.txt", rows(view))
    # With no `path`, Ultralytics looks beside this file, so that the folder can be moved.
    folders = {role: f"images/{split}" for role, split in _roles(list(filled)).items()}
    out.write("data.yaml", yaml.safe_dump(folders | details, sort_keys=False, allow_unicode=True))


def _roles(splits: list[str]) -> dict[str, str]:
    """Ultralytics insists on `train` and `val`. The first shot's split is the largest."""
    train = "train" if "train" in splits or not splits else splits[0]
    others = [name for name in splits if name != train]
    if not others:
        log.warning("Only one split has shots, so data.yaml validates on the training pictures.")
    val = min(others, key=lambda name: (name != "val", name == "test"), default=train)
    return {"train": train, "val": val} | ({"test": "test"} if "test" in others else {})


def _box(view: View, item: Object) -> Array:
    assert item.bbox
    corner, size = np.reshape(item.bbox, (2, 2))
    return (np.array([corner + size / 2, size]) / (view.width, view.height)).ravel()


def _polygon(view: View, item: Object) -> Array:
    assert item.bbox
    if min(item.bbox[2:]) == 1:  # The centres of its pixels enclose nothing.
        centre, size = _box(view, item).reshape(2, 2)
        return centre + size / 2 * [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    corners = outline(view.ids == item.id)
    corners = np.resize(corners, (max(len(corners), 3), 2))  # Fewer would be taken for a box.
    return (corners + 0.5) / (view.width, view.height)


def _keypoints(view: View, item: Object, count: int) -> Array:
    points = item.keypoints[:count]
    points[:, :2] = (points[:, :2] + 0.5) / (view.width, view.height) * (points[:, 2:] > 0)
    return points.ravel()


def _mirrored(name: str) -> str:
    return name.replace("left", "right") if "left" in name else name.replace("right", "left")
