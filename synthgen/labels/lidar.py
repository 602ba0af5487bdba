"""A spinning LiDAR's labelled points, as they would be after perfect motion compensation."""

import numpy as np

from synthgen.config.sensing import LidarOptions
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, dot, unit
from synthgen.labels.bundle import Bundle
from synthgen.labels.caster import Struck
from synthgen.labels.tracer import Tracer, body_parts, grouped
from synthgen.scene.scene import Rig, Snapshot

POINT = np.dtype([
    ("xyz", "<f4", 3), ("intensity", "<f4"), ("time", "<f4"), ("beam", "u1"),
    ("category_id", "<u2"), ("id", "<u4"), ("body_part", "u1"),
])  # fmt: skip

# Elevations, the step of azimuth and the range of Velodyne's VLP-16 and HDL-64E.
_MODELS = {
    "vlp16": (np.arange(-15.0, 16, 2), 0.2, 100),
    "hdl64": (np.r_[np.linspace(-24.71, -8.95, 32), np.linspace(-8.52, 2.02, 32)], 0.17, 120),
    "table": (np.empty(0), 0.2, 100),
}
_TURN_TIME = 0.1
_FAINTEST = 0.1  # the intensity that is still seen at full range; chosen by eye
_FAINT_LOSSES = 10  # times `dropout`, at that limit


class Lidar:
    def __init__(self, options: LidarOptions, rig: Rig, tracer: Tracer) -> None:
        elevations, step_deg, max_range = _MODELS[options.model]
        elevations = np.radians(options.beams_deg or elevations)
        self._options, self._tracer, self._range = options, tracer, options.max_range or max_range
        mount = Transform.at(options.position or rig.lidar_position)
        self.world_from_lidar = rig.world_from_rig.map(lambda pose: pose @ mount)
        # It turns clockwise, and faces forward at the frame's time.
        firings = round(360 / (options.step_deg or step_deg))
        self._turns = np.arange(firings) / firings - 0.5
        self._beams = np.argsort(elevations, kind="stable")
        azimuth, elevation = np.meshgrid(-2 * np.pi * self._turns, elevations[self._beams])
        level = np.cos(elevation)
        rays = np.dstack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])
        self._bundle = Bundle(rays)

    def scan(self, snapshot: Snapshot, rng: np.random.Generator) -> Array:
        """(N,) of POINT, in the order of firing."""
        bundle, options = self._bundle, self._options
        struck = self._tracer.caster.cast(
            snapshot.placed, bundle, self.world_from_lidar, snapshot.time
        )
        returned = bundle.exists & (struck.distance <= self._range)
        intensity = self._intensity(snapshot, struck, returned)
        rays = bundle.grid(np.arange(len(returned))).T.ravel()
        errors, luck = rng.standard_normal(len(rays)), rng.random(len(rays))
        ranges = np.where(returned, struck.distance, 0)[rays]
        faintness = _FAINTEST / np.maximum(intensity[rays], 1e-3) * (ranges / self._range) ** 2
        loss = options.dropout * (1 + (_FAINT_LOSSES - 1) * np.minimum(faintness, 1))
        kept = returned[rays] & (luck >= loss)
        rays, ranges = rays[kept], np.maximum(ranges + options.range_noise * errors, 0)[kept]

        points, instances = np.zeros(len(rays), POINT), struck.instance[rays]
        rows, columns = divmod(bundle.cells[rays], bundle.shape[1])
        categories = np.array([item.instance.category for item in snapshot.placed])
        points["xyz"] = bundle.directions[rays] * ranges[:, None]
        points["intensity"], points["beam"] = intensity[rays], self._beams[rows]
        points["time"] = self._turns[columns] * _TURN_TIME
        points["category_id"], points["id"] = categories[instances], self._tracer.ids[instances]
        points["body_part"] = body_parts(snapshot.placed, instances, struck.face[rays])
        return points

    def _intensity(self, snapshot: Snapshot, struck: Struck, returned: Array) -> Array:
        """Albedo times the cosine of incidence."""
        intensity = np.zeros(len(returned))
        world_from_lidar = self.world_from_lidar.at(snapshot.time)
        for index, rays in grouped(struck.instance, returned):
            placed, faces = snapshot.placed[index], struck.face[rays]
            solid = self._tracer.caster.solid(placed)
            normals = unit(Mesh(solid.mesh.vertices, solid.mesh.faces[faces]).face_normals())
            object_from_lidar = placed.world_from_object.inverse() @ world_from_lidar
            facing = dot(normals, object_from_lidar.rotate(self._bundle.directions[rays]))
            intensity[rays] = np.minimum(solid.albedos[faces] * np.abs(facing), 1)
        return intensity
