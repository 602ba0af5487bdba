"""Moving and shading lists of parts."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import oval
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import loft, rounded_box, sweep
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, Z
from synthgen.surfaces.materials import Material, Part

Parts: TypeAlias = list[Part]


def warped(parts: Parts, warp: Callable[[Array], Array]) -> Parts:
    return [Part(p.mesh.with_vertices(warp(p.mesh.vertices)), p.material) for p in parts]


def placed(parts: Parts, parent_from_parts: Transform) -> Parts:
    return warped(parts, parent_from_parts.apply)


def moved(parts: Parts, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Parts:
    return placed(parts, Transform.at([x, y, z]))


def mirrored(parts: Parts) -> Parts:
    """Left for right. Textures are turned over too, so that dials still read the right way."""
    meshes = [part.mesh.mirrored() for part in parts]
    return [
        Part(mesh if mesh.uv is None else replace(mesh, uv=[1, 0] + mesh.uv * [-1, 1]), p.material)
        for mesh, p in zip(meshes, parts)
    ]


def on_both_sides(parts: Parts) -> Parts:
    return parts + mirrored(parts)


def merged(parts: Parts) -> Parts:
    """One part for each material."""
    meshes: dict[Material, list[Mesh]] = defaultdict(list)
    for part in parts:
        meshes[part.material].append(part.mesh)
    return [Part(join(*group), material) for material, group in meshes.items()]


def shaded_loft(sections: ArrayLike, shade: ArrayLike, closed: bool = False) -> Mesh:
    """A loft, darkened by a `shade` that broadcasts to one value for each point."""
    points = np.asarray(sections)
    return loft(points, closed).tinted(np.broadcast_to(shade, points.shape[:2]).reshape(-1, 1))


def block(low: ArrayLike, high: ArrayLike, radius: float) -> Mesh:
    """A rounded box between two corners."""
    low, high = np.asarray(low), np.asarray(high)
    return rounded_box(high - low, radius, 2).moved((low + high) / 2)


def rod(path: ArrayLike, radius: ArrayLike, across: ArrayLike = Z) -> Mesh:
    """A round bar, with one radius or one for each point of the path."""
    return sweep(path, oval(2, 2, 8), across, np.reshape(radius, (-1, 1)), capped=True)


def rounded_ends(along: Array, start: float, end: float) -> Array:
    """A scale for each station that falls to 0 in a quarter circle at both ends."""
    gap = np.minimum((along - along[0]) / start, (along[-1] - along) / end)
    return np.sqrt(1 - (1 - np.minimum(gap, 1)) ** 2)


def stations_between(start: float, end: float, step: float, margin: float) -> Array:
    """Rising values about `step` apart, and closer within `margin` of either end."""
    near = margin * np.array([0, 0.08, 0.3, 0.62])
    count = max(2, round((end - start - 2 * margin) / step) + 1)
    middle = np.linspace(start + margin, end - margin, count)
    return np.concatenate([start + near, middle, end - near[::-1]])
