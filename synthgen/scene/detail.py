"""How fine a person's mesh needs to be."""

from collections.abc import Sequence

import numpy as np

from synthgen.geometry.vectors import Array, norm
from synthgen.sensors.camera import Camera

_CELLS = (0.015, 0.028, 0.05)
_CELL_PX = 1.5  # A surface strays from its place by a small part of a cell.
_STEEPEST = np.radians(80)
_WHOLE_WITHIN = 4.0
_REACH = 1.5  # of a person from their pelvis
_UNSEEN_FOCAL_PX = 350  # A LiDAR's beams are no closer than this lens's pixels.


def finest_detail(pelvis: Array, cameras: Sequence[Camera], time: float) -> float:
    """The size of the cells that the person may be reduced to, or 0 to keep them whole."""
    pixel = min((_pixel_size(pelvis, camera, time) for camera in cameras), default=0)
    return max((cell for cell in _CELLS if cell <= _CELL_PX * pixel), default=0.0)


def _pixel_size(pelvis: Array, camera: Camera, time: float) -> float:
    lens, point = camera.lens, camera.world_from_camera.at(time).inverse().apply(pelvis)
    distance = float(norm(point))
    if distance < _WHOLE_WITHIN:
        return 0
    off_axis = np.arccos(point[2] / distance) - np.arcsin(_REACH / distance)
    corner = np.hypot(*lens.resolution) / lens.resolution[0] * lens.horizontal_fov / 2
    if off_axis > corner:
        return distance / _UNSEEN_FOCAL_PX
    stretch = np.cos(np.clip(off_axis, 0, _STEEPEST)) ** -2 if lens.model == "pinhole" else 1
    return distance / max(lens.focal_px[0] * stretch, _UNSEEN_FOCAL_PX)
