"""The landmarks of the driver's place, worked out without building a mesh."""

import numpy as np

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, Z
from synthgen.worlds.car import stations
from synthgen.worlds.car.fit import Adjustment, Landmarks, Spot, Wheel
from synthgen.worlds.car.spec import CarSpec

# Down to the side spokes, with a finger's width to spare.
_FREE_ARCS = ((0.0, float(np.radians(86))),)


def landmarks(spec: CarSpec, adjustment: Adjustment) -> Landmarks:
    package = spec.package
    lift = package.heel_height + package.hip_height
    flip = np.array([1.0 if spec.drive_side == "left" else -1.0, 1, 1])

    def point(in_layout: Array) -> Array:
        return in_layout * flip + lift * Z

    def spot(frame: Transform) -> Spot:
        return Spot(point(frame.translation), frame.rotation[:, 2] * flip)

    hip = stations.hip_point(package, adjustment)
    wheel = stations.wheel_frame(package, adjustment)
    return Landmarks(
        hip=point(hip),
        back_angle=package.back_angle + adjustment.recline,
        floor_height=package.heel_height,
        roof_height=lift + float(stations.ceiling(package, hip[0], hip[1] - 0.1)),
        half_width=package.half_width,
        accelerator=spot(stations.accelerator_frame(spec)),
        footrest=spot(stations.footrest_frame(spec)),
        wheel=Wheel(
            Transform.at(point(wheel.translation), wheel.rotation),
            spec.wheel.radius,
            spec.wheel.grip_radius,
            _FREE_ARCS,
        ),
        gear_knob=point(stations.gear_knob(spec)),
        gear_knob_radius=stations.KNOB_RADIUS,
        dashboard=tuple(spot(frame) for frame in _dashboard_frames(spec)),
        belt_shoulder=point(stations.belt_loop(package)),
        belt_buckle=point(hip + stations.BUCKLE),
        belt_floor=point(hip + stations.LAP_ANCHOR),
        dome_light=point(stations.dome_lamp(package) - 0.05 * Z),
    )


def _dashboard_frames(spec: CarSpec) -> list[Transform]:
    """Three on the screen or radio, one on the controls below, and two on top."""
    package, screen = spec.package, stations.screen_frame(spec)
    if spec.dashboard.style == "portrait_screen":
        controls = screen @ Transform.at([0, -0.07, 0])
    else:
        controls = stations.fascia_frame(package, 0, 0.285, stations.STACK_DEPTH + 0.006)
    is_tall = spec.dashboard.style in stations.TALL_SCREENS
    # Beside the binnacle, unless a screen stands in the way.
    nearest = 0.2 if is_tall else 0.27 - package.seat_offset
    on_top = package.fascia + 0.135, stations.DASHBOARD_TOP
    return [
        *(screen @ Transform.at([x, 0, 0]) for x in (-0.04, 0, 0.04)),
        controls,
        *(Transform.at([nearest + x, *on_top]) for x in (0, 0.05)),
    ]
