"""Pairs of pictures of one person in one shot, as PATN and APS read them."""

import logging
from collections import defaultdict
from contextlib import ExitStack
from typing import BinaryIO

import cv2
import numpy as np

from synthgen.dataset.objects import Object
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.export.folder import Folder
from synthgen.export.source import Source
from synthgen.geometry.vectors import Array

log = logging.getLogger(__name__)

_SIZE = np.array([192, 256])
_ASPECT = np.array([3, 4])
_MARGIN = 1.1
# A picture with less than any of these shows no pose. Chosen by eye.
_LEAST_SIZE, _LEAST_VISIBILITY, _LEAST_JOINTS = 48, 0.3, 8
# OpenPose's 18 as COCO's keypoints. Each is the middle of two, which differ only for the neck.
_JOINTS = [
    (0, 0),
    (5, 6),
    *((n, n) for n in (6, 8, 10, 5, 7, 9, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3)),
]
_HEADINGS = {"annotation": "name:keypoints_y:keypoints_x", "pairs": "from,to"}

Window = tuple[Array, Array]  # its top left pixel and its size


def write(source: Source, out: Folder) -> None:
    total = 0
    with ExitStack() as stack:
        tables = {}
        for split in source.dataset.splits:
            out.make(split)
            for kind, heading in _HEADINGS.items():
                # PATN spells it so, and APS mostly does not.
                name = f"fasion-resize-{kind}-{split}.csv"
                tables[split, kind] = stack.enter_context(out.open(name))
                tables[split, kind].write(f"{heading}\n".encode())
        for shot in source.shots():
            for camera in source.cameras(shot):
                for names in _write_pictures(
                    source, out, shot, camera, tables[shot.split, "annotation"]
                ):
                    pairs = _pairs(names, source.options.pairs)
                    tables[shot.split, "pairs"].writelines(f"{a},{b}\n".encode() for a, b in pairs)
                    total += len(pairs)
    for split, kind in tables:
        ending = f"resize-{kind}-{split}.csv"
        out.link(f"fashion-{ending}", out.root / f"fasion-{ending}")
    if not total:
        log.warning("There are no pairs: nobody is %d pixels tall and in view twice.", _LEAST_SIZE)


def _write_pictures(
    source: Source, out: Folder, shot: Shot, camera: str, annotations: BinaryIO
) -> list[list[str]]:
    """Returns the names of each person's pictures."""
    # In a cabin nobody goes anywhere, so one window serves, and a pair shares its background.
    lasting = _lasting_boxes(source, shot, camera) if shot.world == "cabin" else {}
    names = defaultdict(list)
    for view in shot.views(camera):
        for person in _subjects(source, view):
            window = _window(view, lasting.get(person.id, _ends(person)))
            joints = _joints(person, window)
            if (joints[:, 0] >= 0).sum() >= _LEAST_JOINTS:
                name = f"{view.name}_{person.id}.jpg"
                names[person.id].append(name)
                out.write_image(f"{shot.split}/{name}", _cropped(view, window))
                columns, rows = joints.T.tolist()
                annotations.write(f"{name}:{rows}:{columns}\n".encode())
    return list(names.values())


def _subjects(source: Source, view: View) -> list[Object]:
    return [
        item
        for item in source.kept(view)
        if item.is_person
        and np.ptp(_ends(item), axis=0).max() >= _LEAST_SIZE
        and item.visible_fraction >= _LEAST_VISIBILITY
    ]


def _ends(person: Object) -> Array:
    """(2, 2): the top left and bottom right of what can be seen."""
    assert person.bbox
    return np.reshape(person.bbox, (2, 2)).cumsum(axis=0)


def _lasting_boxes(source: Source, shot: Shot, camera: str) -> dict[int, Array]:
    corners: dict[int, list[Array]] = defaultdict(list)
    for view in shot.views(camera):
        for person in _subjects(source, view):
            corners[person.id].extend(_ends(person))
    return {n: np.array([np.min(c, axis=0), np.max(c, axis=0)]) for n, c in corners.items()}


def _window(view: View, ends: Array) -> Window:
    """Round the box as far as the picture allows; never stretched and never padded."""
    picture = np.array([view.width, view.height])
    wanted = np.ceil(_MARGIN * np.ptp(ends, axis=0) / _ASPECT).max()
    size = int(min(wanted, *(picture // _ASPECT))) * _ASPECT
    return np.clip((ends.sum(axis=0) - size) // 2, 0, picture - size), size


def _cropped(view: View, window: Window) -> Array:
    (left, top), (width, height) = window
    method = cv2.INTER_AREA if width > _SIZE[0] else cv2.INTER_CUBIC
    crop = view.image[top : top + height, left : left + width]
    return cv2.resize(crop, _SIZE.tolist(), interpolation=method)


def _joints(person: Object, window: Window) -> Array:
    """(18, 2) whole pixels of the crop; -1 outside it."""
    corner, size = window
    ends = person.keypoints[_JOINTS]
    pixels = np.floor((ends[..., :2].mean(axis=1) + 0.5 - corner) * _SIZE / size).astype(int)
    is_known = (ends[..., 2] > 0).all(axis=1) & ((pixels >= 0) & (pixels < _SIZE)).all(axis=1)
    return np.where(is_known[:, None], pixels, -1)


def _pairs(names: list[str], partners: int) -> list[tuple[str, str]]:
    """Partners are spread evenly through the shot, where poses differ most."""
    count = len(names)
    partners = min(partners, count - 1)
    steps = [count * (n + 1) // (partners + 1) for n in range(partners)]
    return [(name, names[(at + step) % count]) for at, name in enumerate(names) for step in steps]
