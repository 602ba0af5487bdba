"""Fits a pack's assets to a body, and keeps its layers apart. Distances were set by eye."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array, Z, dot, lerp, norm, smoothstep, unit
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
    if dummy().is_skirt(garment.covers):
        binding = _with_thighs(body, mesh.vertices, binding)
    mesh, used = mesh.subset(np.ones(len(proxy.faces), bool))
    heights = mesh.vertices[:, 2]
    # Soles are modelled under the feet, but a figure stands on z = 0.
    lift = max(-heights.min(), 0) * smoothstep(0.1, 0, heights)
    return Piece(mesh.moved(np.outer(lift, Z)), material, sparse.csr_array(binding)[used])


def _with_thighs(body: Body, points: Array, binding: sparse.csr_array) -> sparse.csr_array:
    """The middle of a skirt is anchored to the pelvis, and would hang through a seat."""
    hips, height = body.skeleton.at("pelvis")[2], body.traits.height
    hanging = smoothstep(hips - 0.02 * height, hips - 0.08 * height, points[:, 2])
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
        # Nobody is bare under a skirt.
        groin = dummy().regions["groin"] & dummy().is_skirt(garment.covers)
        return groin | np.isin(np.arange(len(garment.covers)), garment.proxy.hides)
    hidden = garment.covers & ~dummy().regions["head"]
    return hidden & ~dummy().border(hidden)


def beneath(body: Body, piece: Piece, hidden: Sequence[Array]) -> list[Piece]:
    """The piece, less the faces that lie over skin which any of the outer layers hides."""
    if not np.any(hidden):
        return [piece]
    skin = body.base.group("body")
    nearest = skin[cKDTree(body.vertices[skin]).query(piece.mesh.vertices)[1]]
    return _without(piece, np.any(hidden, axis=0)[nearest[piece.mesh.faces]].all(axis=1))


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
        if not isinstance(piece.material, Hair):
            kept.append(piece)
            continue
        points = piece.mesh.vertices
        reach = hat.cast(centre, points - centre).distance
        above = np.where(reach < 1, dot(points - line.point, line.normal), 0)
        # Near the edge it is tucked in, since a cut there would show as a bald notch.
        tucked = lerp(centre, points, np.where(above > 0.016, 0.98 * reach, 1)[:, None])
        piece = replace(piece, mesh=piece.mesh.with_vertices(tucked))
        kept += _without(piece, (above > 0.04)[piece.mesh.faces].any(axis=1))
    return kept


def _skull_centre(body: Body) -> Array:
    skull = body.vertices[dummy().regions["skull"]]
    return np.array(
        [0, (skull[:, 1].min() + skull[:, 1].max()) / 2, body.skeleton.at("left_eyeball")[2]]
    )
