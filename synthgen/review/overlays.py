"""A view's labels as things to draw over its picture: lines, and transparent pictures."""

import colorsys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise

import cv2
import numpy as np

from synthgen.dataset.objects import Object
from synthgen.dataset.view import View
from synthgen.geometry.vectors import Array, norm
from synthgen.labels.joints import OUTSIDE, VISIBLE
from synthgen.people.anatomy import KEYPOINTS
from synthgen.scene.taxonomy import Category

Colour = tuple[int, int, int]
Size = tuple[int, int]  # width and height

# Colours and opacities are chosen by eye.
_LEFT, _RIGHT, _MIDDLE = (255, 170, 40), (60, 200, 255), (255, 255, 255)
_PERSON, _OTHER = (90, 240, 120), (255, 225, 80)
_THING_OPACITY, _STUFF_OPACITY = 190, 140
_STUFF = {
    Category.SKY: (80, 140, 210),
    Category.ROAD: (110, 70, 130),
    Category.LANE_MARKING: (240, 240, 240),
    Category.SIDEWALK: (215, 110, 190),
    Category.TERRAIN: (150, 190, 110),
    Category.VEGETATION: (60, 130, 50),
    Category.BUILDING: (140, 120, 100),
}
_GOLDEN = 0.618034  # steps of hue that keep neighbouring ids apart
_CHAINS = (
    ("shoulder", "elbow", "wrist"),
    ("shoulder", "hip", "knee", "ankle", "heel", "big_toe"),
    ("ear", "eye"),
)
_LIMBS = [
    *(
        (f"{side}_{start}", f"{side}_{end}", colour)
        for side, colour in (("left", _LEFT), ("right", _RIGHT))
        for chain in _CHAINS
        for start, end in pairwise(chain)
    ),
    *((f"left_{name}", f"right_{name}", _MIDDLE) for name in ("shoulder", "hip")),
    *((f"{side}_eye", "nose", _MIDDLE) for side in ("left", "right")),
]
_EDGES = np.array([(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1])
_IS_FRONT = (_EDGES & 2).all(axis=1).tolist()
# Shares along an edge: of a straight one, and of one that the lens may curve or cut.
_ENDS, _BENDS = np.array([[0], [1]]), np.linspace(0, 1, 12)[:, None]
_TURBO = cv2.cvtColor(
    cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_TURBO), cv2.COLOR_BGR2RGBA
)[:, 0]


@dataclass(frozen=True, eq=False)
class Line:
    points: Array  # (N, 2) pixels of the view
    colour: Colour
    is_faint: bool = False


def skeletons(view: View) -> Iterator[Line]:
    """A person's left is orange and right is blue. Limbs with a hidden end are faint."""
    for person in filter(lambda person: person.area and "keypoints" in person.record, view.people):
        keypoints = dict(zip(KEYPOINTS, person.record["keypoints"]))
        for start, end, colour in _LIMBS:
            ends = keypoints[start], keypoints[end]
            if (flag := min(ends[0][2], ends[1][2])) != OUTSIDE:
                yield Line(np.array(ends)[:, :2], colour, flag != VISIBLE)


def boxes(view: View) -> Iterator[Line]:
    for item in boxed(view):
        left, top, width, height = item.record["bbox"]
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (width, height)
        yield Line(corners + (left - 0.5, top - 0.5), _PERSON if item.is_person else _OTHER)


def boxes_3d(view: View) -> Iterator[Line]:
    """The edges of the front face are bright."""
    for item in boxed(view):
        ends, colour = item.box_3d.corners[_EDGES], _PERSON if item.is_person else _OTHER
        is_straight = view.camera.lens.is_rectilinear and ends[..., 2].min() > 1
        steps = _ENDS if is_straight else _BENDS
        points = ends[:, :1] + steps * (ends[:, 1:] - ends[:, :1])
        edges = view.camera.project(points).reshape(len(_EDGES), -1, 2)
        near = (np.abs(edges) < 10 * max(view.width, view.height)).all(axis=2)
        for pixels, kept, is_front in zip(edges, near.tolist(), _IS_FRONT):
            for is_kept, run in groupby(range(len(kept)), kept.__getitem__):
                if is_kept and len(cells := list(run)) > 1:
                    yield Line(pixels[cells[0] : cells[-1] + 1], colour, not is_front)


