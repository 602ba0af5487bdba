"""MakeHuman's base mesh and its shapes, in metres and the body's frame."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from synthgen.assets.cache import cached, fetch
from synthgen.assets.manifest import manifest
from synthgen.geometry.mesh import Mesh, triangulate
from synthgen.geometry.vectors import Array
from synthgen.people.makehuman_bake import TARGET_UNIT, VERTEX_COUNT, bake

_BAKED = "makehuman-3.npz"  # Count up whenever the bake's output changes.


class MakeHuman:
    """Vertices 0 to 13,379 are skin. The rest are fitting shells and joint markers."""

    def __init__(self, baked: Path) -> None:
        self._arrays = np.load(baked)
        self.vertices: Array = self._arrays["vertices"]
        self.quads: Array = self._arrays["quads"]
        self.quad_uv: Array = self._arrays["quad_uv"]
        self.weights = sparse.csr_array(self._arrays["weights"])  # (V, B)
        self.joints = sparse.csr_array(self._arrays["joints"])  # (J, V)
        self.keypoints = sparse.csr_array(self._arrays["keypoints"])  # (23, V): COCO's, then feet

    def group(self, name: str) -> Array:
        """Vertex indices of "body", "helper-tights", "helper-l-eye", "joint-jaw" and the like."""
        return self._arrays[f"group/{name}"]

    def mask(self, name: str) -> Array:
        """(1024, 1024) from 0 to 1 in the skin's UV layout, top row first: "lips", "face"..."""
        return self._arrays[f"mask/{name}"] / np.float32(255)

    def shell(self, group: str) -> Mesh:
        """A group's triangles. It keeps every base vertex, so its indices are the base mesh's."""
        inside = np.isin(self.quads, self.group(group)).all(axis=1)
        return Mesh(
            self.vertices, triangulate(self.quads[inside]), triangulate(self.quad_uv[inside])
        )

    @cached_property
    def skin(self) -> Mesh:
        return self.shell("body")

    def offsets(self, strengths: Mapping[str, float]) -> Array:
        """(V, 3): the sum of targets such as "nose/nose-hump-incr" or "faceunits/jawOpen"."""
        total = np.zeros((VERTEX_COUNT, 3))
        for name, strength in strengths.items():
            rows = self._arrays[f"target/{name}"]
            total[rows[:, 0]] += rows[:, 1:] * (strength * TARGET_UNIT)
        return total


@cache
def makehuman() -> MakeHuman:
    """Downloads and bakes the data if the cache lacks it."""
    return MakeHuman(cached(_BAKED, lambda target: bake(fetch(manifest()["anny"]), target)))
