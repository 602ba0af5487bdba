"""Where a driver's hands can go. Each place offers candidates for the IK to choose among."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import rotation, turned
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm, reject, unit
from synthgen.motion import angles
from synthgen.motion.hands import Distance, Hand
from synthgen.motion.ik import arm_length
from synthgen.people.skeleton import SIDES, Joints
from synthgen.worlds.car.fit import Landmarks


@dataclass(frozen=True, eq=False)
class Goals:
    wrists: Array  # (N, 3)
    hands: Array | None  # (N, 3, 3) orientations; None when `shape` includes the wrist
    # Rotations of the fingers for the candidate with this index.
    shape: Callable[[int], dict[str, Array]]


@dataclass(frozen=True, eq=False)
class Reaching:
    """One hand of a driver whose back and legs are already posed."""

    hand: Hand
    joints: Joints
    marks: Landmarks
    body: Bvh

    @property
    def shoulder(self) -> Array:
        return self.joints.position(f"{self.hand.side}_shoulder")

    def holding(
        self, held: Array, hands: Array, in_hand: Array, distance: Distance, curl: float = 1.0
    ) -> Goals:
        """Puts a point of the hand at `held`, and closes the fingers on the object there."""
        wrists = held - turned(hands, in_hand)

        def shape(index: int) -> dict[str, Array]:
            return self.hand.closed_on(lambda p: distance(wrists[index] + p @ hands[index].T), curl)

        return Goals(wrists, hands, shape)


def wheel(rng: np.random.Generator, arm: Reaching) -> Goals:
    rim, sign = arm.marks.wheel, SIDES[arm.hand.side]
    # Most hands are at about ten and two o'clock.
    arc = rim.free_arcs[rng.integers(len(rim.free_arcs))]
    around = float(np.interp(rng.beta(3, 1.3), [0, 1], arc))
    outward = rim.car_from_wheel.rotate([sign * np.sin(around), np.cos(around), 0])
    at_driver = rim.car_from_wheel.rotate(Z)
    # The hand may roll round the rim, and the rim may cross the palm at a slant.
    roll, slant = np.radians(list(product(range(-10, 81, 15), (0, 12, 24)))).T
    palm = -(np.cos(roll)[:, None] * outward + np.sin(roll)[:, None] * at_driver)
    fingers = np.sin(roll)[:, None] * outward - np.cos(roll)[:, None] * at_driver
    hands = arm.hand.facing(palm, fingers) @ rotation(X, slant)
    wheel_from_car = rim.car_from_wheel.inverse()

    def distance(points: Array) -> Array:
        local = wheel_from_car.apply(points)
        return np.hypot(norm(local[..., :2]) - rim.radius, local[..., 2]) - rim.grip_radius

    held = rim.car_from_wheel.translation + rim.radius * outward
    in_hand = arm.hand.palm_point(
        rng.uniform(0.88, 1), rim.grip_radius + rng.uniform(-0.003, 0.003)
    )
    return arm.holding(held, hands, in_hand, distance)


def gear_lever(rng: np.random.Generator, arm: Reaching) -> Goals:
    knob, radius = arm.marks.gear_knob, arm.marks.gear_knob_radius
    pitch, roll = np.radians(list(product((-20, -5, 10), (5, 25, 45, 65)))).T
    ahead = unit(lerp(unit(reject(knob - arm.shoulder, Z)), Y, rng.uniform(0.2, 0.8)))
    fingers = ahead + np.tan(pitch)[:, None] * Z
    palm = -np.cos(roll)[:, None] * Z - np.sin(roll)[:, None] * SIDES[arm.hand.side] * X
    in_hand = arm.hand.palm_point(0.9, radius + rng.uniform(0, 0.008))
    return arm.holding(
        knob, arm.hand.facing(palm, fingers), in_hand, lambda p: norm(p - knob) - radius, 0.7
    )


def dashboard(rng: np.random.Generator, arm: Reaching) -> Goals:
    """A fingertip on a screen or a control, or on the top of the dashboard."""
    spot = arm.marks.dashboard[rng.integers(len(arm.marks.dashboard))]
    ahead = unit(spot.point - arm.shoulder)
    rise, roll = np.array(list(product((0.05, 0.35, 0.65), (0.2, 0.6, 1.2)))).T[..., None]
    hands = arm.hand.facing(
        -Z - roll * SIDES[arm.hand.side] * X, ahead + rise * Z - 0.3 * spot.normal
    )
    wrists = spot.point + 0.005 * spot.normal - turned(hands, arm.hand.pointing_tip)
    return Goals(wrists, hands, lambda _: arm.hand.pointing())


def lap(rng: np.random.Generator, arm: Reaching) -> Goals:
    side = arm.hand.side
    hip, knee = arm.joints.position(f"{side}_hip"), arm.joints.position(f"{side}_knee")
    along = unit(knee - hip)
    up = unit(reject(Z + SIDES[side] * rng.uniform(0, 0.5) * X, along))
    bone = lerp(hip, knee, rng.uniform(0.45, 0.75))
    radius = 0.16 - min(float(arm.body.cast(bone + 0.16 * up, -up[None]).distance[0]), 0.16)
    turn, tip = np.radians(list(product((0, 20, 40), (0, 10, 20)))).T
    fingers = turned(rotation(SIDES[side] * up, turn), along) - np.tan(tip)[:, None] * up
    return arm.holding(
        bone + radius * up,
        arm.hand.facing(-up, fingers),
        arm.hand.palm_point(0.8, rng.uniform(0.006, 0.02)),
        lambda points: norm(reject(points - bone, along)) - radius - 0.004,
        curl=0.4,
    )


def free(rng: np.random.Generator, arm: Reaching) -> Goals:
    """Anywhere in reach, short of the passenger's seat."""
    side = arm.hand.side
    directions = unit(rng.normal(size=(16, 3)) + [0, 0.7, -0.15])
    points = arm.shoulder + directions * rng.uniform(0.4, 0.97, (16, 1)) * arm_length(
        arm.hand.skeleton, side
    )
    across = points[:, 0] * np.sign(arm.marks.hip[0])
    inside = (across > -0.05) & (across < arm.marks.half_width - 0.08) & (directions[:, 1] > -0.1)
    inside &= (points[:, 2] < arm.marks.roof_height - 0.12) & (
        points[:, 2] > arm.marks.hip[2] + 0.1
    )
    curl = rng.beta(1.6, 2.6) * 0.85 + np.array([-0.05, 0, 0.04, 0.08]) + rng.normal(0, 0.03, 4)
    shape = (
        arm.hand.pointing()
        if rng.random() < 0.12
        else arm.hand.loose(curl.clip(0, 0.9), rng.random())
    )
    wrist = angles.wrist(
        side, *np.radians(rng.triangular([-60, -35, -20], [25, 0, -3], [75, 40, 12]))
    )
    return Goals(points[inside][:1], None, lambda _: shape | {f"{side}_wrist": wrist})


PLACES = {place.__name__: place for place in (wheel, gear_lever, dashboard, lap, free)}
