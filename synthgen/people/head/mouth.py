"""Teeth and tongue, on MakeHuman's guide shapes, which follow the jaw. Colours are by eye."""

from dataclasses import replace
from functools import cache

import numpy as np

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.people.body import Body, Piece
from synthgen.people.head.chart import guide
from synthgen.people.head.looks import Looks
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Gloss, Skin
from synthgen.surfaces.texture import Texture

_TOOTH_WIDTH = 0.26  # radians round the arch
_OVERBITE = np.array([0, 0.0008, -0.0025])  # metres, so that a smile shows the upper teeth


def build_mouth(body: Body, looks: Looks) -> list[Piece]:
    enamel = Gloss(colour(lerp(1, (0.9, 0.8, 0.6), looks.wear)), _tooth(), roughness=0.3)
    pieces = []
    for name, towards_gum in (("upper-teeth", 1), ("lower-teeth", -1), ("tongue", 0)):
        mesh, used = guide(f"helper-{name}")
        points = mesh.vertices
        # Little light reaches the back of a mouth.
        shade = lerp(0.15, 1, smoothstep(112, 146, points[:, 1:2]))
        uv = _arch_uv(points, towards_gum)[mesh.faces]
        vertices = body.vertices[used] + _OVERBITE * body.scale * (towards_gum > 0)
        mesh = replace(mesh, vertices=vertices, uv=uv).tinted(shade)
        material = enamel if towards_gum else Skin((0.45, 0.13, 0.13))
        pieces.append(Piece(mesh, material, body.pin(used), solid=False, expressive=True))
    return pieces


def _arch_uv(points: Array, towards_gum: int) -> Array:
    """u counts teeth from the middle; v runs from the biting edge to the gum."""
    x, y, z = points.T
    bite = np.interp(y, [97, 147], [671.5, 660])
    v = np.clip(towards_gum * (z - bite) / 20, 0.03, 0.97)
    return np.column_stack([np.arctan2(x, y - 115) / _TOOTH_WIDTH, v])


@cache
def _tooth() -> Texture:
    v, across = np.mgrid[1:0:32j, -1:1:16j][..., None]
    tooth = np.array([0.72, 0.67, 0.56]) * (1 - 0.5 * across**8)
    return Texture.paint(lerp(tooth, (0.42, 0.13, 0.13), v > 0.52 - 0.15 * across**2))
