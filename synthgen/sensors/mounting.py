"""From what a world puts on a mount, and what the config asks for, to cameras."""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.camera import WIDEST_PINHOLE_DEG, CameraOptions
from synthgen.config.values import draw
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.seeds import Seed
from synthgen.sensors.calibration import calibrated_eyes
from synthgen.sensors.calibration_formats import Eye, side_by_side
from synthgen.sensors.camera import Camera, Stereo
from synthgen.sensors.lens import Fisheye, Lens, Pinhole


@dataclass(frozen=True)
class Optics:
    """What a mount carries unless the config says otherwise."""

    name: str
    lens: Lens
    baseline: float = 0.0  # of a stereo pair, whose left eye is on the mount


def fitted_lens(seed: Seed, options: CameraOptions, optics: Optics) -> Lens:
    """The first camera's."""
    own = calibrated_eyes(options)[0].lens if options.calibration else optics.lens
    resolution, model = options.resolution or own.resolution, options.lens or own.model
    if options.calibration or (model == own.model and not options.fov_deg):
        return own.resized(resolution)
    fov = own.horizontal_fov
    if options.fov_deg:
        fov = np.radians(draw(seed.stream("lens"), options.fov_deg))
    if model == "fisheye":
        return Fisheye.from_fov(resolution, fov)
    return Pinhole.from_fov(resolution, min(fov, np.radians(WIDEST_PINHOLE_DEG)))


def deviation(seed: Seed, options: CameraOptions) -> Transform:
    """`mount_from_camera`: how far this shot's camera is from where it was meant to be."""
    shift, tilt = seed.stream("deviation").uniform(-1, 1, (2, 3))
    pitch, yaw, roll = rotation(np.array([X, Y, Z]), tilt * np.radians(options.tilt_deg))
    return Transform(pitch @ yaw @ roll, shift * options.shift)


def mounted_cameras(
    seed: Seed, options: CameraOptions, optics: Optics, world_from_camera: Track[Transform]
) -> tuple[Camera, ...]:
    """One camera, a pair, or all of a calibration's. The first is on the mount."""
    eyes = _eyes(seed, options, optics)
    if len(eyes) == 1:
        return (Camera(optics.name, eyes[0].lens, world_from_camera),)
    cameras = [_placed(eye, optics.name, world_from_camera) for eye in eyes]
    if len(eyes) == 2 and (baseline := _rectified_baseline(*eyes)):
        left, right = cameras
        return (
            replace(left, stereo=Stereo("left", right.name, baseline)),
            replace(right, stereo=Stereo("right", left.name, baseline)),
        )
    return tuple(cameras)


def _eyes(seed: Seed, options: CameraOptions, optics: Optics) -> list[Eye]:
    calibrated = calibrated_eyes(options) if options.calibration else ()
    if len(calibrated) > 1 and options.baseline != 0:
        return [
            replace(eye, lens=eye.lens.resized(options.resolution or eye.lens.resolution))
            for eye in calibrated
        ]
    lens = fitted_lens(seed, options, optics)
    baseline = optics.baseline if options.baseline is None and not calibrated else options.baseline
    return side_by_side(lens, lens, baseline) if baseline else [Eye("", lens)]


def _placed(eye: Eye, mount: str, world_from_first: Track[Transform]) -> Camera:
    track = world_from_first.map(lambda pose: pose @ eye.first_from_camera)
    return Camera(f"{mount}_{eye.name}", eye.lens, track)


def _rectified_baseline(left: Eye, right: Eye) -> float:
    """0 unless disparity is focal length times baseline over depth, along each row."""
    baseline = float(right.first_from_camera.translation[0])
    is_parallel = np.allclose(right.first_from_camera.matrix, Transform.at(baseline * X).matrix)
    is_alike = left.lens == right.lens and left.lens.is_rectilinear
    return max(baseline, 0) if is_parallel and is_alike else 0
