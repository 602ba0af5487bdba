"""Grass, weeds and litter, as patches laid in lanes along the alleys and over the headland."""

from collections.abc import Callable
from functools import cache

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.flora.grass import GrassSpec, build_grass
from synthgen.worlds.flora.trees import TreeSpec
from synthgen.worlds.orchard.fixtures import Fixture, Prototype
from synthgen.worlds.orchard.layout import HALF_TRACK, ROW_LENGTH
from synthgen.worlds.orchard.litter import LITTER_SIZE, TREAD_SIZE, build_litter, build_tread
from synthgen.worlds.orchard.terrain import Terrain

_HEIGHTS = np.array([0.06, 0.11, 0.19, 0.33, 0.55, 0.9])
_LANE, _TRACK, _CLUMP, _MEADOW = (0.72, 2.4), (0.45, 2.4), (0.6, 1.1), (2.0, 2.6)
_DRYNESS_STEP = 0.13


class _Sower:
    """Builds each kind of patch when it is first needed."""

    def __init__(self, seed: Seed, terrain: Terrain) -> None:
        self._seed, self._terrain, self._rng = seed, terrain, seed.stream("sowing")
        self._patch = cache(self._build)

    def lanes(self, xs: Array, length: float) -> Array:
        """(N, 2) centres of patches, end to end along the rows, each lane out of step."""
        ys = np.arange(0.5, -ROW_LENGTH, -0.93 * length) - self._rng.uniform(
            0, length, (len(xs), 1)
        )
        points = xyz(xs[:, None], ys, 0)[..., :2].reshape(-1, 2)
        points[:, 0] += self._terrain.tracks_shift(points)
        return points

    def lay(
        self,
        points: Array,
        size: tuple[float, float],
        kind: Callable[[int], Prototype],
        skew: float,
    ) -> list[Fixture]:
        """`kind` gives the prototype for each point's number. Half are turned end for end."""
        headings = np.pi * self._rng.integers(2, size=len(points))
        headings = headings + self._rng.normal(0, skew, len(points))
        places = self._terrain.resting(points, headings, size)
        return [Fixture(kind(number), place) for number, place in enumerate(places)]

    def sow(
        self, points: Array, size: tuple[float, float], heights: Array, cover: float, weeds: float
    ) -> list[Fixture]:
        """Grass of about those heights, as dry as the ground is."""
        wanted = np.log(heights) + self._rng.normal(0, 0.12, len(points))
        tall = np.abs(wanted[:, None] - np.log(_HEIGHTS)).argmin(axis=1)
        drier = (self._terrain.dryness(points) - self._terrain.layout.dryness) / _DRYNESS_STEP
        dry = (drier + self._rng.normal(0, 0.4, len(points))).round().clip(-1, 1).astype(int)
        return self.lay(
            points, size, lambda n: self._patch(size, tall[n], dry[n], cover, weeds), 0.04
        )

    def _build(
        self, size: tuple[float, float], tall: int, dry: int, cover: float, weeds: float
    ) -> Prototype:
        layout, rng = self._terrain.layout, self._seed.stream("patch", str(size), tall, dry)
        spec = GrassSpec(
            size,
            _HEIGHTS[tall],
            float(np.clip(layout.dryness + 0.7 * dry * _DRYNESS_STEP, 0, 1)),
            int(rng.integers(2**31)),
            cover,
            weeds * (0.5 + 2 * layout.weediness),
            layout.season in ("spring", "summer") and rng.random() < 0.4,
        )
        return Prototype(
            Category.TERRAIN if spec.height < 0.25 else Category.VEGETATION, build_grass(spec)
        )


def sow(seed: Seed, terrain: Terrain, tree: TreeSpec) -> list[Fixture]:
    """`tree` is what drops leaves and fruit."""
    layout, sower = terrain.layout, _Sower(seed, terrain)
    left, right = layout.seen_close
    alleys = layout.rows[1:] - layout.row_spacing / 2
    alleys = alleys[(alleys > left) & (alleys < right)]
    driven = np.array([0, layout.turn_to])
    return [
        *_sward(sower, terrain, alleys),
        *_tracks(sower, terrain, driven, seed.stream("tread")),
        *_weeds(sower, terrain, alleys, seed.stream("weeds")),
        *_litter(sower, terrain, driven, tree, seed.stream("litter")),
        *_headland(sower, terrain, seed.stream("headland")),
    ]


