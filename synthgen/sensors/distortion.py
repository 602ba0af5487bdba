"""OpenCV's radial-tangential distortion of the plane z = 1, and its inverse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthgen.geometry.vectors import Array

TABLE_ROWS = 4096
_WIDEST = np.radians(87)
_TOLERANCE = 1e-7  # a thousandth of a pixel at a focal length of 10,000
_NEWTON_STEPS = 16
_BATCH = 16384  # of points, whose arrays then stay in the processor's cache


def leading(holds: Array) -> Array:
    """True for the first row, and on until `holds` first fails."""
    return np.logical_and.accumulate(np.append(True, holds[1:]))


@dataclass(frozen=True)
class RadialTangential:
    """Both ways give NaN beyond the disc on which the distortion is one to one."""

    k1: float
    k2: float
    p1: float
    p2: float
    k3: float = 0.0
    k4: float = 0.0
    k5: float = 0.0
    k6: float = 0.0

    def apply(self, x: Array, y: Array) -> tuple[Array, Array]:
        square = x * x + y * y
        square[square > self._table[1][-1] ** 2] = np.nan
        scale = self._radial(square)[0] + 2 * (self.p1 * y + self.p2 * x)
        return x * scale + self.p2 * square, y * scale + self.p1 * square

    def undo(self, x: Array, y: Array) -> tuple[Array, Array]:
        plain = np.empty((2, len(x)))
        for start in range(0, len(x), _BATCH):
            batch = np.s_[start : start + _BATCH]
            plain[:, batch] = self._solved(x[batch], y[batch])
        return plain[0], plain[1]

    def _solved(self, seen_x: Array, seen_y: Array) -> Array:
        """Newton's method, from where the radial terms alone would put each point."""
        seen_radius = np.maximum(np.sqrt(seen_x * seen_x + seen_y * seen_y), 1e-12)
        scale = np.interp(seen_radius, *self._table) / seen_radius
        x, y = seen_x * scale, seen_y * scale
        plain, pending = np.full((2, len(x)), np.nan), np.arange(len(x))
        for _ in range(_NEWTON_STEPS):
            dx, dy = self._step(x, y, seen_x, seen_y)
            x, y = x - dx, y - dy
            is_inside = x * x + y * y <= self._table[1][-1] ** 2
            is_moving = dx * dx + dy * dy > _TOLERANCE  # The error left is the step squared.
            done, going = is_inside & ~is_moving, is_inside & is_moving
            plain[0, pending[done]], plain[1, pending[done]] = x[done], y[done]
            if not going.any():
                break
            x, y, seen_x, seen_y, pending = (a[going] for a in (x, y, seen_x, seen_y, pending))
        return plain

    def _step(self, x: Array, y: Array, seen_x: Array, seen_y: Array) -> tuple[Array, Array]:
        square = x * x + y * y
        radial, slope = self._radial(square)
        scale = radial + 2 * (self.p1 * y + self.p2 * x)
        miss_x = x * scale + self.p2 * square - seen_x
        miss_y = y * scale + self.p1 * square - seen_y
        # The Jacobian is symmetric.
        xx = scale + 2 * x * (slope * x + 2 * self.p2)
        yy = scale + 2 * y * (slope * y + 2 * self.p1)
        xy = 2 * (slope * x * y + self.p1 * x + self.p2 * y)
        determinant = xx * yy - xy * xy
        return (yy * miss_x - xy * miss_y) / determinant, (xx * miss_y - xy * miss_x) / determinant

    def _radial(self, square: Array) -> tuple[Array, Array]:
        """The radial factor, and its derivative by the squared radius."""
        above, above_slope = _cubic(square, self.k1, self.k2, self.k3)
        if not (self.k4 or self.k5 or self.k6):
            return above, above_slope
        below, below_slope = _cubic(square, self.k4, self.k5, self.k6)
        factor = above / below
        return factor, (above_slope - factor * below_slope) / below

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """Distorted radii and plain ones, as far as the Jacobian is positive definite."""
        radii = np.tan(np.linspace(0, _WIDEST, TABLE_ROWS))
        factor, slope = self._radial(radii**2)
        least_stretch = np.minimum(factor, factor + 2 * slope * radii**2)
        most_tangential = 6 * np.hypot(self.p1, self.p2) * radii
        kept = leading((least_stretch - most_tangential) * (1 + radii**2) > 0.02)
        return (radii * factor)[kept], radii[kept]


def _cubic(x: Array, first: float, second: float, third: float) -> tuple[Array, Array]:
    return 1 + x * (first + x * (second + x * third)), first + x * (2 * second + x * (3 * third))
