"""Walls with windows and doors in them. A wall's face is the plane y = 0. Sizes are by eye."""

import itertools
from dataclasses import dataclass

import numpy as np

from synthgen.geometry.batches import ribbons
from synthgen.geometry.curves import spline, xyz
from synthgen.geometry.vectors import Array, Y, Z, unit
from synthgen.scene.taxonomy import Category
from synthgen.worlds.street.kit import Kit, Palette, Piece, Tint, around, stood
from synthgen.worlds.street.plots import Design
from synthgen.worlds.street.roads import Span
from synthgen.worlds.street.signage import ROOMS

IRON = np.array([0.03, 0.032, 0.035])
ZINC = np.array([0.2, 0.21, 0.22])
_RENDERS = (
    (0.62, 0.6, 0.54), (0.6, 0.52, 0.36), (0.55, 0.42, 0.24), (0.45, 0.44, 0.41),
    (0.66, 0.65, 0.62),
    (0.52, 0.36, 0.28), (0.4, 0.44, 0.38), (0.56, 0.5, 0.42),
    (0.4, 0.44, 0.48), (0.36, 0.32, 0.26),
)  # fmt: skip
_BRICKS = ((0.25, 0.095, 0.06), (0.17, 0.08, 0.055), (0.36, 0.25, 0.13), (0.3, 0.14, 0.08))
_STONES = ((0.46, 0.4, 0.3), (0.38, 0.36, 0.33), (0.5, 0.47, 0.41), (0.24, 0.24, 0.24))
_WALLS = {"plaster": _RENDERS, "brick": _BRICKS, "ashlar": _STONES[:3], "cladding": _STONES}
_FINISHES = {
    "classical": ("plaster", "plaster", "ashlar"),
    "brick": ("brick",),
    "flats": ("plaster", "plaster", "brick"),
    "office": ("cladding",),
    "house": ("plaster", "plaster", "brick"),
}
# Each style's window: its width as a share of the bay, its height, and that of its sill.
_WINDOWS = {
    "classical": (0.42, 1.9, 0.75),
    "brick": (0.42, 1.75, 0.8),
    "flats": (0.58, 1.4, 0.9),
    "office": (0.86, 1.85, 0.8),
    "house": (0.48, 1.3, 0.85),
}
_PAINTS = (
    (0.02, 0.06, 0.04), (0.13, 0.02, 0.02), (0.025, 0.04, 0.1), (0.09, 0.045, 0.02),
    (0.03, 0.03, 0.03), (0.18, 0.21, 0.22), (0.16, 0.085, 0.035),
)  # fmt: skip
_ROOFS = ((0.22, 0.085, 0.05), (0.06, 0.063, 0.07), (0.13, 0.07, 0.05), (0.1, 0.095, 0.09))
_REVEAL = 0.17


@dataclass(frozen=True, eq=False)
class Look:
    """How one building is dressed."""

    style: str
    finish: str
    wall: Array
    trim: Array
    base: Array
    joinery: Array
    paint: Array  # of doors and shutters
    roof: Array
    storey: float
    window: tuple[float, float, float]  # width, height and sill
    lights: int  # panes across a window
    transom: float  # as a share of a window's height; 0 for none
    shutters: bool
    lit: float  # the share of rooms that are lit at night


def sample_look(rng: np.random.Generator, design: Design) -> Look:
    style = design.style
    finish = str(rng.choice(_FINISHES[style]))
    wall = rng.choice(_WALLS[finish]) * rng.uniform(0.85, 1.08) * rng.normal(1, 0.02, 3)
    share, height, sill = np.multiply(_WINDOWS[style], rng.uniform(0.92, 1.08, 3)).tolist()
    is_dark = style == "office" or rng.random() < 0.2
    return Look(
        style,
        finish,
        wall,
        trim=wall * 0.85 if finish == "ashlar" else rng.choice([_RENDERS[0], *_STONES[::2]]),
        base=rng.choice(_STONES) * rng.uniform(0.45, 0.8),
        joinery=rng.choice(_PAINTS[3:6]) if is_dark else np.array([0.7, 0.7, 0.67]),
        paint=rng.choice(_PAINTS),
        roof=rng.choice(_ROOFS),
        storey=height + sill + rng.uniform(0.55, 0.75),
        window=(share * design.bay, height, sill),
        lights=max(2, round(share * design.bay / 0.85)),
        transom={"classical": 0.72, "brick": 0.5, "office": 0.25}.get(style, 0.0),
        shutters=style in ("classical", "house") and rng.random() < 0.3,
        lit=rng.uniform(0.15, 0.5),
    )


def pierce(kit: Kit, look: Look, x: Span, z: Span, hole_x: Span, hole_z: Span, deep: float) -> None:
    """A panel of wall with a hole in it, stained below the hole, and the hole's reveals."""
    (left, right), (foot, head) = hole_x, hole_z
    for side in ((x[0], left), (right, x[1])):
        kit.sheet(look.finish, side, 0, z, look.wall)
    kit.sheet(look.finish, hole_x, 0, (head, z[1]), look.wall)
    if foot > z[0]:
        kit.sheet(look.finish, hole_x, 0, (z[0], foot), look.wall, (1, 0.8))
    rim = [(left, foot), (right, foot), (right, head), (left, head)]
    for (x0, z0), (x1, z1) in zip(rim, rim[1:] + rim[:1]):
        corners = [(x0, 0, z0), (x1, 0, z1), (x1, deep, z1), (x0, deep, z0)]
        kit.quad(look.finish, corners, look.wall, (0.95, 0.7))


