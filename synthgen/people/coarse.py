"""A figure with fewer triangles, for when it is far away."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from synthgen.geometry.clustering import clustered
from synthgen.people.figure import Figure
from synthgen.surfaces.materials import Part


def coarse_figure(figure: Figure, cell: float) -> Figure:
    """With no detail finer than `cell`, and so no expressions. Its joints are the same."""
    parts, averages, start = [], [], 0
    for part in figure.parts:
        end = start + len(part.mesh.vertices)
        mesh, shares = clustered(part.mesh, cell, figure.body_parts[start:end])
        averages.append(shares)
        if len(mesh.faces):
            parts.append(Part(mesh, part.material))
        start = end
    shares = sparse.csr_array(sparse.block_diag(averages))
    return replace(
        figure,
        parts=tuple(parts),
        weights=shares @ figure.weights,
        solid=shares @ figure.solid.astype(np.float32) > 0.5,
        morphs={},
    )
