"""What a car offers the people in it, and what they may adjust.

The car's frame has x to the right, y forward and z up. Its origin is on the ground, on the
centre line, below the driver's unadjusted hip point.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, Z
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part

Classes: TypeAlias = dict[Category, tuple[Part, ...]]

# From a seat's hip point to its unloaded cushion and backrest, and the cushion's slope.
CUSHION_DEPTH, BACKREST_DEPTH, CUSHION_RISE = 0.085, 0.115, 0.21


@dataclass(frozen=True)
class Adjustment:
    """Departures from the driving position that the car was laid out for."""

    seat_forward: float = 0.0  # -0.14 to 0.20
    seat_up: float = 0.0  # -0.05 to 0.06
    recline: float = 0.0  # added to the back angle, -0.2 to 0.15
    headrest_up: float = 0.0  # -0.03 to 0.08
    wheel_out: float = 0.0  # along the column, towards the driver, -0.05 to 0.06
    wheel_up: float = 0.0  # -0.03 to 0.06


@dataclass(frozen=True, eq=False)
class Wheel:
    car_from_wheel: Transform  # origin in the middle of the rim, y to its top, z at the driver
    radius: float  # of the rim's centre line, which is a circle
    grip_radius: float  # of the rim's section
    # Angles from the top, either way round, between which a hand can close round the rim. The
    # usual one goes down to the side spokes, with a finger's width to spare.
    free_arcs: tuple[tuple[float, float], ...] = ((0.0, float(np.radians(86))),)

    def turned(self, angle: float) -> Transform:
        """`car_from_wheel`, steered to the left by `angle`."""
        return self.car_from_wheel @ Transform(rotation(Z, angle))

    def movement(self, angle: float) -> Transform:
        """What that steering does to the wheel's points, in the car's frame."""
        return self.turned(angle) @ self.car_from_wheel.inverse()


@dataclass(frozen=True, eq=False)
class Spot:
    """A place to put a palm or a sole."""

    point: Array  # on the surface
    normal: Array


@dataclass(frozen=True, eq=False)
class Box:
    """Square to the car."""

    centre: Array
    half: Array

    @staticmethod
    def between(corner: ArrayLike, opposite: ArrayLike) -> "Box":
        return Box(np.add(corner, opposite) / 2, np.abs(np.subtract(corner, opposite)) / 2)

    def holds(self, points: Array) -> Array:
        return (np.abs(points - self.centre) <= self.half).all(axis=-1)


@dataclass(frozen=True, eq=False)
class Seat:
    name: str  # driver, front_passenger, rear_left, rear_middle or rear_right
    hip: Array  # midway between the hip joints of someone sunk into the seat
    back_angle: float  # of the backrest, from vertical
    floor_height: float  # under the heels
    roof_height: float  # of the lining over the head
    belt_shoulder: Array  # where the belt leaves its loop
    belt_buckle: Array  # the top of the buckle, on the seat's inner side
    belt_floor: Array  # where the lap belt comes up past the seat's outer side
    reach: Box  # where a hand that is doing nothing may be
    cushion_length: float = 0.36  # ahead of the hip point

    @property
    def is_rear(self) -> bool:
        return self.name.startswith("rear")

    @property
    def inward(self) -> int:
        """The sign of x away from the door; in the middle seat, away from the belt's loop."""
        return int(np.sign(self.belt_buckle[0] - self.hip[0]))


@dataclass(frozen=True, eq=False)
class Landmarks:
    """In the car's frame, with the adjustment applied."""

    seats: Mapping[str, Seat]
    half_width: float  # from the centre line to the door trim, at the shoulder
    accelerator: Spot  # for the ball of the right foot
    footrest: Spot  # for the ball of the left foot
    wheel: Wheel
    gear_knob: Array | None  # its centre
    gear_knob_radius: float
    screen: tuple[Spot, ...]  # where a finger might touch it
    dashboard: tuple[Spot, ...]  # and the other places that a driver might touch
    sights: Mapping[str, Box]  # round the mirrors and displays, by their names as gaze zones
    dome_light: Array  # in free air, just under the lamp

    @property
    def driver(self) -> Seat:
        return self.seats["driver"]


class Car(Protocol):
    """A generated car, or a user's model."""

    @property
    def attributes(self) -> Mapping[str, Any]: ...

    def landmarks(self, adjustment: Adjustment) -> Landmarks: ...

    def parts(self, adjustment: Adjustment) -> Classes:
        """The class STEERING_WHEEL holds just what turns."""

    def as_felt(self, parts: Classes) -> Classes:
        """Its `parts`, with all that a body may sink into in the class SEAT."""

    def stowed_belts(self) -> dict[str, tuple[Part, ...]]:
        """By seat: what hangs there when nobody wears it."""
