"""What each format cannot express, found from a config or from a stored shot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from synthgen.config.camera import CameraOptions
from synthgen.config.matrix import combinations
from synthgen.config.schema import Config
from synthgen.errors import SynthgenError
from synthgen.export.sanpo import location
from synthgen.export.source import Source
from synthgen.sensors.calibration import calibrated_eyes
from synthgen.sensors.lens import Fisheye, Lens, Pinhole

# What a config leaves to the world's rig is taken to be narrow and small, which no format refuses.
_MODEST_FOV_DEG, _MODEST_RESOLUTION = 10, (640, 8)


@dataclass(frozen=True)
class _Footage:
    frames: int
    frame_rate: float | None
    lenses: list[Lens]
    mounts: list[str]  # the cameras' names, less the right eyes'


def check_config(config: Config) -> None:
    """Raises, before anything is rendered, if a format under `export` is bound to refuse."""
    cameras = [config.varied(each).camera for each in combinations(config.matrix, "camera")]
    lenses = [lens for camera in cameras for lens in _lenses(camera)]
    for name in config.export:
        _check(name, _Footage(config.frames, config.frame_rate, lenses, []), "export")


def check_dataset(name: str, source: Source) -> None:
    for shot in source.shots() if name in _RULES else ():
        lenses = [view.camera.lens for view in source.first_views(shot)]
        mounts = [view.camera.name for view in source.mounts(shot)]
        _check(name, _Footage(shot.frames, shot.frame_rate, lenses, mounts), f"Shot {shot.index}")


def _check(name: str, footage: _Footage, where: str) -> None:
    if reasons := [reason for rule in _RULES.get(name, ()) for reason in rule(footage)]:
        raise SynthgenError("\n".join(f"{where}: {name} {r}." for r in dict.fromkeys(reasons)))


def _lenses(options: CameraOptions) -> list[Lens]:
    if options.calibration:
        lenses = [eye.lens for eye in calibrated_eyes(options)]
        return [lens.resized(options.resolution or lens.resolution) for lens in lenses]
    make = Fisheye.from_fov if options.lens == "fisheye" else Pinhole.from_fov
    widest = options.fov_deg[1] if options.fov_deg else _MODEST_FOV_DEG
    return [make(options.resolution or _MODEST_RESOLUTION, np.radians(widest))]


def _stills(footage: _Footage) -> Iterator[str]:
    if not footage.frame_rate:
        yield (
            "holds video, and these frames are independent stills. "
            "Render with a frame_rate, or export coco"
        )


def _one_frame(footage: _Footage) -> Iterator[str]:
    if footage.frames < 2:
        yield "pairs the frames of a shot, and there is only one. Render with frames: 2 or more"


def _bent_lenses(footage: _Footage) -> Iterator[str]:
    for lens in footage.lenses:
        if not lens.is_rectilinear:
            kind = "a fisheye" if lens.model == "fisheye" else "a distorted lens"
            yield (
                f"knows only a camera's focal length and centre, which cannot describe {kind}. "
                "Render with an undistorted pinhole, or export coco"
            )


def _very_wide_lenses(footage: _Footage) -> Iterator[str]:
    if any(lens.depth_kind == "range" for lens in footage.lenses):
        yield (
            "has no model for a fisheye that sees more than 85 degrees off its axis. "
            "Render with a narrower camera.fov_deg, or export ply"
        )


def _sizes_beyond_float16(footage: _Footage) -> Iterator[str]:
    for side in (side for lens in footage.lenses for side in lens.resolution):
        if int(np.float16(side)) != side:
            yield (
                f"stores a depth map's size in 16-bit floats, which cannot hold {side}. "
                "Render with a camera.resolution in multiples of 4"
            )


def _too_many_cameras(footage: _Footage) -> Iterator[str]:
    if len(set(map(location, footage.mounts))) < len(footage.mounts):
        yield (
            f"has room for one head camera and one other, not for {', '.join(footage.mounts)}. "
            "Choose with `synthgen export sanpo --camera NAME`"
        )


_RULES: dict[str, tuple[Callable[[_Footage], Iterator[str]], ...]] = {
    "mot": (_stills,),
    "cityscapes": (_bent_lenses,),
    "kitti": (_bent_lenses,),
    "sanpo": (_stills, _bent_lenses, _sizes_beyond_float16, _too_many_cameras),
    "colmap": (_very_wide_lenses,),
    "pose-transfer": (_one_frame,),
}
