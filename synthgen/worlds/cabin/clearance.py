"""Keeping a driver out of the car's surfaces and out of their own body."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array
from synthgen.motion.contact import Region, depth_inside, probe
from synthgen.people.anatomy import BodyPart
from synthgen.people.figure import Figure
from synthgen.people.skeleton import SIDES
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part, triangles

_TOUCH = 0.006  # flesh and cloth give this much
_FOAM = 0.025  # and a bolster or a headrest this much
_ARMPIT = 0.6  # the share of the upper arm that may press on the side of the chest


def _limbs(*names: str, sides: tuple[str, ...] = tuple(SIDES)) -> list[BodyPart]:
    return [BodyPart.of(side, name) for side in sides for name in names]


@dataclass(frozen=True, eq=False)
class Obstacles:
    hard: Bvh  # glass included
    seats: Bvh

    @staticmethod
    def of(car: Mapping[Category, tuple[Part, ...]]) -> "Obstacles":
        def bvh(categories: list[Category]) -> Bvh:
            return Bvh(triangles(part for category in categories for part in car[category]))

        soft = [Category.SEAT, Category.SEAT_BELT]
        return Obstacles(bvh([c for c in car if c not in soft]), bvh([Category.SEAT]))


class Clearance:
    """A figure's probes. `skinning` is always that of the pose in question."""

    def __init__(self, figure: Figure) -> None:
        legs = _limbs("thigh", "shin", "foot")
        arms = {side: _limbs("upper_arm", "forearm", "hand", sides=(side,)) for side in SIDES}
        self._trunk_and_legs = probe(figure, [BodyPart.TORSO, *legs])
        self._head = probe(figure, [BodyPart.HEAD])
        self._arm = {side: probe(figure, parts) for side, parts in arms.items()}
        self._outer_arm = {side: probe(figure, parts, _ARMPIT) for side, parts in arms.items()}
        self.body = Region.of(figure, [BodyPart.HEAD, BodyPart.TORSO, *legs])
        self.arms = {side: Region.of(figure, parts) for side, parts in arms.items()}
        in_lap = np.isin(figure.body_parts, [BodyPart.TORSO, *_limbs("thigh")])
        self.under_belt = figure.surface.subset(np.flatnonzero(in_lap))

    def body_is_clear(self, skinning: Array, car: Obstacles) -> bool:
        head = self._head.rays(skinning)
        return (
            depth_inside(car.hard, head) <= _TOUCH
            and depth_inside(car.seats, head) <= _FOAM
            and depth_inside(car.hard, self._trunk_and_legs.rays(skinning)) <= _TOUCH
        )

    def arm_is_clear(self, side: str, skinning: Array, car: Obstacles, own: list[Bvh]) -> bool:
        """`own` holds the posed body and whatever else of the driver's is already placed."""
        if depth_inside(car.hard, self._arm[side].rays(skinning)) > _TOUCH:
            return False
        rays = self._outer_arm[side].rays(skinning)
        return depth_inside(car.seats, rays) <= _FOAM and all(
            depth_inside(obstacle, rays) <= _TOUCH for obstacle in own
        )
