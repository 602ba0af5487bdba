"""The way between two poses. The joints are blended, and then each hand is put back on its path."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import slerp
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.motion.ik import follow
from synthgen.people.skeleton import INDEX, SIDES, Pose
from synthgen.worlds.cabin.arms import Room
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.posed import Posed
from synthgen.worlds.cabin.posing import Occupant

_CHECKED = (0.5, 0.3, 0.7, 0.15, 0.85, 0.4, 0.6)  # shares of the way, likeliest to fail first
_SLACK = 0.006  # a passing hand may brush what a resting one may not
# How far a hand's path may bow: outwards, forwards and upwards. The shortest come first.
_BOWS = sorted(
    product((0, 0.07, -0.07), (-0.03, -0.1, 0.07), (0.03, 0.1, -0.06)),
    key=lambda bow: float(np.linalg.norm(bow)),
)


@dataclass(frozen=True, eq=False)
class Movement:
    occupant: Occupant
    start: Posed
    end: Posed
    bows: Mapping[str, Array]  # of each hand that changes its hold

    def steering(self, share: float) -> float:
        return float(lerp(self.start.steering, self.end.steering, share))

    def blended(self, share: float) -> Pose:
        return self.start.pose.mixed(self.end.pose, share)

    def place(self, side: str, share: float) -> str:
        if side in self.bows and 0.02 < share < 0.98:
            return "moving"
        return (self.start if share < 0.5 else self.end).holds[side].place

    def with_arm(
        self, pose: Pose, side: str, share: float, car: Obstacles, stroke: float = 0.0
    ) -> Pose:
        """`pose` is `blended`, or near it. `stroke` is how far a busy hand is through its own."""
        arm, skeleton = self.occupant.arms[side], self.occupant.figure.skeleton
        joints, holds = skeleton.joints(pose), (self.start.holds[side], self.end.holds[side])
        start, end = (hold.wrist.at(joints, car) for hold in holds)
        wrist = lerp(start.translation, end.apply(stroke * holds[1].stroke), share)
        nearer = (start if share < 0.5 else end).rotation
        if side not in self.bows:
            return pose.with_joints(follow(skeleton, joints, side, wrist, nearer))
        away = 4 * share * (1 - share)
        turns = follow(
            skeleton, joints, side, wrist + np.sin(away * np.pi / 2) * self.bows[side], nearer
        )
        # In flight the hand is simply carried, which keeps the wrist within its range.
        name, loose = f"{side}_wrist", float(smoothstep(0, 0.6, away))
        turns[name] = slerp(turns[name], pose.rotations[INDEX[name]], loose)
        if not holds[0].grip:
            opened = arm.hand.loose(0.14)
            now = pose.rotations[[INDEX[joint] for joint in opened]]
            letting_go = smoothstep(0, 0.25, away)
            turns |= dict(zip(opened, slerp(now, np.array([*opened.values()]), letting_go)))
        return pose.with_joints(turns)


def plan_movement(occupant: Occupant, start: Posed, end: Posed, car: Obstacles) -> Movement | None:
    """Bows each hand's path round what is in its way. None if there is no way round."""
    skeleton, clearance = occupant.figure.skeleton, occupant.clearance
    movement, stages = Movement(occupant, start, end, {}), []
    for share in _CHECKED:
        pose, steered = movement.blended(share), replace(car, steering=movement.steering(share))
        if not clearance.body_is_clear(skinning := skeleton.skinning(pose), steered, _SLACK):
            return None
        stages.append((share, pose, Room(steered, [Bvh(clearance.body.posed(skinning))], _SLACK)))
    # A hand that keeps its hold has no choice, so it goes first.
    for side in sorted(SIDES, key=lambda side: start.holds[side] is not end.holds[side]):
        arm, grip = occupant.arms[side], start.holds[side].grip
        bowed = (
            replace(movement, bows={**movement.bows, side: np.multiply(bow, [SIDES[side], 1, 1])})
            for bow in _BOWS
        )
        for tried in [movement] if start.holds[side] is end.holds[side] else bowed:
            if all(
                arm.is_clear(tried.with_arm(pose, side, share, room.car), grip, room)
                for share, pose, room in stages
            ):
                movement = tried
                break
        else:
            return None
        for share, pose, room in stages:
            room.own.append(Bvh(arm.solid(movement.with_arm(pose, side, share, room.car), grip)))
    return movement
