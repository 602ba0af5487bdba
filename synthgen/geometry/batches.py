"""Thousands of small shapes at once, as one mesh: leaves, blades, twigs and pebbles."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import Array, X, Z


def _repeated(faces: Array, vertices: Array, tints: ArrayLike) -> Mesh:
    """(N, ..., 3) vertices, each of the N joined by the same faces."""
    count, each = len(vertices), int(np.prod(vertices.shape[1:-1]))
    every = faces + each * np.arange(count)[:, None, None]
    tint = np.broadcast_to(tints, vertices.shape).reshape(-1, 3)
    return Mesh(vertices.reshape(-1, 3), every.reshape(-1, 3), tint=tint)


def copies(mesh: Mesh, turns: Array, places: Array, sizes: ArrayLike, tints: ArrayLike) -> Mesh:
    """The mesh scaled by (N,) sizes, turned, and moved to (N, 3) places, without its UVs.

    `tints` broadcasts to (N, 3), and multiplies the mesh's own.
    """
    scaled = turns * np.reshape(sizes, (-1, 1, 1))
    vertices = mesh.vertices @ scaled.swapaxes(1, 2) + places[:, None]
    own = 1.0 if mesh.tint is None else mesh.tint
    return _repeated(mesh.faces, vertices, np.broadcast_to(tints, places.shape)[:, None] * own)


def lofts(sections: Array, tints: ArrayLike, closed: bool = False) -> Mesh:
    """A skin without UVs over each of (N, S, P, 3) sections; `tints` broadcasts to those."""
    return _repeated(loft(np.zeros(sections.shape[1:]), closed).faces, sections, tints)


def tubes(paths: Array, radii: ArrayLike, sides: int, tints: ArrayLike = 1.0) -> Mesh:
    """Open tubes round (N, S, 3) paths. `radii` broadcasts to (N, S), `tints` to (N, S, 1, 3)."""
    chords = paths[:, -1:] - paths[:, :1]
    is_steep = np.abs(chords[..., 2:]) > np.abs(chords[..., :2]).max(axis=-1, keepdims=True)
    frames = basis(np.gradient(paths, axis=1), np.where(is_steep, X, Z))
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rings = np.column_stack([np.cos(angle), np.sin(angle)]) @ frames[..., :2].swapaxes(-1, -2)
    return lofts(paths[:, :, None] + rings * np.asarray(radii)[..., None, None], tints, True)


def ribbons(paths: Array, half_widths: Array, tints: ArrayLike) -> Mesh:
    """Strips along (N, S, 3) paths, reaching (N, S, 3) vectors to each side."""
    return lofts(np.stack([paths - half_widths, paths + half_widths], axis=2), tints)


def arcs(starts: Array, controls: Array, ends: Array, count: int) -> Array:
    """(N, count, 3) points of quadratic Bézier curves, from (N, 3) points."""
    t = np.linspace(0, 1, count)[:, None]
    return (
        (1 - t) ** 2 * starts[:, None] + 2 * t * (1 - t) * controls[:, None] + t**2 * ends[:, None]
    )


def along(paths: Array, which: Array, shares: Array) -> tuple[Array, Array]:
    """Points, and the steps that they lie on, at (M,) shares of the way along paths `which`."""
    stations = shares * (paths.shape[1] - 1)
    before = np.minimum(stations.astype(int), paths.shape[1] - 2)
    steps = paths[which, before + 1] - paths[which, before]
    return paths[which, before] + steps * (stations - before)[:, None], steps


def polygon(outline: ArrayLike) -> Mesh:
    """A convex (P, 3) outline in the fewest triangles, all of which meet at its first point."""
    rim = np.asarray(outline, float)
    second = np.arange(1, len(rim) - 1)
    return Mesh(rim, np.column_stack([np.zeros_like(second), second, second + 1]))
