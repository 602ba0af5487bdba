"""Open Image Denoise, called on our own arrays through the library that Blender ships."""

import ctypes
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from synthgen.geometry.vectors import Array

_CPU, _FLOAT3 = 1, 3  # from oidn.h, as are the efforts
_MAX_MEMORY_MB = 500  # it works in tiles beyond this


class Effort(IntEnum):
    FAST = 4
    BALANCED = 5
    HIGH = 6


@cache
def _library() -> Any:
    package = Path(bpy.utils.resource_path("LOCAL")).parent
    files = [*package.glob("lib/libOpenImageDenoise.*"), *package.glob("OpenImageDenoise.dll")]
    library = ctypes.CDLL(str(files[0]))
    pointer, text, size = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t
    library.oidnNewDevice.restype = library.oidnNewFilter.restype = pointer
    library.oidnSetSharedFilterImage.argtypes = [pointer, text, pointer, ctypes.c_int, *[size] * 5]
    return library


@cache
def _filter(effort: Effort, threads: int) -> tuple[ctypes.c_void_p, ctypes.c_void_p]:
    """A device and its filter, kept so that the network and its memory are set up once."""
    oidn = _library()
    device = ctypes.c_void_p(oidn.oidnNewDevice(_CPU))
    oidn.oidnSetDeviceInt(device, b"numThreads", threads)
    oidn.oidnSetDeviceBool(device, b"setAffinity", False)  # or all workers take the first core
    oidn.oidnCommitDevice(device)
    task = ctypes.c_void_p(oidn.oidnNewFilter(device, b"RT"))
    oidn.oidnSetFilterBool(task, b"hdr", True)
    oidn.oidnSetFilterInt(task, b"quality", effort)
    oidn.oidnSetFilterInt(task, b"maxMemoryMB", _MAX_MEMORY_MB)
    return device, task


def denoise(passes: Array, gain: float, effort: Effort, threads: int) -> Array:
    """(H, W, 3) of (3, H, W, 3) radiance, albedo and normal. `gain` exposes the radiance well."""
    oidn, (device, task) = _library(), _filter(effort, threads)
    inputs = np.ascontiguousarray(passes, np.float32)
    output = np.empty_like(inputs[0])
    height, width, _ = output.shape
    for name, image in zip((b"color", b"albedo", b"normal", b"output"), (*inputs, output)):
        oidn.oidnSetSharedFilterImage(
            task, name, image.ctypes.data, _FLOAT3, width, height, 0, 0, 0
        )
    oidn.oidnSetFilterFloat(task, b"inputScale", ctypes.c_float(gain))
    oidn.oidnCommitFilter(task)
    oidn.oidnExecuteFilter(task)
    message = ctypes.c_char_p()
    if oidn.oidnGetDeviceError(device, ctypes.byref(message)):
        raise RuntimeError(f"Open Image Denoise failed: {message.value!r}")
    return output
