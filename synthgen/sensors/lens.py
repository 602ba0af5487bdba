"""Lenses, in OpenCV's conventions: x right, y down, z forward, pixel centres at integers."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from synthgen.geometry.vectors import Array


class Lens(Protocol):
    """What labels and exports need of a lens."""

    model: ClassVar[str]
    depth_kind: ClassVar[str]

    @property
    def resolution(self) -> tuple[int, int]:
        """Width and height."""

    @property
    def matrix(self) -> Array:
        """OpenCV's K."""

    @property
    def distortion(self) -> tuple[float, ...]:
        """OpenCV's coefficients for this model."""

    def project(self, points: Array) -> Array:
        """(N, 2) pixels of (N, 3) camera-frame points; NaN where the lens cannot see."""

    def directions(self, pixels: Array) -> Array:
        """(N, 3) rays through (N, 2) pixels, scaled so that depth times ray is the point."""


@dataclass(frozen=True)
class Pinhole:
    resolution: tuple[int, int]
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]

    model: ClassVar[str] = "pinhole"
    depth_kind: ClassVar[str] = "z"

    @staticmethod
    def from_fov(resolution: tuple[int, int], horizontal_fov: float) -> "Pinhole":
        width, height = resolution
        focal = float(width / 2 / np.tan(horizontal_fov / 2))
        return Pinhole(resolution, (focal, focal), ((width - 1) / 2, (height - 1) / 2))

    @property
    def matrix(self) -> Array:
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)

    @property
    def distortion(self) -> tuple[float, ...]:
        return (0.0,) * 5

    def project(self, points: Array) -> Array:
        depth = np.where(points[:, 2:] > 1e-4, points[:, 2:], np.nan)
        return points[:, :2] / depth * self.focal_px + self.centre_px

    def directions(self, pixels: Array) -> Array:
        rays = np.ones((len(pixels), 3))
        rays[:, :2] = (pixels - np.array(self.centre_px)) / self.focal_px
        return rays
