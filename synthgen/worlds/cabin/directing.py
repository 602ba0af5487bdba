"""Choosing what everyone does, in stills and in video, so that nobody gets in another's way.

People are posed in turn. Each keeps clear of the room that those before have taken, and of those
after at rest, so there is always a resting pose to fall back on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synthgen.config.cabin import CabinOptions
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.seeds import Seed
from synthgen.worlds.cabin.activities import Activity, activity_named, resting
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.intent import Intent, in_drawn_order, sample_busy_side, sample_intent
from synthgen.worlds.cabin.movement import Movement, plan_movement
from synthgen.worlds.cabin.posed import Moment, Posed
from synthgen.worlds.cabin.posing import Occupant
from synthgen.worlds.cabin.props import Prop, sample_prop
from synthgen.worlds.cabin.routine import held_still, perform

_ACTIVITIES_TRIED = 3
_ATTEMPTS, _ATTEMPTS_AT_RANDOM = 12, 30
_MOVEMENTS, _MOVEMENTS_TRIED, _RESTS_TRIED = 3, 4, 3


@dataclass(frozen=True, eq=False)
class Player:
    """An occupant, with what they may do in this shot."""

    occupant: Occupant
    rest: Posed
    activities: Mapping[str, Activity]
    odds: Mapping[str, float]
    props: Mapping[str, Prop]  # by use

    @cached_property
    def at_rest(self) -> Bvh:
        return Bvh(self.occupant.solid(self.rest.pose, self.rest.holds))

    def wishes(self, rng: np.random.Generator) -> Iterator[Activity]:
        return (self.activities[n] for n in in_drawn_order(rng, self.odds)[:_ACTIVITIES_TRIED])

    def intent(self, rng: np.random.Generator, activity: Activity, side: str = "") -> Intent:
        seat, prop = self.occupant.seat, self.props.get(activity.prop or "")
        side = side or sample_busy_side(rng, activity, seat)
        return sample_intent(rng, activity, seat, self.occupant.marks, side, prop)


def cast(seed: Seed, occupant: Occupant, rest: Posed, options: CabinOptions) -> Player:
    is_driver = occupant.seat.name == "driver"
    asked = options.activities if is_driver else options.passenger_activities
    named = {name: activity_named(name, options) for name in asked}
    possible = {name: activity for name, activity in named.items() if _suits(activity, occupant)}
    uses = sorted({activity.prop for activity in possible.values() if activity.prop})
    person = occupant.figure.attributes
    props = {use: sample_prop(seed.stream("prop", use), use, person) for use in uses}
    return Player(occupant, rest, possible, {name: asked[name] for name in possible}, props)


def _suits(activity: Activity, occupant: Occupant) -> bool:
    figure, is_free = occupant.figure, not occupant.is_in_child_seat
    is_in_front = is_free and not occupant.seat.is_rear
    if activity.busy == "screen":
        return is_in_front and "centre_screen" in occupant.marks.sights
    if activity.feet_up or activity.busy == "behind":
        return is_in_front
    if "occupant" in activity.looks:
        return occupant.companion is not None
    if activity.needs_mouth:
        return "face_mask" not in figure.attributes.get("accessories", "")
    if activity.name == "dozing":
        return bool(figure.morphs)  # A user's model may have eyes that never shut.
    return is_free or not activity.is_unusual


def still(seed: Seed, players: Sequence[Player], car: Obstacles) -> list[Moment]:
    taken: list[Bvh] = []
    moments = []
    for number, player in enumerate(players):
        room = car.among([*taken, *(later.at_rest for later in players[number + 1 :])])
        posed = _posed(seed.stream("pose", player.occupant.seat.name), player, room)
        moments.append(held_still(player.occupant, posed, car))
        if player is not players[-1]:
            taken.append(Bvh(player.occupant.solid(posed.pose, posed.holds)))
    return moments


def _posed(rng: np.random.Generator, player: Player, car: Obstacles) -> Posed:
    occupant, rejected = player.occupant, 0
    for activity in player.wishes(rng):
        intent = player.intent(rng, activity)
        # Where the legs find little room, they stay as they were.
        plans: list[tuple[int, Posed | None]] = [(3, None), (_ATTEMPTS, player.rest)]
        if activity.name == "random" or activity.feet_up:
            plans = [(_ATTEMPTS_AT_RANDOM, None)]
        for attempts, after in plans:
            if posed := occupant.sample(rng, intent, car, attempts, after):
                return replace(posed, rejected=rejected + posed.rejected)
            rejected += attempts
    return replace(player.rest, rejected=rejected)


def video(
    seed: Seed, players: Sequence[Player], car: Obstacles, times: Sequence[float]
) -> list[list[Moment]]:
    """For each player. Each keeps to one activity, done in a few ways."""
    taken: list[Bvh] = []
    performances = []
    for number, player in enumerate(players):
        own = seed.child("routine", player.occupant.seat.name)
        room = car.among([*taken, *(later.at_rest for later in players[number + 1 :])])
        movements = _repertoire(own.stream("poses"), player, room)
        performances.append(perform(own, movements, car, times))
        if player is not players[-1]:
            taken.append(_swept(movements, car))
    return performances


def _repertoire(rng: np.random.Generator, player: Player, car: Obstacles) -> list[Movement]:
    occupant = player.occupant
    for activity in player.wishes(rng):
        for _ in range(_RESTS_TRIED):
            side = sample_busy_side(rng, activity, occupant.seat)
            if (rest := _rest_before(rng, player, activity, side, car)) is None:
                continue
            movements = []
            for _ in range(_MOVEMENTS_TRIED):
                end = occupant.sample(rng, player.intent(rng, activity, side), car, 6, rest)
                if end and (movement := plan_movement(occupant, rest, end, car)):
                    movements.append(movement)
                if len(movements) == _MOVEMENTS:
                    break
            if movements:
                return movements
    return [Movement(occupant, player.rest, player.rest, {})]


def _rest_before(
    rng: np.random.Generator, player: Player, activity: Activity, side: str, car: Obstacles
) -> Posed | None:
    """A prop stays in the hand between uses."""
    occupant, usual = player.occupant, resting(player.occupant.seat.name)
    if activity.feet_up or activity.name == "random":
        return occupant.sample(rng, player.intent(rng, activity, side), car, _ATTEMPTS_AT_RANDOM)
    if activity.prop:
        usual = replace(usual, busy="carrying", prop=activity.prop)
    return occupant.sample(rng, player.intent(rng, usual, side), car, _ATTEMPTS, player.rest)


def _swept(movements: Sequence[Movement], car: Obstacles) -> Bvh:
    """The room that the movements pass through."""
    solids = []
    for movement in movements:
        for share in (0.35, 0.65, 1.0, *[0.0] * (movement is movements[0])):
            pose, steered = movement.blended(share), replace(car, steering=movement.steering(share))
            for side in movement.start.holds:
                pose = movement.with_arm(pose, side, share, steered)
            solids.append(movement.occupant.solid(pose, movement.start.holds))
    return Bvh(join(*solids))
