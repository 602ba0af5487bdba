"""A camera in a scene."""

from dataclasses import dataclass
from typing import Literal

from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.light.lighting import Lamp
from synthgen.sensors.lens import Lens
from synthgen.sensors.sensor import IDEAL, Sensor


@dataclass(frozen=True)
class Stereo:
    """One eye of a rectified pair."""

    eye: Literal["left", "right"]
    partner: str  # the other eye's name
    baseline: float


@dataclass(frozen=True, eq=False)
class Camera:
    name: str
    lens: Lens
    world_from_camera: Track[Transform]  # at mid-exposure of the middle row
    stereo: Stereo | None = None
    exposure_time: float = 0.0  # 0 freezes all motion
    readout_time: float = 0.0  # from the top edge to the bottom one; 0 is a global shutter
    sensor: Sensor = IDEAL
    illuminator: Lamp | None = None  # in the camera's frame, and lit for its pictures alone
