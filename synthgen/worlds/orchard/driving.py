"""The tractor's way: up one alley, round the headland and down another.

A station is a distance along that route, which the middle of the rear axle follows.
"""

import numpy as np
from scipy.spatial.distance import cdist

from synthgen.config.orchard import LONGEST_VIDEO
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y
from synthgen.geometry.waves import Waves
from synthgen.motion.script import ahead
from synthgen.worlds.orchard.layout import HALF_TRACK, ROW_LENGTH
from synthgen.worlds.orchard.terrain import Terrain
from synthgen.worlds.orchard.tractor import WHEELBASE

_START, _TURN_AT = -ROW_LENGTH - 4, 2.5  # in y
_STEP, _TICK = 0.1, 0.02  # metres and seconds
_BRAKING, _PULLING, _TURNING_SPEED = 1.0, 0.6, 1.3
_STANDOFF = 4.6  # from the cameras to a person: 2.1 m or more from the tractor's nose
_STANDOFF_PER_METRE_ASIDE = 1.9  # which keeps someone beside the route in the picture
_JOLT = np.radians(0.2)


class Route:
    def __init__(self, rng: np.random.Generator, terrain: Terrain, camera_reach: float) -> None:
        self._terrain, self._reach = terrain, camera_reach
        self._jolts = [Waves.sample(rng, 1.3, 1) for _ in range(2)]
        turn_to = terrain.layout.turn_to
        self.turn_begins, self.turn_length = _TURN_AT - _START, np.pi * abs(turn_to) / 2
        self.end = self.turn_begins + self.turn_length + ROW_LENGTH - 15

    def station_behind(self, y: float, distance: float) -> float:
        """In the first alley, with the cameras that far short of `y`."""
        return y - distance - self._reach - _START

    def places(self, stations: Array) -> tuple[Array, Array]:
        """(N, 2) points and (N,) headings."""
        half, into = self._terrain.layout.turn_to / 2, stations - self.turn_begins
        angle = np.pi * (into / self.turn_length).clip(0, 1)
        y = abs(half) * np.sin(angle) + into.clip(None, 0) - (into - self.turn_length).clip(0)
        return np.column_stack([half * (1 - np.cos(angle)), _TURN_AT + y]), -np.sign(half) * angle

    def poses(self, stations: Array) -> list[Transform]:
        """`orchard_from_tractor`. It rests on four wheels, whose tyres let it nod and roll."""
        points, headings = self.places(stations)
        middles = points + WHEELBASE / 2 * ahead(headings)
        resting = self._terrain.resting(middles, headings, (2 * HALF_TRACK, WHEELBASE))
        nod, roll = (_JOLT * jolt(stations[:, None]) for jolt in self._jolts)
        sways = rotation(X, nod) @ rotation(Y, roll)
        return [rest @ Transform(sway, -WHEELBASE / 2 * Y) for rest, sway in zip(resting, sways)]

    def limits(self, start: float, body: Array) -> Array:
        """(T,) how far the tractor may get while a person is at (T, J, 3) points."""
        stations = np.arange(start, self.end, _STEP)
        points, headings = self.places(stations)
        cameras = points + self._reach * ahead(headings)
        gaps = np.array([cdist(cameras, instant[:, :2]).min(axis=1) for instant in body])
        standoffs = np.maximum(_STANDOFF, _STANDOFF_PER_METRE_ASIDE * gaps.min(axis=1))
        # Someone who has left the route far to one side holds nothing up.
        is_close = gaps < standoffs.clip(0, 8)[:, None]
        return np.where(is_close.any(axis=1), stations[is_close.argmax(axis=1)], self.end)

    def drive(self, start: float, speed: float, times: Array, limits: Array) -> tuple[Array, Array]:
        """The clock and the stations of a drive that passes no limit, then or at any later time."""
        clock = np.arange(0, LONGEST_VIDEO + 2, _TICK)
        binding = np.minimum.accumulate(limits[::-1])[::-1]
        stations, pace = [start], np.inf
        # One key late, so that a rising limit is never ahead of itself.
        for limit in np.interp(clock[:-1], np.append(times[1:], clock[-1]), binding):
            here = stations[-1]
            room = max(limit - here, 0)
            to_turn = max(self.turn_begins - here, 0)
            allowed = [speed, pace + _PULLING * _TICK, (2 * _BRAKING * room) ** 0.5, room / _TICK]
            if here < self.turn_begins + self.turn_length:
                allowed.append((_TURNING_SPEED**2 + 2 * _BRAKING * to_turn) ** 0.5)
            pace = min(allowed)
            stations.append(here + pace * _TICK)
        return clock, np.array(stations)
