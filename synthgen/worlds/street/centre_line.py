"""Street coordinates: `along` the main road's centre line, and `across` it to the left."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid
from scipy.spatial import KDTree

from synthgen.geometry.vectors import Array, dot

# The usable street: 30 s at 40 km/h from 0, and a view of 100 m beyond that.
START, END = -70.0, 435.0
_STATIONS = np.arange(START - 60, END + 61)
_ORIGIN = int(-_STATIONS[0])


@dataclass(frozen=True, eq=False)
class CentreLine:
    """It passes through the world's origin where `along` is 0."""

    headings: Array  # at each metre, anticlockwise from east

    @cached_property
    def _points(self) -> Array:
        points = cumulative_trapezoid(pointing(self.headings), axis=0, initial=0)
        return points - points[_ORIGIN]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._points)

    def heading(self, along: ArrayLike) -> Array:
        """Of growing `along`, anticlockwise from east."""
        return np.interp(np.asarray(along, float), _STATIONS, self.headings)

    def to_world(self, along: ArrayLike, across: ArrayLike) -> Array:
        """(..., 2) points from coordinates that broadcast together."""
        along = np.asarray(along, float)
        centre = np.stack([np.interp(along, _STATIONS, axis) for axis in self._points.T], axis=-1)
        return centre + np.asarray(across)[..., None] * pointing(self.heading(along) + np.pi / 2)

    def to_street(self, points: ArrayLike) -> tuple[Array, Array]:
        """`along` and `across` of (..., 2) world points."""
        points = np.asarray(points, float)
        along = _STATIONS[self._tree.query(points)[1]]
        for _ in range(4):
            offset, heading = points - self.to_world(along, 0.0), self.heading(along)
            along = along + dot(offset, pointing(heading))
        return along, dot(offset, pointing(heading + np.pi / 2))


def pointing(heading: ArrayLike) -> Array:
    """(..., 2) unit vectors at angles anticlockwise from east."""
    return np.stack([np.cos(heading), np.sin(heading)], axis=-1)


def sample_centre_line(rng: np.random.Generator, curved: bool) -> CentreLine:
    """A curved one snakes, on radii of 140 to 260 m at the tightest."""
    heading = rng.uniform(-np.pi, np.pi)
    wavelength, radius = rng.uniform(380, 520), rng.uniform(140, 260)
    swing = curved * rng.choice([-1, 1]) * wavelength / (2 * np.pi * radius)
    phase = 2 * np.pi * (_STATIONS - rng.uniform(20, 70)) / wavelength
    return CentreLine(heading + swing * np.sin(phase))
