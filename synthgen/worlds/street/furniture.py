"""Street furniture, each within its footprint in `fixtures.SIZES`. Sizes and colours are by eye."""

from collections.abc import Callable

import numpy as np

from synthgen.geometry.curves import fillet
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X
from synthgen.scene.taxonomy import Category
from synthgen.worlds.street.facades import IRON, ZINC, graffiti, railing
from synthgen.worlds.street.kit import Kit, around, stood
from synthgen.worlds.street.signage import POSTERS

LANTERN = np.array([0.0, -1.9, 7.6])  # the underside of a street lamp's head
STEEL = ZINC * 1.35
_TIMBER = np.array([0.2, 0.125, 0.07])

Rng = np.random.Generator


def _lamp(_: Rng, kit: Kit, paint: Array) -> None:
    _, reach, height = LANTERN
    kit.turned("enamel", [(0.11, 0), (0.1, 1.1), (0.075, 1.2)], paint)
    mast = fillet([(0, 0, 1.1), (0, 0, height - 0.15), (0, reach + 0.3, height + 0.1)], 0.9, 6)
    kit.rod("enamel", mast, np.linspace(0.075, 0.03, len(mast)), paint)
    kit.add("enamel", rounded_box((0.3, 0.8, 0.14), 0.06).moved(LANTERN + [0, 0, 0.1]), STEEL)
    kit.add("lamp", rounded_box((0.22, 0.5, 0.1), 0.045, 2).moved(LANTERN + [0, 0, 0.04]), 1.0)


def _park_lamp(_: Rng, kit: Kit, paint: Array) -> None:
    kit.turned("enamel", [(0.1, 0), (0.08, 0.9), (0.05, 1), (0.04, 3.4), (0.12, 3.5)], paint)
    kit.turned("lamp", [(0.11, 3.5), (0.2, 3.9)], 0.4)
    kit.turned("enamel", [(0.27, 3.9), (0.05, 4.08), (0, 4.2)], paint)


def _bollard(_: Rng, kit: Kit, paint: Array) -> None:
    kit.turned("enamel", [(0.07, 0), (0.05, 0.12), (0.05, 0.9), (0.035, 0.94), (0, 0.95)], paint)
    kit.turned("plain", [(0.052, 0.74), (0.052, 0.82)], 0.6)


def _bench(rng: Rng, kit: Kit, paint: Array) -> None:
    for y in (-0.17, -0.06, 0.05, 0.16):
        kit.box(
            "plaster", (-0.9, 0.9), around(y, 0.095), (0.415, 0.45), _TIMBER * rng.uniform(0.8, 1.2)
        )
    for y, z in ((0.24, 0.57), (0.265, 0.69), (0.29, 0.81)):
        kit.box(
            "plaster", (-0.9, 0.9), around(y, 0.03), around(z, 0.1), _TIMBER * rng.uniform(0.8, 1.2)
        )
    for x in (-0.78, 0.78):
        kit.rod(
            "enamel", fillet([(x, -0.2, 0), (x, -0.19, 0.39), (x, 0.25, 0.39)], 0.06), 0.024, paint
        )
        kit.rod("enamel", [(x, 0.31, 0), (x, 0.24, 0.4), (x, 0.325, 0.86)], 0.024, paint)


def _bin(_: Rng, kit: Kit, paint: Array) -> None:
    kit.turned("enamel", [(0.18, 0), (0.18, 0.06), (0.22, 0.08), (0.23, 0.78), (0.2, 0.78)], paint)
    kit.turned("plain", [(0.19, 0.75), (0.19, 0.92)], 0.01)
    kit.turned("enamel", [(0.24, 0.9), (0.23, 0.95), (0.12, 1.02), (0, 1.03)], paint)
    kit.box("plain", (-0.06, 0.06), (-0.232, -0.2), (0.5, 0.66), 0.5)


def _wheelie_bin(rng: Rng, kit: Kit, _: Array) -> None:
    body = rng.choice([(0.035, 0.037, 0.04), (0.02, 0.07, 0.035), (0.07, 0.04, 0.02)])
    tub = rounded_box((0.56, 0.64, 0.94), 0.05).moved((0, 0, 0.5))
    taper = np.where([True, True, False], 0.76 + 0.24 * tub.vertices[:, 2:], 1)
    kit.add("enamel", tub.with_vertices(tub.vertices * taper), body)
    lid = rng.choice([body, (0.02, 0.08, 0.3), (0.55, 0.4, 0.03)])
    kit.add("enamel", rounded_box((0.59, 0.7, 0.07), 0.03).moved((0, 0, 1)), lid)
    kit.rod("enamel", [(-0.22, 0.37, 0.98), (0.22, 0.37, 0.98)], 0.018, body)
    for x in (-0.26, 0.26):
        kit.add("plain", rounded_box((0.05, 0.2, 0.2), 0.1).moved((x, 0.25, 0.1)), 0.015)
        kit.rod("plain", [(x - 0.025, 0.25, 0.1), (x + 0.025, 0.25, 0.1)], 0.1, 0.015)


