"""Town buildings that stand shoulder to shoulder on the pavement. Sizes are by eye."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.worlds.street import facades
from synthgen.worlds.street.facades import ZINC, Look, railing, window_bay
from synthgen.worlds.street.kit import Kit, Palette, Piece, around, stood
from synthgen.worlds.street.plots import Design
from synthgen.worlds.street.roads import Span
from synthgen.worlds.street.roofs import chimney, dormer, flat_roof, pitched_roof
from synthgen.worlds.street.shops import shop
from synthgen.worlds.street.signage import FASCIAS, POSTERS

_SETBACK = 0.14  # so that plinths and pipes stay on the plot
_GROUND_FLOOR = 4.0


def build_terrace(design: Design, palette: Palette) -> list[Piece]:
    """In its plot's frame."""
    rng, kit = np.random.default_rng(design.seed), Kit()
    look = facades.sample_look(rng, design)
    x, depth = around(0, design.width), design.depth - 2 * _SETBACK
    bays = list(pairwise(np.linspace(*x, design.bays + 1).tolist()))
    floors = list(pairwise((_GROUND_FLOOR + look.storey * np.arange(design.storeys)).tolist()))
    eaves = floors[-1][1] + 0.4
    pieces = _ground_floor(rng, kit, look, design, palette, bays)
    _upper_floors(rng, kit, look, bays, floors)
    _mouldings(kit, look, x, floors)
    facades.drainpipe(kit, x[1] - 0.2, eaves)
    for side, turn in zip(x, (-np.pi / 2, np.pi / 2)):
        flank = kit.child(stood(side, depth / 2, 0, turn))
        _flank(rng, flank, look, around(0, depth), floors, design)
    kit.sheet(look.finish, x[::-1], depth, (0, eaves), look.wall * 0.8)
    _roof(rng, kit, look, bays, depth, eaves)
    pieces.append(kit.piece(Category.BUILDING, palette))
    return [replace(p, site_from_piece=stood(y=_SETBACK) @ p.site_from_piece) for p in pieces]


