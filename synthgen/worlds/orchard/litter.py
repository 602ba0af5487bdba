"""What lies on the soil, as patches: leaves, windfalls, prunings, clods and tyre prints."""

import numpy as np

from synthgen.geometry.batches import arcs, copies, tubes
from synthgen.geometry.curves import raised, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import revolve
from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import Array, Z, lerp, unit
from synthgen.surfaces.colour import Colour
from synthgen.surfaces.materials import Part
from synthgen.worlds.flora.foliage import WOOD, leaf_shape, leaves
from synthgen.worlds.flora.grass import GrassSpec, build_grass
from synthgen.worlds.flora.trees import TreeSpec, fruit_of

LITTER_SIZE, TREAD_SIZE = (0.9, 2.4), (0.2, 2.2)

_FALLEN_LEAVES = {"spring": 70, "summer": 90, "autumn": 420, "winter": 520}
_ROTTED, _DRIED = np.array([0.09, 0.055, 0.03]), np.array([0.3, 0.22, 0.09])
_LUG_PITCH = 0.2


def build_litter(rng: np.random.Generator, tree: TreeSpec, soil: Colour) -> tuple[Part, ...]:
    count = _FALLEN_LEAVES[tree.season] if tree.species.autumn else 260
    colours = lerp(_ROTTED, _DRIED, rng.random((count, 1)) ** (3 if tree.season == "winter" else 1))
    fallen = leaves(
        rng, leaf_shape(0.55, False), _strewn(rng, count, 0.018), Z, 0.07, colours, 0.25
    )
    dull = join(fallen, _prunings(rng), _clods(rng, _strewn(rng, 130, 0.0), soil))
    windfalls = _strewn(rng, rng.integers(2, 14), 0.028)
    seedlings = GrassSpec(
        LITTER_SIZE, 0.09, 0.6, int(rng.integers(2**31)), rng.uniform(0.02, 0.12), 0.6
    )
    return Part(dull, WOOD), *build_grass(seedlings), *fruit_of(rng, tree, windfalls)


def build_tread(rng: np.random.Generator, soil: Colour) -> tuple[Part, ...]:
    """The ridges of soil that a tractor's lugs press up, crumbling here and there."""
    ys = np.arange(-TREAD_SIZE[1] / 2, TREAD_SIZE[1] / 2, _LUG_PITCH / 2)
    sides = (-1) ** np.arange(len(ys))
    starts, ends = xyz(0.01 * sides, ys, -0.008), xyz(0.17 * sides, ys + 0.13, -0.002)
    ridges = arcs(starts, (starts + ends) / 2 + [0, 0.03, 0], ends, 5)
    radii = 0.02 * np.array([0.2, 1, 1, 1, 0.3]) * rng.uniform(0.4, 1.2, (len(ys), 5))
    crumbs = raised(rng.uniform(-1, 1, (90, 2)) * [0.22, TREAD_SIZE[1] / 2], 0.0)
    return (Part(join(tubes(ridges, radii, 5, soil), _clods(rng, crumbs, soil)), WOOD),)


def _strewn(rng: np.random.Generator, count: int, height: float) -> Array:
    """In drifts."""
    drifts = rng.uniform(-0.5, 0.5, (count // 8 + 2, 2)) * LITTER_SIZE
    return raised(
        drifts[rng.integers(len(drifts), size=count)] + rng.normal(0, 0.13, (count, 2)), height
    )


def _prunings(rng: np.random.Generator) -> Mesh:
    starts = _strewn(rng, 7, 0.012)
    chords = rng.normal(0, 0.22, starts.shape) * [1, 1, 0]
    middles = starts + chords / 2 + rng.normal(0, 0.03, starts.shape) * [1, 1, 0.3]
    return tubes(arcs(starts, middles, starts + chords, 4), 0.004, 3, (0.16, 0.125, 0.09))


def _clods(rng: np.random.Generator, places: Array, soil: Colour) -> Mesh:
    count = len(places)
    lump = revolve([(0, -0.4), (0.5, -0.15), (0.42, 0.25), (0, 0.4)], 5)
    turns = rotation(unit(rng.normal(0, 1, (count, 3))), rng.uniform(0, 7, count))
    shades = np.multiply(soil, rng.uniform(0.75, 1.25, (count, 1)))
    return copies(lump, turns, places, rng.lognormal(-3.7, 0.4, count), shades)
