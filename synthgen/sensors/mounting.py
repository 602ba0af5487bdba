"""From what a world puts on a mount, and what the config asks for, to cameras."""

from dataclasses import dataclass

import numpy as np

from synthgen.config.camera import CameraOptions
from synthgen.config.values import draw
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera, Stereo
from synthgen.sensors.lens import Lens, Pinhole


@dataclass(frozen=True)
class Optics:
    """What a mount carries unless the config says otherwise."""

    name: str
    lens: Pinhole
    baseline: float = 0.0  # of a stereo pair, whose left eye is on the mount


def fitted_lens(seed: Seed, options: CameraOptions, optics: Optics) -> Lens:
    own = optics.lens
    resolution = options.resolution or own.resolution
    if options.fov_deg:
        return Pinhole.from_fov(resolution, np.radians(draw(seed.stream("lens"), options.fov_deg)))
    scale = resolution[0] / own.resolution[0]
    off_centre = np.array(own.centre_px) - (np.array(own.resolution) - 1) / 2
    cx, cy = ((np.array(resolution) - 1) / 2 + scale * off_centre).tolist()
    return Pinhole(resolution, (own.focal_px[0] * scale, own.focal_px[1] * scale), (cx, cy))


def deviation(seed: Seed, options: CameraOptions) -> Transform:
    """`mount_from_camera`: how far this shot's camera is from where it was meant to be."""
    shift, tilt = seed.stream("deviation").uniform(-1, 1, (2, 3))
    pitch, yaw, roll = rotation(np.array([X, Y, Z]), tilt * np.radians(options.tilt_deg))
    return Transform(pitch @ yaw @ roll, shift * options.shift)


def mounted_cameras(
    seed: Seed, options: CameraOptions, optics: Optics, world_from_camera: Track[Transform]
) -> tuple[Camera, ...]:
    """One camera, or a left eye and a right one."""
    lens = fitted_lens(seed, options, optics)
    baseline = optics.baseline if options.baseline is None else options.baseline
    if not baseline:
        return (Camera(optics.name, lens, world_from_camera),)
    left, right = f"{optics.name}_left", f"{optics.name}_right"
    world_from_right = world_from_camera.map(lambda eye: eye @ Transform.at(baseline * X))
    return (
        Camera(left, lens, world_from_camera, Stereo("left", right, baseline)),
        Camera(right, lens, world_from_right, Stereo("right", left, baseline)),
    )
