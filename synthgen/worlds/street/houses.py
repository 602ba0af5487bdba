"""Detached houses, with garages and front gardens. Sizes are by eye."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.worlds.street import facades
from synthgen.worlds.street.facades import IRON, ZINC, Look, railing, window_bay
from synthgen.worlds.street.kit import Kit, Palette, Piece, around, stood
from synthgen.worlds.street.planting import HEDGE_LENGTH, Nursery
from synthgen.worlds.street.plots import Design
from synthgen.worlds.street.roads import DRIVE_WIDTH, Span, free_spans
from synthgen.worlds.street.roofs import chimney, dormer, pitched_roof

_DEPTH = 8.5
_FLOOR = 0.48  # three steps up
_TIMBERS = ((0.13, 0.085, 0.05), (0.2, 0.17, 0.135), (0.06, 0.04, 0.028), (0.24, 0.15, 0.075))


def build_house(design: Design, palette: Palette, nursery: Nursery) -> list[Piece]:
    """In its plot's frame."""
    rng, kit = np.random.default_rng(design.seed), Kit()
    look, width = facades.sample_look(rng, design), design.bays * design.bay
    setback, drive = rng.uniform(4, 7), around(design.drive, DRIVE_WIDTH)
    middle = design.drive - np.sign(design.drive) * (width + DRIVE_WIDTH) / 2
    doorway, pieces = _house(rng, kit.child(stood(middle, setback)), look, design, palette)
    pieces = [
        replace(p, site_from_piece=stood(middle, setback) @ p.site_from_piece) for p in pieces
    ]
    path, garage = around(middle + doorway, 1.1), setback + rng.uniform(0.5, 2.5)
    return [
        *pieces,
        _garage(rng, kit, look, palette, drive, garage),
        kit.piece(Category.BUILDING, palette),
        *_grounds(look, palette, nursery, design, [(path, setback), (drive, garage)]),
        *_boundary(rng, look, palette, nursery, design, path, drive),
        *_garden(rng, nursery, design, [path, drive], setback),
    ]


def _house(
    rng: np.random.Generator, kit: Kit, look: Look, design: Design, palette: Palette
) -> tuple[float, list[Piece]]:
    """Gives the middle of the doorway, and the door with its steps."""
    width = design.bays * design.bay
    floors = list(pairwise((_FLOOR + look.storey * np.arange(design.storeys + 1)).tolist()))
    entrance = int(rng.integers(design.bays))
    walls = [(kit, width, design.bays), (kit.child(stood(0, _DEPTH, 0, np.pi)), width, 2)]
    walls += [
        (kit.child(stood(way * width / 2, _DEPTH / 2, 0, way * np.pi / 2)), _DEPTH, 2)
        for way in (-1, 1)
    ]
    for wall, length, count in walls:
        x = around(0, length)
        wall.box("ashlar", (x[0] - 0.02, x[1] + 0.02), (-0.03, 0.1), (0, _FLOOR), look.base)
        for number, bay in enumerate(pairwise(np.linspace(*x, count + 1).tolist())):
            for floor in floors:
                if wall is kit and number == entrance and floor is floors[0]:
                    facades.pierce(
                        wall,
                        look,
                        bay,
                        floor,
                        around(sum(bay) / 2, 1.05),
                        (_FLOOR, _FLOOR + 2.1),
                        0.2,
                    )
                else:
                    window_bay(rng, wall, look, bay, floor)
    doorway, eaves = design.bay * (entrance + 0.5) - width / 2, floors[-1][1]
    kit.box(
        "plain", around(doorway, 1.8), (-0.9, 0), (_FLOOR + 2.25, _FLOOR + 2.35), look.joinery * 0.7
    )
    kit.box("lamp", around(doorway + 0.75, 0.12), (-0.12, 0), (2.2, 2.4), 0.4)
    facades.drainpipe(kit, width / 2 - 0.15, eaves)
    _roof(rng, kit, look, width, eaves)
    return doorway, [
        facades.door(rng, look, 1.05, 2.1).piece(
            Category.DOOR, palette, stood(doorway, 0.14, _FLOOR)
        ),
        facades.doorsteps(look, palette, around(doorway, 1.5), (-1.4, -0.03), 3),
    ]


def _roof(rng: np.random.Generator, kit: Kit, look: Look, width: float, eaves: float) -> None:
    shape, rise = rng.choice(["gable_on", "eaves_on", "hipped"]), rng.uniform(2.8, 4.4)
    x, y = around(0, width), (0.0, _DEPTH)
    if shape == "gable_on":
        turned = kit.child(stood(0, _DEPTH / 2, 0, np.pi / 2))
        pitched_roof(turned, look, around(0, _DEPTH), x, eaves, rise, hip=0.0, verge=0.35)
        facades.glaze(
            rng, kit.child(stood(y=-0.2)), look, (-0.55, 0.55), (eaves + 0.5, eaves + 1.6)
        )
    else:
        pitched_roof(kit, look, x, y, eaves, rise, hip=3.6 * (shape == "hipped"), verge=0.35)
        if rise > 3.3:
            dormer(rng, kit, look, 0, 0.7, eaves + rise * 1.1 / (_DEPTH / 2 + 0.4))
    chimney(rng, kit, rng.uniform(-1.5, 1.5), _DEPTH / 2 + 0.6, (eaves, eaves + rise + 0.6))


