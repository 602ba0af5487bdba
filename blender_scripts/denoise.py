"""Open Image Denoise, called on our own arrays through the library that Blender ships."""

import ctypes
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from synthgen.farm.gpus import Gpu, pci_address
from synthgen.geometry.vectors import Array

from . import devices

_CPU, _METAL, _FLOAT3, _ON_DEVICE = 1, 5, 3, 2  # from oidn.h, as are the efforts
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
    pointer, text, size, number = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int
    for maker in ("Device", "DeviceByPCIAddress", "Filter", "BufferWithStorage"):
        getattr(library, f"oidnNew{maker}").restype = pointer
    library.oidnNewBufferWithStorage.argtypes = [pointer, size, number]
    library.oidnWriteBuffer.argtypes = [pointer, size, size, pointer]
    library.oidnReadBuffer.argtypes = [pointer, size, size, pointer]
    library.oidnSetFilterImage.argtypes = [pointer, text, pointer, number, *[size] * 5]
    return library


def _error(device: ctypes.c_void_p) -> bytes | None:
    """The first since the last call."""
    message = ctypes.c_char_p()
    failed = _library().oidnGetDeviceError(device, ctypes.byref(message))
    return (message.value or b"unknown error") if failed else None


def _gpu_device(gpu: Gpu) -> ctypes.c_void_p | None:
    """None for a GPU that the denoiser does not support. It needs newer ones than Cycles does."""
    oidn, handle = _library(), None
    if gpu.backend == "metal":
        handle = oidn.oidnNewDevice(_METAL)
    elif address := pci_address(gpu.id):
        handle = oidn.oidnNewDeviceByPCIAddress(*address, 0)
    if not handle:
        return None
    oidn.oidnCommitDevice(device := ctypes.c_void_p(handle))
    return None if _error(device) else device


def _cpu_device(threads: int) -> ctypes.c_void_p:
    oidn = _library()
    device = ctypes.c_void_p(oidn.oidnNewDevice(_CPU))
    oidn.oidnSetDeviceInt(device, b"numThreads", threads)
    oidn.oidnSetDeviceBool(device, b"setAffinity", False)  # or all workers take the first core
    oidn.oidnCommitDevice(device)
    return device


@cache
def _filter(
    effort: Effort, threads: int, gpu: Gpu | None
) -> tuple[ctypes.c_void_p, ctypes.c_void_p]:
    """A device and its filter, kept so that the network and its memory are set up once."""
    oidn, device = _library(), (_gpu_device(gpu) if gpu else None) or _cpu_device(threads)
    task = ctypes.c_void_p(oidn.oidnNewFilter(device, b"RT"))
    oidn.oidnSetFilterBool(task, b"hdr", True)
    oidn.oidnSetFilterInt(task, b"quality", effort)
    oidn.oidnSetFilterInt(task, b"maxMemoryMB", _MAX_MEMORY_MB)
    return device, task


def denoise(passes: Array, gain: float, effort: Effort, threads: int) -> Array:
    """(H, W, 3) of (3, H, W, 3) radiance, albedo and normal. `gain` exposes the radiance well."""
    oidn, (device, task) = _library(), _filter(effort, threads, devices.in_use())
    inputs = np.ascontiguousarray(passes, np.float32)
    output = np.empty_like(inputs[0])
    height, width, _ = output.shape
    # A GPU cannot read our arrays, so the four images lie one after another in its own memory.
    buffer = ctypes.c_void_p(oidn.oidnNewBufferWithStorage(device, 4 * output.nbytes, _ON_DEVICE))
    oidn.oidnWriteBuffer(buffer, 0, inputs.nbytes, inputs.ctypes.data)
    for place, name in enumerate((b"color", b"albedo", b"normal", b"output")):
        oidn.oidnSetFilterImage(
            task, name, buffer, _FLOAT3, width, height, place * output.nbytes, 0, 0
        )
    oidn.oidnSetFilterFloat(task, b"inputScale", ctypes.c_float(gain))
    oidn.oidnCommitFilter(task)
    oidn.oidnExecuteFilter(task)
    oidn.oidnReadBuffer(buffer, inputs.nbytes, output.nbytes, output.ctypes.data)
    oidn.oidnReleaseBuffer(buffer)  # The filter holds it until the next call.
    if message := _error(device):
        raise RuntimeError(f"Open Image Denoise failed: {message!r}")
    return output
