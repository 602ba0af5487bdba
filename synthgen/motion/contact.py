"""Whether a posed limb has gone into something.

A limb is probed with rays, along its bones and from them out to its surface. A ray that meets an
obstacle shows how deep the limb has gone. That needs no closed or consistently wound obstacle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array, dot, lerp, norm
from synthgen.people.anatomy import PART_OF_BONE, BodyPart
from synthgen.people.figure import Figure, Skinned
from synthgen.people.skeleton import BONES, INDEX, JOINTS, PARENTS

_SPACING = 0.008  # between probed surface points, at the closest


@dataclass(frozen=True, eq=False)
class Probe:
    """Rays fixed to a figure: the first half of `ends` are their starts."""

    ends: Skinned

    def rays(self, skinning: Array) -> tuple[Array, Array]:
        start, end = np.split(self.ends.posed(skinning), 2)
        return start, end - start


def depth_inside(obstacle: Bvh, rays: tuple[Array, Array]) -> float:
    """How far the deepest ray reaches past the obstacle's surface; 0 if none meets it."""
    share = np.minimum(obstacle.cast(*rays).distance, 1)
    return float(((1 - share) * norm(rays[1])).max(initial=0))


def probe(figure: Figure, parts: Sequence[BodyPart], skip_root: float = 0.0) -> Probe:
    """Probes those parts, less this share of an upper arm or thigh, where it joins the torso."""
    rest = figure.skeleton.rest
    children = np.flatnonzero(np.isin(PART_OF_BONE[PARENTS], parts) & (PARENTS >= 0))
    is_root = np.isin(
        PARENTS[children], [INDEX[n] for n in JOINTS if n.endswith(("shoulder", "hip"))]
    )
    skipped = is_root * skip_root
    heads, tails = rest[PARENTS[children]], rest[children]

    vertices = np.flatnonzero(figure.solid & np.isin(figure.body_parts, parts))
    _, sparse_enough = np.unique(
        (figure.mesh.vertices[vertices] / _SPACING).round(), axis=0, return_index=True
    )
    vertices = vertices[sparse_enough]
    points, bones = figure.mesh.vertices[vertices, None], tails - heads
    along = np.clip(dot(points - heads, bones) / np.maximum(dot(bones, bones), 1e-12), 0, 1)
    cores = heads + along[..., None] * bones
    rows = np.arange(len(vertices))
    nearest = norm(points - cores).argmin(axis=1)
    keep = along[rows, nearest] >= skipped[nearest]

    on_bone = sparse.eye_array(len(BONES), format="csr")[PARENTS[children]]
    surface = figure.surface.subset(vertices[keep])
    places = [lerp(heads, tails, skipped[:, None]), cores[rows, nearest][keep], tails, surface.rest]
    weights = sparse.vstack(
        [on_bone, on_bone[nearest[keep]], on_bone, surface.weights], format="csr"
    )
    return Probe(Skinned(np.concatenate(places), weights))


@dataclass(frozen=True, eq=False)
class Region:
    """Some of a figure's solid surface, to be used as an obstacle."""

    faces: Array
    points: Skinned

    @staticmethod
    def of(figure: Figure, parts: Sequence[BodyPart], below: float = np.inf) -> "Region":
        """Those parts, as far up as the height `below` at rest."""
        chosen = figure.solid & np.isin(figure.body_parts, parts)
        chosen &= figure.mesh.vertices[:, 2] < below
        mesh, used = figure.mesh.subset(chosen[figure.mesh.faces].all(axis=1))
        return Region(mesh.faces, figure.surface.subset(used))

    def posed(self, skinning: Array) -> Mesh:
        return Mesh(self.points.posed(skinning), self.faces)
