"""Hard-edged shapes by the thousand, as one mesh: walls, frames, sills and railings."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.mesh import Mesh, triangulate
from synthgen.geometry.vectors import Array, X, Z, dot, norm, unit

# For each face of a box, whether each corner takes the low or the high end of x, y and z.
_ENDS = np.array(
    [
        [[int(end) for end in corner] for corner in face.split()]
        for face in (
            "000 100 101 001", "100 110 111 101", "110 010 011 111",
            "010 000 001 011", "001 101 111 011", "010 110 100 000",
        )
    ]
)  # fmt: skip


def facets(corners: Array, tints: ArrayLike, uv: Array | None = None) -> Mesh:
    """Flat (N, 4, 3) quads that share no vertices; `tints` broadcasts to them.

    Unless (N, 4, 2) `uv` is given, u runs level and v up the slope, in metres.
    """
    if uv is None:
        normals = unit(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
        level = np.cross(Z, normals)
        level = np.where(norm(level)[:, None] < 1e-3, X, unit(level))
        axes = np.stack([level, np.cross(normals, level)], axis=1)
        uv = dot(corners[:, :, None], axes[:, None])
    faces = triangulate(np.arange(4 * len(corners)).reshape(-1, 4))
    tint = np.broadcast_to(tints, corners.shape).reshape(-1, 3)
    return Mesh(corners.reshape(-1, 3), faces, triangulate(uv), tint)


def boxes(spans: Array, tints: Array) -> Mesh:
    """From (N, 3, 2) ends along x, y and z, in either order, and (N, 3) tints."""
    corners = np.sort(spans)[:, np.arange(3), _ENDS]
    return facets(corners.reshape(-1, 4, 3), tints.repeat(6, axis=0)[:, None])