def _both_sides(alleys: Array, offsets: Array | float) -> Array:
    return np.add.outer(alleys, np.multiply.outer([-1, 1], offsets)).ravel()


def _sward(sower: _Sower, terrain: Terrain, alleys: Array) -> list[Fixture]:
    layout = terrain.layout
    inner = HALF_TRACK + 0.52
    outer = max(layout.row_spacing / 2 - layout.strip - 0.3, inner)
    verges = np.linspace(inner, outer, int((outer - inner) / _LANE[0] + 1.7))
    points = sower.lanes(np.append(alleys, _both_sides(alleys, verges)), _LANE[1])
    return sower.sow(points, _LANE, terrain.grass_height(points), 1.0, 1.0)


def _tracks(
    sower: _Sower, terrain: Terrain, alleys: Array, rng: np.random.Generator
) -> list[Fixture]:
    points = sower.lanes(_both_sides(alleys, HALF_TRACK), _TRACK[1])
    wear, heights = terrain.wear(points), 0.45 * terrain.grass_height(points)
    grassy, bare = wear < 0.4, wear > 0.8
    treads = [Prototype(Category.TERRAIN, build_tread(rng, terrain.layout.soil)) for _ in range(3)]
    places = terrain.resting(points[bare], np.zeros(bare.sum()), TREAD_SIZE)
    return [
        *sower.sow(points[grassy], _TRACK, heights[grassy], 0.7, 0.5),
        *sower.sow(points[~grassy], _TRACK, 0.6 * heights[~grassy], 0.16, 0.3),
        *(Fixture(treads[rng.integers(3)], place) for place in places),
    ]


def _weeds(
    sower: _Sower, terrain: Terrain, alleys: Array, rng: np.random.Generator
) -> list[Fixture]:
    """Where neither the mower nor the sprayer quite reaches."""
    layout = terrain.layout
    offsets = layout.row_spacing / 2 - layout.strip * np.array([0.35, 0.95])
    points = sower.lanes(_both_sides(alleys, offsets), 1.5 * _CLUMP[1])
    points += rng.normal(0, [0.12, 0.4], points.shape)
    vigour = terrain.weediness(points) + rng.normal(0, 0.3, len(points))
    heights = 0.22 + 0.6 * layout.grass_height + 0.35 * vigour
    return sower.sow(points[vigour > 0], _CLUMP, heights[vigour > 0], 0.45, 2.0)


def _litter(
    sower: _Sower, terrain: Terrain, alleys: Array, tree: TreeSpec, rng: np.random.Generator
) -> list[Fixture]:
    layout = terrain.layout
    kinds = [Prototype(Category.TERRAIN, build_litter(rng, tree, layout.soil)) for _ in range(5)]
    offsets = layout.row_spacing / 2 - np.arange(layout.strip - 0.35, -0.3, -0.85)
    points = sower.lanes(_both_sides(alleys, offsets), LITTER_SIZE[1])
    return sower.lay(points, LITTER_SIZE, lambda _: kinds[rng.integers(len(kinds))], 0.1)


def _headland(sower: _Sower, terrain: Terrain, rng: np.random.Generator) -> list[Fixture]:
    layout = terrain.layout
    xs = layout.turn_to / 2 + np.arange(-22, 22, 0.9 * _MEADOW[0])
    # The patches stop short of the tracks that run along the headland.
    ys = np.arange(HALF_TRACK + 0.4 + _MEADOW[1] / 2, layout.headland / 2, 0.8 * _MEADOW[1])
    points = xyz(xs, _both_sides(np.array([layout.headland / 2]), ys)[:, None], 0)[..., :2]
    points = points.reshape(-1, 2) + rng.normal(0, 0.15, (points.size // 2, 2))
    return sower.sow(points, _MEADOW, terrain.grass_height(points).clip(0.11, 0.55), 0.6, 0.7)
