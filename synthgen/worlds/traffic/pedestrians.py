"""The instances of people on foot, and of what they hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from scipy.spatial import KDTree

from synthgen.geometry.vectors import Array, norm
from synthgen.motion.script import Follow, Hands, Moment, Script, Sit, Stand, heading_of
from synthgen.people.figure import Figure
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.contract import Supplies
from synthgen.worlds.held import held_object
from synthgen.worlds.on_foot import OnFoot, on_foot
from synthgen.worlds.traffic.life import LEAD_IN, Life
from synthgen.worlds.traffic.parking import Site

_OWN_SPACE, _REACH = 0.7, 25.0


@dataclass(frozen=True, eq=False)
class Pedestrian:
    seed: Seed  # their own
    figure: Figure
    number: int  # among the walkers of each life
    hands: Hands = "free"
    is_wearer: bool = False

    def act(self, supplies: Supplies, site: Site, lives: Sequence[Life]) -> OnFoot:
        """`lives` is the one of a video, or one for each still."""
        scripts = [_script(life, self.number, self.hands) for life in lives]
        script = scripts[0] if supplies.frame_rate else [Moment(each, 0.0) for each in scripts]
        if not lives[0].walkers[self.number].performs:
            return on_foot(supplies, self.figure, self.seed, script, site.plan.ground, None)
        # The share of performers was drawn with their places.
        people = supplies.config.people.model_copy(update={"motions_share": 1.0})
        certain = replace(supplies, config=supplies.config.model_copy(update={"people": people}))
        room = _Room(site, lives, self.number, bool(supplies.frame_rate))
        return on_foot(certain, self.figure, self.seed, script, site.plan.ground, room)

    def instances(self, acted: OnFoot, lives: Sequence[Life]) -> list[Instance]:
        """The person, and what they hold."""
        person, activities = acted.instance, cycle(life.walkers[self.number] for life in lives)
        states = person.states and person.states.map(
            lambda state: {**state, "activity": next(activities).activity}
        )
        attributes = {**person.attributes, "hands": self.hands, "wearer": self.is_wearer}
        instances = [replace(person, attributes=attributes, states=states)]
        if world_from_held := acted.world_from_held:
            category = Category.BAG if self.hands == "bag" else Category.HELD_OBJECT
            parts = held_object(self.seed.stream("held"), self.hands)
            instances.append(Instance(category, parts, world_from_held))
        return instances


def _script(life: Life, number: int, hands: Hands) -> Script:
    walker, points = life.walkers[number], life.points[:, number]
    if walker.pace:
        heading = float(heading_of(walker.route[1] - walker.route[0]))
        return Script(points[0], heading, (Follow(life.times, points),), hands, -LEAD_IN)
    step = Sit(seat_height=walker.seat_height) if walker.seat_height else Stand()
    return Script(points[0], walker.heading - np.pi / 2, (step,), hands, -LEAD_IN)


class _Room:
    """Where a user's motion may take someone: the pavement that is nearer them than others."""

    def __init__(self, site: Site, lives: Sequence[Life], number: int, is_video: bool) -> None:
        shown = [
            life.points[(life.times > -0.1) & (is_video | (life.times < 0.1))] for life in lives
        ]
        self._site, self._places = site, np.array([ways[0, number] for ways in shown])
        self._others = [KDTree(np.delete(ways, number, axis=1).reshape(-1, 2)) for ways in shown]

    def __call__(self, points: Array) -> Array:
        site, away = self._site, norm(points - self._places[:, None])
        # Each still is asked about on its own, and its place is among the points.
        still = away.min(axis=1).argmin()
        return (
            (site.plan.roads.behind_kerb(*site.plan.line.to_street(points)) > 0.4)
            & (site.obstacles.near(self._places[still], _REACH + 1).clearance(points) > 0.4)
            & (away[still] + _OWN_SPACE < self._others[still].query(points)[0].clip(0, _REACH))
        )
