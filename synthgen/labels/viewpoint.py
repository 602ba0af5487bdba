"""A camera at one frame. Under a rolling shutter, each row has an instant of its own."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from synthgen.geometry.transform import Transform, rotation, turned
from synthgen.geometry.vectors import Array, norm, unit
from synthgen.labels.bundle import Bundle
from synthgen.scene.kinematics import velocities
from synthgen.scene.scene import Scene
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Lens, grid_directions

_SKY_DEPTH = 1e6
_ROUNDS = 4  # of finding the row that sees a moving point
_GRIDS: WeakKeyDictionary[Lens, tuple[Array, Bundle]] = WeakKeyDictionary()  # gone with the shot


@dataclass(frozen=True, eq=False)
class Viewpoint:
    camera: Camera
    time: float
    rolls: bool

    @staticmethod
    def of(scene: Scene, camera: Camera, time: float) -> "Viewpoint":
        """Between stills nothing moves, so no shutter rolls."""
        return Viewpoint(camera, time, scene.frame_rate is not None and camera.readout_time > 0)

    @cached_property
    def camera_from_world(self) -> Transform:
        return self.camera.world_from_camera.at(self.time).inverse()

    @cached_property
    def velocities(self) -> tuple[Array, Array]:
        """Linear and angular, in its own frame."""
        return velocities(self.camera.world_from_camera, self.time)

    @cached_property
    def rays(self) -> tuple[Array, Array | None]:
        """(H, W, 3) directions and origins in the camera's frame; None if all start at zero."""
        directions = _grid(self.camera.lens)[0]
        if not (self.rolls and self.camera.world_from_camera.glides):
            return directions, None
        shifts, turns = self._moves(self._delays(np.arange(len(directions))))
        origins = np.broadcast_to(shifts[:, None], directions.shape)
        return directions @ turns.swapaxes(1, 2), origins

    @property
    def bundle(self) -> Bundle:
        directions, origins = self.rays
        return _grid(self.camera.lens)[1] if origins is None else Bundle(directions, origins)

    def points(self, depth: Array) -> Array:
        """(H, W, 3) in the world. The sky is put very far away."""
        directions, origins = self.rays
        seen = directions * np.minimum(depth, _SKY_DEPTH)[..., None]
        return self.camera_from_world.inverse().apply(seen if origins is None else seen + origins)

    def captured(self, points: Array, speeds: Array | float = 0.0) -> tuple[Array, Array]:
        """(N, 3) world points that have these velocities, in the camera's frame at the instant
        that their row is exposed, and (N,) how long after the frame's time that is."""
        start, delays = self.camera_from_world.apply(points), np.zeros(len(points))
        if not self.rolls:
            return start, delays
        seen, pace = start, self.camera_from_world.rotate(np.broadcast_to(speeds, start.shape))
        for _ in range(_ROUNDS):
            delays = np.nan_to_num(self._delays(self.camera.lens.project(seen)[:, 1]))
            shifts, turns = self._moves(delays)
            seen = turned(turns.swapaxes(1, 2), start + pace * delays[:, None] - shifts)
        return seen, delays

    def _delays(self, rows: Array) -> Array:
        share = (rows + 0.5) / self.camera.lens.resolution[1]
        # Rows go on beyond the picture, or a long triangle's corners would lean it too little.
        return np.clip(share - 0.5, -3, 3) * self.camera.readout_time

    def _moves(self, delays: Array) -> tuple[Array, Array]:
        linear, angular = self.velocities
        return delays[:, None] * linear, rotation(unit(angular), delays * norm(angular))


def _grid(lens: Lens) -> tuple[Array, Bundle]:
    if lens not in _GRIDS:
        columns, rows = map(np.arange, lens.resolution)
        directions = grid_directions(lens, columns, rows).astype(np.float32)
        _GRIDS[lens] = directions, Bundle(directions)
    return _GRIDS[lens]
