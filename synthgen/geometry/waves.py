"""Smooth noise that can be read at any point and never repeats."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array, unit

_COUNT = 12


@dataclass(frozen=True, eq=False)
class Waves:
    """A sum of plane waves, of mean 0 and deviation 1."""

    frequencies: Array  # (dimensions, waves), radians a metre
    phases: Array

    @staticmethod
    def sample(rng: np.random.Generator, wavelength: ArrayLike, dimensions: int = 2) -> "Waves":
        """Within an octave of `wavelength`, which may differ from axis to axis."""
        directions = unit(rng.standard_normal((_COUNT, dimensions)))
        rates = 2 * np.pi * 2 ** rng.uniform(-1, 1, (_COUNT, 1)) / np.asarray(wavelength)
        return Waves((directions * rates).T, rng.uniform(0, 2 * np.pi, _COUNT))

    def __call__(self, points: Array) -> Array:
        """(...) at (..., dimensions) points."""
        # Single precision makes the sine ten times as fast.
        angles = (points @ self.frequencies + self.phases).astype(np.float32)
        return np.sin(angles) @ np.full(_COUNT, np.sqrt(2 / _COUNT), np.float32)
