"""The few plants that a street repeats, and where its grass grows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from synthgen.geometry.transform import Transform
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Part
from synthgen.worlds.flora.grass import DRYNESS, GrassSpec, build_grass
from synthgen.worlds.flora.hedges import build_hedge
from synthgen.worlds.flora.trees import build_tree, sample_tree
from synthgen.worlds.street.footways import VERGE, lawn_colour
from synthgen.worlds.street.ground import site
from synthgen.worlds.street.kit import Piece, stood
from synthgen.worlds.street.park import PATH_WIDTH, TREAD
from synthgen.worlds.street.plan import StreetPlan
from synthgen.worlds.street.roads import KERB_HEIGHT, Span

HEDGE_LENGTH = 2.4
# The lowest base and widest radius of a crown, so that people and buses pass.
_PRUNED = {
    "street": (3.6, 3.8),
    "park": (3.4, np.inf),
    "far": (3.0, np.inf),
    "garden": (0.0, 1.9),
    "shrub": (0.0, 1.2),
}
_GRASS_REACH = (-15.0, 70.0)  # from the camera; farther off a blade is less than a pixel


class Nursery:
    """Grows each plant once, when it is first asked for."""

    def __init__(self, seed: Seed, season: str) -> None:
        self._seed, self._season, self.lawn = seed, season, lawn_colour(season)
        avenue = str(seed.stream("avenue").choice(["maple", "linden", "plane"]))
        self._species = {
            "street": (avenue,) * 3,
            "park": ("oak", "maple", "birch", "conifer"),
            "garden": ("cherry", "birch", "conifer"),
            "far": ("far",) * 2,
            "shrub": ("shrub",) * 3,
        }
        self._grown: dict[tuple[str, int], tuple[Part, ...]] = {}

    def plant(self, rng: np.random.Generator, role: str, x: float = 0.0, y: float = 0.0) -> Piece:
        key = role, int(rng.integers(len(self._species[role])))
        if key not in self._grown:
            self._grown[key] = self._grow(*key)
        category = Category.VEGETATION if role == "shrub" else Category.TREE
        return Piece(category, self._grown[key], stood(x, y, -0.03, rng.uniform(0, 2 * np.pi)))

    @cached_property
    def hedges(self) -> list[tuple[Part, ...]]:
        seed = int(self._seed.stream("hedges").integers(2**31))
        return [
            build_hedge(seed, (HEDGE_LENGTH + 0.1, 0.8, high), self._season) for high in (1.25, 1.8)
        ]

    def turf(self, size: tuple[float, float], cover: float) -> tuple[Part, ...]:
        seed = int(self._seed.stream("turf").integers(2**31))
        return build_grass(GrassSpec(size, 0.06, DRYNESS[self._season], seed, cover))

    def _grow(self, role: str, number: int) -> tuple[Part, ...]:
        rng = self._seed.stream(role, number)
        height = {"street": 8 + 1.8 * number, "garden": rng.uniform(4.5, 7)}.get(role)
        spec = sample_tree(rng, self._species[role][number], self._season, height)
        lowest, widest = _PRUNED[role]
        base, radius = max(spec.crown.base, lowest), min(spec.crown.radius, widest)
        return build_tree(replace(spec, crown=replace(spec.crown, base=base, radius=radius)))


def grass(
    rng: np.random.Generator,
    plan: StreetPlan,
    nursery: Nursery,
    verges: list[tuple[int, Span]],
    focus: float,
) -> Iterator[Piece]:
    """Weeds at the foot of walls, and blades on verges and before a park's bank; in the world."""
    near = focus + _GRASS_REACH[0], focus + _GRASS_REACH[1]

    def at(along: float, across: float) -> Transform:
        return site(plan.line, along, across) @ stood(z=KERB_HEIGHT, turn=np.pi * rng.integers(2))

    weeds, turf = nursery.turf((1.2, 0.07), 1.0), nursery.turf((2.0, 0.95), 0.7)
    for pavement in plan.roads.pavements.values():
        stations = rng.uniform(*near, 8 if plan.district == "downtown" else 30)
        behind = plan.roads.behind_kerb(stations, np.array(pavement.back))
        for along in stations[behind > plan.roads.pavement_width - 0.01]:
            yield Piece(Category.VEGETATION, weeds, at(along, pavement.back))
    for side, (low, high) in verges:
        across = plan.roads.pavements[side].kerb + side * sum(VERGE) / 2
        for along in np.linspace(low + 1.1, high - 1.1, int((high - low) / 2) + 1):
            if near[0] < along < near[1]:
                yield Piece(Category.TERRAIN, turf, at(along, across))
    for park in plan.parks:
        for along in np.arange(
            max(near[0], park.along[0] + 1.2), min(near[1], park.along[1] - 1.2), 2.0
        ):
            if np.abs(np.subtract(park.entrances, along)).min() > PATH_WIDTH / 2 + 0.9:
                for depth in np.arange(0.6, park.bank + TREAD, 0.95):
                    yield Piece(
                        Category.TERRAIN,
                        turf,
                        at(along + rng.normal(0, 0.1), float(park.across(depth))),
                    )
