"""A view's camera and rig, as they were stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from synthgen.dataset.objects import Record
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.sensors.camera import Stereo
from synthgen.sensors.lens import Lens, stored_lens


def stored_transform(matrix: Any) -> Transform:
    values = np.array(matrix, float)
    return Transform(values[:3, :3], values[:3, 3])


@dataclass(frozen=True, eq=False)
class ViewCamera:
    """In OpenCV's conventions: x right, y down, z forward, pixel centres at integers."""

    record: Record  # as stored
    resolution: tuple[int, int]

    @property
    def name(self) -> str:
        return self.record["name"]

    @property
    def model(self) -> str:
        """`pinhole` or `fisheye`."""
        return self.record["model"]

    @property
    def K(self) -> Array:
        return np.array(self.record["K"])

    @property
    def distortion(self) -> Array:
        return np.array(self.record["distortion"])

    @property
    def camera_from_world(self) -> Transform:
        return stored_transform(self.record["camera_from_world"])

    @property
    def world_from_camera(self) -> Transform:
        return self.camera_from_world.inverse()

    @property
    def stereo(self) -> Stereo | None:
        return Stereo(**pair) if (pair := self.record["stereo"]) else None

    @cached_property
    def lens(self) -> Lens:
        return stored_lens(self.model, self.resolution, self.K, self.record["distortion"])

    def project(self, points: ArrayLike) -> Array:
        """(N, 2) pixels of (N, 3) camera-frame points; NaN where the lens cannot see."""
        return self.lens.project(np.asarray(points, float).reshape(-1, 3))

    def unproject(self, pixels: ArrayLike, depth: ArrayLike) -> Array:
        """(N, 3) camera-frame points at (N, 2) pixels and their (N,) values of the depth map."""
        rays = self.lens.directions(np.asarray(pixels, float).reshape(-1, 2))
        return rays * np.reshape(depth, (-1, 1))


@dataclass(frozen=True, eq=False)
class ViewRig:
    """What carries the cameras. Its x is forward, y left and z up, from a point on the ground."""

    record: Record  # as stored

    @property
    def world_from_rig(self) -> Transform:
        return stored_transform(self.record["world_from_rig"])

    @property
    def speed(self) -> float | None:
        """Metres a second; None in stills."""
        return self.record["speed"]

    @property
    def yaw_rate(self) -> float | None:
        """Radians a second, anticlockwise; None in stills."""
        return self.record["yaw_rate"]

    @property
    def gps(self) -> dict[str, float]:
        """`latitude`, `longitude` and `heading_deg`."""
        return self.record["gps"]


@dataclass(frozen=True, eq=False)
class Scan:
    """One sweep of a LiDAR, whose x is forward, y left and z up."""

    points: Array  # (N,) records: xyz, intensity, time, beam, category_id, id, body_part
    lidar_from_world: Transform
