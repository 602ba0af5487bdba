"""Ground by the kerb that is kept free for one of the user's motions. Sizes are by eye."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.worlds.street.centre_line import pointing
from synthgen.worlds.street.plan import Footprints
from synthgen.worlds.traffic.errands import Scope

_LONGEST, _SHORTEST = 8.0, 2.6  # a walk needs the length, and a dance or a still does not
_NARROWEST, _WIDEST = 1.8, 2.6
_OFF_KERB, _PASSAGE = 0.12, 2.3  # what is left of the pavement on either side
_BEYOND_JOINTS = 0.1  # how far flesh and clothes reach
_TRIES = 80  # while it shortens, and again at its shortest


@dataclass(frozen=True, eq=False)
class Stage:
    """To everyone but its performer it is an obstacle."""

    centre: Array  # (2,) in the world
    heading: float  # along its length, anticlockwise from east
    size: Array  # (2,) width and length

    @property
    def footprint(self) -> Footprints:
        return Footprints(self.centre[None], np.array([self.heading]), self.size[None])

    @property
    def start(self) -> Array:
        """With most of the length ahead."""
        return self.centre - (self.size[1] - _SHORTEST) / 2 * pointing(self.heading)

    def holds(self, points: Array) -> Array:
        return self.footprint.clearance(points) < -_BEYOND_JOINTS


def find_stage(
    rng: np.random.Generator, scope: Scope, taken: list[Stage], is_video: bool
) -> Stage | None:
    """The longer the search, the shorter the stage."""
    site = scope.site
    roads, line = site.plan.roads, site.plan.line
    width = float(np.clip(roads.pavement_width - _OFF_KERB - _PASSAGE, _NARROWEST, _WIDEST))
    shortening = np.linspace(_LONGEST, _SHORTEST, _TRIES if is_video else 0)
    for length in [*shortening, *[_SHORTEST] * _TRIES]:
        along, side = np.array(scope.sample_along(rng)), scope.sample_side(rng)
        across = np.array(roads.pavements[side].kerb + side * (_OFF_KERB + width / 2))
        heading = float(line.heading(along)) + np.pi * int(rng.integers(2))
        stage = Stage(line.to_world(along, across), heading, np.array([width, length]))
        kerbside = along + np.linspace(-length, length, 5) / 2, across - side * width / 2
        if (
            roads.behind_kerb(*kerbside).min() > _OFF_KERB / 2
            and all(abs(along - c.along) > (length + c.width) / 2 for c in roads.crossings)
            and not any(_meet(stage, other) for other in taken)
            and site.is_vacant(stage.footprint)
        ):
            return stage
    return None


def _meet(one: Stage, other: Stage) -> bool:
    """Those on one pavement are in line."""
    return bool(other.footprint.clearance(one.centre) < one.size[1] / 2 + _BEYOND_JOINTS)
