"""A Camera as Blender's."""

from typing import Any

import numpy as np
from mathutils import Matrix

from synthgen.geometry.transform import Transform
from synthgen.sensors.camera import Camera

_OPENCV_FROM_BLENDER = Transform(np.diag([1.0, -1.0, -1.0]))


def aim_camera(blender: Any, camera: Camera, time: float) -> None:
    world_from_camera = camera.world_from_camera.at(time) @ _OPENCV_FROM_BLENDER
    blender.camera.matrix_world = Matrix(world_from_camera.matrix)
    (fx, _, cx), (_, fy, cy), _ = camera.lens.matrix
    width, height = camera.lens.resolution
    render, data = blender.render, blender.camera.data
    render.resolution_x, render.resolution_y = width, height
    render.pixel_aspect_x, render.pixel_aspect_y = max(1, fy / fx), max(1, fx / fy)
    data.sensor_fit, data.sensor_width = "HORIZONTAL", 36
    data.lens = fx * 36 / width
    data.shift_x = ((width - 1) / 2 - cx) / width
    data.shift_y = (cy - (height - 1) / 2) / width * fx / fy
    data.clip_start, data.clip_end = 0.001, 1e4
