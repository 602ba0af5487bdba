"""Samples from the last few views, carried into a new one by their exact depth.

A sample counts as far as its point lies on the new pixel's ray, on something that stands still, and
under light that has not changed. It is then scaled to the new view's own light, so that no shadow
or beam can lag.
"""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from synthgen.geometry.vectors import Array, dot, norm
from synthgen.labels.viewpoint import Viewpoint
from synthgen.surfaces.colour import luminance

_VIEWS, _PIXELS = 8, 12_000_000  # kept at most
_SLIP_PX = 0.6
_TEST_PX, _TEST_DEVIATIONS = 5, (2.5, 4.0)
_LIGHT_PX = 31


@dataclass(frozen=True, eq=False)
class Sight:
    """Where each pixel's ray ends."""

    viewpoint: Viewpoint
    points: Array  # (H, W, 3) in the world
    moves: Array  # (H, W) bool

    @property
    def eye(self) -> Array:
        return self.viewpoint.camera_from_world.inverse().translation.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Loan:
    """What an earlier view has for each pixel of a new one."""

    passes: Array  # that view's own
    pixels: Array  # (H, W, 2) in it
    samples: Array  # (H, W) that they are worth


class History:
    def __init__(self) -> None:
        self._views: deque[tuple[Sight, Array, int]] = deque(maxlen=_VIEWS)

    def add(self, sight: Sight, passes: Array, samples: int) -> None:
        self._views.append((sight, passes, samples))
        while sum(view[0].moves.size for view in self._views) > _PIXELS:
            self._views.popleft()

    def loans(self, sight: Sight) -> list[Loan]:
        rays = sight.points - sight.eye
        ranges = np.maximum(norm(rays), 1e-6)
        bearings = rays / ranges[..., None]
        return [_loan(sight, bearings, ranges, *view) for view in self._views]


def _loan(
    new: Sight, bearings: Array, ranges: Array, old: Sight, passes: Array, samples: int
) -> Loan:
    lens, old_lens = new.viewpoint.camera.lens, old.viewpoint.camera.lens
    pixels = old_lens.project(old.viewpoint.captured(new.points.reshape(-1, 3))[0])
    pixels = np.nan_to_num(pixels, nan=-1).clip(-1, 30_000).round().astype(np.int16)
    pixels = pixels.reshape(*ranges.shape, 2)
    is_usable = ~old.moves | (old.viewpoint.time == new.viewpoint.time)
    is_usable = _fetched(is_usable.view(np.uint8), pixels).view(bool)
    if old.viewpoint.time != new.viewpoint.time:
        is_usable &= ~new.moves
    points = _fetched(old.points, pixels)
    rays = points - new.eye
    along = dot(rays, bearings)
    aside = rays - along[..., None] * bearings
    slip = dot(aside, aside) * (lens.focal_px[0] / _SLIP_PX / np.maximum(along, 1e-3)) ** 2
    # A pixel that covered more of the surface than the new one does would blur it.
    coarser = norm(points - old.eye) / ranges * np.float32(lens.focal_px[0] / old_lens.focal_px[0])
    worth = np.exp(-slip) / np.maximum(coarser, 1) ** 4
    return Loan(passes, pixels, samples * is_usable * worth.astype(np.float32))


def pooled(passes: Array, samples: int, loans: list[Loan], gain: float) -> Array:
    """(3, H, W, 3) passes of that many samples, averaged with those on loan."""
    own, lent = _brightness(passes[0], gain), np.zeros_like(passes)
    total = np.zeros(own.shape, np.float32)
    for loan in loans:
        fetched = [_fetched(layer, loan.pixels) for layer in loan.passes]
        weights = loan.samples * _unchanged(own, _brightness(fetched[0], gain), loan.samples)
        for layer, values in zip(lent, fetched):
            layer += values * weights[..., None]
        total += weights
    light, old_light = (
        cv2.blur(sums, (_LIGHT_PX, _LIGHT_PX)) + np.float32(1e-3 / gain)
        for sums in (passes[0] * total[..., None], lent[0])
    )
    lent[0] *= light / old_light
    return (passes * samples + lent) / (samples + total)[..., None]


def _unchanged(own: Array, other: Array, weights: Array) -> Array:
    """From 1 where two noisy pictures differ by their noise alone, to 0 near where they do more."""
    size, counted = (_TEST_PX, _TEST_PX), (weights > 0.05 * weights.max()).astype(np.float32)
    difference = (own - other) * counted
    total, squares = (
        cv2.boxFilter(v, -1, size, normalize=False) for v in (difference, difference**2)
    )
    deviations = cv2.dilate(np.abs(total) / np.sqrt(np.maximum(squares, 0) + 2e-3), np.ones(size))
    low, high = _TEST_DEVIATIONS
    return np.clip((high - deviations) / (high - low), 0, 1)


def _brightness(radiance: Array, gain: float) -> Array:
    return (luminance(radiance) * gain).astype(np.float32)


def _fetched(picture: Array, pixels: Array) -> Array:
    """0 outside it."""
    return cv2.remap(picture, pixels, None, cv2.INTER_NEAREST)