def _bike_rack(_: Rng, kit: Kit, __: Array) -> None:
    for x in 0.9 * (np.arange(4) - 1.5):
        hoop = [(x, -0.38, 0), (x, -0.38, 0.8), (x, 0.38, 0.8), (x, 0.38, 0)]
        kit.rod("enamel", fillet(hoop, 0.16, 5), 0.025, STEEL)


def _cabinet(rng: Rng, kit: Kit, _: Array) -> None:
    grey = rng.choice([(0.36, 0.37, 0.35), (0.05, 0.1, 0.07)])
    kit.box("plaster", (-0.5, 0.5), (-0.17, 0.17), (0, 0.2), 0.14)
    kit.box("plaster", (-0.52, 0.52), (-0.19, 0.19), (0.2, 1.35), grey)
    kit.box("plaster", (-0.55, 0.55), (-0.22, 0.22), (1.35, 1.4), grey * 0.8)
    for turn in (0, np.pi):
        face = kit.child(stood(turn=turn))
        face.sheet("plain", around(0, 0.012), -0.191, (0.22, 1.33), 0.02)
        graffiti(rng, face, (-0.3, 0.3), -0.193)


def _hydrant(_: Rng, kit: Kit, __: Array) -> None:
    red = (0.33, 0.03, 0.025)
    kit.turned(
        "enamel",
        [(0.14, 0), (0.14, 0.05), (0.09, 0.06), (0.09, 0.6), (0.12, 0.62), (0.08, 0.74), (0, 0.8)],
        red,
    )
    kit.add("enamel", rounded_box((0.36, 0.1, 0.1), 0.03).moved((0, 0, 0.48)), red)


def _meter(_: Rng, kit: Kit, paint: Array) -> None:
    kit.add("enamel", rounded_box((0.38, 0.3, 1.65), 0.03).moved((0, 0, 0.82)), paint + 0.05)
    kit.box("enamel", (-0.14, 0.14), (-0.16, 0.16), (0.95, 1.35), STEEL)
    kit.box("plain", (-0.09, 0.09), (-0.165, 0.165), (1.2, 1.3), 0.02)
    kit.box("plain", (-0.195, 0.195), (-0.155, 0.155), (1.42, 1.6), (0.02, 0.08, 0.35))


def _cafe_table(rng: Rng, kit: Kit, _: Array) -> None:
    kit.turned("enamel", [(0.22, 0), (0.025, 0.04), (0.025, 0.7)], IRON)
    kit.turned("enamel", [(0.34, 0.7), (0.34, 0.73), (0, 0.73)], rng.uniform(0.05, 0.5))
    seat = rng.choice([_TIMBER, _TIMBER * 1.8, IRON, np.array([0.25, 0.03, 0.02])])
    for way in (-1, 1):
        chair = kit.child(stood(0.6 * way, 0, 0, -way * np.pi / 2 + rng.uniform(-0.4, 0.4)))
        chair.box("plain", around(0, 0.4), around(0, 0.4), (0.43, 0.46), seat)
        chair.box("plain", around(0, 0.4), (0.2, 0.225), (0.62, 0.85), seat)
        for y, top in ((-0.19, 0.43), (0.2, 0.84)):
            chair.bars("enamel", around(0, 0.42), around(y, 0.025), (0, top), 0.025, 0.42, IRON)


def _a_board(rng: Rng, kit: Kit, _: Array) -> None:
    """It is read from along the pavement."""
    for turn in (-np.pi / 2, np.pi / 2):
        leaf = kit.child(stood(turn=turn) @ Transform.at((0, -0.26, 0), rotation(X, -0.24)))
        leaf.frame("plain", around(0, 0.58), (-0.015, 0.015), (0, 1.05), 0.04, _TIMBER)
        leaf.picture("poster", around(0, 0.52), 0.0, (0.25, 1.02), _bill(rng))


