"""Ladders and bins, left beside the tractor's way, and the crate that a picker carries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import oval, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import rounded_box, sweep
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm
from synthgen.motion.script import Ladder
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Matte, Part, Plastic
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.flora.trees import TreeSpec, fruit_of
from synthgen.worlds.orchard.fixtures import Fixture, Prototype, balls_along, balls_filling
from synthgen.worlds.orchard.layout import FREE_LANE, ROW_LENGTH
from synthgen.worlds.orchard.rows import Rows
from synthgen.worlds.orchard.terrain import Terrain

_BIN = np.array([1.1, 1.2, 0.72])
_CRATE = np.array([0.4, 0.3, 0.22])
_LADDER_TOP = np.array([0, 0.75, 2.6])  # from its foot
_LADDER_WIDTHS = 0.72, 0.36  # at the foot and the top
_BIN_COLOURS = ((0.05, 0.13, 0.07), (0.5, 0.5, 0.46), (0.04, 0.1, 0.28), (0.3, 0.04, 0.03))


@dataclass(frozen=True, eq=False)
class Equipment:
    fixtures: list[Fixture]
    ladders: dict[Fixture, Ladder]


def set_out(seed: Seed, terrain: Terrain, rows: Rows, needs_ladders: bool) -> Equipment:
    rng = seed.stream("equipment")
    ladders = _stand_ladders(rng, terrain, 4 if needs_ladders else int(rng.integers(3)))
    box = _bin(rng, rows.typical)
    return Equipment([*ladders, *_set_bins(rng, terrain, rows, box)], ladders)


def _stand_ladders(rng: np.random.Generator, terrain: Terrain, count: int) -> dict[Fixture, Ladder]:
    """Each stands along its row, against the side of the crowns."""
    prototype, ladders = _ladder(rng), {}
    for y in rng.permutation(np.arange(-ROW_LENGTH + 34, -4, 9))[:count]:
        off_centre = FREE_LANE + _LADDER_WIDTHS[0] / 2
        foot = np.array([[rng.choice([-1, 1]) * off_centre, y + rng.uniform(-2, 2)]])
        turn = rotation(Z, np.pi * rng.integers(2) + rng.normal(0, 0.05))
        place = Transform.at(np.append(foot, terrain.height(foot)), turn)
        line = Ladder(place.translation, place.apply(_LADDER_TOP), width=_LADDER_WIDTHS[1] + 0.06)
        ladders[Fixture(prototype, place)] = line
    return ladders


def _set_bins(
    rng: np.random.Generator, terrain: Terrain, rows: Rows, box: Prototype
) -> list[Fixture]:
    """In gaps where no wire crosses them, and stacked on the far side of the headland."""
    layout = terrain.layout
    in_gaps = rows.gaps[(rng.random(len(rows.gaps)) < 0.25) & (not layout.is_trellised)]
    line = xyz(rng.uniform(-8, 4) + 1.3 * np.arange(rng.integers(2, 7)), layout.headland - 1.3, 0)
    points = np.vstack([in_gaps, line[:, :2]])
    places = terrain.resting(points, rng.normal(0, 0.06, len(points)), (_BIN[0], _BIN[1]))
    on_top = Transform.at(_BIN * Z)
    stacked = [place @ on_top for place in places[len(in_gaps) :] if rng.random() < 0.5]
    return [Fixture(box, place) for place in places + stacked]


def _bar(start: ArrayLike, end: ArrayLike, size: tuple[float, float], across: Array) -> Mesh:
    return sweep(np.array([start, end]), oval(*size, 8, 8), across, capped=True)


def _ladder(rng: np.random.Generator) -> Prototype:
    """A tripod: flared rails, and a pole behind. All three are sunk in the soil."""
    line = Ladder(np.zeros(3), _LADDER_TOP)
    foot, top = (width / 2 * X for width in _LADDER_WIDTHS)
    rails = [(side * foot - 0.05 * line.top, side * top + line.top) for side in (-1, 1)]
    pole = line.top, np.array([0, 1.7, -0.2])
    steps = line.rung(np.arange(1, int(norm(line.top) / line.spacing) + 1)) - 0.012 * Z
    reach = lerp(foot, top, steps[:, 2:] / line.top[2])
    rungs = [*zip(steps - reach, steps + reach), (line.top - top, line.top + top)]
    mesh = join(
        *(_bar(*ends, (0.028, 0.075), X) for ends in rails),
        _bar(*pole, (0.035, 0.035), X),
        *(_bar(*ends, (0.07, 0.024), Y) for ends in rungs),
    )
    finish = Plastic((0.36, 0.37, 0.37)) if rng.random() < 0.7 else _timber(rng)
    core = np.vstack([balls_along(ends, 0.03) for ends in (*rails, pole, *rungs)])
    return Prototype(Category.LADDER, (Part(mesh, finish),), core)


def _timber(rng: np.random.Generator) -> Matte:
    grain = 0.16 * noise(rng, (256, 256), (0.8, 16)) + 0.14 * noise(rng, (256, 256), (9, 40))
    weathered = lerp(np.array([0.36, 0.26, 0.15]), [0.26, 0.24, 0.2], rng.random())
    return Matte(texture=Texture.paint(np.exp(grain)[..., None] * weathered, (1.3, 1.3)))


def _slatted(size: Array, slats: int, thickness: float) -> Mesh:
    """An open box on z = 0, with a floor and corner posts."""
    width, length, height = size
    pitch, corner = height / slats, 3.5 * thickness
    boards = [rounded_box((width, length, thickness), 0.002, 1).moved(thickness / 2 * Z)]
    for side in (-0.5, 0.5):
        for z in (np.arange(slats) + 0.55) * pitch:
            end = rounded_box((width, thickness, 0.86 * pitch), 0.003, 1)
            wall = rounded_box((thickness, length, 0.86 * pitch), 0.003, 1)
            boards += [end.moved((0, side * length, z)), wall.moved((side * width, 0, z))]
        post = rounded_box((corner, corner, height), 0.004, 1)
        boards += [post.moved((size - corner * (X + Y)) * [side, end, 0.5]) for end in (-0.5, 0.5)]
    return join(*boards)


def _heap(rng: np.random.Generator, tree: TreeSpec, size: Array) -> list[Part]:
    """The top layers of the fruit in a box."""
    xs, ys = (np.arange(0.06 - side / 2, side / 2 - 0.05, 0.072) for side in size[:2])
    layers = xyz(xs[:, None, None], ys[:, None], size[2] - np.array([0.075, 0.13])).reshape(-1, 3)
    return fruit_of(rng, tree, rng.permutation(layers + rng.normal(0, 0.011, layers.shape)))


def _bin(rng: np.random.Generator, tree: TreeSpec) -> Prototype:
    raised_by = 0.1 * Z
    skid = rounded_box((0.1, _BIN[1], 0.1), 0.004, 1)
    skids = [skid.moved((x * _BIN[0], 0, 0.05)) for x in (-0.45, 0, 0.45)]
    mesh = join(_slatted(_BIN - raised_by, 4, 0.022).moved(raised_by), *skids)
    plastic = Plastic(_BIN_COLOURS[rng.integers(len(_BIN_COLOURS))])
    parts = Part(mesh, _timber(rng) if rng.random() < 0.6 else plastic), *_heap(rng, tree, _BIN)
    return Prototype(Category.BIN, parts, balls_filling(_BIN))


def build_crate(rng: np.random.Generator, tree: TreeSpec) -> tuple[Part, ...]:
    """About its own centre."""
    parts = Part(_slatted(_CRATE, 3, 0.008), _timber(rng)), *_heap(rng, tree, _CRATE)
    return tuple(Part(part.mesh.moved(-_CRATE * Z / 2), part.material) for part in parts)
