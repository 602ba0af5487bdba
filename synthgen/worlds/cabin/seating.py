"""Sitting a person in a seat, and adjusting the driver's seat and wheel to them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import Array, X, Y, Z, norm
from synthgen.motion import angles
from synthgen.motion.ik import arm_length
from synthgen.people.anatomy import BodyPart
from synthgen.people.figure import Figure
from synthgen.people.skeleton import SIDES, Pose
from synthgen.worlds.cabin.legs import foot_on
from synthgen.worlds.car.fit import BACKREST_DEPTH, CUSHION_DEPTH, Adjustment, Landmarks, Seat

_CUSHION_GIVE, _BACKREST_GIVE = 0.03, 0.02  # of the foam, under an adult
_ADULT_HEIGHT = 1.6
_MARGIN = 0.95  # of a joint's range, which leaves room for swaying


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
            knees_apart=rng.uniform(0.0, 0.3 + 0.3 * cramped),
            wheel_up=rng.uniform(-0.03, 0.01) + 0.05 * cramped,
        )


@dataclass(frozen=True, eq=False)
class Seating:
    habit: Habit
    seat: Seat
    pelvis: Array

    def upper_body(self, trunk: Array, head: Array, slide: float = 0.0) -> Pose:
        """Seated and looking ahead, then turned by (flexion, lean, turn) of the back and head.

        `slide` moves the hips forward on the cushion, with the shoulders left on the backrest.
        """
        pelvis, slouch = self.pelvis + slide * (Y + 0.15 * Z), self.habit.slouch + 2 * slide
        return _seated(pelvis, self.seat.back_angle + 1.3 * slide, slouch, trunk, head)


def size_of(figure: Figure) -> float:
    """1 for any adult, and less for a child."""
    return min(float(figure.skeleton.at("head_top")[2]) / _ADULT_HEIGHT, 1.0)


def sit(figure: Figure, seat: Seat, habit: Habit) -> Seating:
    """Rests the buttocks in the cushion and the back in the backrest."""
    pose = _seated(np.zeros(3), seat.back_angle, habit.slouch, np.zeros(3), np.zeros(3))
    is_torso = figure.solid & (figure.body_parts == BodyPart.TORSO)
    torso = figure.surface.subset(np.flatnonzero(is_torso)).posed(figure.skeleton.skinning(pose))
    forward, weight = rotation(X, seat.back_angle) @ Y, size_of(figure) ** 3
    lowest = -0.02 - 0.03 * (1 - weight)
    up = np.clip(-torso[:, 2].min() - CUSHION_DEPTH - weight * _CUSHION_GIVE, lowest, 0.04)
    out = -np.quantile(torso @ forward, 0.02) - BACKREST_DEPTH - weight * _BACKREST_GIVE
    return Seating(habit, seat, seat.hip + [0, (out - up * forward[2]) / forward[1], up])


def _within_range(part: str, turns: Array) -> Array:
    """A spine cannot go to the limits of flexion, lean and turn at once."""
    ranges = np.radians([angles.RANGE_DEG[f"{part}_{way}"] for way in ("flexion", "lean", "turn")])
    used = norm(turns / np.where(turns < 0, *ranges.T))
    return turns / max(used / _MARGIN, 1)


def _seated(pelvis: Array, back_angle: float, slouch: float, trunk: Array, head: Array) -> Pose:
    roll = back_angle + 0.8 * slouch
    back = _within_range("trunk", trunk + [slouch, 0, 0])
    neck = _within_range("neck", head + [roll - back[0], 0, 0])
    turns = {"pelvis": rotation(X, roll)} | angles.trunk(*back) | angles.neck(*neck)
    for side in SIDES:  # Stand-ins, until the limbs are solved.
        turns[f"{side}_hip"] = angles.ball_joint(side, np.radians(100) - roll)
        turns[f"{side}_shoulder"] = angles.ball_joint(side, 0.5, 0.2)
    return Pose(pelvis).with_joints(turns)


def adjust(
    figure: Figure, landmarks: Callable[[Adjustment], Landmarks], habit: Habit
) -> Adjustment:
    """Sets the seat for the legs and the roof, then the backrest and wheel for the arms."""
    skeleton = figure.skeleton
    thigh, shin = skeleton.length("right_knee"), skeleton.length("right_ankle")
    leg = np.sqrt(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(habit.knee_bend))
    head = figure.surface.subset(np.flatnonzero(figure.body_parts == BodyPart.HEAD))
    setting = Adjustment(recline=habit.recline, wheel_up=habit.wheel_up)
    for _ in range(4):
        marks = landmarks(setting)
        seat = marks.driver
        pose = sit(figure, seat, habit).upper_body(np.zeros(3), np.zeros(3))
        ankle, _ = foot_on(skeleton, "right", marks.accelerator, seat.floor_height, 0)
        ahead, drop = (ankle - pose.pelvis)[1:]
        crown = head.posed(skeleton.skinning(pose))[:, 2].max()
        spare = seat.roof_height - crown
        shoulder = skeleton.joints(pose).position("right_shoulder")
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
            headrest_up=_moved(0, crown - seat.hip[2] - 0.76, -0.03, 0.08),
            wheel_out=_moved(setting.wheel_out, too_far, -0.05, 0.06),
        )
    return setting


def _moved(value: float, change: float | Array, low: float, high: float) -> float:
    return float(np.clip(value + change, low, high))
