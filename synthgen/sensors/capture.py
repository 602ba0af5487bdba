"""From the light that was rendered to the picture that a real camera would deliver."""

from functools import lru_cache

import cv2
import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.sensors.camera import Camera
from synthgen.sensors.defocus import defocused
from synthgen.sensors.develop import develop
from synthgen.sensors.infrared import FILTER_LOSS, infrared_band
from synthgen.sensors.lens import Lens, grid_directions
from synthgen.sensors.sensor import Sensor

# Electrons for an exposed radiance of 1. Middle grey has a signal-to-noise ratio of 32 dB in the
# sun and 19 dB at a gain of 300, which is a lit street at night. Chosen by eye.
_MOST_ELECTRONS, _FEWEST_ELECTRONS, _ELECTRONS_TIMES_GAIN = 12_000, 150, 200_000
_READ_NOISE = 3.0  # electrons
_COLOUR_NOISE = 0.6  # what demosaicing leaves of it, beside the noise in brightness
# Wien's law: the change in the logarithm of red, green and blue for one mired.
_PER_MIRED = 0.014388 * (1 / 0.55 - 1 / np.array([0.61, 0.55, 0.465], np.float32))


def capture(
    exposed: Array, depth: Array, camera: Camera, gain: float, rng: np.random.Generator
) -> Array:
    """(H, W, 3) 8-bit sRGB, from radiance times `gain` and the labels' (H, W) depth."""
    sensor, lens = camera.sensor, camera.lens
    light = np.maximum(infrared_band(exposed)[..., None] if sensor.infrared else exposed, 0)
    light = defocused(light.astype(np.float32, copy=False), depth, lens, sensor)
    light *= _response(lens, sensor)
    if sensor.noise:
        light += _noise(light, sensor, gain, rng)
    picture = develop(light)
    if sensor.compression_quality:
        picture = _compressed(picture, sensor.compression_quality)
    if not lens.is_rectilinear:
        picture[_blind(lens)] = 0
    return picture.repeat(3, axis=-1) if sensor.infrared else picture


@lru_cache(8)
def _blind(lens: Lens) -> Array:
    width, height = lens.resolution
    return np.isnan(grid_directions(lens, np.arange(width), np.arange(height))[..., 0])


@lru_cache(8)
def _response(lens: Lens, sensor: Sensor) -> Array:
    """Vignetting and white balance, as a factor for each pixel and channel."""
    x, y = (
        (np.arange(size, dtype=np.float32) - centre) / focal
        for size, centre, focal in zip(lens.resolution, lens.centre_px, lens.focal_px)
    )
    squares = x * x + (y * y)[:, None]
    if not lens.is_rectilinear:
        squares[_blind(lens)] = 0
    falloff = np.exp2(-sensor.vignetting_stops * squares / squares.max())[..., None]
    return falloff if sensor.infrared else falloff * np.exp(sensor.white_balance_mired * _PER_MIRED)


def _noise(light: Array, sensor: Sensor, gain: float, rng: np.random.Generator) -> Array:
    """The more gain a picture needed, the fewer electrons it is made of."""
    gain *= FILTER_LOSS if sensor.infrared else 1
    electrons = max(1 / (1 / _MOST_ELECTRONS + gain / _ELECTRONS_TIMES_GAIN), _FEWEST_ELECTRONS)
    height, width, channels = light.shape
    grain = rng.standard_normal((height, width, 1), np.float32)
    if channels == 3:
        # A Bayer mosaic samples colour at half the resolution.
        colour = rng.standard_normal((height // 2, width // 2, 3), np.float32) * _COLOUR_NOISE
        grain = cv2.merge([grain] * 3) + cv2.resize(colour, (width, height))
    return grain * np.sqrt(light * electrons + _READ_NOISE**2) * (sensor.noise / electrons)


def _compressed(picture: Array, quality: int) -> Array:
    _, stream = cv2.imencode(".jpg", picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))
    return np.atleast_3d(cv2.imdecode(stream, cv2.IMREAD_UNCHANGED))[..., ::-1]
