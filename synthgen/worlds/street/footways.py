"""Kerbs, pavements, verges, and the ground of the park. Colours are by eye."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.facets import facets
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.geometry.waves import Waves
from synthgen.scene.taxonomy import Category
from synthgen.worlds.flora.grass import DRYNESS, GRASS_GREEN, STRAW
from synthgen.worlds.street.centre_line import END, START, pointing
from synthgen.worlds.street.ground import draped, grid, site, steps, strip
from synthgen.worlds.street.kit import Kit, Palette, Piece, around, stood
from synthgen.worlds.street.park import PATH_WIDTH, RISER, TREAD, Park
from synthgen.worlds.street.plan import StreetPlan
from synthgen.worlds.street.roads import (
    DRIVE_WIDTH,
    FURNITURE_ZONE,
    KERB_HEIGHT,
    RAMP,
    SIDES,
    Block,
    Span,
    free_spans,
    span_of,
)

VERGE = (0.35, 1.55)  # behind the kerb
_KERB_WIDTH = 0.16
_ABOVE = 0.006  # of what is laid on other ground
_STONES = np.array(
    [(0.26, 0.25, 0.235), (0.29, 0.26, 0.22), (0.21, 0.21, 0.21), (0.26, 0.21, 0.18)]
)
_SOIL = np.array([0.085, 0.065, 0.045])
_DEAD_LEAVES = np.array(
    [(0.3, 0.17, 0.04), (0.16, 0.08, 0.03), (0.36, 0.27, 0.06), (0.1, 0.07, 0.04)]
)


def lawn_colour(season: str) -> Array:
    return 0.52 * lerp(GRASS_GREEN, STRAW * 0.6, 0.12 + 0.6 * DRYNESS[season])


def sample_verges(rng: np.random.Generator, plan: StreetPlan) -> list[tuple[int, Span]]:
    """Each strip of grass beside the kerb, by its side and its extent."""
    roads, verges = plan.roads, []
    for side in SIDES:
        if plan.district != "downtown" and rng.random() < 0.65:
            taken = [around(at, 3.2) for at in rng.uniform(START, END, 12)]
            taken += [around(at, DRIVE_WIDTH + 1) for at, on in roads.drives if on == side]
            taken += [around(stop.along, 18) for stop in roads.bus_stops]
            taken += [around(road.along, 18) for road in roads.side_roads]
            taken += [around(crossing.along, 8) for crossing in roads.crossings]
            verges += [(side, span) for span in free_spans(taken) if span[1] - span[0] > 3]
    return verges


class Footways:
    def __init__(self, rng: np.random.Generator, plan: StreetPlan, season: str) -> None:
        self._rng, self._plan, self._roads, self._season = rng, plan, plan.roads, season
        self._stone, self._edging = _STONES[rng.integers(len(_STONES), size=2)]
        self._finishes = [
            ("setts", "slabs"),
            ("slabs", "slabs"),
            ("setts", "slabs"),
            ("gravel", "gravel"),
        ][rng.integers(3 if plan.district == "downtown" else 4)]
        self._blotches = Waves.sample(rng, (5, 2.5))
        self._kits: dict[Category, Kit] = defaultdict(Kit)
        self._overlays: list[tuple[Category, Span, Span]] = []  # along and across

    def pieces(self, verges: list[tuple[int, Span]], palette: Palette) -> Iterator[Piece]:
        parked = [park.side for park in self._plan.parks]
        for side in SIDES:
            for block in self._roads.blocks[side]:
                self._pavement(block, side)
                if side not in parked:
                    self._yards(block)
        for block in self._roads.outskirts:
            self._pavement(block, 0)
            self._yards(block)
        self._kerbside(verges)
        self._repairs()
        self._fallen_leaves()
        for park in self._plan.parks:
            self._park(park)
            yield from (self._stairs(park, along, palette) for along in park.entrances)
        for category, kit in self._kits.items():
            yield Piece(category, kit.parts(palette), stood())

    def _lay(
        self, category: Category, finish: str, points: Array, height: Array | float, tint: Array
    ) -> None:
        mottle = np.exp(0.09 * self._blotches(points))[..., None]
        mesh = draped(self._plan.line, points, height)
        self._kits[category].add(finish, mesh, (tint * mottle).reshape(-1, 3))

    def _outline(self, block: Block, side: int) -> tuple[Array, Array]:
        """Points round the back of a block's pavement, and the way from each to the kerb."""
        radius = self._roads.pavement_width
        (x0, x1), (y0, y1) = np.array([block.along, block.across]) + [radius, -radius]
        corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        points, angles = [], []
        for edge, (first, last) in enumerate(itertools.pairwise(corners)):
            may_drop = side and edge != {1: 2, -1: 0}[side]
            shares = steps((0, 1), (0.4 if may_drop else 4) / np.abs(last - first).max())[:-1]
            points += [lerp(first, last, shares[:, None]), np.tile(last, (16, 1))]
            angles += [np.full(len(shares), edge - 1.0), edge - 1 + np.arange(16) / 16]
        backs, turns = np.vstack([*points, corners[0]]), np.concatenate([*angles, [-1]])
        return backs, pointing(turns * np.pi / 2)

    def _pavement(self, block: Block, side: int) -> None:
        """`side` is 0 in the outskirts."""
        roads, (backs, outwards) = self._roads, self._outline(block, side)
        width = roads.pavement_width

        def ring(*behind: float) -> tuple[Array, Array]:
            points = backs[:, None] + outwards[:, None] * (width - np.array(behind))[:, None]
            return points, roads.pavement_height(points[..., 0], points[..., 1], np.array(behind))

        points, height = ring(_KERB_WIDTH, 0.04, 0.025, 0.003, 0.0)
        height = height * [1, 1, 1, 0.85, 0]
        uv = np.stack(
            np.broadcast_arrays(arc_lengths(points[:, -1:]), [3.3, 3.2, 3.18, 3.15, 3]), -1
        )
        grime = np.array([0.3, 0.33, 0.35, 0.26, 0.13]) * np.exp(0.08 * self._blotches(points))
        kerb = draped(self._plan.line, points, height, uv)
        self._kits[Category.KERB].add("kerb", kerb, grime.reshape(-1, 1) * [1, 0.98, 0.93])
        bands = (
            (self._edging * 0.85, (FURNITURE_ZONE, RAMP, 0.6, _KERB_WIDTH), (1, 1, 0.95, 0.85)),
            (
                self._stone,
                (width, width - 0.45, width - 1.3, FURNITURE_ZONE),
                (0.68, 0.95, 1.03, 1),
            ),
        )
        for finish, (colour, behind, shade) in zip(self._finishes, bands):
            tint = np.array([0.16, 0.158, 0.152]) if finish == "gravel" else colour
            self._lay(Category.SIDEWALK, finish, *ring(*behind), np.outer(shade, tint))

    def _yards(self, block: Block) -> None:
        """The ground on which plots stand."""
        layers = [(Category.SIDEWALK, self._finishes[1], 0.0, self._stone * 0.65)]
        if self._plan.district == "residential":
            layers.append((Category.TERRAIN, "lawn", 1.4, lawn_colour(self._season)))
        for layer, (category, finish, margin, tint) in enumerate(layers):
            inset = (self._roads.pavement_width + margin - 0.03) * np.array([1, -1])
            along, across = (tuple(span + inset) for span in (block.along, block.across))
            points = grid(steps(along, 4), steps(across, 12))
            self._lay(category, finish, points, KERB_HEIGHT + (2 * layer - 0.3) * _ABOVE, tint)

    def _on_pavement(
        self, category: Category, finish: str, side: int, along: Span, behind: Span, tint: Array
    ) -> None:
        kerb = self._roads.pavements[side].kerb
        across = span_of(kerb + side * behind[0], kerb + side * behind[1])
        points = grid(steps(along, 0.4), steps(across, 0.4))
        stations, offsets = points.transpose(2, 0, 1)
        height = self._roads.pavement_height(stations, offsets, np.abs(offsets - kerb))
        if finish == "lawn":
            bare = smoothstep(0.5, 1.8, self._blotches(2 * points))[..., None]
            tint = lerp(tint, _SOIL * 1.3, bare)
        self._lay(category, finish, points, height + _ABOVE, tint)
        self._overlays.append((category, along, across))

    def _kerbside(self, verges: list[tuple[int, Span]]) -> None:
        """Verges, the pits of trees, and tactile paving."""
        for side, along in verges:
            self._on_pavement(
                Category.TERRAIN, "lawn", side, along, VERGE, lawn_colour(self._season)
            )
        for tree in self._plan.fixtures:
            side = int(np.sign(tree.across))
            in_verge = any(
                at == side and low - 0.8 < tree.along < high + 0.8 for at, (low, high) in verges
            )
            on_street = abs(tree.across) < abs(self._roads.pavements[side].back)
            if tree.kind == "tree" and on_street and not in_verge:
                self._on_pavement(
                    Category.TERRAIN, "gravel", side, around(tree.along, 1.5), VERGE, _SOIL
                )
        tactile = np.array(
            [(0.42, 0.33, 0.16), (0.3, 0.15, 0.12), (0.42, 0.41, 0.38)][self._rng.integers(3)]
        )
        for crossing in self._roads.crossings:
            for side in () if crossing.side_road else SIDES:
                along = around(crossing.along, crossing.width - 0.4)
                self._on_pavement(
                    Category.SIDEWALK, "setts", side, along, (_KERB_WIDTH, 0.96), tactile
                )

    def _repairs(self) -> None:
        """Tarred trenches, relaid paving and the lids of ducts, in the walking bands."""
        rng, width = self._rng, self._roads.pavement_width
        for side in SIDES:
            mouths = [around(road.along, road.width + 2 * width) for road in self._roads.side_roads]
            for low, high in free_spans(mouths):
                for at in np.arange(low + 2, high - 7, 5.0):
                    finish, length, wide, tint = (
                        ("patch", rng.uniform(0.6, 3), rng.uniform(0.5, 1.4), np.full(3, 0.11)),
                        (self._finishes[1], 2.0, 1.5, self._stone * rng.uniform(0.65, 1.15)),
                        ("setts", 0.6, 0.45, _SOIL + 0.02),
                        ("kerb", 0.9, 0.6, self._stone * 0.75),
                    )[rng.choice(4, p=(0.15, 0.25, 0.3, 0.3))]
                    near = rng.uniform(FURNITURE_ZONE, width - wide - 0.2)
                    along = around(at + rng.uniform(0, 2), length)
                    self._on_pavement(
                        Category.SIDEWALK, finish, side, along, (near, near + wide), tint
                    )

    def _fallen_leaves(self) -> None:
        """They gather on both sides of the kerb, and take the class of what they lie on."""
        rng, count = self._rng, {"autumn": 22000, "winter": 5000}.get(self._season, 2500)
        along, side = rng.uniform(START, END, count), rng.choice(SIDES, count)
        along += 1.2 * np.sin(along / 1.5)
        behind = rng.choice([-0.06, -0.06, 0.3], count) * (1 + rng.exponential(2.5, count))
        kerbs = np.where(side > 0, *(self._roads.pavements[at].kerb for at in (1, -1)))
        across = kerbs + side * np.minimum(behind, 3.5)
        places = self._plan.line.to_world(along, across)
        spokes = pointing(rng.uniform(0, 7, (count, 1)) + np.arange(4) * np.pi / 2)
        flat = places[:, None] + spokes * rng.uniform(0.015, 0.05, (count, 4, 1))
        ground = self._plan.ground(places)
        corners = np.dstack([flat, ground[:, None] + rng.uniform(0.011, 0.025, (count, 4))])
        tints = _DEAD_LEAVES[rng.integers(len(_DEAD_LEAVES), size=count)]
        classes = self._classes(along, across, ground)
        # A crosswalk is a thing with a mesh of its own, so it is left swept.
        for category in np.unique(classes[classes != Category.CROSSWALK]).tolist():
            which = classes == category
            mesh = facets(corners[which], 1.0)
            self._kits[Category(category)].add("plain", mesh, tints[which].repeat(4, axis=0))

    def _classes(self, along: Array, across: Array, ground: Array) -> Array:
        """Of the ground at points near the main road's kerbs."""
        roads = self._roads
        bays = [
            (Category.PARKING, bay.along, around(bay.across, bay.width)) for bay in roads.parking
        ]
        crosswalks = [(Category.CROSSWALK, *crossing.area) for crossing in roads.crossings]
        classes = np.where(ground > 0, Category.SIDEWALK, Category.ROAD)
        for category, (first, last), (right, left) in (*self._overlays, *bays, *crosswalks):
            classes[(along > first) & (along < last) & (across > right) & (across < left)] = (
                category
            )
        return classes

    def _park(self, park: Park) -> None:
        top = park.bank + TREAD * park.risers
        depths = np.concatenate(
            [
                steps((-0.03, park.bank), 1.5),
                steps((park.bank + 0.1, top), 0.7),
                steps((top + 0.1, park.deep + 0.03), 1.5),
            ]
        )
        along = steps((park.along[0] - 0.03, park.along[1] + 0.03), 1.5)
        points = grid(along, np.sort(park.across(depths)))
        height = KERB_HEIGHT + park.lawn_rise(*points.transpose(2, 0, 1))
        lush = np.exp(0.13 * self._blotches(points / 4)[..., None] * [1.4, 1, 1])
        self._lay(
            Category.TERRAIN, "lawn", points, height - _ABOVE / 3, lawn_colour(self._season) * lush
        )
        *spurs, walk = park.paths()
        paths = [walk] + [
            np.linspace((along, float(park.across(first))), (along, float(park.across(last))), 8)
            for along, across in (spur[-1] for spur in spurs)
            for first, last in ((0, park.bank), (top, abs(across - park.front)))
        ]
        for number, path in enumerate(paths):
            points = strip(path, PATH_WIDTH)
            height = (
                KERB_HEIGHT
                + park.lawn_rise(*points.transpose(2, 0, 1))
                + _ABOVE / (1 + (number > 0))
            )
            self._lay(Category.PATH, "gravel", points, height, np.array([0.27, 0.235, 0.185]))

    def _stairs(self, park: Park, along: float, palette: Palette) -> Piece:
        kit, run = Kit(), TREAD * park.risers
        for step in range(park.risers):
            y, z = TREAD * step, RISER * (step + 1)
            kit.box(
                "kerb",
                around(0, PATH_WIDTH),
                (y + 0.02, run),
                (z - RISER, z - 0.04),
                self._stone * 0.7,
            )
            kit.box("kerb", around(0, PATH_WIDTH), (y, run), (z - 0.04, z), self._stone * 1.15)
        foot = site(self._plan.line, along, float(park.across(park.bank)))
        inwards = stood(z=KERB_HEIGHT, turn=np.pi * (park.side < 0))
        return kit.piece(Category.STAIRS, palette, foot @ inwards)
