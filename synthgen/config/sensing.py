"""The `labels`, `lidar` and `navigation` sections."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from synthgen.config.values import FOLD_CASE, Options

Elevation = Annotated[float, Field(ge=-90, le=90)]
Offset = Annotated[float, Field(ge=-20, le=20)]


class LabelOptions(Options):
    flow: bool = False
    """Also store forward optical flow. It needs a `frame_rate`."""


class LidarOptions(Options):
    model: Annotated[Literal["none", "vlp16", "hdl64", "table"], FOLD_CASE] = "none"
    """A spinning LiDAR on the rig: 16 beams, 64 beams, or those in `beams_deg`."""
    beams_deg: tuple[Elevation, ...] = Field((), max_length=256)
    """For `table`: each beam's elevation."""
    step_deg: float | None = Field(None, ge=0.05, le=10)
    """Of azimuth between firings. By default 0.17 for `hdl64`, and otherwise 0.2."""
    max_range: float | None = Field(None, ge=1, le=1000)
    """Metres. By default 120 for `hdl64`, and otherwise 100."""
    position: tuple[Offset, Offset, Offset] | None = None
    """Metres forward, left and up from the rig's origin. By default each rig has its own."""
    range_noise: float = Field(0.02, ge=0, le=1)
    """The standard deviation in metres."""
    dropout: float = Field(0.03, ge=0, le=1)
    """The share of near, bright returns that are lost. Far and dark ones are lost more often."""

    @model_validator(mode="after")
    def _beams_suit_the_model(self) -> Self:
        if (self.model == "table") != bool(self.beams_deg):
            raise ValueError("`model: table` and `beams_deg` go together: give both or neither")
        return self


class NavigationOptions(Options):
    gps_noise: float = Field(0, ge=0, le=100)
    """Metres of error, east and north, that drifts over half a minute. With any noise here, each
    view has measurements beside the true trajectory."""
    accelerometer_noise: float = Field(0, ge=0, le=10)
    """The standard deviation in m/s². Each shot also has a bias of a third of that."""
    gyroscope_noise: float = Field(0, ge=0, le=1)
    """The same, in radians a second."""
