"""Fits a pack's assets to a body, and keeps its layers apart. Distances were set by eye."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array, Z, dot, norm, smoothstep, unit
from synthgen.people.attire import Attire, HatLine
from synthgen.people.body import Body, Piece
from synthgen.people.imported.coverage import dummy
from synthgen.people.imported.pack_assets import Garment
from synthgen.people.skeleton import SIDES
from synthgen.surfaces.materials import Glass, Hair, Material


def fit(body: Body, garment: Garment, material: Material) -> Piece:
    proxy = garment.proxy
    # Shares may be negative, which places a vertex well but would skin it badly.
    shares = proxy.shares.clip(0)
    shares /= shares.sum(axis=1, keepdims=True)
    binding = sum(body.pin(proxy.anchors[:, i]).multiply(shares[:, [i]]) for i in range(3))
    mesh = proxy.fit(body.vertices)
    is_skirt = np.isin(proxy.anchors, body.base.group("helper-skirt")).any(axis=1)
    if is_skirt.any():
        binding = _with_thighs(body, mesh.vertices, binding, is_skirt)
    mesh, used = mesh.subset(np.ones(len(proxy.faces), bool))
    heights = mesh.vertices[:, 2]
    # Soles are modelled under the feet, but a figure stands on z = 0.
    lift = max(-heights.min(), 0) * smoothstep(0.1, 0, heights)
    return Piece(mesh.moved(np.outer(lift, Z)), material, sparse.csr_array(binding)[used])


def _with_thighs(
    body: Body, points: Array, binding: sparse.csr_array, is_skirt: Array
) -> sparse.csr_array:
    """The middle of MakeHuman's skirt follows the pelvis, and would hang through a seat."""
    hips, height = body.skeleton.at("pelvis")[2], body.traits.height
    hanging = is_skirt * smoothstep(hips - 0.02 * height, hips - 0.08 * height, points[:, 2])
    blended = binding.multiply(1 - hanging[:, None])
    skin = body.base.group("body")
    legs = skin[body.vertices[skin, 2] < hips - 0.07 * height]
    for sign in SIDES.values():
        share = hanging * smoothstep(-0.05 * height, 0.05 * height, sign * points[:, 0])
        leg = legs[sign * body.vertices[legs, 0] > 0.01]
        blended = blended + body.bind(points, leg, 8).multiply(share[:, None])
    return blended


def hidden_skin(garment: Garment) -> Array:
    """(19158,): what its author deletes or, failing that, what lies well inside its edges."""
    if len(garment.proxy.hides):
        return np.isin(np.arange(len(garment.covers)), garment.proxy.hides)
    hidden = garment.covers & (garment.kind != "hat")
    return hidden & ~dummy().border(hidden)


def layered(body: Body, garments: Sequence[Garment], pieces: Sequence[Piece]) -> list[Piece]:
    """Each piece, less the faces that lie over skin which a garment further out hides."""
    skin = body.base.group("body")
    tree, trimmed = cKDTree(body.vertices[skin]), []
    for garment, piece in zip(garments, pieces):
        hidden = np.zeros(len(body.vertices), bool)
        for other in garments:
            if other.proxy.z_depth > garment.proxy.z_depth:
                hidden |= hidden_skin(other) & other.covers
        under = hidden[skin[tree.query(piece.mesh.vertices)[1]]]
        trimmed += _without(piece, under[piece.mesh.faces].all(axis=1))
    return trimmed


def _without(piece: Piece, faces: Array) -> list[Piece]:
    """What is left of it, if anything is."""
    mesh, used = piece.mesh.subset(~faces)
    return [replace(piece, mesh=mesh, binding=piece.binding[used])] if len(used) else []


def hat_line(body: Body, hat: Garment, mesh: Mesh) -> HatLine:
    """The plane through the edge of the scalp that it covers."""
    under = hat.covers & dummy().regions["skull"]
    edge = body.vertices[dummy().border(hat.covers) & under]
    centre = edge.mean(axis=0)
    normal = np.linalg.svd(edge - centre)[2][-1]
    normal *= np.copysign(1, normal[2])
    gaps = Bvh(mesh).cast(body.vertices[under], dummy().rays[under]).distance
    room = np.percentile(gaps.clip(0.003, 0.008), 10)
    return HatLine(centre - 0.008 * normal, normal, float(room))


def under_hat(body: Body, hair: Piece, attire: Attire) -> Piece:
    """Pressed into the room that a hat leaves, and springing out again below its edge."""
    if not (line := attire.hat_line):
        return hair
    centre, scalp, points = _skull_centre(body), Bvh(body.skin), hair.mesh.vertices
    outward = unit(points - centre)
    # Cast inwards, since the sockets and the mouth would stop a ray on its way out.
    radius = (0.25 - scalp.cast(centre + 0.25 * outward, -outward).distance).clip(0)
    depth = dot(line.point - centre - outward * radius[:, None], line.normal)
    free = np.maximum(depth - 0.012, 0)
    limit = radius + 0.5 * line.room + 0.6 * free + 100 * free**2
    excess = np.maximum(norm(points - centre) - limit, 0) * (depth < 0.06)
    return replace(hair, mesh=hair.mesh.moved(-outward * excess[:, None]))


def trimmed_to_hat(body: Body, pieces: Sequence[Piece], attire: Attire) -> list[Piece]:
    """Less any hair that still comes through the hat, as it may at a dent or a tight band."""
    if not (line := attire.hat_line):
        return list(pieces)
    centre = _skull_centre(body)
    worn = [piece.mesh for piece in attire.pieces if not isinstance(piece.material, Glass)]
    hat, kept = Bvh(join(*(m for m in worn if m.vertices[:, 2].max() > centre[2]))), []
    for piece in pieces:
        points = piece.mesh.vertices
        outside = hat.cast(centre, points - centre).distance < 1
        outside &= dot(points - line.point, line.normal) > 0
        is_hair = isinstance(piece.material, Hair)
        kept += _without(piece, outside[piece.mesh.faces].any(axis=1)) if is_hair else [piece]
    return kept


def _skull_centre(body: Body) -> Array:
    skull = body.vertices[dummy().regions["skull"]]
    return np.array(
        [0, (skull[:, 1].min() + skull[:, 1].max()) / 2, body.skeleton.at("left_eyeball")[2]]
    )
