"""Casts a bundle of rays into a whole scene.

Embree's Python binding has no instancing. So each prototype has one tree of its own, and instances
are visited from near to far with the rays that nothing nearer has stopped.
"""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from synthgen.geometry.rays import Hits
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, transposed, turned
from synthgen.geometry.vectors import Array
from synthgen.labels.bundle import Boxes, Bundle
from synthgen.labels.solid import Solid
from synthgen.scene.scene import Placed, Scene
from synthgen.surfaces.materials import Part


@dataclass(frozen=True, eq=False)
class Struck:
    """What each ray of a bundle meets first."""

    distance: Array  # in lengths of its direction; infinite for a miss, and -1 for no ray
    instance: Array  # its index in the scene, or -1
    face: Array
    barycentric: Array
    # For each person, vehicle or loose thing in sight, the rays that meet it, first or not.
    covered: dict[int, Array] = field(default_factory=dict)

    def record(self, rays: Array, hits: Hits, instance: Array | int) -> None:
        nearer = np.flatnonzero(hits.distance < self.distance[rays])
        won = rays[nearer]
        self.distance[won], self.face[won] = hits.distance[nearer], hits.face[nearer]
        self.barycentric[won] = hits.barycentric[nearer]
        self.instance[won] = instance if isinstance(instance, int) else instance[nearer]


class Caster:
    """Keeps what does not change over a shot: rigid geometry, and a still sensor's view of it."""

    def __init__(self, scene: Scene) -> None:
        instances, uses = scene.instances, Counter(item.parts for item in scene.instances)
        self.movers = [n for n, item in enumerate(instances) if not item.is_static]
        still = {n: item.at(0) for n, item in enumerate(instances) if item.is_static}
        # Stuff that is there only once goes into one tree.
        merged = {
            n: placed
            for n, placed in still.items()
            if not placed.instance.category.is_thing and uses[placed.instance.parts] == 1
        }
        self._still = {n: placed for n, placed in still.items() if n not in merged}
        parts = [
            Part(part.mesh.placed(placed.world_from_object), part.material)
            for placed in merged.values()
            for part in placed.instance.parts
        ]
        self._merged = Solid(parts) if parts else None
        sizes = [sum(len(part.mesh.faces) for part in instances[n].parts) for n in merged]
        self._owners = np.repeat(np.array([*merged, -1], np.int32), [*sizes, 1])
        self._first_faces = np.zeros(len(instances) + 1, np.int32)
        self._first_faces[list(merged)] = np.cumsum([0, *sizes])[:-1]
        self._prototypes: dict[tuple[Part, ...], Solid] = {}
        self._shapes: dict[tuple[Part, ...], tuple[Array, Solid]] = {}
        self._views: dict[tuple[Bundle, Track[Transform]], Struck] = {}

    def solid(self, placed: Placed) -> Solid:
        parts = placed.instance.parts
        if placed.vertices is None:
            if parts not in self._prototypes:
                self._prototypes[parts] = Solid(parts)
            return self._prototypes[parts]
        if parts not in self._shapes or self._shapes[parts][0] is not placed.vertices:
            self._shapes[parts] = placed.vertices, Solid(parts, placed.vertices)
        return self._shapes[parts][1]

    def cast(
        self,
        placed: Sequence[Placed],
        bundle: Bundle,
        world_from_sensor: Track[Transform],
        time: float,
    ) -> Struck:
        """`placed` holds every instance of the scene, in order."""
        pose = world_from_sensor.at(time)
        if not world_from_sensor.is_constant:
            struck = self._cast_still(bundle, pose)
        else:
            if (key := (bundle, world_from_sensor)) not in self._views:
                self._views[key] = self._cast_still(bundle, pose)
            struck = deepcopy(self._views[key])
        self._cast_each({n: placed[n] for n in self.movers}, bundle, pose, struck)
        return struck

    def _cast_still(self, bundle: Bundle, world_from_sensor: Transform) -> Struck:
        count = len(bundle.directions)
        struck = Struck(
            np.where(bundle.exists, np.float32(np.inf), np.float32(-1)),
            np.full(count, -1, np.int32),
            np.zeros(count, np.int32),
            np.zeros((count, 2), np.float32),
        )
        if self._merged:
            rays = np.flatnonzero(bundle.exists)
            hits = _cast(self._merged, bundle, rays, world_from_sensor)
            struck.record(rays, hits, self._owners[hits.face])
            struck.face[:] -= self._first_faces[struck.instance]
        self._cast_each(self._still, bundle, world_from_sensor, struck)
        return struck

    def _cast_each(
        self,
        placed: dict[int, Placed],
        bundle: Bundle,
        world_from_sensor: Transform,
        struck: Struck,
    ) -> None:
        if not placed:
            return
        numbers, items = list(placed), list(placed.values())
        solids = [self.solid(item) for item in items]
        by_tile = struck.distance.reshape(-1, bundle.tile_size)
        lengths = bundle.lengths.reshape(by_tile.shape)
        for index, tiles, ranges in bundle.reaching(_boxes(items, solids, world_from_sensor)):
            item, category = items[index], items[index].instance.category
            is_followed = category.is_thing and not category.is_fixture
            if is_followed:
                wanted = by_tile[tiles] >= 0
            else:
                wanted = by_tile[tiles] * lengths[tiles] > ranges[:, None]
            rays = bundle.rays_of(tiles)[wanted]
            if rays.size:
                object_from_sensor = item.world_from_object.inverse() @ world_from_sensor
                hits = _cast(solids[index], bundle, rays, object_from_sensor)
                struck.record(rays, hits, numbers[index])
                if is_followed and (hits.face >= 0).any():
                    struck.covered[numbers[index]] = rays[hits.face >= 0]


def _boxes(items: list[Placed], solids: list[Solid], world_from_sensor: Transform) -> Boxes:
    low, high = np.array([solid.bounds for solid in solids]).swapaxes(0, 1)
    turns = np.array([item.world_from_object.rotation for item in items])
    places = np.array([item.world_from_object.translation for item in items])
    centres = world_from_sensor.inverse().apply(places + turned(turns, (low + high) / 2))
    return Boxes(centres, (high - low) / 2, transposed(turns) @ world_from_sensor.rotation)


def _cast(solid: Solid, bundle: Bundle, rays: Array, solid_from_sensor: Transform) -> Hits:
    origins = solid_from_sensor.apply(
        np.zeros(3) if bundle.origins is None else bundle.origins[rays]
    )
    turn = solid_from_sensor.rotation.T.astype(np.float32)
    return solid.cast(origins, bundle.directions.take(rays, axis=0) @ turn)
