"""Shopfronts, with a lit room behind the glass. Sizes are by eye."""

import itertools

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.colour import decode_srgb
from synthgen.worlds.street.facades import IRON, ZINC, Look, graffiti, pierce
from synthgen.worlds.street.ground import steps
from synthgen.worlds.street.kit import Kit, Palette, Piece, around, stood
from synthgen.worlds.street.roads import Span
from synthgen.worlds.street.signage import FADED, FASCIAS, POSTERS, SHELVES, livery

_HEAD = 2.85  # of the opening
_GLASS = 0.22  # behind the wall's face
_ROOM = 3.6


def shop(
    rng: np.random.Generator,
    kit: Kit,
    look: Look,
    palette: Palette,
    x: Span,
    height: float,
    fascia: int,
) -> list[Piece]:
    """Builds into the wall, and gives the door, if the shop is not shuttered."""
    opening = x[0] + 0.35, x[1] - 0.35
    board = FADED * decode_srgb(np.array(livery(fascia)[0]))
    pierce(kit, look, x, (0, height), opening, (0, _HEAD), _GLASS + 0.05)
    for pier in ((x[0], opening[0] + 0.01), (opening[1] - 0.01, x[1])):
        kit.box("ashlar", pier, (-0.04, 0.1), (0, 0.55), look.base)
    _fascia(rng, kit, opening, fascia, board)
    if rng.random() < 0.1:
        for level in np.arange(0, _HEAD, 0.15).tolist():
            kit.sheet("plaster", opening, 0.12, (level, level + 0.15), ZINC * 1.6, (0.75, 1.05))
        graffiti(rng, kit, (opening[0] + 0.3, opening[1] - 0.5), 0.115)
        return []
    joinery = board * 0.7 if rng.random() < 0.5 else rng.choice([IRON, ZINC])
    edge = int(rng.integers(2))
    doorway = around(opening[edge] + (0.5 - edge) * 1.05, 1.05)
    display = (opening[0], doorway[0]) if edge else (doorway[1], opening[1])
    _glazing(rng, kit, opening, display, joinery)
    _room(rng, kit, opening, display)
    if rng.random() < 0.45:
        _awning(rng, kit, opening, board)
    door = _glass_door(rng, joinery)
    return [door.piece(Category.DOOR, palette, stood(sum(doorway) / 2, _GLASS))]


def _fascia(rng: np.random.Generator, kit: Kit, x: Span, fascia: int, board: Array) -> None:
    level, width = (_HEAD + 0.08, _HEAD + 0.68), min(x[1] - x[0], 4.2)
    lettered = around(sum(x) / 2, width)
    kit.box("plain", x if rng.random() < 0.6 else lettered, (-0.12, 0), level, board)
    kit.picture("fascia", lettered, -0.125, level, FASCIAS.uv(fascia))
    if rng.random() < 0.55:
        hanging, uv = kit.child(stood(x[0] - 0.17)), POSTERS.uv(int(rng.integers(POSTERS.count)))
        hanging.box("plain", (-0.04, 0.04), (-0.85, -0.2), (3.0, 3.8), IRON)
        hanging.box("plain", (-0.02, 0.02), (-0.85, 0), (3.8, 3.85), IRON)
        for turn in (-np.pi / 2, np.pi / 2):
            face = hanging.child(stood(y=-0.525, turn=turn))
            face.picture("lit_poster", (-0.3, 0.3), -0.045, (3.03, 3.77), uv)


def _glazing(rng: np.random.Generator, kit: Kit, x: Span, display: Span, joinery: Array) -> None:
    y, riser = around(_GLASS, 0.09), rng.uniform(0.15, 0.6)
    kit.box("enamel", display, around(_GLASS, 0.13), (0, riser), joinery)
    kit.bars("enamel", display, y, (riser, _HEAD), 0.07, rng.uniform(1.4, 2.4), joinery)
    for level in (2.25, _HEAD - 0.04):
        kit.box("enamel", x, around(_GLASS, 0.1), around(level, 0.08), joinery)
    kit.sheet("glass", x, _GLASS + 0.04, (0, _HEAD), 1.0)
    for left in np.arange(display[0] + 0.2, display[1] - 0.7, 0.8).tolist():
        if rng.random() < 0.3:
            uv, foot = POSTERS.uv(int(rng.integers(POSTERS.count))), rng.uniform(0.8, 1.3)
            kit.picture("poster", (left, left + 0.55), _GLASS + 0.06, (foot, foot + 0.75), uv)


