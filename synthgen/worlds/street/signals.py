"""Road signs and traffic lights. A pole is one thing, and what it carries is another."""

from dataclasses import replace

import numpy as np

from synthgen.geometry.batches import polygon
from synthgen.geometry.curves import fillet, oval, xyz
from synthgen.geometry.shapes import loft, rounded_box
from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.worlds.street.furniture import STEEL
from synthgen.worlds.street.kit import Kit, Palette, Piece, around, stood
from synthgen.worlds.street.signage import ROAD_SIGNS, SIGNS, sign_outline

_RED, _AMBER, _GREEN = np.array([(1.0, 0.04, 0.02), (1.0, 0.45, 0.02), (0.02, 0.8, 0.45)])
_CASE = 0.022


def road_sign(name: str, has_plate: bool, palette: Palette) -> list[Piece]:
    """With 2.1 m of headroom. A plate below it qualifies it."""
    kit, outline = Kit(), sign_outline(name)
    radius = 0.31 if len(outline) > 4 else 0.42
    face = polygon(xyz(radius * outline[:, 0], 0, radius * outline[:, 1]))
    uv = SIGNS.uv(list(ROAD_SIGNS).index(name), 0.5 + outline / 2)
    kit.add("road_sign", replace(face, uv=uv[face.faces]), 1.0)
    kit.add("plain", face.moved((0, 0.008, 0)), STEEL)
    if has_plate:
        kit.box("plain", around(0, 0.45), (0, 0.008), (-0.7, -0.45), 0.62)
        for level, width in ((-0.53, 0.34), (-0.62, 0.24)):
            kit.sheet("plain", around(0, width), -0.002, around(level, 0.04), 0.06)
    return [
        _pole(0.033, 3.05, palette),
        kit.piece(Category.TRAFFIC_SIGN, palette, stood(0, -0.045, 2.8)),
    ]


def traffic_light(is_green: bool, side: int, has_arm: bool, palette: Palette) -> list[Piece]:
    """One head faces the traffic, and one those who cross the road, which lies to `side` of x."""
    for_traffic = _head([(_GREEN, is_green), (_AMBER, False), (_RED, not is_green)])
    for_walkers = _head([(_GREEN, not is_green), (_RED, is_green)])
    beside = stood(0.17 * side, 0.05, 2.25, side * np.pi / 2)
    mast, heads = Kit(), [stood(0, -0.17, 2.5)]
    if has_arm:
        path = fillet([(0, 0, 0), (0, 0, 5.4), (5 * side, 0, 5.7)], 1.3, 6)
        mast.rod("enamel", path, np.linspace(0.09, 0.05, len(path)), STEEL)
        heads.append(stood(4.8 * side, -0.15, 5.0))
    return [
        mast.piece(Category.POLE, palette) if has_arm else _pole(0.06, 3.5, palette),
        *(for_traffic.piece(Category.TRAFFIC_LIGHT, palette, head) for head in heads),
        for_walkers.piece(Category.TRAFFIC_LIGHT, palette, beside),
    ]


def _pole(radius: float, height: float, palette: Palette) -> Piece:
    kit = Kit()
    kit.turned("enamel", [(radius, 0), (radius, height), (0, height)], STEEL)
    return kit.piece(Category.POLE, palette)


def _head(aspects: list[tuple[Array, bool]]) -> Kit:
    """From the bottom up: each lens's colour, and whether it is lit."""
    kit, height, (x, z) = Kit(), 0.3 * len(aspects), oval(0.2, 0.2, 12).T
    kit.add("enamel", rounded_box((0.29, 0.2, height), 0.03, 2).moved((0, 0, height / 2)), _CASE)
    for number, (colour, is_lit) in enumerate(aspects):
        level = 0.15 + 0.3 * number
        lens = polygon(xyz(x, -0.104, level + z))
        kit.add(*(("signal", lens, colour) if is_lit else ("enamel", lens, 0.01 + colour * 0.04)))
        visor = xyz(1.12 * x[:7], np.array([[-0.1], [-0.26]]), level + 1.12 * z[:7])
        kit.add("plain", loft(visor), _CASE)
    return kit
