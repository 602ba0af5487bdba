"""Leaves, flowers and fruit. Their colours are all in the meshes' tints."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.batches import copies, polygon
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import revolve
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import Array, Z, lerp, smoothstep, unit
from synthgen.surfaces.materials import Leaf, Matte, Plastic

LEAF, WOOD, PEEL = Leaf(), Matte(), Plastic(roughness=0.4)

# What the sky's reflection adds to a leaf that faces it. Painted on, it costs no noise.
_SHEEN = np.array([0.06, 0.07, 0.075])


def leaf_shape(width: float, is_rounded: bool) -> Mesh:
    """One unit long along x from its stalk, facing z, and folded along its midrib."""
    edge = [(0.25, 0.46, 0.1), (0.66, 0.43, 0.07)] if is_rounded else [(0.42, 0.56, 0.11)]
    left = np.array(edge) * [1, width, 1]
    return polygon([(0, 0, 0), *left * [1, -1, 1], (1, 0, -0.1), *left[::-1]])


def leaves(
    rng: np.random.Generator,
    shape: Mesh,
    stalks: Array,
    facing: Array,
    length: float | Array,
    colours: ArrayLike,
    disorder: float = 0.55,
) -> Mesh:
    """At (N, 3) stalks. They face roughly as `facing` says, and hang every way round."""
    count = len(stalks)
    normals = unit(facing + rng.normal(0, disorder, (count, 3)))
    turns = basis(normals, rng.normal(0, 1, (count, 3)) - 0.7 * disorder * Z)
    own = rng.lognormal(0, 0.13, (count, 1)) * rng.lognormal(0, [0.08, 0, 0.1], (count, 3))
    sheen = _SHEEN * normals[:, 2:].clip(0) * rng.random((count, 1)) ** 3
    tints = (np.asarray(colours) * own + sheen).clip(0, 0.9)
    return copies(shape, turns, stalks, length * rng.uniform(0.65, 1.2, count), tints)


def flowers(rng: np.random.Generator, places: Array, size: float, colours: ArrayLike) -> Mesh:
    angle = np.linspace(0, 2 * np.pi, 5, endpoint=False)
    petals = polygon(0.5 * np.column_stack([np.cos(angle), np.sin(angle), 0.3 * np.cos(2 * angle)]))
    turns = basis(Z + rng.normal(0, 0.8, places.shape), rng.normal(0, 1, places.shape))
    shades = rng.uniform(0.85, 1, (len(places), 1))
    return copies(
        petals,
        turns,
        places,
        size * rng.uniform(0.7, 1.2, len(places)),
        np.asarray(colours) * shades,
    )


def fruits(
    rng: np.random.Generator,
    centres: Array,
    diameter: float,
    colours: tuple[ArrayLike, ArrayLike],
    ripeness: float,
) -> Mesh:
    """Each ripens from the first colour to the second at its own pace, and on one side first."""
    count = len(centres)
    ball = revolve([(0, -0.44), (0.34, -0.38), (0.5, 0), (0.38, 0.36), (0, 0.43)], 7)
    turns = basis(Z + rng.normal(0, 0.3, (count, 3)), rng.normal(0, 1, (count, 3)))
    mesh = copies(ball, turns, centres, diameter * rng.uniform(0.85, 1.1, count), 1.0)
    blush = ripeness + rng.normal(0, 0.13, (count, 1)) + 0.4 * ball.vertices[:, 0]
    return mesh.tinted(lerp(*colours, smoothstep(0.25, 1, blush).reshape(-1, 1)))
