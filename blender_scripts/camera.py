"""A Camera as Blender's."""

from typing import Any

import numpy as np
from mathutils import Matrix

from synthgen.geometry.transform import Transform
from synthgen.light.lighting import Lamp
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Lens

from .lights import add_lamp
from .portal import add_portal, plain_lens

_OPENCV_FROM_BLENDER = Transform(np.diag([1.0, -1.0, -1.0]))
_FITTED_FOR = "fitted_for"


def aim_camera(blender: Any, camera: Camera, time: float) -> None:
    world_from_camera = camera.world_from_camera.at(time) @ _OPENCV_FROM_BLENDER
    blender.camera.matrix_world = Matrix(world_from_camera.matrix)
    lens = camera.lens
    _set_pinhole(blender, lens if lens.is_rectilinear else plain_lens(lens))
    _fit_attachments(blender, lens, camera.illuminator)


def _set_pinhole(blender: Any, lens: Lens) -> None:
    (fx, fy), (cx, cy), (width, height) = lens.focal_px, lens.centre_px, lens.resolution
    render, data = blender.render, blender.camera.data
    render.resolution_x, render.resolution_y = width, height
    render.pixel_aspect_x, render.pixel_aspect_y = max(1, fy / fx), max(1, fx / fy)
    data.sensor_fit, data.sensor_width = "HORIZONTAL", 36
    data.lens = fx * 36 / width
    data.shift_x = ((width - 1) / 2 - cx) / width
    data.shift_y = (cy - (height - 1) / 2) / width * fx / fy
    data.clip_start, data.clip_end = 0.001, 1e4


def _fit_attachments(blender: Any, lens: Lens, lamp: Lamp | None) -> None:
    """A shot's cameras take turns at being Blender's one, and each brings its portal and lamp."""
    key, items = repr((lens, lamp)), blender.camera.children
    for item in items:
        if _FITTED_FOR in item and item.hide_render != (item[_FITTED_FOR] != key):
            item.hide_render = not item.hide_render
    if any(item.get(_FITTED_FOR) == key for item in items):
        return
    added = [] if lens.is_rectilinear else [add_portal(blender, lens)]
    for item in added + ([add_lamp(blender, lamp)] if lamp else []):
        item[_FITTED_FOR] = key
        attach(item, blender.camera)


def attach(item: Any, camera: Any) -> None:
    """Makes an object that was built in OpenCV's camera frame follow Blender's camera."""
    item.parent = camera
    item.matrix_parent_inverse = Matrix(_OPENCV_FROM_BLENDER.inverse().matrix)
