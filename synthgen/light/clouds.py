"""An open sky: clouds on a level layer, and haze towards the horizon. All chosen by eye."""

import cv2
import numpy as np

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.light.lighting import Haze, Sky
from synthgen.light.sky import airlight, sunlight
from synthgen.surfaces.colour import luminance
from synthgen.surfaces.texture import noise

_LAYER_PX = 512
_GRAINS_PX = (26, 11, 5, 2.2, 1)
_HAZE_DEPTH = 120  # metres, straight up


def clouded(clear: Array, directions: Array, sky: Sky, rng: np.random.Generator) -> Array:
    """(H, W, 3) radiance in these upward directions, from what it would be without clouds."""
    layer = sum(noise(rng, (_LAYER_PX,) * 2, grain) * grain**0.75 for grain in _GRAINS_PX)
    layer = (layer / np.std(layer)).astype(np.float32)
    height = directions[..., 2]
    # The earth's curve keeps the layer from crowding without end at the horizon.
    at = (directions[..., :2] * (rng.uniform(45, 110) / (height + 0.14))[..., None]).astype("f4")

    def thickness(towards_sun_px: float) -> Array:
        moved = at + np.float32(towards_sun_px) * sky.sun_direction[:2].astype(np.float32)
        return cv2.remap(layer, moved, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)

    edge = lerp(rng.uniform(0.2, 2.2), -2.6, np.sqrt(sky.overcast) * sky.overcast**0.25)
    depth = thickness(0) - edge
    cover = smoothstep(0, 0.9, depth) * smoothstep(0, 0.12, height)
    lit = np.clip(0.6 + 0.45 * (thickness(0) - thickness(4)) - 0.16 * depth, 0.05, 1)
    grey = lerp(luminance(clear)[..., None], clear, 0.15 + 0.85 * sky.overcast)
    bright = grey * (1.05 + 0.35 * lit - 0.06 * np.clip(depth, 0, 5))[..., None]
    return lerp(clear, bright + 0.13 * sunlight(sky) * lit[..., None], cover[..., None])


def hazed(radiance: Array, directions: Array, sky: Sky, haze: Haze) -> Array:
    path = _HAZE_DEPTH / np.maximum(directions[..., 2:], 1e-3)
    return lerp(airlight(sky, haze), radiance, np.exp(-haze.extinction * path))
