"""Depth as a continuous-wave time-of-flight camera measures it."""

import cv2
import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.sensors.camera import Camera
from synthgen.sensors.infrared import infrared_band

_UNAMBIGUOUS_RANGE = 7.5  # half the wavelength at 20 MHz
# Chosen so that skin a metre away is measured to about 3 mm, and black trim to about 1 cm.
_ELECTRONS = 300_000  # for a radiance of 1
_READ_NOISE = 150.0  # electrons
_JITTER = 0.001
_WORST_ERROR = 0.06  # The camera drops a pixel that is less certain than this.
_SATURATION = 12.0  # of exposed radiance
_SPREAD = np.array([0.08, 0.84, 0.08], np.float32)  # of a pixel over its neighbours
_WHITEST = 0.65  # infrared albedo


def measured_depth(
    exposed: Array, depth: Array, camera: Camera, gain: float, rng: np.random.Generator
) -> Array:
    """(H, W) in the same kind as the true `depth`; infinite where the camera drops a pixel."""
    is_near = depth < _UNAMBIGUOUS_RANGE
    metres = np.where(is_near, depth, _UNAMBIGUOUS_RANGE).astype(np.float32)
    radiance = np.maximum(infrared_band(exposed), 0).astype(np.float32) / gain
    intensity = camera.illuminator.intensity[0] if camera.illuminator else 0
    # Light beyond what the lamp can account for is daylight, which brings noise and no signal.
    signal = np.minimum(radiance, _WHITEST * intensity / np.pi / metres**2) * is_near
    # A pixel on an edge sums both sides' echoes, and so flies between them.
    per_metre = 2 * np.pi / _UNAMBIGUOUS_RANGE
    real, imaginary = (
        cv2.sepFilter2D(signal * wave(metres * per_metre), -1, _SPREAD, _SPREAD)
        for wave in (np.cos, np.sin)
    )
    amplitude = np.maximum(np.hypot(real, imaginary) * _ELECTRONS, 1e-6)
    error = np.sqrt(radiance * _ELECTRONS + _READ_NOISE**2) / amplitude / per_metre
    measured = np.arctan2(imaginary, real) % (2 * np.pi) / per_metre
    measured += np.hypot(error, _JITTER) * rng.standard_normal(depth.shape, np.float32)
    is_kept = is_near & (error < _WORST_ERROR) & (radiance * gain < _SATURATION) & (measured > 0)
    return np.where(is_kept, measured, np.inf)
