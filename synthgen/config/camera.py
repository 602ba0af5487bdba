"""The `camera` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from synthgen.config.values import (
    FOLD_CASE,
    LISTED,
    Conflict,
    ExistingPath,
    Options,
    Range,
    within,
)

WIDEST_PINHOLE_DEG, WIDEST_FISHEYE_DEG = 150, 200
LONGEST_BASELINE = 2

Side = Annotated[int, Field(ge=8, le=8192)]


def _off_is_zero(value: Any) -> Any:
    return 0 if str(value).lower() in ("off", "false", "no") else value


_OFF = BeforeValidator(_off_is_zero)


class CameraOptions(Options):
    resolution: tuple[Side, Side] | None = None
    """Width and height in pixels, 8 to 8192; by default the rig's own, or the calibration's. The
    horizontal field of view stays as it is."""
    lens: Annotated[Literal["pinhole", "fisheye"] | None, FOLD_CASE] = None
    """`pinhole` or an equidistant `fisheye`; by default the rig's own. Beside `calibration` it
    counts only if the file does not say which it is."""
    fov_deg: Annotated[Range | None, within(10, WIDEST_FISHEYE_DEG)] = None
    """The horizontal field of view; by default the rig's own. Over 150 needs `lens: fisheye`."""
    calibration: Annotated[tuple[ExistingPath, ...], LISTED, Field(max_length=2)] = ()
    """An OpenCV, ROS, Kalibr, KITTI, Cityscapes or ZED file, or the two files of an OpenCV or ROS
    stereo pair. It replaces the rig's lens and `fov_deg`."""
    calibration_size: tuple[Side, Side] | None = None
    """The width and height that were calibrated, for a file that does not give them or, as a
    ZED's does, gives several."""
    baseline: float | None = Field(None, ge=0, le=LONGEST_BASELINE)
    """Metres between the eyes of a stereo pair, or 0 for one camera; by default the rig's own. A
    calibrated pair keeps its own, unless this is 0."""
    shift: float = Field(0.04, ge=0, le=0.15)
    """The most that a shot's camera is moved from its mount along each axis, in metres."""
    tilt_deg: float = Field(2.5, ge=0, le=20)
    """The most that it is turned about each axis."""
    spectrum: Annotated[Literal["visible", "near_infrared"], FOLD_CASE] = "visible"
    """`near_infrared` is monochrome, and lit from the camera."""
    illuminator: Annotated[Range, within(0, 1000), _OFF] = (1.2, 5)
    """The near-infrared lamp's irradiance at one metre, where full sun through the camera's filter
    is about 4."""
    time_of_flight: bool = False
    """Also writes depth as a near-infrared time-of-flight camera would measure it."""
    sensor: Annotated[Literal["realistic", "ideal"], FOLD_CASE] = "realistic"
    """`ideal` switches off all the keys below. `off` or 0 switches off one of them."""
    exposure_ms: Annotated[Range | None, within(0, 100), _OFF] = None
    """Blurs what moves in a video. By default it follows the daylight, from 0.5 to 20."""
    readout_ms: Annotated[Range, within(0, 100), _OFF] = (0, 0)
    """How much later the bottom row is exposed than the top one. 0 is a global shutter."""
    aperture_mm: Annotated[Range, within(0, 50), _OFF] = (0.8, 2)
    """Focal length over f-number, which sets the depth of field."""
    focus: Annotated[Range | None, within(0.1, 1000)] = None
    """The sharpest distance in metres; by default 0.7 to 1.1 in a cabin and 4 to 10 outdoors."""
    noise: Annotated[Range, within(0, 10), _OFF] = (0.6, 1.4)
    """Shot and read noise, as a multiple of a typical small sensor's in the same light."""
    white_balance_mired: Annotated[Range, within(-150, 150), _OFF] = (-15, 15)
    """The colour cast that white balance leaves. Above 0 is warm."""
    vignetting_stops: Annotated[Range, within(0, 4), _OFF] = (0.1, 0.7)
    """How much darker the corners are than the middle."""
    compression_quality: Annotated[Range, within(0, 100), _OFF] = (85, 98)
    """The JPEG quality of the camera's own stream, whatever `image_format` is."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        is_wide = self.fov_deg and self.fov_deg[1] > WIDEST_PINHOLE_DEG
        if is_wide and self.lens != "fisheye" and not self.calibration:
            raise Conflict(
                ("camera", "fov_deg"),
                f"a pinhole sees at most {WIDEST_PINHOLE_DEG} degrees. Add camera.lens: fisheye",
            )
        if self.time_of_flight and self.spectrum != "near_infrared":
            raise Conflict(("camera", "time_of_flight"), "needs camera.spectrum: near_infrared")
        return self
