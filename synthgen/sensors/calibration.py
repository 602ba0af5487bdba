"""The cameras that a user's calibration describes."""

import hashlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from synthgen.config.camera import CameraOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import norm
from synthgen.sensors.calibration_formats import Eye, read_eyes
from synthgen.sensors.calibration_text import read_entries

_WIDEST_RIG = 5.0  # metres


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
        return tuple(_in_metres(read_eyes(files, options), options.baseline))
    except ValueError as error:
        names = " and ".join(map(str, options.calibration))
        raise SynthgenError(f"camera.calibration: {names}: {error}.") from None


def _in_metres(eyes: list[Eye], baseline: float | None) -> list[Eye]:
    """OpenCV's translations are in whatever unit the chessboard was measured in."""
    span = max(float(norm(eye.first_from_camera.translation)) for eye in eyes)
    if span <= _WIDEST_RIG:
        return eyes
    if baseline is None:
        raise ValueError(
            f"the cameras are {span:g} apart, which cannot be metres. "
            "Add camera.baseline with that distance in metres"
        )
    poses = (eye.first_from_camera for eye in eyes)
    return [
        replace(eye, first_from_camera=Transform(pose.rotation, pose.translation * baseline / span))
        for eye, pose in zip(eyes, poses)
    ]
