"""Sitting a person in the driver's seat, and adjusting the seat and wheel to them."""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.geometry.transform import basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, norm
from synthgen.motion import angles
from synthgen.motion.ik import arm_length, step
from synthgen.people.anatomy import BodyPart
from synthgen.people.figure import Figure
from synthgen.people.skeleton import SIDES, Pose, Skeleton
from synthgen.worlds.car.fit import Adjustment, Landmarks, Spot
from synthgen.worlds.car.layout import landmarks
from synthgen.worlds.car.spec import CarSpec

# How far a sitter's flesh may reach below and behind the hip point, the foam having given way.
_CUSHION_DEPTH, _BACKREST_DEPTH = 0.115, 0.135
_SOLE = 0.025  # a shoe's thickness, and a little air


@dataclass(frozen=True)
class Habit:
    """How one person likes to sit. The ranges were chosen by eye."""

    knee_bend: float
    recline: float
    slouch: float  # the pelvis rolls back and the spine curls forward by this much
    arm_stretch: float  # shoulder to rim, in arm lengths
    headroom: float
    knees_apart: float
    wheel_up: float

    @staticmethod
    def sample(rng: np.random.Generator, cramped: float) -> "Habit":
        """`cramped`, from 0 to 1, gives up comfort for room under the wheel and roof."""
        return Habit(
            knee_bend=np.radians(rng.uniform(44, 68) - 14 * cramped),
            recline=rng.uniform(-0.08, 0.03),
            slouch=np.radians(rng.uniform(8, 16 + 16 * cramped)),
            arm_stretch=rng.uniform(0.95, 1.1),
            headroom=rng.uniform(0.05, 0.11),
            knees_apart=rng.uniform(0.0, 0.3),
            wheel_up=rng.uniform(-0.03, 0.01) + 0.05 * cramped,
        )


@dataclass(frozen=True, eq=False)
class Seating:
    habit: Habit
    adjustment: Adjustment
    marks: Landmarks
    pelvis: Array

    def upper_body(self, trunk: Array, head: Array) -> Pose:
        """Seated and looking ahead, then turned by (flexion, lean, turn) of the back and head."""
        return _seated(self.pelvis, self.marks.back_angle, self.habit.slouch, trunk, head)


def _seated(pelvis: Array, back_angle: float, slouch: float, trunk: Array, head: Array) -> Pose:
    roll, curl = back_angle + 0.8 * slouch, slouch + trunk[0]
    nod = np.clip(roll - curl + head[0], *np.radians(angles.RANGE_DEG["neck_flexion"]))
    turns = (
        {"pelvis": rotation(X, roll)} | angles.trunk(curl, *trunk[1:]) | angles.neck(nod, *head[1:])
    )
    for side in SIDES:  # Stand-ins, until the limbs are solved.
        turns[f"{side}_hip"] = angles.ball_joint(side, np.radians(100) - roll)
        turns[f"{side}_shoulder"] = angles.ball_joint(side, 0.5, 0.2)
    return Pose(pelvis).with_joints(turns)


def foot_on(
    skeleton: Skeleton, side: str, spot: Spot, floor: float, toe_out: float
) -> tuple[Array, Array]:
    """The ankle's position and the foot's orientation, with the ball of the foot on a pedal."""
    foot = basis(spot.normal, X) @ rotation(-SIDES[side] * Z, toe_out)
    ankle, toes = skeleton.at(f"{side}_ankle"), skeleton.at(f"{side}_toes")
    ball = np.array([0, toes[1] - ankle[1], -ankle[2] - _SOLE])
    heel = np.array([0, -0.62 * ball[1], ball[2]])
    place = spot.point - foot @ ball
    # A long foot rides up the pedal rather than sinking its heel into the carpet.
    sunk = max(floor + 0.012 - (place + foot @ heel)[2], 0)
    return place + foot @ Y * sunk / max((foot @ Y)[2], 0.3), foot


