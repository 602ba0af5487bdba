"""Which keypoints can be seen.

A keypoint lies inside the body, so something always covers it. It counts as visible when what
covers it is the person's own skin or clothes on that part of the body, close in front of it.
"""

import numpy as np

from synthgen.geometry.vectors import Array, norm
from synthgen.labels.tracer import Maps
from synthgen.people.anatomy import FACE_KEYPOINTS, KEYPOINTS, BodyPart
from synthgen.sensors.lens import Lens

OUTSIDE, HIDDEN, VISIBLE = 0, 1, 2  # as in COCO

# The parts that may cover each keypoint, and by how many metres on a person of 1.7 m.
_COVER = {
    "nose": (("head",), 0.045),
    "eye": (("head",), 0.035),
    "ear": (("head",), 0.05),
    "shoulder": (("upper_arm", "torso"), 0.18),
    "elbow": (("upper_arm", "forearm"), 0.16),
    "wrist": (("forearm", "hand"), 0.11),
    "hip": (("torso", "thigh"), 0.3),
    "knee": (("thigh", "shin"), 0.18),
    "ankle": (("shin", "foot"), 0.16),
    "big_toe": (("foot",), 0.07),
    "small_toe": (("foot",), 0.07),
    "heel": (("foot",), 0.08),
    "hand_root": (("forearm", "hand"), 0.11),
    "thumb1": (("forearm", "hand"), 0.04),
}
_FINGER_COVER = (("hand",), 0.028)
_STATURE = 1.7


def _tables() -> tuple[Array, Array, Array]:
    may_cover, limits, twins = np.zeros((len(KEYPOINTS), len(BodyPart) + 1), bool), [], []
    for index, keypoint in enumerate(KEYPOINTS):
        side, name = keypoint.split("_", 1) if "_" in keypoint else ("", keypoint)
        parts, limit = _COVER.get(name, _FINGER_COVER)
        for part in parts:
            is_central = part in ("head", "torso")
            may_cover[index, BodyPart[part.upper()] if is_central else BodyPart.of(side, part)] = (
                True
            )
        limits.append(limit)
        has_twin = side and (keypoint in FACE_KEYPOINTS or "torso" in parts)
        twins.append(
            KEYPOINTS.index(f"{'right' if side == 'left' else 'left'}_{name}")
            if has_twin
            else index
        )
    return may_cover, np.array(limits), np.array(twins)


_MAY_COVER, _LIMITS, _TWINS = _tables()


def visibility(points: Array, stature: float, person_id: int, lens: Lens, maps: Maps) -> Array:
    """(K,) flags of one person's (K, 3) camera-frame keypoints."""
    pixels = lens.project(points)
    # Within the outermost centres, a keypoint is in the picture by every tool's convention.
    inside = ((pixels >= 0) & (pixels <= np.array(lens.resolution) - 1)).all(axis=1)
    pixels[~inside] = 0
    columns, rows = np.floor(pixels + 0.5).astype(int).T
    is_own = maps.ids[rows, columns] == person_id
    surface = lens.directions(pixels) * np.where(is_own, maps.depth[rows, columns], 0)[:, None]
    # A child's head and a coat are not in proportion to stature, so small people get more.
    close = norm(points) - norm(surface) <= _LIMITS * np.sqrt(stature / _STATURE)
    # Seen from the side, the near hip hides the far one though both are on the torso.
    on_its_side = norm(surface - points) <= 1.15 * norm(surface - points[_TWINS])
    on_its_part = _MAY_COVER[np.arange(len(points)), maps.body_parts[rows, columns]]
    return np.select(
        [~inside, is_own & close & on_its_side & on_its_part], [OUTSIDE, VISIBLE], HIDDEN
    )
