"""Where people can stand in a model that says nothing about it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array, X, Y, Z, norm

_CELL, _MOST_CELLS = 0.1, 600  # along a side
_STEP, _HEADROOM = 0.25, 2.05
_PROBE_HEIGHTS = (0.3, 0.55, 0.8, 1.1, 1.4, 1.75)


@dataclass(frozen=True, eq=False)
class Floor:
    """The largest connected stretch of the main floor, on a grid."""

    corner: Array  # (2,) the first cell's centre
    cell: float
    heights: Array  # (X, Y)
    clearances: Array  # (X, Y) metres to the nearest place where nobody can stand

    def ground(self, points: Array) -> Array:
        return ndimage.map_coordinates(self.heights, self._cells(points), order=1, mode="nearest")

    def clearance(self, points: Array) -> Array:
        return ndimage.map_coordinates(self.clearances, self._cells(points), order=1)

    def places(self, clearance: float) -> Array:
        """(N, 2) with at least that much room."""
        return self.corner + self.cell * np.argwhere(self.clearances >= clearance)

    def _cells(self, points: Array) -> Array:
        return ((points - self.corner) / self.cell).T


def find_floor(mesh: Mesh, bvh: Bvh) -> Floor:
    level, low, high = _main_level(mesh), mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    cell = max(_CELL, float((high - low)[:2].max()) / _MOST_CELLS)
    corner = low[:2] - 0.37 * cell  # off the round numbers where walls stand
    cells = np.indices(np.ceil((high[:2] - corner) / cell).astype(int) + 1)
    points = np.column_stack(
        [corner + cell * cells.reshape(2, -1).T, np.full(cells[0].size, level)]
    )

    def reach(height: float, way: Array) -> Array:
        return bvh.cast(points + height * Z, np.broadcast_to(way, points.shape)).distance

    heights = level + _HEADROOM - reach(_HEADROOM, -Z)
    is_free = np.abs(heights - level) < _STEP
    for height in _PROBE_HEIGHTS:  # Upright rays pass thin walls by.
        is_free &= (reach(height, X) > cell) & (reach(height, Y) > cell)
    areas, _ = ndimage.label(is_free.reshape(cells.shape[1:]))
    largest = areas == np.bincount(areas.ravel(), is_free, 2)[1:].argmax() + 1
    heights = np.where(largest, heights.reshape(largest.shape), level)
    return Floor(corner, cell, heights, cell * (ndimage.distance_transform_edt(largest) - 1))


def _main_level(mesh: Mesh) -> float:
    """The lowest height that has about as much level surface as any."""
    normals, heights = mesh.face_normals(), mesh.vertices[mesh.faces, 2].mean(axis=1)
    areas = np.abs(normals[:, 2]) * (np.abs(normals[:, 2]) > 0.9 * norm(normals))
    bins = ((heights - heights.min()) / 0.05).astype(int)
    totals = ndimage.uniform_filter1d(np.bincount(bins, areas), 3, mode="constant")
    lowest = heights.min() + 0.05 * np.argmax(totals >= 0.4 * totals.max())
    # A slab's underside is as large as its top.
    slab = (heights >= lowest) & (heights < lowest + 0.5) & (normals[:, 2] > 0) & (areas > 0)
    return float(np.average(heights[slab], weights=areas[slab])) if slab.any() else float(lowest)
