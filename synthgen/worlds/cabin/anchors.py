"""Where an empty hand can go. Each place offers candidates for the IK to choose among."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import Transform, rotation, turned
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm, reject, unit
from synthgen.motion import angles
from synthgen.motion.hands import Distance, Hand
from synthgen.motion.ik import arm_length
from synthgen.people.skeleton import SIDES, Joints
from synthgen.worlds.cabin.face import Face
from synthgen.worlds.cabin.props import Grip
from synthgen.worlds.car.fit import Landmarks, Seat, Spot


@dataclass(frozen=True, eq=False)
class Goals:
    wrists: Array  # (N, 3)
    hands: Array | None  # (N, 3, 3) orientations; None when `shape` includes the wrist
    # Rotations of the fingers for the candidate with this index.
    shape: Callable[[int], dict[str, Array]]
    anchor: str = "car"  # what the hand moves with: the car, the wheel or a joint
    stroke: Array = field(default_factory=lambda: np.zeros(3))  # of a hand that goes to and fro


def frame_of(joints: Joints, name: str) -> Transform:
    return Transform(joints.orientation(name), joints.position(name))


def car_from_prop(joints: Joints, side: str, grip: Grip) -> Transform:
    return frame_of(joints, f"{side}_wrist") @ grip.hand_from_prop


@dataclass(frozen=True, eq=False)
class Reaching:
    """One hand of someone whose back and legs are already posed."""

    hand: Hand
    joints: Joints
    marks: Landmarks
    seat: Seat
    body: Bvh
    face: Face
    steering: float
    grip: Grip | None  # on what it carries

    @property
    def sign(self) -> int:
        return SIDES[self.hand.side]

    @property
    def length(self) -> float:
        return arm_length(self.hand.skeleton, self.hand.side)

    @property
    def car_from_head(self) -> Transform:
        return frame_of(self.joints, "head")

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
    rim, sign = arm.marks.wheel, arm.sign
    car_from_wheel = rim.turned(arm.steering)
    # Most hands are at about ten and two o'clock.
    arc = rim.free_arcs[rng.integers(len(rim.free_arcs))]
    around = float(np.interp(rng.beta(3, 1.3), [0, 1], arc))
    outward = car_from_wheel.rotate([sign * np.sin(around), np.cos(around), 0])
    at_driver = car_from_wheel.rotate(Z)
    # The hand may roll round the rim, and the rim may cross the palm at a slant.
    roll, slant = np.radians(list(product(range(-10, 81, 15), (0, 12, 24)))).T
    palm = -(np.cos(roll)[:, None] * outward + np.sin(roll)[:, None] * at_driver)
    fingers = np.sin(roll)[:, None] * outward - np.cos(roll)[:, None] * at_driver
    hands = arm.hand.facing(palm, fingers) @ rotation(X, slant)
    wheel_from_car = car_from_wheel.inverse()

    def distance(points: Array) -> Array:
        local = wheel_from_car.apply(points)
        return np.hypot(norm(local[..., :2]) - rim.radius, local[..., 2]) - rim.grip_radius

    held = car_from_wheel.translation + rim.radius * outward
    in_hand = arm.hand.palm_point(
        rng.uniform(0.88, 1), rim.grip_radius + rng.uniform(-0.003, 0.003)
    )
    return replace(arm.holding(held, hands, in_hand, distance), anchor="wheel")


def gear_lever(rng: np.random.Generator, arm: Reaching) -> Goals:
    knob, radius = arm.marks.gear_knob, arm.marks.gear_knob_radius
    assert knob is not None
    pitch, roll = np.radians(list(product((-20, -5, 10), (5, 25, 45, 65)))).T
    ahead = unit(lerp(unit(reject(knob - arm.shoulder, Z)), Y, rng.uniform(0.2, 0.8)))
    fingers = ahead + np.tan(pitch)[:, None] * Z
    palm = -np.cos(roll)[:, None] * Z - np.sin(roll)[:, None] * arm.sign * X
    in_hand = arm.hand.palm_point(0.9, radius + rng.uniform(0, 0.008))
    return arm.holding(
        knob, arm.hand.facing(palm, fingers), in_hand, lambda p: norm(p - knob) - radius, 0.7
    )


def dashboard(rng: np.random.Generator, arm: Reaching) -> Goals:
    """A fingertip on a screen or a control, or on the top of the dashboard."""
    return _touching(rng, arm, arm.marks.screen + arm.marks.dashboard)


def screen(rng: np.random.Generator, arm: Reaching) -> Goals:
    return _touching(rng, arm, arm.marks.screen)


def _touching(rng: np.random.Generator, arm: Reaching, spots: tuple[Spot, ...]) -> Goals:
    spot = spots[rng.integers(len(spots))]
    ahead = unit(spot.point - arm.shoulder)
    rise, roll = np.array(list(product((0.05, 0.35, 0.65), (0.2, 0.6, 1.2)))).T[..., None]
    hands = arm.hand.facing(-Z - roll * arm.sign * X, ahead + rise * Z - 0.3 * spot.normal)
    wrists = spot.point + 0.005 * spot.normal - turned(hands, arm.hand.pointing_tip)
    return Goals(wrists, hands, lambda _: arm.hand.pointing(), stroke=0.02 * spot.normal)


def lap(rng: np.random.Generator, arm: Reaching) -> Goals:
    side = arm.hand.side
    hip, knee = arm.joints.position(f"{side}_hip"), arm.joints.position(f"{side}_knee")
    along = unit(knee - hip)
    up = unit(reject(Z + SIDES[side] * rng.uniform(0, 0.5) * X, along))
    bone = lerp(hip, knee, rng.uniform(0.48, 0.85))
    above = 0.38 * float(norm(knee - hip))
    radius = above - min(float(arm.body.cast(bone + above * up, -up[None]).distance[0]), above)
    turn, tip = np.radians(list(product((0, 20, 40, 60), (0, 10, 20)))).T
    fingers = turned(rotation(SIDES[side] * up, turn), along) - np.tan(tip)[:, None] * up
    return arm.holding(
        bone + radius * up,
        arm.hand.facing(-up, fingers),
        arm.hand.palm_point(0.8, rng.uniform(0.006, 0.02)),
        lambda points: norm(reject(points - bone, along)) - radius - 0.004,
        curl=0.4,
    )


def free(rng: np.random.Generator, arm: Reaching) -> Goals:
    """Anywhere in reach, short of the next seat."""
    directions = unit(rng.normal(size=(16, 3)) + [0, 0.7, -0.15])
    points = arm.shoulder + directions * rng.uniform(0.4, 0.97, (16, 1)) * arm.length
    inside = arm.seat.reach.holds(points) & (directions[:, 1] > -0.1)
    shape = arm.hand.pointing() if rng.random() < 0.12 else _relaxed(rng, arm, rng.beta(1.6, 2.6))
    wrist_deg = rng.triangular([-60, -35, -20], [25, 0, -3], [75, 40, 12])
    return _unguided(arm, points[inside][:1], shape, wrist_deg)


def gesture(rng: np.random.Generator, arm: Reaching) -> Goals:
    """An open hand, palm upwards, in front of the chest."""
    offsets = rng.uniform([-0.05, 0.45, -0.25], [0.35, 0.65, 0.05], (8, 3)) * [arm.sign, 1, 1]
    points = arm.shoulder + arm.length * offsets
    shape, wrist_deg = _relaxed(rng, arm, 0.2), rng.uniform([-70, -25, -15], [-25, 0, 0])
    goals = _unguided(arm, points[arm.seat.reach.holds(points)][:1], shape, wrist_deg)
    return replace(goals, stroke=np.array([0, 0, 0.04]))


def behind(rng: np.random.Generator, arm: Reaching) -> Goals:
    """Through the gap between the front seats."""
    back, down = rng.uniform([0.55, 0.1], [0.9, 0.55], (8, 2)).T * arm.length
    points = xyz(rng.uniform(-0.05, 0.05, 8), arm.shoulder[1] - back, arm.shoulder[2] - down)
    shape = _relaxed(rng, arm, 0.25)
    return _unguided(arm, points, shape, rng.uniform([-20, -15, -10], [40, 10, 5]))


def over_mouth(rng: np.random.Generator, arm: Reaching) -> Goals:
    head = arm.car_from_head
    rise, back = np.array(list(product((0.35, 0.65, 1.0), (0, 0.25, 0.5)))).T
    hands = arm.hand.facing(head.rotate(-Y), head.rotate(xyz(-arm.sign, -0.3 * back, rise)))
    lips = head.apply(arm.face.mouth + [0.04 * arm.sign, rng.uniform(0.045, 0.07), -0.05])
    shape = _relaxed(rng, arm, rng.uniform(0.15, 0.4))
    return Goals(lips - turned(hands, arm.hand.palm_point(1, 0)), hands, lambda _: shape, "head")


def _relaxed(rng: np.random.Generator, arm: Reaching, closed: float) -> dict[str, Array]:
    curl = 0.85 * closed + np.array([-0.05, 0, 0.04, 0.08]) + rng.normal(0, 0.03, 4)
    return arm.hand.loose(curl.clip(0, 0.9), rng.random())


def _unguided(arm: Reaching, wrists: Array, shape: dict[str, Array], wrist_deg: Array) -> Goals:
    """For a hand that is simply carried by its forearm."""
    side = arm.hand.side
    wrist = {f"{side}_wrist": angles.wrist(side, *np.radians(wrist_deg))}
    return Goals(wrists, None, lambda _: shape | wrist, "chest")


PLACES = {
    place.__name__: place
    for place in (wheel, gear_lever, dashboard, screen, lap, free, gesture, behind, over_mouth)
}