def _room(rng: np.random.Generator, kit: Kit, x: Span, display: Span) -> None:
    """It glows by itself, which costs less than a lamp and makes no noise."""
    light = rng.uniform(0.6, 1.5) * np.array([1, rng.uniform(0.8, 0.95), rng.uniform(0.55, 0.8)])
    stock, near, high = SHELVES.uv(int(rng.integers(SHELVES.count))), _GLASS + 0.05, (0.0, _HEAD)
    bays = steps(x, 4.0).tolist()
    for span in itertools.pairwise(bays):
        kit.picture("shelves", span, _ROOM, high, stock, light)
    for side in x:
        wall = kit.child(stood(side, turn=np.pi / 2))
        wall.picture("shelves", (near, _ROOM), 0.0, high, stock, light * 0.8)
    for z, shade in ((0.02, 0.25), (_HEAD, 0.45)):
        kit.box("indoors", x, (near, _ROOM), around(z, 0.01), light * shade)
    for middle in steps(x, 1.5)[1:-1].tolist():
        for y in (1.0, 2.4):
            kit.box("indoors", around(middle, 0.5), around(y, 0.2), around(_HEAD, 0.06), light * 7)
    kit.box("plain", display, (0.35, 0.95), (0, 0.55), rng.uniform(0.1, 0.6))
    for middle in steps(display, 0.42)[1:-1].tolist():
        goods = rng.uniform(0.05, 0.6) * np.exp(
            rng.normal(0, 0.3) * np.array([1, 0.1, -1]) + rng.normal(0, 0.12, 3)
        ).clip(0, 1.3)
        wide, deep = around(middle, rng.uniform(0.12, 0.36)), around(rng.uniform(0.5, 0.8), 0.2)
        kit.box("plain", wide, deep, (0.55, 0.65 + rng.exponential(0.22)), goods)


def _awning(rng: np.random.Generator, kit: Kit, x: Span, cloth: Array) -> None:
    reach, hem, top = -rng.uniform(0.9, 1.5), 2.5, _HEAD + 0.06
    second = np.full(3, 0.6) if rng.random() < 0.35 else cloth * 0.93
    edges = steps(x, 0.22).tolist()
    for number, (left, right) in enumerate(itertools.pairwise(edges)):
        tint = second if number % 2 else cloth
        corners = [(left, reach, hem), (right, reach, hem), (right, -0.01, top), (left, -0.01, top)]
        kit.quad("plaster", corners, tint, (1, 0.75))
        kit.sheet("plaster", (left, right), reach, (hem - 0.18, hem), tint)
    for side in x:
        kit.rod("plain", [(side, 0, hem), (side, reach, hem)], 0.015, ZINC)


def _glass_door(rng: np.random.Generator, joinery: Array) -> Kit:
    kit, x, z = Kit(), around(0, 1.05), (0.0, 2.21)
    kit.frame("enamel", x, (-0.04, 0.03), z, 0.1, joinery)
    strip = np.array([(0, 0), (0.2, 0), (0.2, 1), (0, 1)])
    kit.picture("shelves", x, 0.0, z, SHELVES.uv(int(rng.integers(SHELVES.count)), strip), 0.6)
    kit.box("enamel", (0.36, 0.39), (-0.1, -0.04), (0.8, 1.4), ZINC * 2)
    notice = POSTERS.uv(int(rng.integers(POSTERS.count)))
    kit.picture("poster", (-0.15, 0.12), -0.005, (1.3, 1.66), notice)
    return kit
