"""The bare bodywork, lofted through its outlines in plan. Profiles were chosen by eye."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.worlds.vehicles.spec import Body

ARCH_GAP = 0.045
_FACE, _CORNER = 6, 7  # points across half of an end, and round a corner
# Share of the way from sill to waist, and how far the side, nose and tail are drawn in there.
_FLANK = np.array([
    (0.00, 0.070, 0.130, 0.240), (0.05, 0.030, 0.035, 0.130), (0.13, 0.014, 0.020, 0.060),
    (0.22, 0.030, 0.026, 0.022), (0.34, 0.024, 0.012, 0.002), (0.45, 0.011, 0.000, 0.000),
    (0.52, 0.005, 0.001, 0.004), (0.56, 0.003, 0.008, 0.045), (0.68, 0.000, 0.020, 0.052),
    (0.77, -0.005, 0.036, 0.050), (0.80, 0.003, 0.044, 0.052), (0.91, 0.020, 0.080, 0.058),
    (1.00, 0.046, 0.135, 0.075),
])  # fmt: skip
# From an edge to the middle of a lid: the share of the way, and of the crown's height.
_LID = np.array(
    [(0.03, 0.27), (0.09, 0.48), (0.22, 0.7), (0.45, 0.89), (0.72, 0.975), (0.99999, 1.0)]
)
_GLASS_LEVELS = np.array([0, 0.12, 0.3, 0.5, 0.7, 0.86, 0.95, 1])


@dataclass(frozen=True, eq=False)
class Greenhouse:
    """What stands above the waist, and (L, 3) lines up its right-hand pillars."""

    mesh: Mesh
    screen_edge: Array
    front_pillar: Array
    rear_pillar: Array
    rear_screen_edge: Array
    cant_rail: Array  # (P, 3) along the top of the side windows, from the front


def deck_height(body: Body, y: Array | float) -> Array:
    """Of the lower body's upper edge: it falls along the bonnet, and rises towards the tail."""
    bonnet = np.clip((y - body.cowl) / (body.front - body.cowl), 0, 1)
    cabin = np.clip((body.cowl - y) / (body.cowl - body.rear), 0, 1)
    fall = 0.45 * bonnet + 0.55 * bonnet**2.6
    return body.waist - (body.waist - body.nose) * fall + 0.075 * body.roundness**2 * cabin


def arch_distance(body: Body, points: Array) -> Array:
    """(...,) how far outside the nearer wheel arch (..., 3) points are, seen from the side."""
    along = np.abs(points[..., 1, None] - np.array(body.axles)).min(axis=-1)
    above = np.maximum(points[..., 2] - body.wheel_radius, 0)
    return np.hypot(along, above) - body.wheel_radius - ARCH_GAP


def lower_body(body: Body) -> Mesh:
    """Up to the waist, without its wheel arches cut."""
    soft = body.roundness
    share, side, nose, tail = _FLANK.T
    inward = _LID[:, 0] * (body.half_width - side[-1] * soft)
    half = body.half_width - _closed(side * soft, inward)
    front = body.front - _closed(nose * soft, inward * 0.8)
    rear = body.rear + _closed(tail * soft, inward * 0.8)
    scale = half / body.half_width * soft
    x, y = _outlines(half, front, rear, np.outer([0.2, 0.3, 0.11, 0.26], scale), 40)
    x *= 1 - 0.05 * soft * (2 * (y - body.rear) / (body.front - body.rear) - 1) ** 2
    level = np.append(share, np.ones(len(_LID)))[:, None]
    crown = np.append(np.zeros(len(share)), _LID[:, 1])[:, None] * 0.07 * soft
    sill = body.sill + 0.09 * soft * smoothstep(body.axles[1], body.rear - 0.01, y)
    rings = xyz(x, y, lerp(sill, deck_height(body, y), level) + crown)
    flare = smoothstep(0.17, 0.02, arch_distance(body, rings)) * smoothstep(0.8, 0.95, x / half[0])
    proud = np.maximum(x, body.half_width + 0.004 - 0.03 * soft * np.abs(y / body.front))
    rings[..., 0] = lerp(x, proud, flare * (level < 0.95))
    return _both_sides(rings)


