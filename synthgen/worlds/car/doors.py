"""The door cards and the other trim below the windows. Sizes were chosen by eye.

The left side is built flat, with x forward, y up and z into the cabin, as `stations.onto_wall`
expects. A card is a stack of bands, each sculpted between two lines that run along it.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import oval, rounded_rectangle, spline, xyz
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import pillow, sweep
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, X, Z, lerp, smoothstep
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, BLACK_GLOSS, SATIN, SEAL, Finishes
from synthgen.worlds.car.kit import (
    Parts,
    moved,
    on_both_sides,
    placed,
    rounded_ends,
    shaded_loft,
    stations_between,
    warped,
)
from synthgen.worlds.car.spec import CarSpec, Package

# Each row is a share of the band's height, a depth into the cabin, and a shade.
_CAP = np.array([
    (0, -0.01, 0.3), (0.03, 0.002, 0.9), (0.12, 0.006, 1), (0.55, 0.004, 1), (0.8, -0.004, 1),
    (0.94, -0.018, 1), (1, -0.038, 1), (1, -0.052, 0.8),
])  # fmt: skip
_STRIP = np.array([(0, -0.012, 0.5), (0.15, 0.004, 1), (0.85, 0.006, 1), (1, -0.004, 0.5)])
_INSERT = np.array([
    (0, -0.028, 0.4), (0.12, -0.03, 0.8), (0.4, -0.026, 1), (0.7, -0.016, 1),
    (0.92, -0.006, 0.9), (1, -0.008, 0.45),
])  # fmt: skip
_ARMREST = np.array([
    (0, 0.018, 0.35), (0.08, 0.038, 0.8), (0.3, 0.046, 1), (0.68, 0.048, 1), (0.9, 0.042, 1),
    (0.99, 0.028, 1), (1, 0.0, 1), (1, -0.11, 0.55),
])  # fmt: skip
_LOWER = np.array([
    (0, -0.01, 0.4), (0.05, -0.004, 0.3), (0.45, -0.025, 0.1), (0.7, -0.026, 0.3),
    (0.88, -0.016, 0.6), (0.97, 0.002, 0.8), (1, 0.0, 0.6),
])  # fmt: skip
_POCKET = np.array([
    (0, -0.01, 0.5), (0.06, 0.022, 0.8), (0.3, 0.036, 1), (0.9, 0.046, 1), (1, 0.042, 1.1),
    (0.97, 0.034, 0.6), (0.6, 0.03, 0.1),
])  # fmt: skip
_PLAIN = np.array(
    [(0, 0.03, 0.6), (0.25, 0.018, 0.9), (0.7, 0.012, 1), (0.98, 0.006, 1), (1, -0.005, 0.5)]
)
_UNDER_ARMREST = np.array([(0, -0.001, 0.4), (0.1, 0.012, 1), (0.6, 0.016, 0.9), (1.1, 0.014, 0.5)])
_STITCH = np.array([(0.66, 0.0485, 1), (0.7, 0.0485, 1)])
_ARMREST_HEIGHT = 0.06
_ELBOW_ROOM = 0.322  # from the driver's middle


@dataclass(frozen=True, eq=False)
class _Card:
    """Each array has one value for each station along the card."""

    x: Array
    share: Array  # of the way from the rear edge to the front
    cap: Array  # the lower edge of the band along the top
    armrest: Array  # its top

    def at(self, share: float, line: Array) -> tuple[float, float]:
        return float(np.interp(share, self.share, self.x)), float(
            np.interp(share, self.share, line)
        )


def build_doors(spec: CarSpec, finishes: Finishes) -> Parts:
    package = spec.package
    front = stations.B_PILLAR + 0.06, package.fascia + 0.16
    parts = _door(spec, finishes, *front) + _plain(package, finishes, front[1], package.firewall)
    last = stations.B_PILLAR - 0.06
    if spec.doors == 2:
        rear = -package.row_spacing - 0.25
        parts, last = parts + _door(spec, finishes, rear, last), rear
    parts += _plain(package, finishes, package.tail - 0.03, last)
    parts.append(_weatherstrip(package))
    return on_both_sides(warped(parts, partial(stations.onto_wall, package)))


def _band(
    x: Array, low: ArrayLike, high: ArrayLike, profile: Array, fullness: ArrayLike = 1.0
) -> Mesh:
    """Its ends tuck in to make shut lines; `fullness` flattens it at each station."""
    share, depth, shade = profile.T
    low, high, full = (np.reshape(line, (-1, 1)) for line in (low, high, fullness))
    tuck = rounded_ends(x, 0.015, 0.015)[:, None]
    depths = lerp(np.minimum(depth, -0.02), depth * full, tuck).clip(_CAP[-1, 1])
    return shaded_loft(xyz(x[:, None], lerp(low, high, share), depths), shade * lerp(0.3, 1, tuck))


def _plain(package: Package, finishes: Finishes, rear: float, front: float) -> Parts:
    x, joint = stations_between(rear, front, 1.0, 0.015), package.waist - 0.085
    return [
        Part(_band(x, joint, package.waist, _CAP), finishes.upper),
        Part(_band(x, package.floor, joint, _PLAIN), finishes.lower),
    ]


def _weatherstrip(package: Package) -> Part:
    ends = xyz([package.tail, package.cowl], package.waist - 0.004, -0.054)
    return Part(sweep(ends, oval(0.026, 0.022, 8, 4)), SEAL)


def _lay_out(spec: CarSpec, rear: float, front: float) -> _Card:
    x = stations_between(rear, front, 0.04, 0.015)
    share = (x - rear) / (front - rear)
    heel = smoothstep(0.14, -0.02, share) ** 2
    drop, climb = {
        "wave": (0.055 + 0.05 * smoothstep(0.2, 0.8, share), smoothstep(0.48, 0.9, share) + heel),
        "wedge": (0.12 - 0.045 * share, smoothstep(0.25, 1.05, share)),
        "band": (0.075 + 0.02 * share, 0.1 * share + heel + smoothstep(0.72, 0.88, share) ** 2),
    }[spec.door_style]
    cap = spec.package.waist - drop
    return _Card(x, share, cap, lerp(0.16, cap - 0.018, climb.clip(0, 1)))


def _door(spec: CarSpec, finishes: Finishes, rear: float, front: float) -> Parts:
    package, card = spec.package, _lay_out(spec, rear, front)
    x, strip, under_arm = card.x, card.cap - 0.016, card.armrest - _ARMREST_HEIGHT
    # The armrest stands out as far as the driver's elbow room allows.
    room = (package.half_width - package.seat_offset - _ELBOW_ROOM) / _ARMREST[:, 1].max()
    arm = lerp(0.3, room, smoothstep(0, 0.16, card.share) * smoothstep(0.95, 0.62, card.share))
    return [
        Part(_band(x, card.cap, package.waist, _CAP), finishes.upper),
        Part(_band(x, strip, card.cap, _STRIP), finishes.accent),
        Part(_band(x, card.armrest - 0.002, strip, _INSERT), finishes.insert),
        Part(_band(x, under_arm, card.armrest, _ARMREST, arm), finishes.cover),
        Part(_band(x, under_arm, card.armrest, _STITCH, arm), finishes.thread),
        *_lower_card(card, package.floor + 0.06, under_arm, finishes),
        *moved(_latch(), *card.at(0.62, card.cap + 0.028), 0.006),
        *_switches(card, finishes),
        *_pull(spec, card, finishes),
    ]


def _lower_card(card: _Card, sill: float, top: Array, finishes: Finishes) -> Parts:
    """It is hollowed out behind the pocket, which leaves a flat place for the speaker."""
    scoop = smoothstep(0.1, 0.2, card.share) * smoothstep(0.76, 0.68, card.share)
    shoulder = np.full_like(top, 0.06)
    lip = lerp(sill, shoulder, 0.5 + 0.2 * smoothstep(0.3, 0.8, card.share))
    hollow = _band(card.x, sill, shoulder, _LOWER, scoop)
    shade = lerp(0.9, _LOWER[:, 2], scoop[:, None]).reshape(-1, 1)
    middle = lerp(sill, 0.06, 0.55).item()
    return [
        Part(_band(card.x, shoulder, top, _UNDER_ARMREST), finishes.lower),
        Part(hollow.tinted(shade), finishes.lower),
        Part(_band(card.x, sill, lip, _POCKET, scoop).moved(-0.004 * Z), finishes.lower),
        *moved(fittings.speaker(0.135, finishes), card.x[-1] - 0.13, middle, 0.001),
    ]


def _latch() -> Parts:
    lever = pillow(oval(0.095, 0.015, 14, 3.5), 0.011, steps=4).moved([0.006, 0.002, 0.008])
    return [*fittings.recess(oval(0.125, 0.036, 20, 4), BLACK), Part(lever, SATIN)]


def _switches(card: _Card, finishes: Finishes) -> Parts:
    rear, front = (
        np.array([*card.at(share, card.armrest + 0.002), 0.012]) for share in (0.5, 0.62)
    )
    row = fittings.buttons(2, 0.075, 0.018, finishes)
    parts = [
        fittings.plate(0.13, 0.052, 0.005, BLACK_GLOSS),
        *moved(row, y=0.011, z=0.005),
        *moved(row, y=-0.011, z=0.005),
    ]
    along = front - rear
    return placed(parts, Transform.at((rear + front) / 2, basis(np.cross(Z, along), along)))


def _pull(spec: CarSpec, card: _Card, finishes: Finishes) -> Parts:
    """A cup sunk into the armrest, or a bar that climbs from it."""
    if spec.door_style == "band":
        cup = fittings.recess(rounded_rectangle(0.11, 0.03, 0.012), BLACK)
        return placed(
            cup, Transform.at([*card.at(0.36, card.armrest + 0.001), 0.005], basis([0, 1, 0], X))
        )
    foot, head = np.array(card.at(0.3, card.armrest - 0.015)), np.array(card.at(0.52, card.cap))
    knots = [
        (*foot, 0.026),
        (*lerp(foot, head, [0.42, 0.36]), 0.036),
        (*lerp(foot, head, 0.8), 0.024),
        (*head, -0.012),
    ]
    path = spline(knots, 10)
    return [
        Part(sweep(path, oval(0.022, 0.03, 10, 3)), finishes.upper),
        Part(sweep(path + 0.009 * Z, oval(0.008, 0.018, 8, 3)), finishes.accent),
    ]
