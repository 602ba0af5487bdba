"""The places that the builders and the landmarks share.

They are in the layout frame, which is the car's frame lowered so that the unadjusted hip point
has z = 0, for a car with left-hand drive. Numbers were chosen by eye.
"""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import xyz
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, lerp
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.spec import CarSpec, Package

B_PILLAR = -0.3  # its middle, at the waist
ROOF_BOW = 0.06  # how far the middle of the windscreen's top is ahead of its corners
TALL_SCREENS = ("tablet", "portrait_screen")  # they stand above the dashboard
TALL_MIRRORS = ("van", "pickup")
DASHBOARD_TOP = 0.475
FASCIA_LEAN = 0.26
STACK_DEPTH = 0.028  # how far the centre controls stand out of the fascia
KNOB_RADIUS = 0.025
SCREEN_SIZES = {
    "radio": (0.11, 0.026),
    "inset_screen": (0.17, 0.095),
    "tablet": (0.215, 0.108),
    "portrait_screen": (0.17, 0.215),
}
BENCH_BACK_ANGLE = 0.42
BENCH_CUSHION = 0.3  # its front edge, from the hip point
BENCH_BUCKLE = 0.2  # from the centre line
# From the hip point of the left front seat.
BUCKLE = np.array([0.252, -0.06, 0.03])
LAP_ANCHOR = np.array([-0.272, -0.12, -0.09])


def facing_back(position: ArrayLike, lean: float) -> Transform:
    """A frame whose z axis points to the rear, raised by `lean`, with x to the right."""
    return Transform.at(position, rotation(X, np.pi / 2 - lean))


def hip_point(package: Package, adjustment: Adjustment) -> Array:
    return np.array([-package.seat_offset, adjustment.seat_forward, adjustment.seat_up])


def hip_from_back(angle: float) -> Transform:
    """Of a frame with y up a backrest and z out of it."""
    return Transform.at([0, 0, 0], rotation(X, angle) @ basis(Y, -X))


def bench_frame(package: Package) -> Transform:
    """At the hip point of the bench's middle."""
    return Transform.at([0, -package.row_spacing, 0.03])


def bench_back_frame(package: Package) -> Transform:
    return bench_frame(package) @ hip_from_back(BENCH_BACK_ANGLE)


def bench_offset(package: Package) -> float:
    """Of its outer places, from the centre line."""
    return package.half_width - 0.295


def wheel_frame(package: Package, adjustment: Adjustment) -> Transform:
    centre = [-package.seat_offset, package.wheel_reach, package.wheel_height + adjustment.wheel_up]
    return facing_back(centre, package.wheel_tilt) @ Transform.at([0, 0, adjustment.wheel_out])


def pedal_frame(spec: CarSpec, to_the_right: float) -> Transform:
    """On a pedal's face. Pedals keep their order when the car is mirrored."""
    package = spec.package
    x = -package.seat_offset + to_the_right * (1 if spec.drive_side == "left" else -1)
    lean = 0.25 + 1.3 * package.hip_height
    ball = [x, package.pedal_reach, package.floor + 0.195 * np.cos(lean)]
    return facing_back(ball, lean)


def accelerator_frame(spec: CarSpec) -> Transform:
    return pedal_frame(spec, 0.15)


def footrest_frame(spec: CarSpec) -> Transform:
    return pedal_frame(spec, -0.205)


def gear_knob(spec: CarSpec) -> Array:
    return np.array([min(0, 0.42 - spec.package.seat_offset), *spec.gear_knob])


def fascia_frame(package: Package, x: float, height: float, out: float = 0.0) -> Transform:
    """On the plane of the dashboard's face, or `out` nearer to the seats."""
    y = package.fascia + (height - 0.35) * np.tan(FASCIA_LEAN)
    return facing_back([x, y, height], FASCIA_LEAN) @ Transform.at([0, 0, out])


def screen_frame(spec: CarSpec) -> Transform:
    """In the middle of the face of the centre screen, or of the radio."""
    height, out = {
        "radio": (0.345, 0.006),
        "inset_screen": (0.385, 0.006),
        "tablet": (0.472, 0.018),
        "portrait_screen": (0.37, 0.018),
    }[spec.dashboard.style]
    return fascia_frame(spec.package, 0, height, STACK_DEPTH + out)


def cluster_frame(package: Package) -> Transform:
    return fascia_frame(package, -package.seat_offset, 0.478)


def rise(package: Package, height: ArrayLike) -> Array:
    """0 at the waist and 1 at the roof."""
    return (np.asarray(height) - package.waist) / (package.roof - package.waist)


def side_wall(package: Package, height: ArrayLike) -> Array:
    """How far the trim is from the centre line."""
    up = np.maximum(rise(package, height), 0)
    return package.half_width - package.tumblehome * (0.6 * up + 0.4 * up**2)


def ceiling(package: Package, x: ArrayLike, y: ArrayLike) -> Array:
    """The height of the lining, which is domed both ways."""
    across = (np.abs(np.asarray(x)) / side_wall(package, package.roof)) ** 4
    return package.roof + 0.008 - 0.035 * across - _roof_fall(package, y)


def _roof_fall(package: Package, y: ArrayLike) -> Array:
    ahead = np.clip(np.add(y, 0.05) / (package.header + 0.05), 0, 1.25)
    behind = np.clip(np.add(y, 0.35) / (package.tail + package.tail_rake + 0.35), 0, 1.25)
    return 0.03 * (ahead**2.5 + behind**3)


def under_roof(package: Package, y: ArrayLike, height: ArrayLike) -> Array:
    """Squeezes heights above the waist to follow the roof's fall towards its ends."""
    return height - _roof_fall(package, y) * np.maximum(rise(package, height), 0)


def onto_wall(package: Package, points: Array) -> Array:
    """Bends (..., 3) points, with x forward, y up and z into the cabin, onto the left wall."""
    y, height, depth = np.moveaxis(points, -1, 0)
    return xyz(depth - side_wall(package, height), y, under_roof(package, y, height))


def windscreen(package: Package, across: ArrayLike, up: Array | float) -> Array:
    """Points on the glass; `across` runs from -1 to 1 and `up` from 0 to 1."""
    height, bulge = lerp(package.waist, package.roof, up), 1 - np.square(np.asarray(across))
    y = lerp(package.cowl, package.header, up)
    z = under_roof(package, y, height) + 0.03 * bulge * up
    x = (side_wall(package, height) + 0.02) * np.asarray(across)
    return xyz(x, y + lerp(0.17, ROOF_BOW + 0.02, up) * bulge, z)


def inside_mirror(package: Package) -> Array:
    """The middle of its glass."""
    return np.array([0, windscreen(package, 0.0, 0.86)[1] - 0.085, package.roof - 0.145])


def door_mirror_size(spec: CarSpec) -> tuple[float, float]:
    return (0.17, 0.24) if spec.kind in TALL_MIRRORS else (0.19, 0.12)


def door_mirror(spec: CarSpec) -> Array:
    """The middle of the left one's glass."""
    package, (width, height) = spec.package, door_mirror_size(spec)
    y = float(lerp(package.cowl, package.header, 0.3)) - 0.13
    return np.array([-package.half_width - 0.11 - width / 2, y, package.waist + 0.015 + height / 2])


def belt_loop(package: Package) -> Array:
    """On the left B pillar."""
    return np.array([0.034 - side_wall(package, 0.63), B_PILLAR - 0.03, 0.63])


def dome_lamp(package: Package) -> Array:
    y = package.header - 0.11
    return np.array([0, y, ceiling(package, 0, y)])
