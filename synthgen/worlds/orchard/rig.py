"""The stereo rigs of the NREC Agricultural Person Detection Dataset."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z
from synthgen.sensors.lens import Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.worlds.orchard.tractor import CAB_FRONT, NOSE

_RESOLUTION, _FIELD_DEG, _BASELINE = (720, 480), (80, 56), 0.2
_FX, _FY = (np.array(_RESOLUTION) / 2 / np.tan(np.radians(_FIELD_DEG) / 2)).tolist()
OPTICS = Optics("front", Pinhole(_RESOLUTION, (_FX, _FY), (359.5, 239.5)), _BASELINE)
TRACTOR_FROM_RIG = Transform(rotation(Z, np.pi / 2))


@dataclass(frozen=True, eq=False)
class Mount:
    position: Array  # in the tractor's frame, midway between the eyes
    pitch_deg: float  # downwards

    @property
    def tractor_from_left_eye(self) -> Transform:
        eye = self.position - _BASELINE / 2 * X
        return Transform.looking(eye, eye + Y - np.tan(np.radians(self.pitch_deg)) * Z)


def mount_for(crop: str, shows_bonnet: bool) -> Mount:
    height, pitch_deg = (3.0, 29.0) if crop == "orange" else (2.5, 22.0)
    return Mount(np.array([0, CAB_FRONT if shows_bonnet else NOSE, height]), pitch_deg)
