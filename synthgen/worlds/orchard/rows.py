"""The rows: trees, gaps, trellises and irrigation lines."""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.geometry.batches import tubes
from synthgen.geometry.curves import raised, xyz
from synthgen.geometry.shapes import revolve
from synthgen.geometry.vectors import Array, Z, lerp
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Matte, Part
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.flora.trees import TreeSpec, build_tree, sample_tree, wood_of
from synthgen.worlds.orchard.fixtures import Fixture, Prototype, balls_along
from synthgen.worlds.orchard.layout import FREE_LANE, ROW_LENGTH, Layout
from synthgen.worlds.orchard.terrain import Terrain

_GROWN_KINDS = {"trellised_apple": 9, "apple": 5, "orange": 4}  # as many as the triangles allow
_STIFF = 0.018  # the radius from which a branch does not give way
_POST_HEIGHT, _POST_RADIUS, _POST_SPACING = 3.1, 0.055, 8.0
_WIRE_HEIGHTS = (0.75, 1.45, 2.15, 2.85)
_GAP_LENGTH = 2.4


@dataclass(frozen=True, eq=False)
class Rows:
    fixtures: list[Fixture]
    trees: Array  # (N, 2) trunks of grown trees
    gaps: Array  # (N, 2) middles
    typical: TreeSpec


def plant_rows(seed: Seed, terrain: Terrain) -> Rows:
    layout, rng = terrain.layout, seed.stream("rows")
    specs = _sample_trees(seed.stream("trees"), layout)
    grown, kinds = specs[:-1], [_tree(spec) for spec in specs]
    fixtures: list[Fixture] = []
    trees, gaps = [], []
    for x in layout.rows:
        ys = -np.arange(0, ROW_LENGTH, layout.tree_spacing)
        places = xyz(x, ys, 0)[:, :2] + rng.normal(0, 0.03 * layout.tree_spacing, (len(ys), 2))
        is_missing, middles = _gaps(rng, ys, layout.tree_spacing)
        places = places[~is_missing]
        # No tree is the twin of its neighbour.
        which = rng.integers(1, len(grown), len(places)).cumsum() % len(grown)
        which[rng.random(len(places)) < 0.05] = len(grown)
        fixtures += map(Fixture, (kinds[n] for n in which), terrain.standing(rng, places, 0.035))
        trees.append(places[which < len(grown)])
        gaps += [(x, y) for y in middles]
    if layout.is_trellised:
        fixtures += _trellises(seed.stream("trellis"), terrain)
    fixtures.append(_irrigation(seed.stream("irrigation"), terrain))
    return Rows(fixtures, np.vstack(trees), np.array(gaps), grown[0])


def _sample_trees(rng: np.random.Generator, layout: Layout) -> list[TreeSpec]:
    """Of one age and variety, pruned clear of the tractor; the last is young, and fills a gap."""
    first = sample_tree(rng, layout.crop, layout.season)
    widest = layout.row_spacing / 2 - FREE_LANE

    def sibling(size: float, leafiness: float) -> TreeSpec:
        own = sample_tree(rng, layout.crop, layout.season, size * first.crown.top)
        return replace(
            own,
            crown=replace(own.crown, radius=min(own.crown.radius, widest)),
            leafiness=leafiness * own.leafiness,
            turned=float(lerp(own.turned, first.turned, 0.75)),
            variety=first.variety,
            hue=colour(np.multiply(first.hue, np.power(own.hue, 0.6))),
        )

    sizes = rng.uniform(0.88, 1.08, _GROWN_KINDS[layout.crop])
    return [*(sibling(size, 1) for size in sizes), sibling(0.6, 0.45)]


def _tree(spec: TreeSpec) -> Prototype:
    trunk, limbs, *_ = wood_of(spec)
    balls = np.vstack(
        [
            balls_along(*branch)
            for order in (trunk, limbs)
            for branch in zip(order.paths, order.radii)
        ]
    )
    return Prototype(Category.TREE, build_tree(spec), balls[balls[:, 3] > _STIFF])


def _gaps(rng: np.random.Generator, ys: Array, spacing: float) -> tuple[Array, Array]:
    """Which trees are missing, and the middle of each gap. Each third of a row has one."""
    run = int(np.ceil(_GAP_LENGTH / spacing))
    firsts = (len(ys) * (np.arange(3) + rng.uniform(0.2, 0.8, 3)) / 3).astype(int)
    is_missing = rng.random(len(ys)) < 0.015
    is_missing[firsts[:, None] + np.arange(run)] = True
    return is_missing, ys[firsts] - spacing * (run - 1) / 2


def _trellises(rng: np.random.Generator, terrain: Terrain) -> list[Fixture]:
    layout = terrain.layout
    bay = round(_POST_SPACING / layout.tree_spacing) * layout.tree_spacing
    ys = layout.tree_spacing / 2 - np.arange(0, ROW_LENGTH + bay / 2, bay)
    feet = xyz(layout.rows[:, None], ys, 0)[..., :2]
    post = _post(rng)
    posts = [Fixture(post, place) for place in terrain.standing(rng, feet.reshape(-1, 2), 0.008)]
    heights = terrain.height(feet)[:, None] + np.array(_WIRE_HEIGHTS)[:, None]
    wires = raised(feet[:, None], heights).reshape(-1, len(ys), 3)
    near = wires[np.abs(wires[:, 0, 0]) < abs(layout.turn_to) + layout.row_spacing]
    core = np.vstack([balls_along(wire, 0.0) for wire in near])
    steel = Part(tubes(wires, 0.0017, 3), Matte((0.14, 0.14, 0.14)))
    return [*posts, Fixture(Prototype(Category.FENCE, (steel,), core))]


def _post(rng: np.random.Generator) -> Prototype:
    profile = [(1.1, -0.2), (1, 1.5), (0.9, _POST_HEIGHT - 0.01), (0, _POST_HEIGHT)]
    grain = np.exp(0.2 * noise(rng, (256, 64), (14, 0.8)) + 0.12 * noise(rng, (256, 64), 9))
    timber = lerp(np.array([0.24, 0.22, 0.18]), [0.3, 0.23, 0.14], rng.random())
    finish = Matte(texture=Texture.paint(grain[..., None] * timber, (0.36, 3.0)))
    mesh = revolve(np.array(profile) * [_POST_RADIUS, 1], 10)
    core = balls_along([0 * Z, _POST_HEIGHT * Z], _POST_RADIUS)
    return Prototype(Category.POLE, (Part(mesh, finish),), core)


def _irrigation(rng: np.random.Generator, terrain: Terrain) -> Fixture:
    """Drip lines: hung below a trellis, or else snaking over the soil."""
    layout = terrain.layout
    ys = -np.arange(0, ROW_LENGTH, 0.5)
    xs = layout.rows[:, None] + np.zeros(len(ys))
    if layout.is_trellised:
        xs, clear = xs + 0.06, 0.42 + rng.normal(0, 0.008, xs.shape)
    else:
        phases = rng.uniform(0, 7, (2, len(xs), 1))
        xs += 0.35 + 0.1 * np.sin(0.7 * ys + phases[0]) + 0.04 * np.sin(1.9 * ys + phases[1])
        clear = np.full(xs.shape, 0.01)
    points = xyz(xs, ys, 0)[..., :2]
    hoses = tubes(raised(points, terrain.height(points) + clear), 0.01, 4)
    return Fixture(Prototype(Category.FENCE, (Part(hoses, Matte((0.025, 0.025, 0.025))),)))
