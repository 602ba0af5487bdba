"""The GPU that this process renders and denoises on. Blender holds it among its preferences."""

from functools import cache
from typing import Any

import bpy

from synthgen.errors import SynthgenError
from synthgen.farm.gpus import Gpu
from synthgen.farm.options import BACKENDS


def _preferences() -> Any:
    return bpy.context.preferences.addons["cycles"].preferences


def offered() -> list[Gpu]:
    """The drivers leave out what CUDA_VISIBLE_DEVICES and its like hide."""
    preferences = _preferences()
    return [
        Gpu(backend.lower(), name, identifier)
        for backend, *_ in preferences.get_device_types(bpy.context)
        if backend.lower() in BACKENDS
        for name, kind, identifier, *_ in preferences.get_device_list(backend)
        if kind == backend
    ]


@cache
def use(gpu: Gpu) -> None:
    preferences, backend = _preferences(), gpu.backend.upper()
    preferences.compute_device_type = backend
    preferences.get_device_list(backend)
    for device in preferences.devices:
        device.use = (device.type, device.id) == (backend, gpu.id)
    if not preferences.has_active_device():  # Cycles would quietly take the CPU instead.
        raise SynthgenError(f"Blender no longer finds {gpu}.")


def in_use() -> Gpu | None:
    preferences = _preferences()
    backend = preferences.compute_device_type
    for device in preferences.devices:
        if device.use and device.type == backend:
            return Gpu(backend.lower(), device.name, device.id)
    return None
