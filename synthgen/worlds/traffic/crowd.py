"""Gives everyone a place and a route of their own, clear of obstacles and of each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from synthgen.config.values import pick
from synthgen.errors import SynthgenError
from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.vectors import Array, norm, unit
from synthgen.worlds.traffic.errands import ERRANDS, Scope, Stay, Trip
from synthgen.worlds.traffic.stages import Stage

ROUTE_STEP, ROUTE_POINTS = 0.4, 280
ON_OWN_AGE = 12  # younger children keep to an adult's side
_START_APART = 0.72
_OFF_OBSTACLES, _LEG_ROOM = 0.4, 0.7
_TRIES, _TRIES_WALKING = 25, 400
_INSTEAD = {"cross": "wait", "step_out": "jaywalk", "wait": "stand"}  # where there is no place
_GROUP_ODDS = (0.66, 0.25, 0.07, 0.02)  # of one to four people
_FORMATION = ((0.0, 0.0), (0.0, 0.78), (1.3, 0.1), (1.3, 0.88))  # behind the first, and aside


@dataclass(frozen=True)
class Party:
    """People who keep together."""

    members: tuple[int, ...]
    pace: float
    has_child: bool = False
    performs: bool = False  # one of the user's motions


@dataclass(frozen=True, eq=False)
class Walker:
    activity: str
    route: Array  # (ROUTE_POINTS, 2) in the world, ROUTE_STEP apart; (1, 2) for one who stays
    pace: float = 0.0
    heading: float = 0.0  # of one who stays, anticlockwise from east
    seat_height: float = 0.0
    crosses_to: int = 0  # the side of the street, for one who will cross it
    wait_at: float = 0.0  # how far from the centre line they look first
    has_priority: bool = False
    stage: Stage | None = None  # of one who performs


def form_parties(
    rng: np.random.Generator, ages: Sequence[float], paces: Sequence[float], performing: float = 0.0
) -> list[Party]:
    """A share are `performing`, alone. A child joins an adult's group while one has room."""
    is_soloist = rng.random(len(ages)) < performing
    soloists = [Party((n,), paces[n], performs=True) for n in np.flatnonzero(is_soloist).tolist()]
    others = np.flatnonzero(~is_soloist).tolist()
    adults = [number for number in others if ages[number] >= ON_OWN_AGE]
    groups: list[list[int]] = []
    while adults:
        size = 1 + rng.choice(len(_GROUP_ODDS), p=_GROUP_ODDS)
        groups.append(adults[:size])
        adults = adults[size:]
    for child in (number for number in others if ages[number] < ON_OWN_AGE):
        if open_to := [group for group in groups if len(group) < len(_FORMATION)]:
            open_to[rng.integers(len(open_to))].append(child)
        else:
            groups.append([child])
    return soloists + [
        Party(
            tuple(group),
            min(paces[number] for number in group),
            any(ages[number] < ON_OWN_AGE for number in group),
        )
        for group in groups
    ]


@dataclass
class Crowd:
    """Filled first come, first served."""

    scope: Scope
    walkers: dict[int, Walker] = field(default_factory=dict)
    rejected: int = 0

    def place(self, rng: np.random.Generator, party: Party, odds: Mapping[str, float]) -> None:
        wish = pick(rng, odds)
        if party.has_child and wish in ("run", "sit"):
            wish = "walk"
        instead = _INSTEAD.get(wish, "walk")
        for activity in [wish] * _TRIES + [instead] * _TRIES + ["walk"] * _TRIES_WALKING:
            errand = ERRANDS[activity](rng, self.scope, len(party.members))
            if errand and self.admit(rng, party, activity, errand):
                return
        raise SynthgenError("The crowd does not fit. Lower world.people, or raise world.spread.")

    def admit(
        self, rng: np.random.Generator, party: Party, activity: str, errand: Stay | Trip
    ) -> bool:
        if isinstance(errand, Stay):
            walkers = self._staying(activity, errand)
        else:
            pace = rng.uniform(2.5, 3.1) if activity == "run" else party.pace
            walkers = self._going(activity, errand, len(party.members), pace, rng.choice([-1, 1]))
        starts = np.array([walker.route[0] for walker in [*self.walkers.values(), *walkers]])
        apart = norm(starts[:, None] - starts[-len(walkers) :])
        is_alone = ((apart < _START_APART).sum(axis=0) == 1).all()
        if not is_alone or not all(map(self._has_room, walkers)):
            self.rejected += 1
            return False
        self.walkers.update(zip(party.members, walkers))
        return True

    def _has_room(self, walker: Walker) -> bool:
        site = self.scope.site
        if walker.seat_height:
            return all(each.clearance(walker.route[0]) > _LEG_ROOM for each in site.reserved)
        if not walker.crosses_to:
            along, across = site.plan.line.to_street(walker.route[0])
            is_off_road = site.plan.roads.behind_kerb(along, across) > 0.35
            if abs(across) < site.road_edge + 0.6 or not (walker.pace or is_off_road):
                return False
        return site.is_clear(walker.route, _OFF_OBSTACLES)

    def _staying(self, activity: str, stay: Stay) -> list[Walker]:
        line = self.scope.site.plan.line
        headings = line.heading(stay.places[:, 0]) + stay.facings
        return [
            Walker(activity, point[None], 0.0, heading, stay.seat_height)
            for point, heading in zip(line.to_world(*stay.places.T), headings)
        ]

    def _going(self, activity: str, trip: Trip, count: int, pace: float, hand: int) -> list[Walker]:
        walkers, lengths = [], arc_lengths(trip.path)
        for number, (behind, aside) in enumerate(_FORMATION[:count]):
            if trip.single_file:
                behind, aside = 1.1 * number, 0.0
            first = max(trip.start, 1.1 * count * (count > 2 or trip.single_file)) - behind
            stations = first + ROUTE_STEP * np.arange(ROUTE_POINTS)
            path = np.column_stack([np.interp(stations, lengths, axis) for axis in trip.path.T])
            path += hand * aside * unit(np.gradient(path, axis=0)) @ [[0, 1], [-1, 0]]
            walkers.append(
                Walker(
                    activity,
                    self.scope.site.plan.line.to_world(*path.T),
                    pace,
                    crosses_to=int(np.sign(trip.path[-1, 1])) if trip.wait_at else 0,
                    wait_at=trip.wait_at or 0.0,
                    has_priority=trip.has_priority,
                )
            )
        return walkers
