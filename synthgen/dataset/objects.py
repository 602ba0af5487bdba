"""The counted things in a view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from pycocotools import mask as rle

from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category

Record = dict[str, Any]
Box = tuple[int, int, int, int]  # left, top, width and height, in whole pixels

_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True, eq=False)
class Box3d:
    """In the camera's frame. Its own x is to the object's right, y forward and z up."""

    centre: Array  # (3,)
    size: Array  # (3,) width, length and height
    camera_from_box: Array  # (3, 3)

    @property
    def corners(self) -> Array:
        """(8, 3). Corners whose indices differ in one bit share an edge."""
        return self.centre + (_CORNERS * self.size) @ self.camera_from_box.T


@dataclass(frozen=True, eq=False)
class Object:
    """One thing in one view. It may be wholly hidden: `area` is then 0 and `bbox` None."""

    record: Record = field(repr=False)  # as stored
    _lasting: Mapping[str, Any] = field(repr=False)

    def __repr__(self) -> str:
        return f"Object(id={self.id}, category={self.category.name}, bbox={self.bbox})"

    @property
    def id(self) -> int:
        """Its value in the panoptic map, the same through a shot and in all its cameras."""
        return self.record["id"]

    @property
    def category(self) -> Category:
        return Category(self.record["category_id"])

    @property
    def is_person(self) -> bool:
        """On foot, seated or riding."""
        return self.record["category_id"] in (Category.PERSON, Category.RIDER)

    @property
    def attributes(self) -> Record:
        """Those that last through the shot, and this frame's."""
        return {**self._lasting, **self.record["attributes"]}

    @property
    def area(self) -> int:
        """Visible pixels."""
        return self.record["area"]

    @property
    def bbox(self) -> Box | None:
        """Of the visible pixels."""
        return tuple(box) if (box := self.record["bbox"]) else None

    @property
    def bbox_amodal(self) -> Box:
        """With nothing in front. It may reach outside the picture."""
        return tuple(self.record["bbox_amodal"])

    @property
    def visible_fraction(self) -> float:
        """Of what lies in the picture."""
        return self.record["visible_fraction"]

    @property
    def truncation(self) -> float:
        """The share that lies outside the picture."""
        return self.record["truncation"]

    @property
    def lidar_points(self) -> int | None:
        """None without a LiDAR."""
        return self.record.get("lidar_points")

    @property
    def mask(self) -> Array:
        """(H, W) bool."""
        return np.ascontiguousarray(rle.decode(self.record["segmentation"]), bool)

    @property
    def box_3d(self) -> Box3d:
        return Box3d(**{key: np.array(value) for key, value in self.record["box_3d"].items()})

    @property
    def keypoints(self) -> Array:
        """(65, 3) x, y and flag: 0 outside, 1 hidden, 2 visible. No rows unless it is a person."""
        return self._points("keypoints")

    @property
    def keypoints_3d(self) -> Array:
        """(65, 3) in the camera's frame."""
        return self._points("keypoints_3d")

    @property
    def joints(self) -> Array:
        """(67, 2) pixels of the full skeleton; NaN where the lens cannot see."""
        pixels = [at or (np.nan, np.nan) for at in self.record.get("joints", ())]
        return np.array(pixels, float).reshape(-1, 2)

    @property
    def joints_3d(self) -> Array:
        """(67, 3) in the camera's frame."""
        return self._points("joints_3d")

    def _points(self, key: str) -> Array:
        return np.array(self.record.get(key, ()), float).reshape(-1, 3)
