"""The `camera` section."""

from typing import Annotated, Literal

from pydantic import Field

from synthgen.config.values import FOLD_CASE, Options, Range, within

Side = Annotated[int, Field(ge=8, le=8192)]


class CameraOptions(Options):
    resolution: tuple[Side, Side] | None = None
    """Width and height in pixels, 8 to 8192; by default the rig's own. The horizontal field of
    view stays as it is."""
    fov_deg: Annotated[Range | None, within(10, 150)] = None
    """The horizontal field of view; by default the rig's own."""
    baseline: float | None = Field(None, ge=0, le=2)
    """Metres between the eyes of a stereo pair, or 0 for one camera; by default the rig's own."""
    shift: float = Field(0.04, ge=0, le=0.15)
    """The most that a shot's camera is moved from its mount along each axis, in metres."""
    tilt_deg: float = Field(2.5, ge=0, le=20)
    """The most that it is turned about each axis."""
    sensor: Annotated[Literal["ideal"], FOLD_CASE] = "ideal"
    """`ideal` adds no noise, blur or vignetting."""
