"""A thing as it would look with nothing in front of it and no edge to the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, norm, unit
from synthgen.labels.solid import Solid
from synthgen.sensors.lens import Lens

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are one past the end


@dataclass(frozen=True, eq=False)
class Outline:
    solid: Solid
    lens: Lens
    solid_from_camera: Transform
    points: Array  # (N, 3) vertices in the camera's frame, those on the outline among them
    known: Box  # round pixels that it is known to cover
    samples: int  # rays along each side, where shares are estimated

    @cached_property
    def _pixels(self) -> Array:
        return self.lens.project(self.points)

    @cached_property
    def box(self) -> Box:
        """The pixels whose centres it may cover, in the picture or beyond it."""
        size, pixels = np.array(self.lens.resolution), self._pixels
        unseen = np.isnan(pixels[:, 0])
        if unseen.any():  # It passes the camera, and so runs off the sides that it passes on.
            pixels = np.vstack([pixels[~unseen], np.copysign(np.inf, self.points[unseen, :2])])
            pixels = pixels.clip(-size, 2 * size - 1)
        low = np.minimum(np.ceil(pixels.min(axis=0) - 1e-3), self.known[:2])
        high = np.maximum(np.floor(pixels.max(axis=0) + 1e-3) + 1, self.known[2:])
        return int(low[0]), int(low[1]), int(high[0]), int(high[1])

    def truncation(self) -> float:
        """The share of it that is outside the picture: by area, or by solid angle where part of
        it is beyond all that the lens could show."""
        shares = (np.arange(self.samples) + 0.5) / self.samples
        if np.isnan(self._pixels).any():
            rays = self._fan(shares)
        elif self._inside == self.box:
            return 0.0
        else:
            left, top, right, bottom = self.box
            columns, rows = left + shares * (right - left), top + shares * (bottom - top)
            rays = self.lens.directions(_grid(columns, rows) - 0.5)
        covered = self._meets(rays)
        pixels = self.lens.project(rays[covered]) + 0.5
        inside = ((pixels >= 0) & (pixels < self.lens.resolution)).all(axis=1)
        return float((~inside).sum() / max(len(inside), 1))

    def visible_fraction(self, ids: Array, number: int, area: int) -> float:
        """Estimated on a grid of the picture's pixels, for a thing of that id and visible area."""
        left, top, right, bottom = self._inside
        columns, rows = (
            np.unique(np.linspace(low, high - 1, self.samples).round().astype(int))
            for low, high in ((left, right), (top, bottom))
        )
        pixels = _grid(columns, rows)
        seen = ids[pixels[:, 1], pixels[:, 0]] == number
        if not seen.any():
            return area / ((right - left) * (bottom - top))
        hidden = self._meets(self.lens.directions(pixels[~seen]))
        return float(seen.sum() / (seen.sum() + hidden.sum()))

    @property
    def _inside(self) -> Box:
        (left, top, right, bottom), (width, height) = self.box, self.lens.resolution
        return max(left, 0), max(top, 0), min(right, width), min(bottom, height)

    def _fan(self, shares: Array) -> Array:
        """Rays of equal solid angle, in a cone that holds the thing."""
        bearings = unit(self.points)
        axis = unit(bearings.mean(axis=0))
        widest = float((bearings @ axis).min())
        cosines, turns = _grid(1 - shares * (1 - widest if widest > 0 else 2), 2 * np.pi * shares).T
        sines = np.sqrt(1 - cosines**2)
        rays = np.column_stack([sines * np.cos(turns), sines * np.sin(turns), cosines])
        return rays @ basis(axis, np.eye(3)[np.abs(axis).argmin()]).T

    def _meets(self, rays: Array) -> Array:
        meets, exists = np.zeros(len(rays), bool), ~np.isnan(norm(rays))
        if exists.any():
            eye = self.solid_from_camera
            meets[exists] = self.solid.cast(eye.translation, eye.rotate(rays[exists])).face >= 0
        return meets


def _grid(columns: Array, rows: Array) -> Array:
    return np.column_stack([np.tile(columns, len(rows)), rows.repeat(len(columns))])
