"""A generated car's landmarks, worked out without building a mesh."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, Z
from synthgen.worlds.car import stations
from synthgen.worlds.car.fit import Adjustment, Box, Landmarks, Seat, Spot, Wheel
from synthgen.worlds.car.spec import CarSpec

_ELBOW_ROOM = 0.04  # people sit this far inboard of an outer rear seat's middle
_MIRRORED = np.array([-1.0, 1, 1])


@dataclass(frozen=True)
class _CarFromLayout:
    spec: CarSpec

    @property
    def flip(self) -> Array:
        return np.ones(3) if self.spec.drive_side == "left" else _MIRRORED

    def point(self, in_layout: ArrayLike) -> Array:
        package = self.spec.package
        return self.flip * in_layout + (package.heel_height + package.hip_height) * Z

    def spot(self, frame: Transform) -> Spot:
        return Spot(self.point(frame.translation), frame.rotation[:, 2] * self.flip)

    def box(self, centre: ArrayLike, half: ArrayLike) -> Box:
        return Box(self.point(centre), np.asarray(half))


def landmarks(spec: CarSpec, adjustment: Adjustment, passenger: Adjustment) -> Landmarks:
    package, place = spec.package, _CarFromLayout(spec)
    wheel, screen = stations.wheel_frame(package, adjustment), stations.screen_frame(spec)
    seats = [
        _front_seat(place, "driver", adjustment, np.ones(3)),
        _front_seat(place, "front_passenger", passenger, _MIRRORED),
        *(_bench(place) if package.row_spacing else []),
    ]
    return Landmarks(
        seats={seat.name: seat for seat in seats},
        half_width=package.half_width,
        accelerator=place.spot(stations.accelerator_frame(spec)),
        footrest=place.spot(stations.footrest_frame(spec)),
        wheel=Wheel(
            Transform.at(place.point(wheel.translation), wheel.rotation),
            spec.wheel.radius,
            spec.wheel.grip_radius,
        ),
        gear_knob=place.point(stations.gear_knob(spec)),
        gear_knob_radius=stations.KNOB_RADIUS,
        screen=tuple(place.spot(screen @ Transform.at([x, 0, 0])) for x in (-0.04, 0, 0.04)),
        dashboard=tuple(place.spot(frame) for frame in _dashboard_frames(spec)),
        sights=_sights(place),
        dome_light=place.point(stations.dome_lamp(package) - 0.05 * Z),
    )


def near_and_far(spec: CarSpec) -> tuple[str, str]:
    """The driver's side of the car, and the other."""
    return ("left", "right") if spec.drive_side == "left" else ("right", "left")


def _front_seat(place: _CarFromLayout, name: str, setting: Adjustment, side: Array) -> Seat:
    package = place.spec.package
    hip = stations.hip_point(package, setting)
    belt = stations.belt_loop(package), hip + stations.BUCKLE, hip + stations.LAP_ANCHOR
    return _seat(place, name, package.back_angle + setting.recline, side * [hip, *belt], 0.05)


def _bench(place: _CarFromLayout) -> list[Seat]:
    package, (near, far) = place.spec.package, near_and_far(place.spec)
    back, outer = stations.bench_back_frame(package), stations.bench_offset(package) - _ELBOW_ROOM

    def points(x: float, half_width: float) -> Array:
        loop, buckle = (x + 0.7 * half_width, 0.52, -0.13), (x - half_width, -0.03, -0.03)
        return back.apply([(x, 0, 0), loop, buckle, (x + half_width, -0.07, -0.07)])

    places = {
        near: points(outer, outer - stations.BENCH_BUCKLE),
        "middle": points(0, stations.BENCH_BUCKLE),
        far: points(outer, outer - stations.BENCH_BUCKLE) * _MIRRORED,
    }
    seats = [
        _seat(place, f"rear_{name}", stations.BENCH_BACK_ANGLE, at, -0.2)
        for name, at in places.items()
    ]
    return [replace(seat, cushion_length=stations.BENCH_CUSHION) for seat in seats]


def _seat(
    place: _CarFromLayout, name: str, back_angle: float, points: Array, overreach: float
) -> Seat:
    """`points` are the hip point and the belt's three. Hands cross the middle by `overreach`."""
    package, hip = place.spec.package, points[0]
    roof = float(stations.ceiling(package, hip[0], hip[1] - 0.1))
    side = np.sign(hip[0])
    across = (-side * overreach, side * (package.half_width - 0.08)) if side else (-0.2, 0.2)
    floor = package.seat_floor if name.startswith("rear") else package.floor
    loop, buckle, anchor = place.point(points[1:])
    return Seat(
        name=name,
        hip=place.point(hip),
        back_angle=back_angle,
        floor_height=place.point(floor * Z)[2],
        roof_height=place.point(roof * Z)[2],
        belt_shoulder=loop,
        belt_buckle=buckle,
        belt_floor=anchor,
        reach=Box.between(
            place.point([across[0], hip[1] - 0.4, hip[2] + 0.1]),
            place.point([across[1], hip[1] + 0.9, roof - 0.12]),
        ),
    )


def _sights(place: _CarFromLayout) -> dict[str, Box]:
    spec, package = place.spec, place.spec.package
    (near, far), door_mirror = near_and_far(spec), stations.door_mirror(spec)
    round_mirror = np.insert(stations.door_mirror_size(spec), 1, 0.16) / 2 + 0.01
    round_screen = np.insert(stations.SCREEN_SIZES[spec.dashboard.style], 1, 0.08) / 2 + 0.01
    return {
        "rear_view_mirror": place.box(stations.inside_mirror(package), (0.125, 0.06, 0.04)),
        f"{near}_mirror": place.box(door_mirror, round_mirror),
        f"{far}_mirror": place.box(door_mirror * _MIRRORED, round_mirror),
        "instruments": place.box(stations.cluster_frame(package).translation, (0.16, 0.06, 0.065)),
        "centre_screen": place.box(stations.screen_frame(spec).translation, round_screen),
    }


def _dashboard_frames(spec: CarSpec) -> list[Transform]:
    """One on the controls below the screen, and two on top."""
    package = spec.package
    if spec.dashboard.style == "portrait_screen":
        controls = stations.screen_frame(spec) @ Transform.at([0, -0.07, 0])
    else:
        controls = stations.fascia_frame(package, 0, 0.285, stations.STACK_DEPTH + 0.006)
    is_tall = spec.dashboard.style in stations.TALL_SCREENS
    # Beside the binnacle, unless a screen stands in the way.
    nearest = 0.2 if is_tall else 0.27 - package.seat_offset
    on_top = package.fascia + 0.135, stations.DASHBOARD_TOP
    return [controls, *(Transform.at([nearest + x, *on_top]) for x in (0, 0.05))]
