"""What closes the view: a windbreak round the block, and woods on the hills beyond."""

import numpy as np

from synthgen.geometry.curves import densify
from synthgen.geometry.vectors import Array, norm
from synthgen.geometry.waves import Waves
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.flora.trees import build_tree, sample_tree
from synthgen.worlds.orchard.fixtures import Fixture, Prototype
from synthgen.worlds.orchard.layout import ROW_LENGTH
from synthgen.worlds.orchard.terrain import MIDDLE, Terrain

# Species, height and spacing.
_WINDBREAKS = (("poplar", 12.0, 2.5), ("conifer", 9.0, 2.3), ("linden", 8.0, 7.0))


def surround(seed: Seed, terrain: Terrain) -> list[Fixture]:
    rng = seed.stream("surroundings")
    species, height, spacing = _WINDBREAKS[rng.integers(len(_WINDBREAKS))]
    woods = MIDDLE + rng.uniform(-260, 260, (700, 2))
    is_wooded = (Waves.sample(rng, 120)(woods) > 0.35) & (norm(woods - MIDDLE) > 95)
    return [
        *_plant(rng, terrain, "shrub", 3.0, _boundary(rng, terrain, 1.8, 2.4)),
        *_plant(rng, terrain, species, height, _boundary(rng, terrain, 4.5, spacing)),
        *_plant(
            rng,
            terrain,
            "far",
            12.0,
            np.vstack([_boundary(rng, terrain, 34, 11), woods[is_wooded]]),
        ),
    ]


def _boundary(rng: np.random.Generator, terrain: Terrain, beyond: float, spacing: float) -> Array:
    """Points round the block, that far beyond its headland."""
    layout = terrain.layout
    side, end = layout.half_width + 4 + beyond, layout.headland + beyond
    start = -ROW_LENGTH - 5 - beyond
    points = densify([(-side, end), (side, end), (side, start), (-side, start)], spacing, True)
    return points + rng.normal(0, 0.12 * spacing, points.shape)


def _plant(
    rng: np.random.Generator, terrain: Terrain, species: str, height: float, places: Array
) -> list[Fixture]:
    specs = [sample_tree(rng, species, terrain.layout.season, height * s) for s in (0.8, 1, 1.15)]
    category = Category.VEGETATION if species in ("shrub", "far") else Category.TREE
    kinds = [Prototype(category, build_tree(spec)) for spec in specs]
    return list(
        map(Fixture, rng.choice(np.array(kinds), len(places)), terrain.standing(rng, places, 0.02))
    )
