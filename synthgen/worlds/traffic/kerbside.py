"""Finds room for users' props ahead of the camera: in a parking strip, or beside the kerb."""

from collections.abc import Sequence

import numpy as np

from synthgen.geometry.curves import densify, rounded_rectangle
from synthgen.geometry.vectors import Array
from synthgen.worlds.street.plan import StreetPlan
from synthgen.worlds.street.roads import FURNITURE_ZONE, SIDES
from synthgen.worlds.traffic.models import Own
from synthgen.worlds.traffic.parking import Parked

_TRIES = 60
_AHEAD = (10.0, 70.0)
_OVERHANG = 0.2  # mirrors may reach this far beyond a parking strip


def place_props(
    rng: np.random.Generator, plan: StreetPlan, props: Sequence[Own], focus: float
) -> list[Parked]:
    """Those that find no room are left out."""
    placed: list[Parked] = []
    for prop in props:
        for attempt in range(_TRIES):
            along = focus + _AHEAD[0] + rng.random() * np.ptp(_AHEAD) * (0.3 + attempt / _TRIES)
            is_on_road = prop.is_motor_vehicle or rng.random() < 0.25
            spot = (_in_a_strip if is_on_road else _by_the_kerb)(rng, plan, prop, along)
            if spot and not any(spot.crowds(other) for other in placed):
                placed.append(spot)
                break
    return placed


def _in_a_strip(
    rng: np.random.Generator, plan: StreetPlan, prop: Own, along: float
) -> Parked | None:
    strips = [
        strip
        for strip in plan.roads.parking
        if strip.along[0] + prop.length / 2 < along < strip.along[1] - prop.length / 2
        and prop.width < strip.width + _OVERHANG
    ]
    if not strips:
        return None
    strip = strips[rng.integers(len(strips))]
    return Parked(prop, along, strip.across, np.pi * (strip.direction < 0))


def _by_the_kerb(
    rng: np.random.Generator, plan: StreetPlan, prop: Own, along: float
) -> Parked | None:
    side, slack = int(rng.choice(SIDES)), FURNITURE_ZONE - 0.3 - prop.width
    if slack < 0:
        return None
    across = plan.roads.pavements[side].kerb + side * (0.3 + prop.width / 2 + rng.uniform(0, slack))
    outline: Array = densify(rounded_rectangle(prop.length, prop.width, 0.001, 2), 0.1, closed=True)
    points = plan.line.to_world(*(outline + [along, across]).T)
    middle = plan.line.to_world(along, across)
    nearby = plan.obstacles.near(middle, prop.prop.radius + 1)
    is_clear = (
        (nearby.clearance(points) > 0.15).all()
        and not (np.hypot(*(nearby.centres - middle).T) < prop.prop.radius + 0.6).any()
        and (plan.roads.behind_kerb(*(outline + [along, across]).T) > 0.2).all()
        and all(abs(along - each.along) > 3 + prop.length / 2 for each in plan.roads.crossings)
    )
    return Parked(prop, along, across, np.pi * rng.integers(2)) if is_clear else None
