"""What this machine can run."""

import os
import sys
from importlib.util import find_spec

import psutil

from synthgen.errors import SynthgenError

_WORKER_BYTES = 1.5e9


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def default_workers() -> int:
    """One for each core, which beats one with many threads, as far as memory allows."""
    return max(min(cores(), int(psutil.virtual_memory().available / _WORKER_BYTES)), 1)


def require_blender() -> None:
    if find_spec("bpy") is None:
        running = ".".join(map(str, sys.version_info[:2]))
        raise SynthgenError(
            f"Blender's module (bpy) is not installed for this Python ({running}). "
            "It exists for Python 3.11 and 3.13: install synthgen with one of those."
        )


def explain_import_failure(error: ImportError) -> str:
    if "cannot open shared object file" not in str(error):
        return f"Blender cannot start: {error}"
    return (
        f"Blender cannot start: {error}\n"
        "It needs X and OpenGL libraries even without a screen. Install them with one of:\n"
        "  sudo apt install libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1\n"
        "  sudo dnf install libX11 libXrender libXfixes libXi libxkbcommon libSM mesa-libGL"
    )
