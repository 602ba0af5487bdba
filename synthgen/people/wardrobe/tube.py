"""A part of the body as a stack of rings, and the smooth shapes that cloth takes round it.

A ring's outline is held as its `reach`: how far it extends in each of a set of directions (its
support function). Any reach describes a convex outline, so cloth bridges every hollow; adding to
it gives ease, and the greater of two encloses both.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.spatial import cKDTree

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, unit
from synthgen.people.wardrobe.cloth import Cloth
from synthgen.surfaces.materials import Fabric

_BEARINGS = np.linspace(0, 2 * np.pi, 48, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])  # forwards, outwards
FRONT = np.maximum(DIRECTIONS[:, 0], 0)  # how far each direction faces forwards
_FAR = 0.6


def column_angles(count: int) -> Array:
    """From the left or inner side, through the front (0), the right and the back."""
    return np.linspace(-np.pi / 2, 1.5 * np.pi, count, endpoint=False)


@dataclass(frozen=True, eq=False)
class Rings:
    """A grid of points that runs down the body and closes round it."""

    points: Array  # (S, P, 3)
    weights: Array  # (S, P, C)
    anchors: Array  # (S, P, 3)

    def cloth(self, uv: Array | None = None, closed: bool = True) -> Cloth:
        mesh = loft(self.points, closed=closed, uv=uv)
        weights = self.weights.reshape(len(mesh.vertices), -1)
        return Cloth(mesh, weights, self.anchors.reshape(-1, 3), Fabric())

    def flat(self, heights: ArrayLike, middle: float = 0.5) -> Array:
        """(S, P + 1, 2) UVs: metres round from the column at share `middle`, and `heights`."""
        u = arc_lengths(np.concatenate([self.points, self.points[:, :1]], 1).swapaxes(0, 1)).T
        u = u - u[:, [round(middle * self.points.shape[1])]]
        v = np.broadcast_to(heights, self.points.shape[:2])
        return np.dstack([u, np.column_stack([v, v[:, 0]])])


@dataclass(frozen=True, eq=False)
class Tube:
    stations: Array  # (S,) height, or distance along a limb
    centres: Array  # (S, 3)
    axes: Array  # (S, 2, 3): forwards and outwards
    spokes: Array  # (S, P, 2) unit, in those axes
    depths: Array  # (S, P) along each spoke to the outermost skin; 0 where there is none
    weights: Array  # (S, P, C)

    @staticmethod
    def measure(
        skin: Mesh,
        weights: Array,
        stations: Array,
        centres: Array,
        axes: ArrayLike,
        columns: int,
        breadth: ArrayLike = 1.0,
    ) -> "Tube":
        """`breadth`, the rings' expected width over depth, spaces the columns evenly."""
        angles, wide = column_angles(columns), np.broadcast_to(breadth, len(stations))[:, None]
        spokes = unit(np.dstack(np.broadcast_arrays(np.cos(angles), wide * np.sin(angles))))
        frames = np.broadcast_to(axes, (len(stations), 2, 3))
        rays = spokes @ frames
        hits = Bvh(skin).cast((centres[:, None] + _FAR * rays).reshape(-1, 3), -rays.reshape(-1, 3))
        depths = np.maximum(_FAR - hits.distance, 0).reshape(spokes.shape[:2])
        tube = Tube(stations, centres, frames, spokes, depths, weights)
        tree = cKDTree(skin.vertices, balanced_tree=False)
        nearest = tree.query(tube.surface(tube.reach), eps=0.2)[1]
        # Blurred, so that cloth bends more softly than skin.
        soft = ndimage.gaussian_filter(weights[nearest], 1.2, mode=("nearest", "wrap"), axes=(0, 1))
        return replace(tube, weights=soft)

    @cached_property
    def _cosines(self) -> Array:
        return (self.spokes @ DIRECTIONS.T).astype(np.float32)

    @cached_property
    def reach(self) -> Array:
        """(S, D) of the skin, from each ring's centre."""
        return (self.depths[..., None].astype(np.float32) * self._cosines).max(axis=1)

    @cached_property
    def drift(self) -> Array:
        """(S, D): added to a reach, this measures it from one straight axis."""
        return (self.axes @ self.centres[..., None])[..., 0] @ DIRECTIONS.T

    def radii(self, reach: Array) -> Array:
        """(S, P) along each spoke to the outline."""
        return 1 / (self._cosines / np.maximum(reach, 1e-3).astype(np.float32)[:, None]).max(axis=2)

    def at_radii(self, radii: Array) -> Array:
        return self.centres[:, None] + radii[..., None] * (self.spokes @ self.axes)

    def surface(self, reach: Array) -> Array:
        return self.at_radii(self.radii(reach))

    def rings(self, reach: Array) -> Rings:
        return Rings(self.surface(reach), self.weights, self.at_radii(self.depths))


def softened(reach: Array, rows: float = 1.0, bearings: float = 1.0) -> Array:
    return ndimage.gaussian_filter(reach, (rows, bearings), mode=("nearest", "wrap"))


def bridged(reach: Array, rows: float = 3.0) -> Array:
    """Stretched over the dips between rings, as taut cloth is."""
    for _ in range(6):
        reach = np.maximum(reach, ndimage.gaussian_filter1d(reach, rows, axis=0, mode="nearest"))
    return reach


def hanging(tube: Tube, reach: Array, cling: ArrayLike) -> Array:
    """Falling from whatever juts out, and drawing in by only `cling` for each metre of fall.

    `cling` broadcasts to (S, D).
    """
    fall = np.cumsum(-np.gradient(tube.stations)[:, None] * cling, axis=0) + tube.drift
    return np.maximum.accumulate(reach + fall, axis=0) - fall