def _ground_floor(
    rng: np.random.Generator,
    kit: Kit,
    look: Look,
    design: Design,
    palette: Palette,
    bays: list[Span],
) -> list[Piece]:
    if look.style in ("classical", "flats") and rng.random() < 0.7:
        look = replace(look, finish="ashlar", wall=look.base * 1.3, shutters=False)
    entrance = int(rng.choice([0, len(bays) // 2, len(bays) - 1]))
    pieces = _entrance(rng, kit, look, palette, bays[entrance])
    fascias = iter(rng.permutation(FASCIAS.count).tolist())
    for run in (bays[:entrance], bays[entrance + 1 :]):
        for first in range(0, len(run), 3):
            group = run[first : first + 3]
            if design.shops:
                pieces += shop(
                    rng,
                    kit,
                    look,
                    palette,
                    (group[0][0], group[-1][1]),
                    _GROUND_FLOOR,
                    next(fascias),
                )
            else:
                _raised_floor(rng, kit, look, group)
    return pieces


def _raised_floor(rng: np.random.Generator, kit: Kit, look: Look, bays: list[Span]) -> None:
    """Raised windows over a plinth with cellar lights."""
    x = bays[0][0], bays[-1][1]
    kit.box("ashlar", x, (-0.05, 0.02), (0.25, 0.7), look.base)
    kit.sheet("ashlar", x, -0.05, (0, 0.25), look.base, (0.55, 1))
    for bay in bays:
        window_bay(rng, kit, look, bay, (0, _GROUND_FLOOR))
        cellar = around(sum(bay) / 2, 0.8)
        kit.sheet("plain", cellar, -0.055, (0.14, 0.5), 0.012)
        kit.bars("plain", cellar, (-0.07, -0.05), (0.14, 0.5), 0.02, 0.11, ZINC * 0.5)
        if rng.random() < 0.1:
            facades.graffiti(rng, kit, around(bay[0] + 0.8, 1.1), -0.056)


def _entrance(
    rng: np.random.Generator, kit: Kit, look: Look, palette: Palette, bay: Span
) -> list[Piece]:
    middle, width, risers = sum(bay) / 2, rng.uniform(1.2, 1.7), int(rng.integers(1, 4))
    x, sill, deep = around(middle, width), 0.16 * risers, 0.28 * risers + 0.15
    head = sill + 2.45
    facades.pierce(kit, look, bay, (0, _GROUND_FLOOR), x, (0, head), deep + 0.05)
    for side in ((bay[0], x[0] - 0.18), (x[1] + 0.18, bay[1])):
        kit.box("ashlar", side, (-0.05, 0.02), (0, 0.7), look.base)
    kit.frame(
        "plaster",
        around(middle, width + 0.4),
        (-0.07, 0.02),
        (-0.3, head + 0.2),
        0.197,
        look.trim * 0.8,
    )
    reach = -0.7 if look.style in ("flats", "office") else -0.22
    kit.box(
        "plaster",
        around(middle, width + 0.7),
        (reach, 0),
        (head + 0.3, head + 0.42),
        look.trim * 0.7,
    )
    kit.box("enamel", around(x[1] + 0.33, 0.13), (-0.03, 0), (1.3, 1.62), ZINC * 2)
    kit.box("enamel", around(x[0] - 0.35, 0.2), (-0.015, 0), (2.2, 2.36), (0.02, 0.05, 0.22))
    kit.box("lamp", around(middle, 0.25), around(deep / 2, 0.1), (head - 0.04, head - 0.01), 0.3)
    if rng.random() < 0.3:
        bill = POSTERS.uv(int(rng.integers(POSTERS.count)))
        kit.picture("poster", around(x[0] - 0.45, 0.4), -0.005, (1.2, 1.78), bill)
    return [
        facades.door(rng, look, width, 2.45).piece(
            Category.DOOR, palette, stood(middle, deep, sill)
        ),
        facades.doorsteps(look, palette, x, (-0.03, deep + 0.05), risers),
    ]


def _upper_floors(
    rng: np.random.Generator, kit: Kit, look: Look, bays: list[Span], floors: list[Span]
) -> None:
    every = int(rng.integers(2, 4))
    has_balconies = rng.random() < {"flats": 0.85, "classical": 0.6, "brick": 0.25}.get(
        look.style, 0
    )
    parapet = (
        None
        if look.style != "flats" or rng.random() < 0.3
        else rng.choice([look.trim, look.base, look.paint + 0.1])
    )
    for level, floor in enumerate(floors):
        sooty = replace(look, wall=look.wall * (1 - 0.015 * level))
        for number, bay in enumerate(bays):
            is_balcony = has_balconies and number % every == 1
            wide, high = window_bay(rng, kit, sooty, bay, floor, is_balcony)
            if is_balcony:
                _balcony(
                    kit, look, around(sum(bay) / 2, wide[1] - wide[0] + 0.9), floor[0], parapet
                )
            elif look.style == "office":
                kit.box(
                    "enamel", wide, (-0.02, 0), (floor[0] + 0.05, high[0] - 0.08), look.paint + 0.03
                )
                kit.box("cladding", (bay[0], bay[0] + 0.12), (-0.2, 0), floor, look.wall * 1.1)
            elif rng.random() < 0.05:
                _air_conditioner(kit, wide[0], high[0] - 0.7)
            if look.style == "classical" and level < len(floors) - 1:
                hood = (wide[0] - 0.26, wide[1] + 0.26)
                kit.box("plaster", hood, (-0.16, 0), (high[1] + 0.27, high[1] + 0.36), look.trim)


def _balcony(kit: Kit, look: Look, x: Span, z: float, parapet: Array | None) -> None:
    reach = 1.15 if look.style == "flats" else 0.6
    kit.box("plaster", x, (-reach, 0), (z - 0.08, z + 0.08), look.trim * 0.75)
    sides = [
        (kit.child(stood(end, turn=-np.pi / 2)), (0.0, reach - 0.04), 0.0)
        for end in (x[0] + 0.03, x[1] - 0.03)
    ]
    for side, span, y in [(kit, x, 0.03 - reach), *sides]:
        if parapet is None:
            railing(side, span, y, (z + 0.08, z + 1.05))
        else:
            side.box("plaster", span, around(y, 0.05), (z + 0.14, z + 0.95), parapet)
            side.box("plain", span, around(y, 0.04), around(z + 1.07, 0.04), ZINC)
    for end in (x[0] + 0.2, x[1] - 0.2) if look.style == "classical" else ():
        kit.box("plaster", around(end, 0.16), (-0.4, 0), (z - 0.35, z - 0.08), look.trim * 0.8)


def _air_conditioner(kit: Kit, x: float, z: float) -> None:
    kit.box("plaster", (x, x + 0.75), (-0.32, 0), (z, z + 0.5), 0.55)
    kit.sheet("plain", (x + 0.06, x + 0.46), -0.325, (z + 0.06, z + 0.44), 0.12)


def _mouldings(kit: Kit, look: Look, x: Span, floors: list[Span]) -> None:
    """String courses, pilasters and the cornice."""
    foot, top = floors[0][0], floors[-1][1]
    kit.sheet(look.finish, x, 0, (top, top + 0.4), look.wall, (0.93, 0.7))
    kit.box("plaster", x, (-0.1, 0), (foot - 0.2, foot - 0.02), look.trim * 0.85)
    if look.style in ("classical", "brick"):
        kit.bars("plaster", x, (-0.2, 0), (top + 0.02, top + 0.2), 0.14, 0.45, look.trim * 0.9)
        kit.box("plaster", x, (-0.07, 0), (top - 0.1, top + 0.2), look.trim * 0.8)
        kit.box("plaster", x, (-0.32, 0), (top + 0.2, top + 0.3), look.trim * 0.9)
    if look.style == "classical":
        for level, _ in floors[1:]:
            kit.box("plaster", x, (-0.05, 0), around(level - 0.03, 0.12), look.trim * 0.9)
        for pilaster in ((x[0], x[0] + 0.35), (x[1] - 0.35, x[1])):
            kit.box("ashlar", pilaster, (-0.06, 0), (foot - 0.02, top - 0.1), look.trim)


def _flank(
    rng: np.random.Generator, kit: Kit, look: Look, x: Span, floors: list[Span], design: Design
) -> None:
    """Windows on a corner building, and a bare party wall on the rest."""
    if not design.flanks:
        kit.sheet(look.finish, x, 0, (0, floors[-1][1] + 0.4), look.wall * 0.8, (0.8, 1))
        return
    bays = list(pairwise(np.linspace(*x, int((x[1] - x[0]) / design.bay) + 1).tolist()))
    _raised_floor(rng, kit, look, bays)
    for floor in floors:
        for bay in bays:
            window_bay(rng, kit, look, bay, floor)
    _mouldings(kit, look, (x[0] + 0.002, x[1] - 0.002), floors)


def _roof(
    rng: np.random.Generator, kit: Kit, look: Look, bays: list[Span], depth: float, eaves: float
) -> None:
    x, y = (bays[0][0], bays[-1][1]), (0.0, depth)
    if look.style == "office" or rng.random() < (0.65 if look.style == "flats" else 0.15):
        flat_roof(rng, kit, look, x, y, eaves)
        return
    rise = rng.uniform(3.5, 5.8)
    pitched_roof(kit, look, x, y, eaves, rise, hip=0.0, verge=0.02)
    for end in (x[0] + 0.4, x[1] - 0.4):
        chimney(rng, kit, end, rng.uniform(3, 6), (eaves, eaves + rise + 0.7))
    for bay in bays[:: int(rng.integers(1, 3))] if rise > 4.3 else ():
        dormer(rng, kit, look, sum(bay) / 2, 0.7, eaves + rise * 1.1 / (depth / 2 + 0.4))
