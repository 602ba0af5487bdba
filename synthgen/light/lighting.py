"""The light of one shot, as data. A white wall in full sun has a radiance of about 1."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import Colour


def compass_direction(azimuth: Array | float, elevation: Array | float) -> Array:
    """World-frame unit vectors; azimuth runs clockwise from north."""
    level = np.cos(elevation)
    axes = np.sin(azimuth) * level, np.cos(azimuth) * level, np.sin(elevation)
    return np.stack(np.broadcast_arrays(*axes), axis=-1)


@dataclass(frozen=True)
class Sky:
    sun_azimuth: float
    sun_elevation: float
    turbidity: float = 3.0  # 2 is very clear, 6 is hazy
    overcast: float = 0.0  # 0 to 1

    @property
    def sun_direction(self) -> Array:
        return compass_direction(self.sun_azimuth, self.sun_elevation)


@dataclass(frozen=True)
class Backdrop:
    """A picture of the surroundings: a panorama, or an ordinary photo."""

    source: Path | str  # a user's file, or the name of a panorama that comes with Blender
    azimuth: float  # where the middle of a panorama lies
    photo_azimuth: float = 0.0  # and that of an ordinary photo
    mirrored: bool = False
    lights_seed: int | None = None  # scatters distant lamps along the horizon

    @property
    def name(self) -> str:
        return self.source if isinstance(self.source, str) else self.source.name


@dataclass(frozen=True, eq=False)
class Lamp:
    position: Array
    intensity: Colour  # irradiance at one metre
    radius: float
    aim: Array | None = None  # a spotlight's unit direction
    cone: float = np.pi  # and its whole angle, at most a half turn


@dataclass(frozen=True)
class Haze:
    """Haze, fog or dust. It veils the picture evenly with distance, and changes no label."""

    visibility: float  # metres, at which 2% of a thing's contrast is left
    tint: Colour = (1.0, 1.0, 1.0)  # on the light of the horizon

    @property
    def extinction(self) -> float:
        """Per metre."""
        return 3.912 / self.visibility


@dataclass(frozen=True)
class Lighting:
    """Without a backdrop the scene is out of doors, and all that its rays miss is sky."""

    sky: Sky
    backdrop: Backdrop | None = None
    lamps: tuple[Lamp, ...] = ()
    exposure_bias_stops: float = 0.0
    haze: Haze | None = None
    clouds_seed: int | None = None
