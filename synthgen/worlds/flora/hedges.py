"""Clipped hedges."""

import numpy as np

from synthgen.geometry.curves import densify, fillet, xyz
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Z, lerp, norm, unit
from synthgen.geometry.waves import Waves
from synthgen.surfaces.materials import Part
from synthgen.worlds.flora.foliage import LEAF, WOOD, leaf_shape, leaves

_GREENS = {
    "spring": (0.105, 0.18, 0.035),
    "summer": (0.07, 0.135, 0.03),
    "autumn": (0.085, 0.125, 0.03),
    "winter": (0.055, 0.09, 0.03),
}
_LEAF_LENGTH, _LEAVES_PER_M2 = 0.075, 620


def build_hedge(seed: int, size: tuple[float, float, float], season: str) -> tuple[Part, ...]:
    """An evergreen block, `size` along x, y and z, standing on the origin.

    It has some 1,300 triangles to a square metre, so make a long hedge of instances.
    """
    rng = np.random.default_rng(seed)
    length, width, height = size
    corners = np.array([(-0.46, 0), (-0.5, 1), (0.5, 1), (0.46, 0)]) * [width, height]
    section = densify(fillet(corners, 0.25 * min(width, height), 3), 0.15)
    stations = np.linspace(-length / 2, length / 2, int(length / 0.15) + 2)[:, None]
    core = loft(xyz(stations, section[:, 0], section[:, 1]), closed=True, capped=True)
    core = core.with_vertices(
        core.vertices
        + 0.025 * np.column_stack([Waves.sample(rng, 0.8, 3)(core.vertices) for _ in range(3)])
    )
    normals = core.face_normals()
    middles = core.vertices[core.faces].mean(axis=1)
    normals *= np.sign(((middles - height / 2 * Z) * normals).sum(axis=1))[:, None]
    areas = norm(normals) / 2 * (middles[:, 2] > 0.04)
    face = rng.choice(len(areas), int(_LEAVES_PER_M2 * areas.sum()), p=areas / areas.sum())
    on_core = np.einsum(
        "nc,ncx->nx", rng.dirichlet([1] * 3, len(face)), core.vertices[core.faces[face]]
    )
    outwards, proud = unit(normals[face]), rng.exponential(0.025, (len(face), 1))
    shade = np.exp(0.14 * Waves.sample(rng, 0.6, 3)(on_core))[:, None]
    colours = (
        np.array(_GREENS[season])
        * shade
        * lerp(0.75, np.array([1.5, 1.35, 1]), (proud / 0.1).clip(0, 1))
    )
    stalks = on_core + outwards * (proud + 0.015)
    cover = leaves(rng, leaf_shape(0.65, False), stalks, outwards + 0.5 * Z, _LEAF_LENGTH, colours)
    return Part(core.tinted((0.016, 0.024, 0.01)), WOOD), Part(cover, LEAF)
