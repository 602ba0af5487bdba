"""Builds the skin's material and everything on the head that is not worn."""

import numpy as np

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.head.looks import Looks
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Gloss, Material, Skin


def skin_material(body: Body, looks: Looks) -> Material:
    return Skin(colour(np.array([0.62, 0.42, 0.32]) * 0.78 ** (looks.skin_tone - 1)))


def build_head(body: Body, looks: Looks, attire: Attire) -> list[Piece]:
    shells = [body.base.shell(f"helper-{side}-eye").with_vertices(body.vertices) for side in "lr"]
    eyes = [shell.subset(np.arange(len(shell.faces))) for shell in shells]
    return [Piece(mesh, Gloss((0.1, 0.08, 0.07)), body.pin(used)) for mesh, used in eyes]
