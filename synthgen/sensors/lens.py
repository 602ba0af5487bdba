"""Lenses, in OpenCV's conventions: x right, y down, z forward, pixel centres at integers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from synthgen.config.camera import WIDEST_FISHEYE_DEG
from synthgen.geometry.vectors import Array
from synthgen.sensors.distortion import TABLE_ROWS, RadialTangential, leading

_NEAREST = 1e-4
_Z_DEPTH_LIMIT = np.radians(85)  # off axis; a fisheye that sees further has range for depth
_Z_RAY_LIMIT = np.radians(89)


@dataclass(frozen=True)
class Lens(ABC):
    resolution: tuple[int, int]  # width and height
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]
    distortion: tuple[float, ...]  # OpenCV's coefficients for the model

    model: ClassVar[str]

    @abstractmethod
    def project(self, points: Array) -> Array:
        """(N, 2) pixels of (N, 3) camera-frame points; NaN where the lens cannot see."""

    @abstractmethod
    def directions(self, pixels: Array) -> Array:
        """(N, 3) rays through (N, 2) pixels, scaled so that depth times ray is the point.

        NaN for a pixel that no light reaches.
        """

    @property
    def depth_kind(self) -> str:
        return "z"

    @property
    def is_rectilinear(self) -> bool:
        """Whether straight lines stay straight."""
        return False

    @property
    def matrix(self) -> Array:
        """OpenCV's K."""
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)

    @property
    def horizontal_fov(self) -> float:
        """Leaving distortion aside."""
        return 2 * float(np.arctan(self.resolution[0] / 2 / self.focal_px[0]))

    def resized(self, resolution: tuple[int, int]) -> Self:
        """With the same horizontal field. Another shape gains or loses rows at top and bottom."""
        if resolution == self.resolution:
            return self
        scale = resolution[0] / self.resolution[0]
        off_centre = np.array(self.centre_px) - _middle(self.resolution)
        cx, cy = (_middle(resolution) + scale * off_centre).tolist()
        focal = self.focal_px[0] * scale, self.focal_px[1] * scale
        return replace(self, resolution=resolution, focal_px=focal, centre_px=(cx, cy))

    def _normalised(self, pixels: Array) -> tuple[Array, Array]:
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return (pixels[:, 0] - cx) / fx, (pixels[:, 1] - cy) / fy

    def _pixels(self, x: Array, y: Array) -> Array:
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.column_stack([x * fx + cx, y * fy + cy])


@dataclass(frozen=True)
class Pinhole(Lens):
    distortion: tuple[float, ...] = (0.0,) * 5  # k1, k2, p1, p2, k3, and perhaps k4, k5, k6

    model: ClassVar[str] = "pinhole"

    @staticmethod
    def from_fov(resolution: tuple[int, int], horizontal_fov: float) -> "Pinhole":
        focal = float(resolution[0] / 2 / np.tan(horizontal_fov / 2))
        return Pinhole(resolution, (focal, focal), _middle(resolution))

    @property
    def is_rectilinear(self) -> bool:
        return not any(self.distortion)

    def project(self, points: Array) -> Array:
        depth = np.where(points[:, 2] > _NEAREST, points[:, 2], np.nan)
        x, y = points[:, 0] / depth, points[:, 1] / depth
        return self._pixels(x, y) if self.is_rectilinear else self._pixels(*self._warp.apply(x, y))

    def directions(self, pixels: Array) -> Array:
        x, y = self._normalised(pixels)
        if not self.is_rectilinear:
            x, y = self._warp.undo(x, y)
        return np.column_stack([x, y, np.where(np.isnan(x), np.nan, 1)])

    @cached_property
    def _warp(self) -> RadialTangential:
        return RadialTangential(*self.distortion)


@dataclass(frozen=True)
class Fisheye(Lens):
    """Kannala and Brandt's: the radius is an odd polynomial in the angle off axis."""

    distortion: tuple[float, ...] = (0.0,) * 4

    model: ClassVar[str] = "fisheye"

    @staticmethod
    def from_fov(resolution: tuple[int, int], horizontal_fov: float) -> "Fisheye":
        focal = float(resolution[0] / horizontal_fov)
        return Fisheye(resolution, (focal, focal), _middle(resolution))

    @property
    def horizontal_fov(self) -> float:
        return self.resolution[0] / self.focal_px[0]

    @cached_property
    def depth_kind(self) -> str:
        x, y = self._normalised(np.array([(0, 0), self.resolution]) - 0.5)
        corner = np.hypot(np.abs(x).max(), np.abs(y).max())
        widest = np.interp(corner, self._radius(self._angles), self._angles)
        return "range" if widest > _Z_DEPTH_LIMIT else "z"

    def project(self, points: Array) -> Array:
        x, y, z = points.T
        aside = np.hypot(x, y)
        angle = np.arctan2(aside, z)
        is_seen = (angle <= self._widest) & (np.hypot(aside, z) > _NEAREST)
        scale = np.where(is_seen, self._radius(angle) / np.maximum(aside, 1e-12), np.nan)
        return self._pixels(x * scale, y * scale)

    def directions(self, pixels: Array) -> Array:
        x, y = self._normalised(pixels)
        radius = np.maximum(np.sqrt(x * x + y * y), 1e-12)
        angle = np.interp(radius, self._radius(self._angles), self._angles, right=np.nan)
        angle[angle > self._widest] = np.nan
        if self.depth_kind == "z":
            scale, z = np.tan(angle) / radius, np.where(np.isnan(angle), np.nan, 1)
        else:
            scale, z = np.sin(angle) / radius, np.cos(angle)
        return np.column_stack([x * scale, y * scale, z])

    def _radius(self, angle: Array) -> Array:
        return angle * polyval(angle * angle, (1, *self.distortion))

    @cached_property
    def _angles(self) -> Array:
        """From the axis to the image circle, or to where the polynomial folds back."""
        angles = np.linspace(0, np.radians(WIDEST_FISHEYE_DEG / 2), TABLE_ROWS)
        return angles[leading(np.gradient(self._radius(angles), angles) > 0.02)]

    @property
    def _widest(self) -> float:
        return min(self._angles[-1], _Z_RAY_LIMIT if self.depth_kind == "z" else np.pi)


def stored_lens(
    model: str, resolution: Sequence[int], matrix: ArrayLike, distortion: Sequence[float]
) -> Lens:
    """From OpenCV's K and coefficients, as a dataset or a calibration holds them."""
    fx, _, cx, _, fy, cy, *_ = np.ravel(matrix).tolist()
    kind = {"pinhole": Pinhole, "fisheye": Fisheye}[model]
    return kind((resolution[0], resolution[1]), (fx, fy), (cx, cy), tuple(map(float, distortion)))


def _middle(resolution: tuple[int, int]) -> tuple[float, float]:
    return (resolution[0] - 1) / 2, (resolution[1] - 1) / 2


def grid_directions(lens: Lens, columns: Array, rows: Array) -> Array:
    """(rows, columns, 3) rays through a grid of pixel coordinates."""
    pixels = np.stack(np.meshgrid(columns, rows), axis=-1)
    return lens.directions(pixels.reshape(-1, 2)).reshape(len(rows), len(columns), 3)
