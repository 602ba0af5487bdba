"""What this machine can run."""

import os
import sys
from importlib.util import find_spec

import psutil

from synthgen.errors import SynthgenError

_WORKER_BYTES = 1.5e9


def cores() -> tuple[int, ...]:
    """The numbers of those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return tuple(sorted(os.sched_getaffinity(0)))
    return tuple(range(os.cpu_count() or 1))


def share_of_cores(worker: int, workers: int) -> tuple[int, ...]:
    usable = cores()
    return usable[worker % len(usable) :: workers]


def default_workers() -> int:
    """One for each core, which beats one with many threads, as far as memory allows."""
    return max(min(len(cores()), int(psutil.virtual_memory().available / _WORKER_BYTES)), 1)


def require_blender() -> None:
    if find_spec("bpy") is None:
        running = ".".join(map(str, sys.version_info[:2]))
        raise SynthgenError(
            f"Blender's module (bpy) is not installed for this Python ({running}). "
            "It exists for Python 3.11 and 3.13: install synthgen with one of those."
        )
