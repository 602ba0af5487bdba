"""Keeping people out of the car's surfaces, out of each other and out of their own bodies."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array
from synthgen.motion.contact import Probe, Region, depth_inside, probe
from synthgen.people.anatomy import BodyPart
from synthgen.people.figure import Figure
from synthgen.people.skeleton import SIDES
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import triangles
from synthgen.worlds.car.fit import Classes, Wheel

Rays: TypeAlias = tuple[Array, Array]

TOUCH = 0.006  # flesh and cloth give this much
_FOAM = 0.025  # and a bolster or a headrest this much
_SLEEVE = 0.011  # and a sleeve against the clothes on the ribs
_ARMPIT = 0.6  # the share of the upper arm that may press on the side of the chest
_GROIN = 0.5  # of the thigh that the belly may rest on
_SEAT_OF_THIGH = 0.85  # and of the thigh that may sink into a cushion


def _limbs(*names: str, sides: tuple[str, ...] = tuple(SIDES)) -> list[BodyPart]:
    return [BodyPart.of(side, name) for side in sides for name in names]


def enters(obstacles: Iterable[Bvh], rays: Rays, give: float = TOUCH) -> bool:
    return any(depth_inside(obstacle, rays) > give for obstacle in obstacles)


@dataclass(frozen=True, eq=False)
class Obstacles:
    trim: Bvh  # glass included
    seats: tuple[Bvh, ...]  # the car's own, then any child seats
    rim: Bvh  # with the wheels straight
    wheel: Wheel
    others: tuple[Bvh, ...] = ()  # bags, cameras and people
    steering: float = 0.0

    @staticmethod
    def of(car: Classes, wheel: Wheel) -> "Obstacles":
        def bvh(*categories: Category) -> Bvh:
            return Bvh(triangles(part for category in categories for part in car[category]))

        apart = Category.SEAT, Category.SEAT_BELT, Category.STEERING_WHEEL
        trim = bvh(*(category for category in car if category not in apart))
        return Obstacles(trim, (bvh(Category.SEAT),), bvh(Category.STEERING_WHEEL), wheel)

    def among(self, others: Iterable[Bvh]) -> "Obstacles":
        return replace(self, others=(*self.others, *others))

    def at_rim(self, rays: Rays) -> Rays:
        """The rays as the unturned `rim` must be given them."""
        if not self.steering:
            return rays
        back = self.wheel.movement(-self.steering)
        return back.apply(rays[0]), back.rotate(rays[1])

    def is_struck(self, rays: Rays, slack: float = 0.0) -> bool:
        """Whether the rays go into anything hard."""
        give = TOUCH + slack
        return enters([self.rim], self.at_rim(rays), give) or enters(
            (self.trim, *self.others), rays, give
        )

    def is_squashed(self, rays: Rays, slack: float = 0.0) -> bool:
        return enters(self.seats, rays, _FOAM + slack)


class Clearance:
    """A figure's probes. `skinning` is always that of the pose in question."""

    def __init__(self, figure: Figure) -> None:
        legs = _limbs("thigh", "shin", "foot")
        arms = {side: _limbs("upper_arm", "forearm", "hand", sides=(side,)) for side in SIDES}
        self._figure = figure
        self._trunk_and_legs = probe(figure, [BodyPart.TORSO, *legs])
        self._head = probe(figure, [BodyPart.HEAD])
        self._sleeve = {side: probe(figure, parts[:1]) for side, parts in arms.items()}
        self._upper_arm = {side: probe(figure, parts[:1], _ARMPIT) for side, parts in arms.items()}
        self._lower_arm = {side: probe(figure, parts[1:]) for side, parts in arms.items()}
        self._thighs = probe(figure, _limbs("thigh"), _GROIN)
        self._belly = Region.of(figure, [BodyPart.TORSO], figure.skeleton.at("spine3")[2])
        self.body = Region.of(figure, [BodyPart.HEAD, BodyPart.TORSO, *legs])
        self.arms = {side: Region.of(figure, parts) for side, parts in arms.items()}

    @cached_property
    def _lower_legs(self) -> Probe:
        return probe(self._figure, _limbs("thigh", "shin", "foot"), _SEAT_OF_THIGH)

    def body_is_clear(self, skinning: Array, car: Obstacles, slack: float = 0.0) -> bool:
        head = self._head.rays(skinning)
        return not (
            car.is_struck(self._trunk_and_legs.rays(skinning), slack)
            or car.is_struck(head, slack)
            or car.is_squashed(head, slack)
            or enters(
                [Bvh(self._belly.posed(skinning))], self._thighs.rays(skinning), TOUCH + slack
            )
        )

    def legs_are_clear(self, skinning: Array, car: Obstacles) -> bool:
        """Of their own cushion, and of the seat in front."""
        return not car.is_squashed(self._lower_legs.rays(skinning))

    def arm_is_clear(
        self, side: str, skinning: Array, car: Obstacles, own: list[Bvh], slack: float = 0.0
    ) -> bool:
        """`own` holds the posed body and whatever else of this person's is already placed."""
        upper, lower = self._upper_arm[side].rays(skinning), self._lower_arm[side].rays(skinning)
        return not (
            enters(own, upper, _SLEEVE + slack)
            or enters(own, lower, TOUCH + slack)
            or any(
                car.is_struck(rays, slack) for rays in (lower, self._sleeve[side].rays(skinning))
            )
            or any(car.is_squashed(rays, slack) for rays in (upper, lower))
        )
