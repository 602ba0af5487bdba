"""The cameras that a user's calibration describes."""

import hashlib
from functools import lru_cache

import numpy as np

from synthgen.config.camera import CameraOptions
from synthgen.errors import SynthgenError
from synthgen.sensors.calibration_formats import Eye, read_eyes
from synthgen.sensors.calibration_text import read_entries


def prepare(options: CameraOptions) -> str | None:
    """Checks the calibration, and gives a digest of the cameras that it describes."""
    if not options.calibration:
        return None
    content = [
        (eye.name, eye.lens, np.round(eye.first_from_camera.matrix, 9).tolist())
        for eye in calibrated_eyes(options)
    ]
    return hashlib.sha256(repr(content).encode()).hexdigest()


@lru_cache(1)
def calibrated_eyes(options: CameraOptions) -> tuple[Eye, ...]:
    """At the size that was calibrated."""
    try:
        files = [read_entries(path) for path in options.calibration]
        return tuple(read_eyes(files, options))
    except ValueError as error:
        names = " and ".join(map(str, options.calibration))
        raise SynthgenError(f"camera.calibration: {names}: {error}.") from None
