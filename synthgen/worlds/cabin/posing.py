"""A driver's poses: small turns of the head, back and legs, then each hand to its place."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from synthgen.config.cabin import CabinOptions
from synthgen.config.values import Range, pick
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array
from synthgen.motion import angles
from synthgen.motion.hands import Hand
from synthgen.motion.ik import reach
from synthgen.people.figure import Figure
from synthgen.people.head.expressions import sample_expression
from synthgen.people.skeleton import SIDES, Pose
from synthgen.seeds import Seed
from synthgen.worlds.cabin.anchors import PLACES, Reaching
from synthgen.worlds.cabin.belt import belt_mesh
from synthgen.worlds.cabin.clearance import Clearance, Obstacles
from synthgen.worlds.cabin.seating import Seating, with_legs

_ATTEMPTS = 200
_ATTEMPTS_PER_PLACE = 6  # after which a hand that keeps failing gives its place up
_GOALS_PER_ATTEMPT = 6
_SOLUTIONS_PER_GOAL = 4
_INNER_HAND_ONLY = ("gear_lever", "dashboard")
# Of the back, forwards and towards the passenger, for each failure.
_STRETCH_DEG = {"wheel": (1.5, 0.0), "gear_lever": (3.0, 4.0), "dashboard": (6.0, 4.0)}


@dataclass(frozen=True, eq=False)
class Driving:
    """One frame."""

    pose: Pose
    belt: Mesh | None
    wrist_goals: dict[str, Array]
    attributes: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Driver:
    figure: Figure
    clearance: Clearance
    seating: Seating
    car: Obstacles
    belted: bool

    @cached_property
    def _hands(self) -> dict[str, Hand]:
        return {side: Hand.of(self.figure, side) for side in SIDES}

    @property
    def to_passenger(self) -> int:
        """The sign of x on the passenger's side."""
        return -int(np.sign(self.seating.marks.hip[0]))

    def sample(
        self, seed: Seed, options: CabinOptions, attempts: int = _ATTEMPTS
    ) -> Driving | None:
        """A pose that is clear of everything, or None if the attempts run out."""
        rng = seed.stream("pose")
        wishes = {side: self._wishes(rng, options, side) for side in SIDES}
        failures = dict.fromkeys(SIDES, 0)
        for attempt in range(attempts):
            places = {
                side: order[failures[side] // _ATTEMPTS_PER_PLACE % len(order)]
                for side, order in wishes.items()
            }
            # Someone who cannot get to a control leans further towards it each time.
            tries = [failures[side] % _ATTEMPTS_PER_PLACE + 0.5 for side in places]
            stretch = np.array(tries) @ [_STRETCH_DEG.get(p, (0, 0)) for p in places.values()]
            outcome = self._attempt(rng, places, *self._sample_turns(rng, options, *stretch))
            if isinstance(outcome, Driving):
                return self._with_face(outcome, seed.stream("face"), attempt)
            if outcome in failures:
                failures[outcome] += 1
        return None

    def _wishes(self, rng: np.random.Generator, options: CabinOptions, side: str) -> list[str]:
        """The places that a hand will try, in order."""
        is_inner = SIDES[side] == self.to_passenger
        left = {p: w for p, w in options.hands.items() if is_inner or p not in _INNER_HAND_ONLY}
        order = []
        while left:
            order.append(pick(rng, left))
            del left[order[-1]]
        return [*order, "wheel"]

    def _sample_turns(
        self, rng: np.random.Generator, options: CabinOptions, forward_deg: float, inward_deg: float
    ) -> tuple[Array, Array]:
        """(flexion, lean, turn) of the back and of the head."""

        def usual(span: Range) -> float:
            return float(np.interp(rng.beta(2, 2), [0, 1], span))

        side = self.to_passenger
        forward, lean = usual((-3, 6)) + forward_deg, usual((-4, 5)) + inward_deg
        trunk = [forward, side * lean, -side * usual(options.back_turn_deg)]
        head = [
            usual((-12, 18)),
            usual((-9, 9)) - 0.5 * trunk[1],
            -side * usual(options.head_turn_deg),
        ]
        return np.radians(trunk), np.radians(head)

    def _attempt(
        self, rng: np.random.Generator, places: dict[str, str], trunk: Array, head: Array
    ) -> Driving | str:
        """The frame, or what found no room: "body", or the side of an arm."""
        skeleton, marks = self.figure.skeleton, self.seating.marks
        pose = with_legs(skeleton, self.seating, self.seating.upper_body(trunk, head), rng)
        if pose is None or not self.clearance.body_is_clear(
            skinning := skeleton.skinning(pose), self.car
        ):
            return "body"
        joints, body = skeleton.joints(pose), self.clearance.body.posed(skinning)
        under_belt = self.clearance.under_belt.posed(skinning)
        belt = belt_mesh(marks, joints, under_belt) if self.belted else None
        own, goals = [Bvh(join(body, belt) if belt else body)], {}
        # The hand with less choice goes first.
        first, second = sorted(SIDES, key=lambda side: places[side] == "free")
        for side in (first, second):
            arm = Reaching(self._hands[side], joints, marks, own[0])
            placed = self._place_hand(rng, pose, arm, places[side], own)
            if placed is None:
                return side
            pose, goals[side] = placed
            if side == first:
                own.append(Bvh(self.clearance.arms[side].posed(skeleton.skinning(pose))))
        turned = {"back": trunk, "head": head}
        attributes = {f"{side}_hand": place for side, place in places.items()} | {
            f"{part}_{name}_deg": float(np.degrees(angle))
            for part, turn in turned.items()
            for name, angle in zip(
                ("flexion", "lean", "turn"), turn * [1, self.to_passenger, -self.to_passenger]
            )
        }
        return Driving(pose, belt, goals, attributes)

    def _place_hand(
        self, rng: np.random.Generator, pose: Pose, arm: Reaching, place: str, own: list[Bvh]
    ) -> tuple[Pose, Array] | None:
        skeleton, side = self.figure.skeleton, arm.hand.side
        for _ in range(_GOALS_PER_ATTEMPT):
            goals = PLACES[place](rng, arm)
            found = reach(skeleton, arm.joints, side, goals.wrists, goals.hands)
            # The easiest first, then ever less alike ones.
            ranks = np.unique(
                (np.linspace(0, 0.8, _SOLUTIONS_PER_GOAL) ** 2 * len(found)).astype(int)
            )
            for rank in ranks[: len(found)]:
                goal = found.goal[rank]
                candidate = pose.with_joints(found.rotations(rank) | goals.shape(goal))
                if self.clearance.arm_is_clear(side, skeleton.skinning(candidate), self.car, own):
                    return candidate, goals.wrists[goal]
        return None

    def _with_face(self, frame: Driving, rng: np.random.Generator, rejected: int) -> Driving:
        expression, units = sample_expression(rng)
        up, left = rng.triangular([-10, -18], [0, 0], [6, 18]).tolist()
        eyes = angles.gaze(*np.radians([up, left]))
        # A user's model may have no face that moves.
        face = {"expression": expression, "eyes_up_deg": up, "eyes_left_deg": left}
        shown = face if self.figure.morphs else {}
        return replace(
            frame,
            pose=replace(frame.pose.with_joints(eyes), face=units),
            attributes=frame.attributes | shown | {"rejected_poses": rejected},
        )
