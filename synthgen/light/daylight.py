"""A shot's place, time and weather, and the light that follows from them."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from astral import Observer
from astral.sun import zenith_and_azimuth

from synthgen.config.light import LightOptions
from synthgen.config.values import draw, pick
from synthgen.light.lighting import Sky
from synthgen.seeds import Seed

_NIGHT_BELOW_DEG = -6  # the end of civil twilight
_SHADOWLESS = 0.6
_COVER = {"sun": (0.0, 0.3), "overcast": (0.85, 1.0)}
_DAYS_TRIED, _TIMES_TRIED = 40, 25
_DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Daylight:
    latitude: float
    longitude: float
    moment: dt.datetime
    turbidity: float
    overcast: float

    @cached_property
    def sky(self) -> Sky:
        observer = Observer(self.latitude, self.longitude)
        zenith, azimuth = zenith_and_azimuth(observer, self.moment.astimezone(dt.UTC))
        return Sky(np.radians(azimuth), np.radians(90 - zenith), self.turbidity, self.overcast)

    @property
    def is_night(self) -> bool:
        return bool(np.degrees(self.sky.sun_elevation) < _NIGHT_BELOW_DEG)

    @property
    def condition(self) -> str:
        if self.is_night:
            return "night"
        if np.degrees(self.sky.sun_elevation) < -_NIGHT_BELOW_DEG:
            return "dusk"
        return "overcast" if self.overcast > _SHADOWLESS else "sun"

    @property
    def attributes(self) -> dict[str, Any]:
        return {
            "night": self.is_night,
            "light": self.condition,
            "latitude": self.latitude,
            "longitude": self.longitude,
            "local_time": self.moment.isoformat(),
            "sun_azimuth_deg": float(np.degrees(self.sky.sun_azimuth)),
            "sun_elevation_deg": float(np.degrees(self.sky.sun_elevation)),
            "turbidity": self.turbidity,
            "overcast": self.overcast,
        }


def sample_daylight(seed: Seed, options: LightOptions) -> Daylight:
    place, weather, clock = (seed.stream(name) for name in ("place", "weather", "clock"))
    turbidity = float(weather.uniform(2.2, 4.5))
    wanted = options.condition and pick(seed.stream("condition"), options.condition)
    cover = _COVER.get(wanted or "", options.overcast)
    # Skies are more often nearly clear or nearly covered than in between.
    overcast = float(np.interp(weather.beta(0.45, 0.8), [0, 1], cover))
    wants_night = seed.stream("night").random() < options.night
    start, end = (3600 * time.hour + 60 * time.minute + time.second for time in options.time)
    for _ in range(_DAYS_TRIED):
        latitude, longitude, midnight = _sample_day(place, options)
        for _ in range(_TIMES_TRIED):
            second = (start + int(clock.integers((end - start) % _DAY_SECONDS + 1))) % _DAY_SECONDS
            moment = midnight + dt.timedelta(seconds=second)
            daylight = Daylight(latitude, longitude, moment, turbidity, overcast)
            if daylight.condition == wanted if wanted else daylight.is_night == wants_night:
                return daylight
    return daylight


def _sample_day(
    rng: np.random.Generator, options: LightOptions
) -> tuple[float, float, dt.datetime]:
    """A latitude, a longitude and a midnight there."""
    latitude, longitude = draw(rng, options.latitude), draw(rng, options.longitude)
    first, last = options.date
    date = first + dt.timedelta(int(rng.integers((last - first).days + 1)))
    hours = round(longitude / 15) if options.utc_offset_hours is None else options.utc_offset_hours
    zone = dt.timezone(dt.timedelta(hours=hours))
    return latitude, longitude, dt.datetime.combine(date, dt.time(), zone)
