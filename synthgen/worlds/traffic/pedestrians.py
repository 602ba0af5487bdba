"""The instances of people on foot, and of what they hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np

from synthgen.geometry.track import Track, keyed
from synthgen.geometry.vectors import Array
from synthgen.motion.script import Follow, Hands, Moment, Script, Sit, Stand, heading_of
from synthgen.people.figure import Figure
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.contract import Supplies
from synthgen.worlds.held import held_object
from synthgen.worlds.on_foot import OnFoot, on_foot
from synthgen.worlds.traffic.crowd import Walker
from synthgen.worlds.traffic.life import LEAD_IN, Life
from synthgen.worlds.traffic.parking import Site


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
        stages = (life.walkers[self.number].stage for life in lives)
        rooms = [stage.holds if stage else None for stage in stages]
        return on_foot(supplies, self.figure, self.seed, script, site.plan.ground, rooms, share=1)

    def instances(self, acted: OnFoot, site: Site, lives: Sequence[Life]) -> list[Instance]:
        """The person, and what they hold."""
        person, walkers = acted.instance, cycle(life.walkers[self.number] for life in lives)
        doings = (
            state | {"activity": _activity(site, walker, point[:2], state)}
            for take in acted.takes
            for point, state, walker in zip(take.positions, take.states, walkers)
        )
        states: Track[Mapping[str, Any]] = keyed(acted.supplies.key_times, doings)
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


def _activity(site: Site, walker: Walker, point: Array, state: dict[str, Any]) -> str:
    """Someone who means to cross is said to only while they are between the kerbs."""
    if "motion_file" in state:
        return "perform"
    if not walker.crosses_to:
        return walker.activity
    _, across = site.plan.line.to_street(point)
    pavements = site.plan.roads.pavements
    if pavements[-1].kerb < across < pavements[1].kerb:
        return walker.activity
    is_waiting = across * walker.crosses_to < 0 and state["action"] in ("stand", "turn")
    return "wait" if is_waiting else "walk"