def boxed(view: View) -> list[Object]:
    """What is seen, largest first, less the fixtures, whose boxes would hide the rest."""
    seen = (item for item in view.objects if item.area and not item.category.is_fixture)
    return sorted(seen, key=lambda item: -item.area)


def picture(view: View, size: Size) -> Array:
    """(H, W, 3) RGB."""
    method = cv2.INTER_AREA if size[0] < view.width else cv2.INTER_CUBIC
    return cv2.resize(view.image, size, interpolation=method)


def panoptic(view: View, size: Size) -> Array:
    """(H, W, 4) RGBA. Each thing has a strong colour, and each class of stuff a dull one."""
    ids = _resampled(view.ids, size)
    table = np.zeros((max((s["id"] for s in view.segments), default=0) + 2, 4), np.uint8)
    for segment in view.segments:
        category = Category(segment["category_id"])
        if category.is_thing:
            saturation = 0.5 if category.is_fixture else 0.9
            table[segment["id"]] = *_hue(segment["id"], saturation, 1), _THING_OPACITY
        else:
            colour = _STUFF.get(category) or _hue(category, 0.55, 0.7)
            table[segment["id"]] = *colour, _STUFF_OPACITY
    return table.take(ids, axis=0, mode="clip")


def body_parts(view: View, size: Size) -> Array:
    table = np.array([(*_hue(part, 0.85, 1), 220 * (part > 0)) for part in range(16)], np.uint8)
    return table.take(_resampled(view.body_parts, size), axis=0, mode="clip")


def depth(view: View, size: Size) -> Array:
    return _by_distance(_resampled(view.depth, size), view)


def lidar(view: View, size: Size) -> Array:
    """The frame's points, also those that something hides from the camera."""
    layer = np.zeros((size[1], size[0], 4), np.uint8)
    if scan := view.lidar:
        camera_from_lidar = view.camera.camera_from_world @ scan.lidar_from_world.inverse()
        points = camera_from_lidar.apply(scan.points["xyz"].astype(float))
        pixels = (view.camera.project(points) + 0.5) * size / (view.width, view.height)
        inside = ((pixels >= 0) & (pixels < size)).all(axis=1)
        columns, rows = pixels[inside].astype(int).T
        layer[rows, columns] = _by_distance(norm(points[inside]), view)
    return cv2.dilate(layer, np.ones((2, 2), np.uint8))


LINES: dict[str, Callable[[View], Iterator[Line]]] = {
    "boxes_3d": boxes_3d,
    "boxes": boxes,
    "skeleton": skeletons,
}
MAPS: dict[str, Callable[[View, Size], Array]] = {
    "depth": depth,
    "panoptic": panoptic,
    "body_parts": body_parts,
    "lidar": lidar,
}
TITLES = {
    "skeleton": "Skeleton",
    "boxes": "Boxes",
    "boxes_3d": "3D boxes",
    "panoptic": "Panoptic",
    "body_parts": "Body parts",
    "depth": "Depth",
    "lidar": "LiDAR",
}


def _resampled(values: Array, size: Size) -> Array:
    rows, columns = (
        ((np.arange(new) + 0.5) * old / new).astype(int)
        for new, old in zip(size[::-1], values.shape)
    )
    return values.take(rows, axis=0).take(columns, axis=1)


def _hue(number: int, saturation: float, value: float) -> list[int]:
    return [round(255 * c) for c in colorsys.hsv_to_rgb(number * _GOLDEN % 1, saturation, value)]


def _by_distance(metres: Array, view: View) -> Array:
    """RGBA from red to blue, and dark for 0. A world's scale is fixed, so clips do not flicker."""
    near, far = (0.3, 3) if view.shot.world == "cabin" else (1.5, 120)
    levels = 255 - np.log(metres.clip(near, far) / near) * float(254 / np.log(far / near))
    return _TURBO.take((levels.round() * (metres > 0)).astype(np.uint8), axis=0)
