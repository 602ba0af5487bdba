"""Lines of sight through a stored view's pixels, in the camera's frame at the frame's time.

Under a rolling shutter each row looks from where the camera is at that row's instant. How things
move in the meantime is not stored, so what moves is allowed as far as it could have gone.
"""

import numpy as np

from synthgen.dataset.objects import Box3d, Object
from synthgen.dataset.view import View
from synthgen.geometry.transform import rotation, turned
from synthgen.geometry.vectors import Array, norm, unit

# Metres a second, beyond the camera's own speed: a kicking foot, and a car on a motorway.
_FASTEST_LIMB, _FASTEST_THING = 20, 70


def rolls(view: View) -> bool:
    return view.shot.frame_rate is not None and view.camera.record["readout_time"] > 0


def surface(view: View, pixels: Array, depth: Array) -> Array:
    """(N, 3) points at (N, 2) pixels and their (N,) depths."""
    origins, directions = _rays(view, pixels)
    return origins + directions * depth[:, None]


def depth_step(view: View, pixels: Array) -> Array:
    """(N,) metres along each pixel's ray that one step of the depth map stands for."""
    return view.record["depth_scale"] * norm(view.camera.lens.directions(pixels))


def pixels_off(view: View, pixels: Array, points: Array, slack: Array | float) -> Array:
    """(N,) roughly how many pixels each point is from its pixel's ray, less `slack` metres."""
    origins, directions = _rays(view, pixels)
    offsets = points - origins
    ranges = np.maximum(norm(offsets), 1e-9)
    metres = norm(offsets - unit(directions) * ranges[:, None]) - slack
    return metres / ranges * max(view.camera.lens.focal_px)


def drift(view: View, item: Object, pixels: Array) -> Array:
    """(N,) metres that a thing may move between the frame's time and each pixel's."""
    if not rolls(view) or item.id not in view.shot.moving:
        return np.zeros(len(pixels))
    own = _FASTEST_LIMB if item.is_person else _FASTEST_THING
    return np.abs(_delays(view, pixels)) * (own + norm(view.camera.record["velocity"]))


def beyond(box: Box3d, points: Array) -> Array:
    """(N,) how far each point is outside the box; negative within it."""
    return (np.abs((points - box.centre) @ box.camera_from_box) - box.size / 2).max(axis=1)


def is_inside(view: View, pixels: Array, margin: float = 0) -> Array:
    """(N,) whether each is at least `margin` within the outermost pixels' centres."""
    last = np.array([view.width - 1, view.height - 1])
    return ((pixels >= margin) & (pixels <= last - margin)).all(axis=1)


def _delays(view: View, pixels: Array) -> Array:
    return ((pixels[:, 1] + 0.5) / view.height - 0.5) * view.camera.record["readout_time"]


def _rays(view: View, pixels: Array) -> tuple[Array, Array]:
    directions = view.camera.lens.directions(pixels)
    if not rolls(view):
        return np.zeros(3), directions
    delays, spin = _delays(view, pixels), view.camera.record["angular_velocity"]
    turns = rotation(unit(spin), delays * norm(spin))
    return delays[:, None] * view.camera.record["velocity"], turned(turns, directions)
