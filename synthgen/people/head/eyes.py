"""Eyeballs and lashes. Colours were set by eye."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.linalg import polar

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import revolve
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, X, Y, lerp, norm, smoothstep
from synthgen.people.body import Body, Piece
from synthgen.people.head.chart import guide, refit
from synthgen.people.head.looks import EYE_COLOURS, Looks
from synthgen.surfaces.materials import Gloss, Hair
from synthgen.surfaces.texture import Texture

_RADIUS = 14.8  # of MakeHuman's eyeball, which its lids are shaped round
_SEGMENTS = 16
_PUPIL = (0.004, 0.004, 0.004)
_SCLERA = np.array([0.53, 0.48, 0.44])


def build_eyes(body: Body, looks: Looks) -> list[Piece]:
    ball, pieces = _eyeball(looks), []
    for side in "lr":
        _, helper = guide(f"helper-{side}-eye")
        fit = refit(body, helper)
        # Body shapes also turn the eyeball outwards. Only their stretch is wanted.
        _, stretch = polar(fit[:3])
        vertices = ball.vertices @ stretch + _centre(side) @ fit[:3] + fit[3]
        binding = body.pin(np.full(len(vertices), helper[0]))
        pieces.append(
            Piece(ball.with_vertices(vertices), Gloss(roughness=0.1, specular=0.3), binding)
        )
        pieces.append(_lashes(body, looks, side))
    return pieces


def _centre(side: str) -> Array:
    return guide(f"joint-{side}-eye")[0].vertices.mean(axis=0)


def _eyeball(looks: Looks) -> Mesh:
    """About the origin, looking along y. The back, which no gaze shows, is left off."""
    iris = np.array(EYE_COLOURS[looks.eye_colour])
    sclera = _SCLERA * lerp(1, (0.85, 0.78, 0.68), 0.5 * looks.wear + 0.05 * looks.skin_tone)
    # Degrees from the line of sight. The iris is 12 mm across.
    rings = {
        125: sclera * (0.6, 0.35, 0.33),
        95: sclera * (0.7, 0.45, 0.42),
        72: sclera * (0.8, 0.58, 0.55),
        56: sclera * (0.9, 0.78, 0.75),
        41: sclera,
        27: sclera,
        24: 0.3 * iris,
        20: iris,
        13: 1.25 * iris,
        9.5: iris * (0.9, 0.7, 0.5),
        8: _PUPIL,
        0.1: _PUPIL,
    }
    angles = np.radians(list(rings))
    ball = revolve(_RADIUS * np.column_stack([np.sin(angles), np.cos(angles)]), _SEGMENTS)
    ball = ball.placed(Transform(basis(Y, X)))
    under_lid = lerp(1, 0.45, smoothstep(0, 6, ball.vertices[:, 2:]))
    return ball.tinted(np.repeat(np.array([*rings.values()]), _SEGMENTS, axis=0) * under_lid)


def _lashes(body: Body, looks: Looks, side: str) -> Piece:
    """The upper row, cut out of MakeHuman's guide strip. The lower row is only painted."""
    strip, used = guide(f"helper-{side}-eyelashes-2")
    offsets = strip.vertices - _centre(side)
    length = 5 + 1.2 * (body.traits.sex == "female") + 1.6 * looks.make_up
    along, out = np.arctan2(offsets[:, 0], offsets[:, 1]), (norm(offsets) - _RADIUS) / length
    uv = np.column_stack([along * 12, np.clip(out, 0.03, 0.97)])
    mesh = replace(strip, vertices=body.vertices[used], uv=uv[strip.faces])
    material = Hair((0.012, 0.009, 0.008), _lash_texture(), specular=0)
    return Piece(mesh, material, body.pin(used), solid=False, expressive=True)


@cache
def _lash_texture() -> Texture:
    """One lash, which tapers to the top."""
    from_tip, across = np.mgrid[0:1:32j, -1:1:16j]
    return Texture.paint(np.ones_like(across), alpha=np.abs(across) < 1.8 * from_tip - 0.1)
