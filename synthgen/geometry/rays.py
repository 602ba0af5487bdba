"""Ray casting against one mesh, with Embree."""

from dataclasses import dataclass

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore import EmbreeDevice
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import ArrayLike

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array

_DEVICE = EmbreeDevice()


@dataclass(frozen=True)
class Hits:
    distance: Array  # (N,) in lengths of the ray's direction; infinite for a miss
    face: Array  # (N,); -1 for a miss
    barycentric: Array  # (N, 2) shares of the face's second and third corner


class Bvh:
    def __init__(self, mesh: Mesh) -> None:
        self._scene = EmbreeScene(_DEVICE)
        TriangleMesh(
            self._scene,
            np.ascontiguousarray(mesh.vertices, np.float32),
            np.ascontiguousarray(mesh.faces, np.int32),
        )

    def cast(self, origins: ArrayLike, directions: Array) -> Hits:
        """The nearest hit, on either side of a face, of (N, 3) rays. One origin may serve all."""
        found = self._scene.run(
            np.ascontiguousarray(np.broadcast_to(origins, directions.shape), np.float32),
            np.ascontiguousarray(directions, np.float32),
            output=1,
        )
        hit = found["geomID"] >= 0
        return Hits(
            np.where(hit, found["tfar"], np.float32(np.inf)),
            np.where(hit, found["primID"], -1),
            np.column_stack([found["u"], found["v"]]),
        )
