"""Questions about the scenery near a person: what is in their way, and what hides them."""

from functools import cache

import numpy as np
from scipy.spatial import KDTree

from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import Transform, turned
from synthgen.geometry.vectors import Array
from synthgen.sensors.lens import Lens
from synthgen.surfaces.materials import triangles
from synthgen.worlds.orchard.fixtures import Fixture, Prototype

_CELL = 0.04  # metres of a person's outline to each ray
_NEAREST_BALLS = 3
_FAR_ENOUGH = 0.6


class Survey:
    def __init__(self, fixtures: list[Fixture]) -> None:
        self._fixtures = fixtures
        self._solid = cache(lambda prototype: Bvh(triangles(prototype.parts)))
        self._core = cache(lambda prototype: KDTree(prototype.core[:, :3]))
        bounds = np.array(list(map(cache(_bounds), (f.prototype for f in fixtures))))
        turns = np.array([f.orchard_from_object.rotation for f in fixtures])
        origins = np.array([f.orchard_from_object.translation for f in fixtures])
        self._centres = origins + turned(turns, bounds.mean(axis=1))
        self._halves = turned(np.abs(turns), (bounds[:, 1] - bounds[:, 0]) / 2)

    def clearance(self, points: Array, ignoring: Fixture | None = None) -> Array:
        """(N,) from (N, 3) points to the nearest thing that does not give way, up to 0.3 m."""
        reach, low, high = self._halves + _FAR_ENOUGH, points.min(axis=0), points.max(axis=0)
        overlaps = (self._centres + reach > low) & (self._centres - reach < high)
        clearance = np.full(len(points), _FAR_ENOUGH / 2)
        for number in np.flatnonzero(overlaps.all(axis=1)):
            fixture = self._fixtures[number]
            if len(core := fixture.prototype.core) and fixture is not ignoring:
                near = np.flatnonzero(
                    (np.abs(points - self._centres[number]) < reach[number]).all(axis=1)
                )
                own = fixture.orchard_from_object.inverse().apply(points[near])
                gaps, balls = self._core(fixture.prototype).query(
                    own, _NEAREST_BALLS, distance_upper_bound=_FAR_ENOUGH
                )
                gaps = (gaps - core[balls % len(core), 3]).min(axis=1)
                clearance[near] = np.minimum(clearance[near], gaps)
        return clearance

    def view_of(
        self, skin: Array, lens: Lens, orchard_from_camera: Transform
    ) -> tuple[float, float]:
        """The share of a body's outline that is in the picture, and the share of that in sight.

        `skin` is (N, 3) points, spread evenly over the body.
        """
        eye = orchard_from_camera.translation
        targets = _outline(skin, eye)
        pixels = lens.project(orchard_from_camera.inverse().apply(targets))
        is_inside = ((pixels >= 0) & (pixels < lens.resolution)).all(axis=1)
        if not is_inside.any():
            return 0.0, 0.0
        rays = targets[is_inside] - eye
        is_seen = np.ones(len(rays), bool)
        for fixture in self._between(eye, targets):
            object_from_orchard = fixture.orchard_from_object.inverse()
            hits = self._solid(fixture.prototype).cast(
                object_from_orchard.apply(eye), object_from_orchard.rotate(rays)
            )
            is_seen &= hits.distance > 1
        return float(is_inside.mean()), float(is_seen.mean())

    def _between(self, eye: Array, targets: Array) -> list[Fixture]:
        """Those whose boxes, grown by the size of the target, the line of sight goes through."""
        low, high = targets.min(axis=0), targets.max(axis=0)
        sight, halves = (low + high) / 2 - eye, self._halves + (high - low) / 2
        middles, spans = (self._centres - eye) / sight, halves / np.abs(sight)
        enters, leaves = (middles - spans).max(axis=1), (middles + spans).min(axis=1)
        return [self._fixtures[n] for n in np.flatnonzero(enters.clip(0) < leaves.clip(None, 1))]


def _bounds(prototype: Prototype) -> Array:
    vertices = np.vstack([part.mesh.vertices for part in prototype.parts])
    return np.array([vertices.min(axis=0), vertices.max(axis=0)])


def _outline(skin: Array, eye: Array) -> Array:
    """The nearest point in each cell of a grid that faces the eye."""
    facing = Transform.looking(eye, skin.mean(axis=0)).inverse().apply(skin)
    nearest_first = np.argsort(facing[:, 2], kind="stable")
    cells = np.floor(facing[:, :2] / facing[:, 2:] * facing[:, 2].mean() / _CELL)[nearest_first]
    return skin[nearest_first[np.unique(cells, return_index=True, axis=0)[1]]]
