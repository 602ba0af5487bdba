"""What a car offers the person in it, and what that person may adjust.

The car's frame has x to the right, y forward and z up. Its origin is on the ground, on the
centre line, below the driver's unadjusted hip point.
"""

from dataclasses import dataclass

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array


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
    # Angles from the top, either way round, between which a hand can close round the rim.
    free_arcs: tuple[tuple[float, float], ...]


@dataclass(frozen=True, eq=False)
class Spot:
    """A place to put a palm or a sole."""

    point: Array  # on the surface
    normal: Array


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Of the driver's place, in the car's frame, with the adjustment applied."""

    hip: Array  # midway between the hip joints of someone sunk into the seat
    back_angle: float  # of the backrest, from vertical
    floor_height: float  # under the heels
    roof_height: float  # of the lining over the driver's head
    half_width: float  # from the centre line to the door trim, at the shoulder
    accelerator: Spot  # for the ball of the right foot
    footrest: Spot  # for the ball of the left foot
    wheel: Wheel
    gear_knob: Array  # centre
    gear_knob_radius: float
    dashboard: tuple[Spot, ...]  # where a driver might touch or rest a hand
    belt_shoulder: Array  # where the belt leaves the loop on the pillar
    belt_buckle: Array  # the top of the buckle, on the seat's inner side
    belt_floor: Array  # where the lap belt comes up past the seat's outer side
    dome_light: Array  # in free air, just under the lamp
