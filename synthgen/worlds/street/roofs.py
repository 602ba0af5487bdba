"""Roofs, and what stands on them. Sizes are by eye."""

import numpy as np

from synthgen.worlds.street.facades import ZINC, Look, glaze
from synthgen.worlds.street.kit import Kit, around, stood
from synthgen.worlds.street.roads import Span


def pitched_roof(
    kit: Kit, look: Look, x: Span, y: Span, eaves: float, rise: float, hip: float, verge: float
) -> None:
    """Its ridge runs along x, and is `hip` short at each end. It oversails gables by `verge`."""
    left, right, front, back = x[0] - verge, x[1] + verge, y[0] - 0.4, y[1] + 0.4
    middle, top = sum(y) / 2, eaves + rise
    ridge = [(left + hip, middle, top), (right - hip, middle, top)]
    for edge, way in ((front, 1), (back, -1)):
        foot = [(left, edge, eaves), (right, edge, eaves)]
        kit.quad("tiles", foot[::way] + ridge[::-way], look.roof, (0.8, 1.05))
        kit.rod("enamel", np.add(foot, (0, -0.05 * way, -0.02)), 0.07, ZINC * 0.7)
    kit.rod("plaster", ridge, 0.1, look.roof)
    for wall, edge, end in zip(x, (left, right), ridge):
        at = edge if hip else wall
        peak = (end[0] if hip else wall, middle, top - 0.02)
        corners = [(at, back, eaves - 0.02), (at, front, eaves - 0.02), peak, peak]
        kit.quad(*(("tiles", corners, look.roof) if hip else (look.finish, corners, look.wall)))
        for foot_y in () if hip else (front, back):
            drop = [
                (edge, foot_y, eaves),
                end,
                (edge, middle, top - 0.22),
                (edge, foot_y, eaves - 0.2),
            ]
            kit.quad("plain", drop, look.joinery * 0.7)
    for soffit in ((front, y[0]), (y[1], back)):
        kit.box("plain", (left, right), soffit, (eaves - 0.14, eaves - 0.02), look.joinery * 0.7)


def chimney(rng: np.random.Generator, kit: Kit, x: float, y: float, z: Span) -> None:
    pots = int(rng.integers(1, 4))
    deep = 0.3 + 0.3 * pots
    kit.box("brick", around(x, 0.55), around(y, deep), z, (0.2, 0.1, 0.07))
    kit.box("plaster", around(x, 0.67), around(y, deep + 0.12), (z[1], z[1] + 0.1), 0.18)
    for pot in range(pots):
        at = y + 0.3 * (pot - (pots - 1) / 2)
        kit.rod("plain", [(x, at, z[1]), (x, at, z[1] + 0.45)], 0.09, (0.26, 0.12, 0.06))
    if rng.random() < 0.4:
        kit.rod("plain", [(x + 0.3, y, z[1] - 0.5), (x + 0.3, y, z[1] + 1.8)], 0.02, ZINC)
        for level in (1.3, 1.5, 1.7):
            kit.box(
                "plain", around(x + 0.3, 0.9), around(y, 0.02), around(z[1] + level, 0.02), ZINC
            )


def dormer(rng: np.random.Generator, kit: Kit, look: Look, x: float, y: float, z: float) -> None:
    """(x, y, z) is the foot of its window, on the slope."""
    own = kit.child(stood(x, y - 0.17, z))
    glaze(rng, own, look, (-0.55, 0.55), (0.1, 1.2))
    own.box("plaster", (-0.68, 0.68), (0.21, 3), (-0.3, 1.3), look.roof * 0.6 + 0.04)
    own.box("plaster", (-0.8, 0.8), (0, 3), (1.3, 1.4), ZINC * 0.6)


def flat_roof(rng: np.random.Generator, kit: Kit, look: Look, x: Span, y: Span, z: float) -> None:
    """With a parapet, a lift's housing and vents."""
    kit.box(look.finish, x, y, (z, z + 0.55), look.wall * 0.9)
    coping = (x[0] - 0.06, x[1] + 0.06), (y[0] - 0.08, y[1] + 0.08)
    kit.box("plaster", *coping, (z + 0.55, z + 0.63), ZINC * 0.8)
    for size, height in ((3.0, 2.6), (1.0, 1.5), (0.5, 1.7)):
        middle = rng.uniform(x[0] + 2, x[1] - 2), rng.uniform(y[0] + 2.5, y[0] + 6)
        kit.box("plaster", around(middle[0], size), around(middle[1], size), (z, z + height), 0.3)