def with_legs(
    skeleton: Skeleton, seating: Seating, pose: Pose, rng: np.random.Generator
) -> Pose | None:
    """The right foot on the accelerator; the left on its rest, or drawn back onto the floor."""
    marks, joints = seating.marks, skeleton.joints(pose)
    drawn_back = Spot(
        np.array(
            [
                marks.hip[0] - rng.uniform(0.1, 0.15),
                marks.footrest.point[1] - rng.uniform(0.14, 0.26),
                marks.floor_height + 0.02,
            ]
        ),
        rotation(X, 0.15) @ Z,
    )
    spots = {
        "right": marks.accelerator,
        "left": drawn_back if rng.random() < 0.35 else marks.footrest,
    }
    for side, spot in spots.items():
        ankle, foot = foot_on(skeleton, side, spot, marks.floor_height, rng.uniform(-0.08, 0.12))
        apart = SIDES[side] * (seating.habit.knees_apart + rng.uniform(-0.12, 0.12))
        turns = step(skeleton, joints, side, ankle, foot, Z + apart * X)
        if turns is None:
            return None
        pose = pose.with_joints(turns)
    return pose


def adjust(figure: Figure, spec: CarSpec, habit: Habit) -> Seating:
    """Sets the seat for the legs and the roof, then the backrest and wheel for the arms."""
    skeleton, parts = figure.skeleton, figure.body_parts
    thigh, shin = skeleton.length("right_knee"), skeleton.length("right_ankle")
    leg = np.sqrt(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(habit.knee_bend))
    torso = figure.surface.subset(np.flatnonzero(figure.solid & (parts == BodyPart.TORSO)))
    head = figure.surface.subset(np.flatnonzero(parts == BodyPart.HEAD))
    setting = Adjustment(recline=habit.recline, wheel_up=habit.wheel_up)
    for _ in range(5):
        marks = landmarks(spec, setting)
        pose = _seated(np.zeros(3), marks.back_angle, habit.slouch, np.zeros(3), np.zeros(3))
        skinning = skeleton.skinning(pose)
        pelvis = marks.hip + _settle(torso.posed(skinning), marks.back_angle)
        seating = Seating(habit, setting, marks, pelvis)

        ankle, _ = foot_on(skeleton, "right", marks.accelerator, marks.floor_height, 0)
        ahead, drop = float(ankle[1] - pelvis[1]), float(ankle[2] - pelvis[2])
        crown = pelvis[2] + head.posed(skinning)[:, 2].max()
        spare = marks.roof_height - crown
        shoulder = pelvis + skeleton.joints(pose).position("right_shoulder")
        rim = marks.wheel.car_from_wheel.apply(marks.wheel.radius * X)
        too_far = float(norm(rim - shoulder)) - habit.arm_stretch * arm_length(skeleton, "right")
        # Someone under the roof's limit leans back; someone short of the wheel sits up.
        cramped = max(0.025 - spare, 0) * (setting.seat_up <= -0.05)
        short = max(too_far, 0) * (setting.wheel_out >= 0.06) * (spare > 0.035)
        setting = replace(
            setting,
            seat_forward=_moved(
                setting.seat_forward, ahead - np.sqrt(max(leg**2 - drop**2, 0)), -0.14, 0.2
            ),
            seat_up=_moved(setting.seat_up, spare - habit.headroom, -0.05, 0.06),
            recline=_moved(setting.recline, 3 * cramped - short, -0.14, 0.15),
            headrest_up=_moved(0, crown - marks.hip[2] - 0.76, -0.03, 0.08),
            wheel_out=_moved(setting.wheel_out, too_far, -0.05, 0.06),
        )
    return seating


def _moved(value: float, change: float | Array, low: float, high: float) -> float:
    return float(np.clip(value + change, low, high))


def _settle(torso: Array, back_angle: float) -> Array:
    """From the seat's hip point to the hips of a torso, given about them, resting in it."""
    forward = rotation(X, back_angle) @ Y
    up = np.clip(-torso[:, 2].min() - _CUSHION_DEPTH, -0.02, 0.04)
    out = -np.quantile(torso @ forward, 0.02) - _BACKREST_DEPTH
    return np.array([0, (out - up * forward[2]) / forward[1], up])
