"""Parts as label rays see them: glass is not there, and a cut-out has holes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh, Hits
from synthgen.geometry.vectors import Array
from synthgen.surfaces.materials import Glass, Part, triangles

_MAX_HOLES = 32  # in a row; the renderer's limit too
_STEP_PAST = 1e-5  # of the distance to a hole


class Solid:
    """Faces and vertices are numbered through all the parts, in order."""

    def __init__(self, parts: Sequence[Part], vertices: Array | None = None) -> None:
        whole = triangles(parts)
        sizes = [len(part.mesh.faces) for part in parts]
        self.vertices = whole.vertices if vertices is None else vertices
        self._opaque = np.flatnonzero(
            np.repeat([not isinstance(p.material, Glass) for p in parts], sizes)
        )
        self._bvh = Bvh(Mesh(self.vertices, whole.faces[self._opaque]))
        self._cutouts = [
            (start, part.mesh.uv, texture)
            for start, part in zip(np.cumsum([0, *sizes]), parts)
            if not isinstance(part.material, Glass)
            and (texture := part.material.texture)
            and texture.has_holes
            and part.mesh.uv is not None
        ]

    def cast(self, origins: ArrayLike, directions: Array) -> Hits:
        hits = self._cast(origins, directions)
        pending = np.flatnonzero(self._is_hole(hits))
        for _ in range(_MAX_HOLES):
            if not pending.size:
                break
            gone = hits.distance[pending] * (1 + _STEP_PAST)
            starts = (
                np.broadcast_to(origins, directions.shape)[pending]
                + gone[:, None] * directions[pending]
            )
            further = self._cast(starts, directions[pending])
            hits.distance[pending] = gone + further.distance
            hits.face[pending], hits.barycentric[pending] = further.face, further.barycentric
            pending = pending[self._is_hole(further)]
        return hits

    def _cast(self, origins: ArrayLike, directions: Array) -> Hits:
        hits = self._bvh.cast(origins, directions)
        return Hits(hits.distance, np.append(self._opaque, -1)[hits.face], hits.barycentric)

    def _is_hole(self, hits: Hits) -> Array:
        holes = np.zeros(len(hits.face), bool)
        for start, uv, texture in self._cutouts:
            rays = np.flatnonzero((hits.face >= start) & (hits.face < start + len(uv)))
            corners, shares = uv[hits.face[rays] - start], hits.barycentric[rays, :, None]
            holes[rays] = texture.is_hole(
                corners[:, 0] + (shares * (corners[:, 1:] - corners[:, :1])).sum(axis=1)
            )
        return holes
