"""One ray through each pixel's centre: depth, ids, and each object's unhidden outline."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.rays import Hits
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.labels.solid import Solid
from synthgen.scene.scene import Instance, Performance, Placed, Scene, Snapshot
from synthgen.scene.taxonomy import Category
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Lens
from synthgen.surfaces.materials import Part

_TRUNCATION_GRID = 96  # rays along each side of an object's box
_RAYS_AT_ONCE = 1 << 20  # bounds memory at any resolution

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are one past the end


@dataclass(frozen=True, eq=False)
class Sighting:
    """One object as it would look with nothing in front of it."""

    id: int
    placed: Placed
    vertices: Array  # in the object's frame
    box: Box  # may reach outside the picture
    area: int  # inside the picture
    truncation: float  # the share of its outline that is outside the picture


@dataclass(frozen=True, eq=False)
class Maps:
    depth: Array  # (H, W) metres; infinite where nothing is hit
    ids: Array  # (H, W); 0 where nothing is hit
    body_parts: Array  # (H, W) BodyPart; 0 where there is no person


def segment_ids(scene: Scene) -> list[int]:
    """For each instance. A thing has its own id; stuff of one class shares one."""
    first: dict[Category, int] = {}
    return [
        number if instance.category.is_thing else first.setdefault(instance.category, number)
        for number, instance in enumerate(scene.instances, 1)
    ]


class Tracer:
    """Keeps what does not change over a shot: rigid geometry, and a still camera's view of it."""

    def __init__(self, scene: Scene) -> None:
        self._ids = segment_ids(scene)
        scenery = [
            (number, Part(part.mesh.placed(instance.world_from_object.values[0]), part.material))
            for number, instance in zip(self._ids, scene.instances)
            if _is_scenery(instance)
            for part in instance.parts
        ]
        self._scenery = Solid([part for _, part in scenery]) if scenery else None
        sizes = [len(part.mesh.faces) for _, part in scenery]
        self._scenery_ids = np.repeat([*(number for number, _ in scenery), 0], [*sizes, 1]).astype(
            np.uint32
        )
        self._prototypes: dict[tuple[Part, ...], Solid] = {}
        self._backgrounds: dict[Camera, tuple[Transform, Array, Array]] = {}

    def trace(self, snapshot: Snapshot, camera: Camera) -> tuple[Maps, list[Sighting]]:
        """The maps, and a sighting of each thing that lies in the picture, hidden or not."""
        world_from_camera = camera.world_from_camera.at(snapshot.time)
        depth, ids = self._background(camera, world_from_camera)
        maps = Maps(depth.copy(), ids.copy(), np.zeros(depth.shape, np.uint8))
        sightings = []
        for number, placed in zip(self._ids, snapshot.placed):
            if not _is_scenery(placed.instance):
                object_from_camera = placed.world_from_object.inverse() @ world_from_camera
                view = _View(self._solid(placed), camera.lens, object_from_camera)
                box = view.box()
                area = _draw(maps, view, box, number, placed.instance)
                if area and placed.instance.category.is_thing:
                    sightings.append(
                        Sighting(
                            number, placed, view.solid.vertices, box, area, view.truncation(box)
                        )
                    )
        return maps, sightings

    def _solid(self, placed: Placed) -> Solid:
        parts = placed.instance.parts
        if placed.vertices is not None:
            return Solid(parts, placed.vertices)
        if parts not in self._prototypes:
            self._prototypes[parts] = Solid(parts)
        return self._prototypes[parts]

    def _background(self, camera: Camera, world_from_camera: Transform) -> tuple[Array, Array]:
        kept = self._backgrounds.get(camera)
        if kept is None or kept[0] is not world_from_camera:
            width, height = camera.lens.resolution
            depth, faces = (
                np.full((height, width), np.inf, np.float32),
                np.full((height, width), -1),
            )
            if self._scenery:
                depth, faces = _View(self._scenery, camera.lens, world_from_camera).cast(
                    (0, 0, width, height)
                )
            kept = self._backgrounds[camera] = world_from_camera, depth, self._scenery_ids[faces]
        return kept[1:]


def _is_scenery(instance: Instance) -> bool:
    return instance.is_static and not instance.category.is_thing


@dataclass(frozen=True, eq=False)
class _View:
    solid: Solid
    lens: Lens
    solid_from_camera: Transform

    def box(self) -> Box:
        """The pixels whose centres the solid may cover, in the picture or beyond it."""
        size = np.array(self.lens.resolution)
        points = self.solid_from_camera.inverse().apply(self.solid.vertices)
        pixels = self.lens.project(points)
        behind = np.isnan(pixels[:, 0])
        if behind.all():
            return 0, 0, 0, 0
        if behind.any():  # It passes the camera, and so runs off the sides that it passes on.
            pixels = np.vstack([pixels[~behind], np.copysign(np.inf, points[behind, :2])])
            pixels = pixels.clip(-size, 2 * size - 1)
        low, high = np.ceil(pixels.min(axis=0) - 1e-3), np.floor(pixels.max(axis=0) + 1e-3) + 1
        return int(low[0]), int(low[1]), int(high[0]), int(high[1])

    def cast(self, box: Box) -> tuple[Array, Array]:
        """Depth and face at each pixel of a box that is not empty."""
        left, top, right, bottom = box
        bands = np.array_split(
            np.arange(top, bottom), (right - left) * (bottom - top) // _RAYS_AT_ONCE + 1
        )
        hits = (self._cast_grid(np.arange(left, right), rows) for rows in bands)
        depth, faces = zip(*((band.distance, band.face) for band in hits))
        return np.concatenate(depth).reshape(-1, right - left), np.concatenate(faces).reshape(
            -1, right - left
        )

    def truncation(self, box: Box) -> float:
        if _clipped(box, self.lens) == box:
            return 0.0
        (left, top, right, bottom), (width, height) = box, self.lens.resolution
        shares = (np.arange(_TRUNCATION_GRID) + 0.5) / _TRUNCATION_GRID
        columns, rows = left + shares * (right - left), top + shares * (bottom - top)
        covered = self._cast_grid(columns - 0.5, rows - 0.5).face >= 0
        inside = np.outer((rows >= 0) & (rows < height), (columns >= 0) & (columns < width)).ravel()
        return float((covered & ~inside).sum() / max(int(covered.sum()), 1))

    def _cast_grid(self, columns: Array, rows: Array) -> Hits:
        pixels = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
        rays = self.solid_from_camera.rotate(self.lens.directions(pixels))
        return self.solid.cast(self.solid_from_camera.translation, rays)


def _clipped(box: Box, lens: Lens) -> Box:
    width, height = lens.resolution
    return max(box[0], 0), max(box[1], 0), min(box[2], width), min(box[3], height)


def _draw(maps: Maps, view: _View, box: Box, number: int, instance: Instance) -> int:
    """Writes an instance into the maps where it is nearest. Returns its unhidden area."""
    left, top, right, bottom = inside = _clipped(box, view.lens)
    if left >= right or top >= bottom:
        return 0
    depth, faces = view.cast(inside)
    window = np.s_[top:bottom, left:right]
    nearest = depth < maps.depth[window]
    maps.depth[window][nearest] = depth[nearest]
    maps.ids[window][nearest] = number
    maps.body_parts[window][nearest] = 0
    if isinstance(instance.shape, Performance):
        figure = instance.shape.figure
        corners = figure.mesh.faces[faces[nearest], 0]
        maps.body_parts[window][nearest] = figure.body_parts[corners]
    return int((faces >= 0).sum())
