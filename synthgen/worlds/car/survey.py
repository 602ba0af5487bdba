"""Measuring a user's car with rays, from its anchors. What no ray can tell was chosen by eye."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import xyz
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, norm, unit
from synthgen.surfaces.materials import Part, triangles
from synthgen.worlds.car import stations
from synthgen.worlds.car.fit import Box, Landmarks, Seat, Spot, Wheel

_SPOKE = 0.04  # no rim is this thick
_MIRRORED = np.array([-1, 1, 1])


@dataclass(frozen=True, eq=False)
class _Tape:
    car: Bvh

    def gap(self, start: ArrayLike, direction: ArrayLike, most: float) -> float:
        """To the first surface; `most` where there is none, as over a convertible."""
        return min(float(self.car.cast(start, np.array([direction], float)).distance[0]), most)

    def spot(self, start: Array, normal: Array, most: float) -> Spot:
        return Spot(start - normal * self.gap(start, -normal, most), normal)


def survey(parts: Iterable[Part], anchors: Mapping[str, Array], back_angle: float) -> Landmarks:
    """Both are in the car's frame. The passenger's seat is taken to mirror the driver's."""
    tape, hip, hub = _Tape(Bvh(triangles(parts))), anchors["hip_point"], anchors["wheel"]
    outward = np.sign(hip[0]) * X
    half_width = abs(hip[0]) + tape.gap(hip + 0.36 * Z, outward, 0.45)
    driver = _seat(tape, "driver", hip, back_angle, half_width, anchors, np.ones(3))
    passenger = _seat(tape, "front_passenger", hip, back_angle, half_width, anchors, _MIRRORED)
    middle, to_seats = hip * [0, 1, 1], rotation(X, -stations.FASCIA_LEAN) @ -Y
    stack = [tape.spot(middle + [0, 0.35, up], to_seats, 0.5) for up in (0.3, 0.36, 0.42)]
    screen = (
        [tape.spot(anchors["screen"] + 0.1 * to_seats, to_seats, 0.1)]
        if "screen" in anchors
        else stack
    )
    under_roof = middle + [0, 0.2, 0.5]
    sights = {
        "rear_view_mirror": ("mirror", (0.13, 0.06, 0.04)),
        "centre_screen": ("screen", (0.11, 0.06, 0.07)),
    }
    return Landmarks(
        seats={seat.name: seat for seat in (driver, passenger)},
        half_width=half_width,
        accelerator=_furthest(_pedal(tape, driver, x) for x in (0.13, 0.1, 0.07)),
        footrest=_furthest(_pedal(tape, driver, x) for x in (-0.14, -0.1, -0.06)),
        wheel=_wheel(tape, hub, anchors["wheel_top"]),
        gear_knob=anchors.get("lever"),
        gear_knob_radius=stations.KNOB_RADIUS,
        screen=tuple(screen),
        dashboard=tuple(stack),
        sights={
            zone: Box(anchors[name], np.array(half))
            for zone, (name, half) in sights.items()
            if name in anchors
        },
        dome_light=under_roof + (tape.gap(under_roof, Z, 0.45) - 0.05) * Z,
    )


def _wheel(tape: _Tape, hub: Array, top: Array) -> Wheel:
    up = unit((top - hub) * [0, 1, 1])
    car_from_wheel = Transform.at(hub, basis(np.cross(X, up), X))
    radius, axis = float(norm(top - hub)), car_from_wheel.rotate(Z)
    around = np.radians(np.arange(0, 101, 5))
    outward = car_from_wheel.rotate(xyz(np.sin(around), np.cos(around), 0))
    inward = [tape.gap(hub + radius * out, -out, _SPOKE) for out in outward]
    depth = tape.gap(top, axis, 0.025) + tape.gap(top, -axis, 0.025)
    grip_radius = max(depth, tape.gap(top, up, 0.025) + tape.gap(top, -up, 0.025), 0.024) / 2
    # A hand closes round the rim as far down as its thumb stays clear of a spoke.
    spoke = min((at for at, gap in zip(around, inward) if gap == _SPOKE and at > 0.8), default=1.75)
    return Wheel(car_from_wheel, radius, grip_radius, ((0.0, float(spoke) - 0.35),))


def _furthest(spots: Iterable[Spot]) -> Spot:
    """Wheel arches and the tunnel narrow a footwell from its sides."""
    return max(spots, key=lambda spot: round(float(spot.point[1]), 2))


def _pedal(tape: _Tape, seat: Seat, to_the_right: float) -> Spot:
    """The first thing that a sole meets on its way into the footwell."""
    lean = 0.25 + 1.3 * (seat.hip[2] - seat.floor_height)
    normal = stations.facing_back([0, 0, 0], lean).rotate(Z)
    start = np.array(
        [seat.hip[0] + to_the_right, seat.hip[1] + 0.55, seat.floor_height + 0.19 * np.cos(lean)]
    )
    sole = [
        (x, 0, 0) + up * np.cross(normal, X) for x in (-0.05, 0, 0.05) for up in (-0.05, 0, 0.09)
    ]
    return Spot(start + min(tape.gap(start + at, Y, 0.4) for at in sole) * Y - 0.01 * Y, normal)


def _seat(
    tape: _Tape,
    name: str,
    drivers_hip: Array,
    back_angle: float,
    half_width: float,
    anchors: Mapping[str, Array],
    side: Array,
) -> Seat:
    hip = drivers_hip * side
    as_left = np.array([-np.sign(hip[0]), 1, 1])
    over_head, over_shoulder = hip + [0, -0.1, 0.55], hip + [0, -0.26, 0.6] - 0.2 * as_left * X
    roof = over_head[2] + tape.gap(over_head, Z, 0.45)
    corners = as_left * [[0.05, -0.4, hip[2] + 0.1], [0.08 - half_width, 0.9, roof - 0.12]]
    if "reach_from" in anchors:
        corners = side * [anchors["reach_from"], anchors["reach_to"]]
    return Seat(
        name=name,
        hip=hip,
        back_angle=back_angle,
        floor_height=hip[2] - tape.gap(hip + 0.62 * Y, -Z, 0.45),
        roof_height=roof,
        belt_shoulder=over_shoulder - as_left * X * tape.gap(over_shoulder, -as_left * X, 0.1),
        belt_buckle=hip + as_left * stations.BUCKLE,
        belt_floor=hip + as_left * stations.LAP_ANCHOR,
        reach=Box.between(*corners),
    )
