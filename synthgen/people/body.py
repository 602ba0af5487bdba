"""One person's body at rest, and the pieces that are fitted to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array, dot
from synthgen.people.anatomy import KEYPOINTS, in_keypoint_order
from synthgen.people.makehuman import MakeHuman, makehuman
from synthgen.people.shape import sample_shape
from synthgen.people.skeleton import JOINTS, Skeleton
from synthgen.people.traits import Traits
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Material

_DENSITY = 1010  # kg per cubic metre


@dataclass(frozen=True, eq=False)
class Piece:
    """Skin, hair or a garment, at rest.

    Row i of `binding` mixes base-mesh vertices and sums to 1. The piece's vertex i takes that
    mix of their bone weights and, if the piece is `expressive`, of their facial movement.
    """

    mesh: Mesh
    material: Material
    binding: sparse.csr_array  # (V, 19158)
    solid: bool = True  # see Figure.solid
    expressive: bool = False


@dataclass(frozen=True, eq=False)
class Body:
    """Stands on z = 0 and faces +y, with its arms out and down and its elbows bent."""

    base: MakeHuman
    traits: Traits
    vertices: Array  # (19158, 3), indexed as the base mesh is
    scale: float  # of the base mesh's offsets

    @cached_property
    def skin(self) -> Mesh:
        return self.base.skin.with_vertices(self.vertices)

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.base.joints @ self.vertices)

    @cached_property
    def keypoints(self) -> Array:
        """(K, 3). Those on the limbs are the skeleton's joints; the rest follow the skin."""
        points = dict(zip(KEYPOINTS, self.base.keypoints @ self.vertices))
        points |= dict(zip(JOINTS, self.skeleton.rest))
        return in_keypoint_order(points)

    @property
    def mass_kg(self) -> float:
        first_corners = self.vertices[self.skin.faces[:, 0]]
        return float(dot(first_corners, self.skin.face_normals()).sum() / 6 * _DENSITY)

    def pin(self, indices: Array) -> sparse.csr_array:
        """A binding in which each point follows exactly one base vertex."""
        return self._binding(indices[:, None], np.ones((len(indices), 1)))

    def bind(self, points: Array, among: Array, neighbours: int = 4) -> sparse.csr_array:
        """A binding in which each point follows the nearest of the base vertices `among`."""
        distances, nearest = cKDTree(self.vertices[among]).query(points, range(1, neighbours + 1))
        return self._binding(among[nearest], 1 / (distances + 1e-4) ** 2)

    def _binding(self, indices: Array, shares: Array) -> sparse.csr_array:
        shares = shares / shares.sum(axis=1, keepdims=True)
        starts = np.arange(len(indices) + 1) * indices.shape[1]
        shape = (len(indices), len(self.vertices))
        return sparse.csr_array((shares.ravel(), indices.ravel(), starts), shape)


def build_body(seed: Seed, traits: Traits) -> Body:
    base = makehuman()
    vertices = base.vertices + base.offsets(sample_shape(seed.stream("shape"), traits))
    heights = vertices[base.group("body"), 2]
    scale = traits.height / float(np.ptp(heights))
    return Body(base, traits, (vertices - [0, 0, heights.min()]) * scale, scale)
