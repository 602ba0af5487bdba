"""What one shot's sensor does to its pictures, and how that is drawn from the config."""

from dataclasses import dataclass

import numpy as np

from synthgen.config.camera import CameraOptions
from synthgen.config.values import Range, draw
from synthgen.light.lighting import Lighting
from synthgen.seeds import Seed

# Typical of automatic exposure, chosen by eye.
_SUN_ELEVATIONS = np.radians([-6, 0, 15])
_SHORTEST_MS, _LONGEST_MS = (10, 4, 0.5), (20, 10, 3)
_STROBE_MS = (1.0, 4.0)
_CABIN_FOCUS, _OUTDOOR_FOCUS = (0.7, 1.1), (4.0, 10.0)


@dataclass(frozen=True)
class Sensor:
    """The defaults are an ideal colour sensor. `CameraOptions` describes the fields."""

    infrared: bool = False
    time_of_flight: bool = False
    aperture_mm: float = 0.0
    focus: float = 1.0
    noise: float = 0.0
    white_balance_mired: float = 0.0
    vignetting_stops: float = 0.0
    compression_quality: int = 0


IDEAL = Sensor()


def sample_sensor(seed: Seed, options: CameraOptions, lighting: Lighting) -> Sensor:
    infrared = options.spectrum == "near_infrared"
    if options.sensor == "ideal":
        return Sensor(infrared, options.time_of_flight)

    def drawn(name: str, default: Range = (0, 0)) -> float:
        return draw(seed.stream(name), getattr(options, name) or default)

    return Sensor(
        infrared,
        options.time_of_flight,
        drawn("aperture_mm"),
        drawn("focus", _CABIN_FOCUS if lighting.backdrop else _OUTDOOR_FOCUS),
        drawn("noise"),
        0.0 if infrared else drawn("white_balance_mired"),
        drawn("vignetting_stops"),
        round(drawn("compression_quality")),
    )


def sample_shutter(
    seed: Seed, options: CameraOptions, lighting: Lighting, frame_rate: float | None
) -> tuple[float, float]:
    """Exposure time and readout time. Neither outlasts a frame."""
    if options.sensor == "ideal":
        return 0.0, 0.0
    shortest, longest = (
        float(np.interp(lighting.sky.sun_elevation, _SUN_ELEVATIONS, ends))
        for ends in (_SHORTEST_MS, _LONGEST_MS)
    )
    automatic = _STROBE_MS if options.spectrum == "near_infrared" else (shortest, longest)
    exposure = draw(seed.stream("exposure_ms"), options.exposure_ms or automatic) / 1000
    readout = draw(seed.stream("readout_ms"), options.readout_ms) / 1000
    interval = 1 / (frame_rate or 1)
    return min(exposure, interval), min(readout, interval)
