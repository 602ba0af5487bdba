"""Finds room for users' props: beside the tractor's way, in a gap, or on the headland."""

from functools import cache

import numpy as np

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.worlds.orchard.fixtures import Fixture, Prototype, balls_filling
from synthgen.worlds.orchard.layout import FREE_LANE
from synthgen.worlds.orchard.survey import Survey
from synthgen.worlds.orchard.terrain import Terrain
from synthgen.worlds.own.props import Prop

_ATTEMPTS = 24
_ROW_ATTEMPTS = 16  # after which the headland is tried
_MARGIN = 0.15


def park(
    rng: np.random.Generator, terrain: Terrain, props: list[Prop], standing: list[Fixture]
) -> list[Fixture]:
    """Those that find room, largest first."""
    survey, parked, prototype_of = Survey(standing), [], cache(_prototype)
    taken: list[tuple[Array, Array]] = []  # the middles and half sizes of their footprints
    for prop in sorted(props, key=lambda prop: -prop.radius):
        half = prop.size[:2] / 2
        for attempt in range(_ATTEMPTS):
            point = (_in_row if attempt < _ROW_ATTEMPTS else _on_headland)(rng, terrain, half)
            if point is None or any(
                (abs(point - at) < half + other + _MARGIN).all() for at, other in taken
            ):
                continue
            place, prototype = _resting(rng, terrain, point, prop), prototype_of(prop)
            if survey.clearance(place.apply(prototype.core[:, :3])).min() > _MARGIN:
                parked.append(Fixture(prototype, place))
                taken.append((point, half))
                break
    return parked


def _prototype(prop: Prop) -> Prototype:
    return Prototype(prop.category, prop.parts, balls_filling(prop.size), {"model": prop.name})


def _resting(rng: np.random.Generator, terrain: Terrain, point: Array, prop: Prop) -> Transform:
    """Along the rows, either way round."""
    heading = np.pi * rng.integers(2, size=1)
    return terrain.resting(point[None], heading, (prop.size[0], prop.size[1]))[0]


def _in_row(rng: np.random.Generator, terrain: Terrain, half: Array) -> Array | None:
    nearest = FREE_LANE + half[0]
    slack = terrain.layout.row_spacing / 2 - nearest
    if slack < 0 or half[1] > 5:
        return None
    return np.array(
        [rng.choice([-1, 1]) * (nearest + slack * rng.random() ** 2), rng.uniform(-30, -5)]
    )


def _on_headland(rng: np.random.Generator, terrain: Terrain, half: Array) -> Array | None:
    """On the side that the tractor turns away from."""
    layout = terrain.layout
    nearest, farthest = 2 + half[1], layout.headland - half[1]
    if nearest > farthest or half[0] > 5:
        return None
    aside = 1.5 * FREE_LANE + half[0] + rng.exponential(2)
    return np.array([-np.sign(layout.turn_to) * aside, rng.uniform(nearest, farthest)])
