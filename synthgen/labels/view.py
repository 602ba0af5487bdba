"""Every label of one camera's view of one frame. docs/dataset.md describes the record."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from synthgen.config.schema import Config
from synthgen.geometry.vectors import Array, norm
from synthgen.labels.flow import forward_flow
from synthgen.labels.lidar import Lidar
from synthgen.labels.navigation import Navigator
from synthgen.labels.numbers import METRE_DIGITS, rounded
from synthgen.labels.objects import in_view, object_record
from synthgen.labels.tracer import Maps, Tracer
from synthgen.labels.viewpoint import Viewpoint
from synthgen.scene.kinematics import velocities
from synthgen.scene.scene import Scene, Snapshot, rig_of
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera

_AT_REST = 0.2  # metres a second, more than a standing person sways
_DEFAULTS, _UNSEEDED = Config(), Seed(0)


@dataclass(frozen=True, eq=False)
class ViewLabels:
    maps: Maps
    record: dict[str, Any]
    disparity: Array | None = None  # (H, W) pixels; 0 where nothing is hit
    flow: Array | None = None  # (H, W, 2) pixels; NaN where there is none
    points: Array | None = None  # the frame's LiDAR scan


class Labeller:
    """`config` asks for flow, LiDAR and navigation sensors, and `seed` gives their noise."""

    def __init__(self, scene: Scene, config: Config = _DEFAULTS, seed: Seed = _UNSEEDED) -> None:
        self._scene, self._config, self._seed = scene, config, seed
        self._tracer, rig = Tracer(scene), rig_of(scene)
        categories = [*(instance.category for instance in scene.instances), Category.SKY]
        self._categories = dict(zip(self._tracer.ids.tolist(), map(int, categories)))
        self._lidar = (
            None if config.lidar.model == "none" else Lidar(config.lidar, rig, self._tracer)
        )
        self._navigator = Navigator(
            rig.world_from_rig, scene.origin_deg, scene.frame_rate, config.navigation, seed
        )
        self._scanned: tuple[Snapshot, Array] | None = None

    def label(self, snapshot: Snapshot, camera: Camera) -> ViewLabels:
        trace, lens, time = self._tracer.trace(snapshot, camera), camera.lens, snapshot.time
        frame, view = self._scene.times.index(time), trace.viewpoint
        record: dict[str, Any] = {
            "time": time,
            "width": lens.resolution[0],
            "height": lens.resolution[1],
            "camera": self._camera(view),
            "depth_kind": lens.depth_kind,
            "rig": self._navigator.record(time) if self._scene.rig else None,
            "lidar": None,
            "attributes": in_view(self._scene.frame_attributes.at(time), view.camera_from_world),
            "segments": [
                {"id": n, "category_id": self._categories[n], "area": mask.area, "bbox": mask.bbox}
                for n, mask in trace.masks.items()
            ],
            "objects": [object_record(sighting, trace) for sighting in trace.sightings],
        }
        disparity = flow = points = None
        if camera.stereo:
            disparity = lens.matrix[0, 0] * camera.stereo.baseline / trace.maps.depth
        if self._config.labels.flow and frame + 1 < len(self._scene.times):
            flow = forward_flow(trace, snapshot, self._tracer.caster, self._scene.times[frame + 1])
        if self._lidar:
            points = self._scan(self._lidar, snapshot, frame)
            lidar_from_world = self._lidar.world_from_lidar.at(time).inverse()
            record["lidar"] = {
                "lidar_from_world": rounded(lidar_from_world.matrix, 10),
                "moving": self._under_way(time),
            }
            counts = np.bincount(points["id"], minlength=len(self._tracer.ids))
            for item in record["objects"]:
                item["lidar_points"] = int(counts[item["id"]])
        return ViewLabels(trace.maps, record, disparity, flow, points)

    def _scan(self, lidar: Lidar, snapshot: Snapshot, frame: int) -> Array:
        if self._scanned is None or self._scanned[0] is not snapshot:
            self._scanned = snapshot, lidar.scan(snapshot, self._seed.stream("lidar", frame))
        return self._scanned[1]

    def _under_way(self, time: float) -> list[int]:
        """The ids of all that travels at this instant, in view or not."""
        return [
            int(self._tracer.ids[index])
            for index in self._tracer.caster.movers
            if norm(velocities(self._scene.instances[index].world_from_object, time)[0]) > _AT_REST
        ]

    def _camera(self, view: Viewpoint) -> dict[str, Any]:
        camera, lens = view.camera, view.camera.lens
        record = {
            "name": camera.name,
            "model": lens.model,
            "K": lens.matrix.tolist(),
            "distortion": list(lens.distortion),
            "camera_from_world": rounded(view.camera_from_world.matrix, 10),
            "stereo": asdict(camera.stereo) if camera.stereo else None,
            "exposure_time": camera.exposure_time,
            "readout_time": camera.readout_time,
        }
        if self._scene.frame_rate:
            record["velocity"], record["angular_velocity"] = rounded(view.velocities, METRE_DIGITS)
        return record