def _garage(
    rng: np.random.Generator, kit: Kit, look: Look, palette: Palette, x: Span, y: float
) -> Piece:
    own, door = kit.child(stood(sum(x) / 2, y)), Kit()
    wide, opening = around(0, DRIVE_WIDTH), around(0, 2.5)
    facades.pierce(own, look, wide, (0, 2.6), opening, (0, 2.1), 0.2)
    for side in wide:
        own.box(look.finish, around(side, 0.02), (0, 6), (0, 2.6), look.wall)
    own.box("plaster", around(0, DRIVE_WIDTH + 0.15), (-0.15, 6), (2.6, 2.75), ZINC * 0.5)
    own.sheet(look.finish, wide[::-1], 6, (0, 2.6), look.wall)
    door.box(
        "boards", opening, (0, 0.04), (0, 2.1), rng.choice([look.paint + 0.02, look.joinery * 0.8])
    )
    door.box("plain", (-0.08, 0.08), (-0.03, 0), (0.85, 0.9), IRON)
    return door.piece(Category.DOOR, palette, stood(sum(x) / 2, y + 0.14))


def _grounds(
    look: Look, palette: Palette, nursery: Nursery, design: Design, ways: list[tuple[Span, float]]
) -> list[Piece]:
    lawn, paving = Kit(), Kit()
    lawn.box("lawn", around(0, design.width), (0.1, design.depth), (-0.1, 0.02), nursery.lawn)
    for x, length in ways:
        paving.box("setts", x, (0, length + 0.2), (-0.1, 0.03), look.base * 0.4 + 0.11)
    return [lawn.piece(Category.TERRAIN, palette), paving.piece(Category.PATH, palette)]


def _boundary(
    rng: np.random.Generator,
    look: Look,
    palette: Palette,
    nursery: Nursery,
    design: Design,
    path: Span,
    drive: Span,
) -> list[Piece]:
    """A low wall with a fence, railings or a hedge, a gate, and boards down both sides."""
    wall, fence, gate, pieces = Kit(), Kit(), Kit(), []
    kind, timber = (
        rng.choice(["hedge", "hedge", "pickets", "railings", "wall"]),
        rng.choice(_TIMBERS),
    )
    x, pickets = around(0, design.width), rng.choice([timber, (0.6, 0.6, 0.57)])
    low = {"wall": rng.uniform(0.8, 1.3), "pickets": 0.15}.get(kind, rng.uniform(0.25, 0.55))
    finish, stone = (
        ("brick", look.wall)
        if look.finish == "brick"
        else ("plaster", look.wall * 0.4 + look.base * 0.5)
    )
    hedge = nursery.hedges[rng.integers(len(nursery.hedges))]
    for span in free_spans([path, drive], x):
        wall.box(finish, span, (0.04, 0.26), (0, low), stone)
        wall.sheet(finish, span, 0.037, (0, min(low, 0.35)), stone, (0.5, 1))
        wall.box("kerb", span, (0.01, 0.29), (low, low + 0.05), 0.24)
        for end in (span[0] + 0.15, span[1] - 0.15):
            wall.box(finish, around(end, 0.31), (0, 0.31), (0, 1.35), stone)
            wall.box("kerb", around(end, 0.37), (-0.02, 0.34), (1.35, 1.41), 0.24)
        if kind in ("pickets", "railings"):
            _paling(fence, span, 0.15, low + 0.05, pickets if kind == "pickets" else None)
        elif kind == "hedge" and span[1] - span[0] > HEDGE_LENGTH:
            ends = span[0] + HEDGE_LENGTH / 2, span[1] - HEDGE_LENGTH / 2
            for at in np.linspace(*ends, int((span[1] - span[0]) / HEDGE_LENGTH) + 1):
                pieces.append(
                    Piece(Category.VEGETATION, hedge, stood(at, 0.62, 0, np.pi * rng.integers(2)))
                )
    _paling(gate, around(0, 1.06), 0, 0.08, pickets if kind == "pickets" else None)
    for side in (x[0] + 0.05, x[1] - 0.05):
        fence.box("boards", around(side, 0.04), (0.3, 4), (0, 1.1), timber)
        fence.box("boards", around(side, 0.04), (4, design.depth), (0, 1.75), timber)
    fence.box("boards", x, (design.depth - 0.04, design.depth), (0, 1.75), timber)
    return [
        *pieces,
        wall.piece(Category.WALL, palette),
        fence.piece(Category.FENCE, palette),
        gate.piece(Category.GATE, palette, stood(sum(path) / 2, 0.15)),
    ]


def _paling(kit: Kit, x: Span, y: float, foot: float, timber: Array | None) -> None:
    """Of iron, unless a timber's colour is given."""
    if timber is None:
        railing(kit, x, y, (foot, 1.25))
        return
    kit.bars("plaster", x, around(y, 0.02), (foot, 1.15), 0.08, 0.135, timber)
    for level in (foot + 0.15, 0.95):
        kit.box("plaster", x, (y + 0.01, y + 0.05), around(level, 0.07), timber * 0.8)


def _garden(
    rng: np.random.Generator, nursery: Nursery, design: Design, ways: list[Span], setback: float
) -> list[Piece]:
    """Shrubs, perhaps a small tree, and a tall one behind the house."""
    beds = free_spans([(low - 1, high + 1) for low, high in ways], around(0, design.width - 2.4))
    pieces = [nursery.plant(rng, "park", rng.uniform(-3, 3), design.depth - 1)]
    for bed in beds:
        for _ in range(1 + int((bed[1] - bed[0]) / 2.5)):
            pieces.append(
                nursery.plant(rng, "shrub", rng.uniform(*bed), rng.uniform(1.6, setback - 0.8))
            )
    if beds and rng.random() < 0.6:
        pieces.append(nursery.plant(rng, "garden", rng.uniform(*beds[0]), 2.3))
    return pieces
