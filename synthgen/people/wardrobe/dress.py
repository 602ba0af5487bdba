"""Fits an outfit to a body."""

import numpy as np

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.wardrobe.outfit import Outfit
from synthgen.surfaces.colour import to_hex
from synthgen.surfaces.materials import Fabric


def dress(body: Body, outfit: Outfit) -> Attire:
    shell = body.base.shell("helper-tights").with_vertices(body.vertices)
    shell = shell.moved(0.006 * shell.vertex_normals())
    joints = body.skeleton.at
    level = np.digitize(
        shell.vertices[shell.faces, 2].mean(axis=1),
        [joints("left_ankle")[2], joints("pelvis")[2] + 0.03],
    )
    pieces = []
    for index, shade in enumerate([(0.03, 0.03, 0.03), outfit.bottom, outfit.top]):
        mesh, used = shell.subset(level == index)
        pieces.append(Piece(mesh, Fabric(shade), body.pin(used)))
    x, _, z = body.vertices.T
    covered = (z < joints("right_clavicle")[2]) & (np.abs(x) < 0.85 * joints("right_wrist")[0])
    attributes = {"top": "sweater", "top_colour": to_hex(outfit.top), "season": outfit.season}
    return Attire(tuple(pieces), covered, attributes=attributes)
