"""The loose pieces of a mesh."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array


def shell_labels(mesh: Mesh) -> Array:
    """(V,) numbers that are equal where edges join vertices."""
    ends = mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()
    edges = sparse.coo_matrix((np.ones(mesh.faces.size), ends), (len(mesh.vertices),) * 2)
    return connected_components(edges, directed=False)[1]