def _post_box(_: Rng, kit: Kit, paint: Array) -> None:
    kit.box("enamel", around(0, 0.12), around(0, 0.12), (0, 0.7), paint)
    kit.add("enamel", rounded_box((0.52, 0.4, 0.7), 0.05).moved((0, 0, 1.03)), (0.6, 0.4, 0.03))
    kit.box("plain", around(0, 0.34), around(0, 0.41), (1.2, 1.24), 0.02)


def _advert_column(rng: Rng, kit: Kit, paint: Array) -> None:
    kit.turned(
        "enamel", [(0.58, 0), (0.58, 0.35), (0.5, 0.4), (0.5, 2.7), (0.6, 2.8), (0, 3.15)], paint
    )
    for turn in np.arange(8) * np.pi / 4:
        face = kit.child(stood(turn=turn))
        for foot in (0.45, 1.2, 1.95):
            face.picture("poster", around(0, 0.43), -0.52, (foot, foot + 0.73), _bill(rng))


def _shelter(rng: Rng, kit: Kit, paint: Array) -> None:
    for y in (-0.55, 0.6):
        kit.bars(
            "enamel", (-1.98, 1.98), around(y, 0.07), (0, 2.35), 0.07, 1.3 if y > 0 else 4, paint
        )
    kit.add("enamel", rounded_box((4.1, 1.5, 0.12), 0.05).moved((0, -0.05, 2.4)), paint)
    kit.sheet("glass", (-1.95, 1.95), 0.6, (0.15, 2.3), 1.0)
    for level in (0.15, 1.3):
        kit.box("enamel", (-1.95, 1.95), around(0.6, 0.03), around(level, 0.05), STEEL)
    kit.box("enamel", (-1.2, 0.9), (0.2, 0.52), (0.43, 0.48), STEEL)
    kit.bars("enamel", (-1.0, 0.7), (0.33, 0.38), (0, 0.43), 0.05, 1.7, paint)
    kit.box("plain", (-1.7, -1.1), around(0.57, 0.02), (1.2, 2.0), 0.55)
    kit.box("lamp", (-1.2, 1.2), around(0, 0.06), (2.31, 2.35), 0.3)
    kit.box("enamel", around(1.92, 0.12), (-0.55, 0.6), (0.25, 2.2), paint)
    for turn in (-np.pi / 2, np.pi / 2):
        face = kit.child(stood(1.92, 0.025, 0, turn))
        face.picture("lit_poster", around(0, 1.02), -0.065, (0.4, 2.08), _bill(rng))


def _guard_rail(_: Rng, kit: Kit, __: Array) -> None:
    railing(kit, (-1, 1), 0, (0.1, 1.02), STEEL)
    kit.bars("enamel", (-1, 1), around(0, 0.05), (0, 1.05), 0.05, 2, STEEL)


def _railing(_: Rng, kit: Kit, __: Array) -> None:
    kit.box("kerb", (-1.25, 1.25), (-0.06, 0.06), (-0.05, 0.14), 0.22)
    railing(kit, (-1.25, 1.25), 0, (0.14, 1.3))
    kit.box("plain", (-1.25, -1.19), (-0.03, 0.03), (0.14, 1.45), IRON)


def _bill(rng: Rng) -> Array:
    return POSTERS.uv(int(rng.integers(POSTERS.count)))


# Each kind's class, and what builds it in the town's own paint.
FURNITURE: dict[str, tuple[Category, Callable[[Rng, Kit, Array], None]]] = {
    "lamp": (Category.POLE, _lamp),
    "park_lamp": (Category.POLE, _park_lamp),
    "bollard": (Category.POLE, _bollard),
    "bench": (Category.BENCH, _bench),
    "bin": (Category.BIN, _bin),
    "wheelie_bin": (Category.BIN, _wheelie_bin),
    "bike_rack": (Category.BIKE_RACK, _bike_rack),
    "cabinet": (Category.OBSTACLE, _cabinet),
    "hydrant": (Category.OBSTACLE, _hydrant),
    "meter": (Category.OBSTACLE, _meter),
    "advert_column": (Category.OBSTACLE, _advert_column),
    "cafe_table": (Category.OBSTACLE, _cafe_table),
    "a_board": (Category.OBSTACLE, _a_board),
    "post_box": (Category.OBSTACLE, _post_box),
    "shelter": (Category.BUS_STOP, _shelter),
    "guard_rail": (Category.GUARD_RAIL, _guard_rail),
    "railing": (Category.FENCE, _railing),
}
