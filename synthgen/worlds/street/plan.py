"""The plan of a street: where everything is, without any meshes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array, dot, norm
from synthgen.seeds import Seed
from synthgen.worlds.street.centre_line import CentreLine, pointing, sample_centre_line
from synthgen.worlds.street.fixtures import (
    SIZES,
    Fixture,
    sample_kerbside,
    sample_park_fixtures,
    sample_side_road_fixtures,
)
from synthgen.worlds.street.park import Park, sample_parks
from synthgen.worlds.street.plots import Plot, drives, sample_plots
from synthgen.worlds.street.roads import SIDES, Roads, sample_roads


@dataclass(frozen=True, eq=False)
class Footprints:
    """Rectangles on the ground, in the world."""

    centres: Array  # (N, 2)
    headings: Array  # (N,)
    sizes: Array  # (N, 2) across the heading, and along it

    def clearance(self, points: ArrayLike) -> Array:
        """From each of (..., 2) points to the nearest rectangle; negative inside one."""
        offsets = np.asarray(points, float)[..., None, :] - self.centres
        axes = pointing(self.headings[:, None] + [np.pi / 2, 0])
        beyond = np.abs(dot(offsets[..., None, :], axes)) - self.sizes / 2
        signed = norm(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=-1), 0)
        return signed.min(axis=-1, initial=np.inf)

    def near(self, point: ArrayLike, reach: float) -> "Footprints":
        """Those that may come within `reach` of a point, for quicker questions."""
        keep = norm(self.centres - np.asarray(point)) < reach + norm(self.sizes) / 2
        return Footprints(self.centres[keep], self.headings[keep], self.sizes[keep])


@dataclass(frozen=True, eq=False)
class StreetPlan:
    seed: Seed
    district: str
    layout: str
    keep: int  # the side that traffic drives on: -1 for the right, +1 for the left
    line: CentreLine
    roads: Roads
    parks: tuple[Park, ...]
    plots: tuple[Plot, ...]
    fixtures: tuple[Fixture, ...]

    @property
    def benches(self) -> tuple[Fixture, ...]:
        """Their seats are 0.45 m high and 1.8 m long, and centred on their places."""
        return tuple(fixture for fixture in self.fixtures if fixture.kind == "bench")

    @property
    def park_paths(self) -> list[Array]:
        """(N, 2) middle lines in the world. Each park's spurs run from the pavement to its walk."""
        return [self.line.to_world(*path.T) for park in self.parks for path in park.paths()]

    @cached_property
    def obstacles(self) -> Footprints:
        """Of each fixture in order, then of each plot with its building, garden and walls."""
        along, across, facing = np.array([(f.along, f.across, f.facing) for f in self.fixtures]).T
        return Footprints(
            np.vstack([self.line.to_world(along, across), *(plot.centre for plot in self.plots)]),
            np.append(self.line.heading(along) + facing, [plot.heading for plot in self.plots]),
            np.array(
                [SIZES[fixture.kind] for fixture in self.fixtures]
                + [(plot.design.width, plot.design.depth) for plot in self.plots]
            ),
        )

    def ground(self, points: ArrayLike) -> Array:
        """Heights at (..., 2) world points outside the plots. Roads are level, at 0."""
        along, across = map(np.asarray, self.line.to_street(points))
        behind = self.roads.behind_kerb(along, across)
        height = self.roads.pavement_height(along, across, behind) * (behind >= 0)
        return height + sum(park.rise(along, across) for park in self.parks)


def sample_plan(seed: Seed, district: str, layout: str, driving_side: str) -> StreetPlan:
    """`district` is downtown, residential or park_side; `layout` straight, curved or junction."""
    keep = {"right": -1, "left": 1}[driving_side]
    line = sample_centre_line(seed.stream("centre line"), layout == "curved")
    roads = sample_roads(seed.stream("roads"), district, layout == "junction", keep)
    rng = seed.stream("park")
    park_side, fenced = int(rng.choice(SIDES)) * (district == "park_side"), rng.random() < 0.65
    parks = sample_parks(rng, roads, park_side) if park_side else ()
    built = tuple(side for side in SIDES if side != park_side)
    plots = sample_plots(seed.stream("plots"), line, roads, district, built)
    roads = replace(roads, drives=drives(line, roads, plots))
    fixtures = [fixture for park in parks for fixture in sample_park_fixtures(rng, park, fenced)]
    for side in SIDES:
        fixtures += sample_kerbside(seed.stream("kerbside", side), roads, district, keep, side)
    fixtures += sample_side_road_fixtures(seed.stream("side roads"), roads, keep)
    return StreetPlan(seed, district, layout, keep, line, roads, parks, plots, tuple(fixtures))