def glaze(rng: np.random.Generator, kit: Kit, look: Look, x: Span, z: Span) -> None:
    """No two panes lie quite in one plane, so each mirrors something else."""
    finish = "lit_pane" if rng.random() < look.lit else "pane"
    room = ROOMS.uv(int(rng.integers(ROOMS.count)))
    tint = (0.5, 0.65, 0.7) if look.style == "office" else rng.uniform(0.6, 1.1)
    kit.picture(finish, x, _REVEAL + rng.normal(0, 0.005, 4), z, room, tint)
    y = (_REVEAL - 0.05, _REVEAL + 0.03)
    kit.frame("plain", x, y, z, 0.07, look.joinery)
    for middle in np.linspace(*x, look.lights + 1)[1:-1].tolist():
        kit.box("plain", around(middle, 0.07), (y[0] + 0.005, y[1]), z, look.joinery)
    if look.transom:
        level = around(z[0] + look.transom * (z[1] - z[0]), 0.07)
        kit.box("plain", x, (y[0] - 0.01, y[1]), level, look.joinery)


def window_bay(
    rng: np.random.Generator, kit: Kit, look: Look, x: Span, z: Span, is_tall: bool = False
) -> tuple[Span, Span]:
    """One storey of one bay. A tall window reaches the floor. Gives the window's extent."""
    width, height, sill = look.window
    head = z[1] - (look.storey - sill - height)
    wide, high = around(sum(x) / 2, width), (z[0] + 0.1 if is_tall else head - height, head)
    pierce(kit, look, x, z, wide, high, _REVEAL + 0.03)
    glaze(rng, kit, look, wide, high)
    eaves = (wide[0] - 0.08, wide[1] + 0.08)
    kit.box("plaster", eaves, (-0.07, 0.1), (high[0] - 0.07, high[0] + 0.005), look.trim * 0.8)
    if look.style == "classical":
        outer = (wide[0] - 0.16, wide[1] + 0.16), (high[0] - 0.16, head + 0.16)
        kit.frame("plaster", outer[0], (-0.04, 0.01), outer[1], 0.157, look.trim)
    elif look.finish == "brick" and look.style != "flats":
        kit.box("plaster", eaves, (-0.015, 0.01), (head, head + 0.22), look.trim * 0.85)
    for edge, way in zip(wide, (-1, 1)) if look.shutters and not is_tall else ():
        leaf = around(edge + way * (width / 4 + 0.03), width / 2 - 0.04)
        kit.box("boards", leaf, (-0.07, -0.045), high, look.paint * 1.5)
    return wide, high


def door(rng: np.random.Generator, look: Look, width: float, height: float) -> Kit:
    """Panelled below and glazed above, with its foot at the origin."""
    kit, x = Kit(), around(0, width)
    kit.box("enamel", x, (0, 0.05), (0, height), look.paint)
    kit.frame("enamel", x, (-0.05, 0), (-0.05, height), 0.07, look.paint * 0.8)
    leaves = np.linspace(x[0] + 0.07, x[1] - 0.07, 2 + (width > 1.3)).tolist()
    for left, right in itertools.pairwise(leaves):
        panel = (left + 0.12, right - 0.12)
        kit.frame("enamel", panel, (-0.02, 0), (0.2, 0.85), 0.04, look.paint * 1.4)
        kit.frame("enamel", panel, (-0.02, 0), (1.05, height - 0.22), 0.04, look.paint * 1.4)
        room = ROOMS.uv(int(rng.integers(ROOMS.count)))
        kit.picture("pane", panel, -0.006, (1.05, height - 0.22), room, 0.4)
    kit.box("enamel", around(leaves[1] - 0.07, 0.03), (-0.07, 0), (0.95, 1.15), (0.5, 0.45, 0.3))
    return kit


def doorsteps(look: Look, palette: Palette, x: Span, y: Span, risers: int) -> Piece:
    """They climb 0.16 m each, towards the far end of `y`."""
    kit = Kit()
    for step in range(risers):
        deep, high = (0.28 * step, y[1] - y[0]), (0.16 * step, 0.16 * (step + 1))
        kit.box("kerb", around(0, x[1] - x[0]), deep, high, look.base * 0.5 + 0.13)
    return kit.piece(Category.STAIRS, palette, stood(sum(x) / 2, y[0]))


def railing(kit: Kit, x: Span, y: float, z: Span, tint: Tint = IRON) -> None:
    kit.bars("plain", x, around(y, 0.018), z, 0.018, 0.125, tint)
    for level in (z[0] + 0.08, z[1]):
        kit.box("plain", x, around(y, 0.04), around(level, 0.04), tint)


def drainpipe(kit: Kit, x: float, height: float) -> None:
    path = [(x, -0.08, 0), (x, -0.08, height - 0.6), (x, -0.1, height - 0.45), (x, -0.3, height)]
    kit.rod("enamel", path, 0.05, ZINC * 0.7)


def graffiti(rng: np.random.Generator, kit: Kit, x: Span, y: float) -> None:
    """A scrawl at arm's height."""
    count = int(6 + 7 * (x[1] - x[0]))
    along = np.linspace(*x, count) + rng.normal(0, 0.07, count)
    path = spline(xyz(along, y, rng.uniform(0.75, 1.3, count)), 6 * count)
    sideways = unit(np.cross(np.gradient(path, axis=0), Y) + 1e-6 * Z) * rng.uniform(0.008, 0.016)
    kit.add("plain", ribbons(path[None], sideways[None], 1.0), rng.choice(_PAINTS[:5]) * 1.5)
