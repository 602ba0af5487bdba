"""Where the rig is and how it moves: the truth, and what a GPS and an IMU would make of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from synthgen.config.sensing import NavigationOptions
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, X, Z, norm
from synthgen.labels.numbers import rounded
from synthgen.scene.kinematics import velocities
from synthgen.seeds import Seed

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669437999014  # WGS 84
_GRAVITY = 9.80665
_DRIFT_TIME, _DRIFT_WAVES = 30.0, 8
_BIAS = 1 / 3


@dataclass(frozen=True, eq=False)
class Navigator:
    world_from_rig: Track[Transform]
    origin_deg: tuple[float, float]  # the latitude and longitude of the world's origin
    frame_rate: float | None
    options: NavigationOptions
    seed: Seed

    def record(self, time: float) -> dict[str, Any]:
        pose = self.world_from_rig.at(time)
        linear, angular = velocities(self.world_from_rig, time)
        east, north, _ = pose.rotate(X)
        heading_deg = rounded(np.degrees(np.arctan2(east, north)), 5) % 360
        record = {
            "world_from_rig": rounded(pose.matrix, 10),
            "speed": rounded(norm(pose.rotate(linear)[:2]), 5) if self.frame_rate else None,
            "yaw_rate": rounded(pose.rotate(angular)[2], 6) if self.frame_rate else None,
            "gps": self._fix(pose.translation[:2]) | {"heading_deg": heading_deg},
        }
        if any(self.options.model_dump().values()):
            record["measured"] = {
                "gps": self._fix(pose.translation[:2] + self._drift(time)),
                "imu": self._imu(time, self.frame_rate) if self.frame_rate else None,
            }
        return record

    def _fix(self, east_north: Array) -> dict[str, float]:
        latitude, longitude = np.radians(self.origin_deg)
        squeeze = 1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2
        across = _EQUATOR_RADIUS / np.sqrt(squeeze)
        along = across * (1 - _ECCENTRICITY_SQUARED) / squeeze
        longitude += east_north[0] / max(across * np.cos(latitude), 1)
        latitude += east_north[1] / along
        return {
            "latitude": rounded(np.clip(np.degrees(latitude), -90, 90), 9),
            "longitude": rounded((np.degrees(longitude) + 180) % 360 - 180, 9),
        }

    def _drift(self, time: float) -> Array:
        rng = self.seed.stream("gps")
        rates = rng.standard_cauchy((2, _DRIFT_WAVES)) / _DRIFT_TIME
        waves = np.cos(rates * time + rng.uniform(0, 2 * np.pi, rates.shape))
        return self.options.gps_noise * np.sqrt(2 / _DRIFT_WAVES) * waves.sum(axis=1)

    def _imu(self, time: float, rate: float) -> dict[str, list[float]]:
        before, now, after = (self.world_from_rig.at(time + step / rate) for step in (-1, 0, 1))
        acceleration = (before.translation - 2 * now.translation + after.translation) * rate**2
        true = [
            now.inverse().rotate(acceleration + _GRAVITY * Z),
            velocities(self.world_from_rig, time)[1],
        ]
        errors = _BIAS * self.seed.stream("bias").standard_normal((2, 3))
        errors += self.seed.stream("imu", round(time * rate)).standard_normal((2, 3))
        levels = [[self.options.accelerometer_noise], [self.options.gyroscope_noise]]
        return dict(zip(("specific_force", "angular_velocity"), rounded(true + errors * levels, 6)))
