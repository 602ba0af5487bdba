"""Fewer triangles, by merging the vertices that share a cell of a grid."""

import numpy as np
from scipy import sparse

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array


def clustered(mesh: Mesh, cell: float, groups: Array) -> tuple[Mesh, sparse.csr_array]:
    """The coarser mesh, and (its vertices, the old ones) shares that average any old values.

    Vertices of different (V,) `groups` are never merged, nor are the two sides of a thin thing.
    """
    cells = np.floor(mesh.vertices / cell).astype(int)
    faces_front = mesh.vertex_normals() @ [0.3, 0.9, 0.3] > 0
    keys = np.column_stack([cells - cells.min(axis=0), groups, faces_front]).T
    _, cluster, sizes = np.unique(
        np.ravel_multi_index(tuple(keys), keys.max(axis=1) + 1),
        return_inverse=True,
        return_counts=True,
    )
    shares = sparse.csr_array((1 / sizes[cluster], (cluster, np.arange(len(cluster)))))
    faces = cluster[mesh.faces]
    tint = None if mesh.tint is None else shares @ mesh.tint
    whole = Mesh(shares @ mesh.vertices, faces, mesh.uv, tint)
    coarse, used = whole.subset((faces != np.roll(faces, 1, axis=1)).all(axis=1))
    return coarse, shares[used]
