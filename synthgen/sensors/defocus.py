"""Depth of field, from the labels' depth. At a few samples a pixel, a traced one would be noisy."""

import cv2
import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.sensors.lens import Lens
from synthgen.sensors.sensor import Sensor

_STEP_PX = 2.0  # of the blur circle's diameter, from one slice to the next
_LAYERS_EACH_SIDE = 5
_WIDEST_SHARE = 0.05  # of the picture's width


def defocused(light: Array, depth: Array, lens: Lens, sensor: Sensor) -> Array:
    """Slices (H, W, channels) by depth, blurs each slice, and lays them from far to near."""
    if not sensor.aperture_mm:
        return light
    nearness = np.nan_to_num(1 / np.maximum(depth.astype(np.float32), 1e-3))
    circle = (nearness - 1 / sensor.focus) * (sensor.aperture_mm / 1000 * lens.focal_px[0])
    widest = min(float(np.abs(circle).max()), _WIDEST_SHARE * lens.resolution[0])
    if widest <= 1:
        return light
    step = widest / min(np.ceil(widest / _STEP_PX), _LAYERS_EACH_SIDE)
    layers = np.rint(np.clip(circle, -widest, widest) / step)
    # The last channel is coverage. Dividing by it fills in what nearer slices hide.
    covered = cv2.merge([light, np.ones_like(nearness)])
    stack = np.zeros_like(covered)
    for layer in range(int(layers.min()), int(layers.max()) + 1):
        _lay(stack, covered, (layers == layer).view(np.uint8), abs(layer) * step)
    return stack[..., :-1] / stack[..., -1:]


def _lay(stack: Array, covered: Array, mask: Array, diameter: float) -> None:
    left, top, across, down = cv2.boundingRect(mask)
    if not across:
        return
    reach = int(np.ceil(diameter / 2))
    window = np.s_[
        max(top - reach, 0) : top + down + reach, max(left - reach, 0) : left + across + reach
    ]
    layer = cv2.copyTo(covered[window], mask[window])
    if reach:
        layer = cv2.filter2D(layer, -1, _disc(diameter, reach))
    stack[window] = layer + stack[window] * (1 - layer[..., -1:])


def _disc(diameter: float, reach: int) -> Array:
    offsets = np.arange(-reach, reach + 1)
    weights = np.clip(diameter / 2 + 0.5 - np.hypot(offsets, offsets[:, None]), 0, 1)
    return weights / weights.sum()