def greenhouse(body: Body) -> Greenhouse:
    soft, rise = body.roundness, _GLASS_LEVELS
    bulge = 4 * rise * (1 - rise)
    base = body.half_width - 0.07 * soft + 0.008 * (1 - soft)
    lean = body.tumblehome * (0.65 * rise + 0.35 * rise**3)
    inward = _LID[:, 0] * (base - lean[-1])
    half = base - _closed(lean, inward)
    bow = 0.24 * soft * (1 - 0.45 * np.append(rise, np.ones(len(_LID))))
    front = _closed(lerp(body.cowl, body.header, rise) + 0.035 * soft * bulge, -inward * 0.85) + bow
    rear = _closed(lerp(body.back, body.roof_end, rise) - 0.035 * soft * bulge, inward * 0.85)
    scale = half / base
    ends = np.array([bow, np.full_like(bow, 0.075), 0.6 * bow, np.full_like(bow, 0.12)]) * scale
    x, y = _outlines(half, front, rear, ends, 14)
    x *= 1 - 0.055 * soft * (y / body.front) ** 2 - 0.04 * soft * smoothstep(0, body.rear, y) ** 2
    along = (y - body.roof_end) / (body.header - body.roof_end)
    crown = 0.085 * max(soft, 0.8)
    eaves = body.roof - crown - 0.045 * soft**2 * (2 * along.clip(-0.2, 1.2) - 1.1) ** 2
    level = np.append(rise, np.ones(len(_LID)))[:, None]
    z = lerp(deck_height(body, y) - 0.015, eaves, level)
    rings = xyz(x, y, z + np.append(0 * rise, _LID[:, 1])[:, None] * crown)
    walls, side = rings[: len(rise)], _FACE + _CORNER
    return Greenhouse(
        _both_sides(rings),
        screen_edge=walls[:, _FACE + 1],
        front_pillar=walls[:, side - 1],
        rear_pillar=walls[:, -side],
        rear_screen_edge=walls[:, -_FACE - 1],
        cant_rail=walls[-2, side:-side],
    )


def _closed(wall: Array, inward: Array) -> Array:
    """A wall's values, followed by those of the lid on it."""
    return np.append(wall, wall[-1] + inward)


def _outlines(half: Array, front: Array, rear: Array, ends: Array, count: int) -> tuple[Array, ...]:
    """x and y, each (L, P), of the right half of L outlines, from nose to tail.

    `ends` is (4, L): how far the front bows and the radius of its corner, then the same behind.
    """
    nose_x, nose_y = _end(half, *ends[:2])
    tail_x, tail_y = _end(half, *ends[2:])
    nose_y, tail_y = front[:, None] - nose_y, rear[:, None] + tail_y
    side_y = lerp(nose_y[:, -1:], tail_y[:, -1:], np.linspace(0, 1, count + 2)[1:-1])
    side_x = np.broadcast_to(half[:, None], side_y.shape)
    return (
        np.hstack([nose_x, side_x, tail_x[:, ::-1]]),
        np.hstack([nose_y, side_y, tail_y[:, ::-1]]),
    )


def _end(half: Array, bow: Array, radius: Array) -> tuple[Array, Array]:
    """x, and the distance back from the tip, from the centre line round one corner."""
    half, bow, radius = half[:, None], bow[:, None], radius[:, None]
    turn = np.linspace(0, np.pi / 2, _CORNER)
    face = (half - radius) * np.linspace(0, 1, _FACE, endpoint=False)
    x = np.hstack([face, half - radius * (1 - np.sin(turn))])
    return x, np.hstack([0 * face, radius * (1 - np.cos(turn))]) + bow * (x / half) ** 2


def _both_sides(rings: Array) -> Mesh:
    whole = np.concatenate([rings[:, ::-1], rings[:, 1:-1] * [-1, 1, 1]], axis=1)
    skin = loft(whole, closed=True)
    return Mesh(skin.vertices, skin.faces)
