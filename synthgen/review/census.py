"""Tallies of a sample of shots and views."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from synthgen.dataset.objects import Object
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.geometry.vectors import Array
from synthgen.labels.joints import OUTSIDE, VISIBLE
from synthgen.people.anatomy import COCO_KEYPOINTS

Columns = dict[str, list[Any]]  # each attribute's values


class Census:
    def __init__(self, shots: Iterable[Shot], views: Iterable[View]) -> None:
        self.shots: Columns = defaultdict(list)
        self.people: Columns = defaultdict(list)  # once for each shot that they are in
        self.sightings: Columns = defaultdict(list)  # of people, once for each view
        self.views: Columns = defaultdict(list)
        self.classes: Counter[str] = Counter()
        self._keypoints: list[Array] = []
        for shot in shots:
            _add(self.shots, shot.attributes | {"split": shot.split})
            for attributes in shot.instances.values():
                if "identity" in attributes:
                    _add(self.people, attributes)
        for view in views:
            self._add_view(view)

    @property
    def keypoints(self) -> Array:
        """(N, 17, 5) of each sighting: x and y as shares of the picture and of the box; flag."""
        return np.reshape(self._keypoints, (-1, len(COCO_KEYPOINTS), 5))

    @property
    def keypoint_visibility(self) -> dict[str, float]:
        """Per cent, with left and right together."""
        shares = defaultdict(list)
        for name, flags in zip(COCO_KEYPOINTS, self.keypoints[..., 4].T):
            shares[name.rpartition("_")[2]].append(100 * np.mean(flags == VISIBLE))
        return {name: float(np.mean(sides)) for name, sides in shares.items()}

    def _add_view(self, view: View) -> None:
        seen = [person for person in view.people if person.area]
        self.classes.update(item.category.name.lower() for item in view.objects if item.area)
        _add(self.views, {"people": len(seen), "shape": view.height / view.width})
        _add(self.views, {"resolution": f"{view.width} x {view.height}"})
        for person in seen:
            measures = {
                "box_height": person.record["bbox"][3],
                "visible_fraction": person.visible_fraction,
                "truncation": person.truncation,
                "facing": _facing(person),
            }
            _add(self.sightings, person.record["attributes"] | measures)
            if len(keypoints := person.keypoints[: len(COCO_KEYPOINTS)]):
                self._keypoints.append(_shares(view, person, keypoints))


def _add(columns: Columns, attributes: Mapping[str, Any]) -> None:
    for key, value in attributes.items():
        if isinstance(value, str | int | float):
            columns[key].append(value)


def _facing(person: Object) -> float:
    """Degrees between the way that they face and the way to the camera."""
    box = person.box_3d
    x, y, _ = -box.centre @ box.camera_from_box
    return abs(float(np.degrees(np.arctan2(x, y))))


def _shares(view: View, person: Object, keypoints: Array) -> Array:
    left, top, width, height = person.bbox_amodal
    pixels = np.where(keypoints[:, 2:] == OUTSIDE, np.nan, keypoints[:, :2]) + 0.5
    # In units of the box's longer side, about its middle, so that bodies keep their proportions.
    in_box = (pixels - (left + width / 2, top + height / 2)) / max(width, height, 1) + 0.5
    return np.column_stack([pixels / (view.width, view.height), in_box, keypoints[:, 2]])
