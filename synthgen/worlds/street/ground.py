"""Meshes that lie on the ground, laid out in street coordinates."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import raised
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.worlds.street.centre_line import CentreLine
from synthgen.worlds.street.kit import stood
from synthgen.worlds.street.roads import Span


def site(line: CentreLine, along: float, across: float) -> Transform:
    """A frame on the road's level, with x along the street and y across it."""
    x, y = line.to_world(along, across)
    return stood(x, y, 0, float(line.heading(along)))


def steps(span: Span, step: float) -> Array:
    """From end to end, at most `step` apart."""
    return np.linspace(*span, int(np.ceil(abs(span[1] - span[0]) / step)) + 1)


def grid(along: Array, across: Array) -> Array:
    """(S, P, 2) street coordinates, from rising ones, in the order that faces up."""
    return np.stack(np.meshgrid(along, across[::-1], indexing="ij"), axis=-1)


def draped(line: CentreLine, points: Array, height: ArrayLike, uv: Array | None = None) -> Mesh:
    """Over (S, P, 2) street coordinates, which are also its UVs unless others are given."""
    world = line.to_world(points[..., 0], points[..., 1])
    return loft(raised(world, height), uv=points if uv is None else uv)


def strip(path: Array, width: ArrayLike) -> Array:
    """(S, 2, 2) edges, left and right, of an (S, 2) path."""
    tangents = np.gradient(path, axis=0)
    left = tangents[:, ::-1] * [-1, 1] / np.hypot(*tangents.T)[:, None]
    return path[:, None] + (left * np.reshape(width, (-1, 1)))[:, None] * [[0.5], [-0.5]]
