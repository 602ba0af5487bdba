"""Puts a body's pieces together as one figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.figure import Figure, Morph
from synthgen.surfaces.materials import Material, Part


def bare_skin(body: Body, attire: Attire, material: Material) -> Piece:
    """The skin that clothes leave showing. The rest is never built, so it cannot poke through."""
    mesh, used = body.skin.subset(~attire.covered[body.skin.faces].all(axis=1))
    return Piece(mesh, material, body.pin(used), expressive=True)


def assemble(
    body: Body, pieces: Sequence[Piece], face_units: Sequence[str], attributes: Mapping[str, Any]
) -> Figure:
    counts = [len(piece.mesh.vertices) for piece in pieces]
    binding = sparse.csr_array(sparse.vstack([piece.binding for piece in pieces]))
    expressive = np.flatnonzero(np.repeat([piece.expressive for piece in pieces], counts))
    face_binding = binding[expressive]
    morphs = {}
    for unit in face_units:
        offsets = face_binding @ body.base.offsets({f"faceunits/{unit}": body.scale})
        moves = offsets.any(axis=1)
        morphs[unit] = Morph(expressive[moves], offsets[moves])
    return Figure(
        body.skeleton,
        tuple(Part(piece.mesh, piece.material) for piece in pieces),
        binding @ body.base.weights,
        body.keypoints,
        np.repeat([piece.solid for piece in pieces], counts),
        morphs,
        attributes,
    )
