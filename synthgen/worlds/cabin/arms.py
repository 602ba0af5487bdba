"""Solving one arm for a place, clear of everything round it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.motion.hands import Hand
from synthgen.motion.ik import reach
from synthgen.people.skeleton import FINGERS, INDEX, Pose
from synthgen.surfaces.materials import triangles
from synthgen.worlds.cabin.anchors import PLACES, Goals, Reaching, car_from_prop
from synthgen.worlds.cabin.clearance import TOUCH, Clearance, Obstacles, enters
from synthgen.worlds.cabin.handling import PROP_PLACES
from synthgen.worlds.cabin.posed import Hold, Posed, Tied
from synthgen.worlds.cabin.props import Grip, Prop

_PLACES = PLACES | PROP_PLACES
_GOALS_PER_ATTEMPT = 6
_SOLUTIONS_PER_GOAL = 4
_FIRM_TURN = 0.3  # a greater turn of the wheel is only made with the hands kept on it


def copied(pose: Pose, names: Iterable[str]) -> dict[str, Array]:
    return {name: pose.rotations[INDEX[name]] for name in names}


@dataclass(frozen=True, eq=False)
class Room:
    """What an arm must stay out of."""

    car: Obstacles
    own: list[Bvh]  # the posed body, and whatever else of this person's is already placed
    slack: float = 0.0  # how much deeper than usual it may brush them


@dataclass(frozen=True, eq=False)
class Arm:
    hand: Hand
    clearance: Clearance
    _grips: dict[Prop, Grip] = field(default_factory=dict, init=False)

    @property
    def finger_joints(self) -> list[str]:
        return [f"{self.hand.side}_{finger}{n}" for finger in FINGERS for n in "123"]

    def grip_on(self, prop: Prop) -> Grip:
        if prop not in self._grips:
            self._grips[prop] = Grip.of(self.hand, prop)
        return self._grips[prop]

    def solid(self, pose: Pose, grip: Grip | None) -> Mesh:
        arm = self.clearance.arms[self.hand.side].posed(self.hand.skeleton.skinning(pose))
        if grip is None:
            return arm
        return join(arm, triangles(grip.prop.parts).placed(self._car_from_prop(pose, grip)))

    def is_clear(self, pose: Pose, grip: Grip | None, room: Room) -> bool:
        if grip and not self._prop_is_clear(pose, grip, room):
            return False
        skinning = self.hand.skeleton.skinning(pose)
        return self.clearance.arm_is_clear(self.hand.side, skinning, room.car, room.own, room.slack)

    def place(
        self,
        rng: np.random.Generator,
        pose: Pose,
        reaching: Reaching,
        place: str,
        room: Room,
        after: Posed | None,
    ) -> tuple[Pose, Hold] | None:
        skeleton, side, joints = self.hand.skeleton, self.hand.side, reaching.joints
        for goals, kept in self._offers(rng, reaching, place, room.car, after):
            found = reach(skeleton, joints, side, goals.wrists, goals.hands)
            # The easiest first, then ever less alike ones.
            ranks = (np.linspace(0, 0.9, _SOLUTIONS_PER_GOAL) ** 2 * len(found)).astype(int)
            for rank in np.unique(ranks)[: len(found)]:
                goal = found.goal[rank]
                candidate = pose.with_joints(found.rotations(rank) | goals.shape(goal))
                if self.is_clear(candidate, reaching.grip, room):
                    hand = skeleton.joints(candidate).orientation(f"{side}_wrist")
                    car_from_hand = Transform(hand, goals.wrists[goal])
                    wrist = Tied.to(goals.anchor, car_from_hand, joints, room.car)
                    return candidate, kept or Hold(place, wrist, goals.stroke @ hand, reaching.grip)
        return None

    def _offers(
        self,
        rng: np.random.Generator,
        reaching: Reaching,
        place: str,
        car: Obstacles,
        after: Posed | None,
    ) -> Iterator[tuple[Goals, Hold | None]]:
        """Goals to try, each with the earlier hold that it continues, if it does."""
        hold = after.holds[self.hand.side] if after else None
        if after and hold and hold.place == place and place in ("wheel", "lap"):
            wrist = hold.wrist.at(reaching.joints, car)
            fingers = copied(after.pose, self.finger_joints)
            yield Goals(wrist.translation[None], wrist.rotation[None], lambda _: fingers), hold
            if place == "wheel" and abs(car.steering - after.steering) > _FIRM_TURN:
                return
        for _ in range(_GOALS_PER_ATTEMPT):
            yield _PLACES[place](rng, reaching), None

    def _car_from_prop(self, pose: Pose, grip: Grip) -> Transform:
        return car_from_prop(self.hand.skeleton.joints(pose), self.hand.side, grip)

    def _prop_is_clear(self, pose: Pose, grip: Grip, room: Room) -> bool:
        place = self._car_from_prop(pose, grip)
        starts, ways = grip.prop.rays
        rays = place.apply(starts), place.rotate(ways)
        return not (
            enters(room.own, rays, 2 * TOUCH + room.slack)  # Lips and ears give more than the rest.
            or enters(room.car.seats, rays, TOUCH + room.slack)
            or room.car.is_struck(rays, room.slack)
        )
