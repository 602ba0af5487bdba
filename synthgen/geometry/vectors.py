"""Array types and small batched vector helpers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

X, Y, Z = np.eye(3)


def norm(vectors: ArrayLike) -> Array:
    return np.sqrt(dot(vectors, vectors))


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    return np.einsum("...i,...i->...", np.asarray(a), np.asarray(b))


def unit(vectors: ArrayLike) -> Array:
    """Vectors of length one along the last axis; zero stays zero."""
    return np.asarray(vectors) / np.maximum(norm(vectors), 1e-12)[..., None]


def reject(vectors: ArrayLike, axis: ArrayLike) -> Array:
    """The part of each vector that is square to the unit `axis`."""
    return np.asarray(vectors) - dot(vectors, axis)[..., None] * np.asarray(axis)


def lerp(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Array:
    return np.asarray(a) + (np.asarray(b) - np.asarray(a)) * np.asarray(share)


def smoothstep(zero_at: Array | float, one_at: Array | float, x: Array | float) -> Array:
    """An eased ramp between two edges, which may come in either order."""
    t = np.clip(np.subtract(x, zero_at) / np.subtract(one_at, zero_at), 0, 1)
    return t * t * (3 - 2 * t)
