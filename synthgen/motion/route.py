"""Where a script takes a person over time, with starts, stops and corners eased."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.vectors import Array, norm, smoothstep
from synthgen.motion.script import Follow, Walk, heading_of

RATE = 40  # samples a second
_EASE = 0.26  # seconds: the deviation of the blur that gives a body its inertia
_MARGIN = 4.0  # seconds at rest before and after
_TURN_RATE = 2.4  # rad/s
_SHARPEST_START = 1.0  # radians; for more, people turn before they set off


def wrapped(angle: Array | float) -> Array:
    """Into -pi to pi."""
    return np.mod(np.add(angle, np.pi), 2 * np.pi) - np.pi


def sampled(times: Array, known: Array, values: Array) -> Array:
    """Linear interpolation of (K, ...) values at `known` times, holding the first and last."""
    place = np.interp(times, known, np.arange(len(known)))
    before = np.minimum(place.astype(int), len(known) - 2)
    share = (place - before).reshape(place.shape + (1,) * (values.ndim - 1))
    return values[before] + (values[before + 1] - values[before]) * share


@dataclass(frozen=True, eq=False)
class Route:
    times: Array  # (N,) at RATE
    points: Array  # (N, 2)
    headings: Array  # (N,) unwrapped

    @cached_property
    def velocities(self) -> Array:
        return np.asarray(np.gradient(self.points, 1 / RATE, axis=0))

    @cached_property
    def accelerations(self) -> Array:
        return np.asarray(np.gradient(self.velocities, 1 / RATE, axis=0))

    @cached_property
    def speeds(self) -> Array:
        return norm(self.velocities)

    @cached_property
    def turn_rates(self) -> Array:
        return np.asarray(np.gradient(self.headings, 1 / RATE))

    @cached_property
    def idleness(self) -> Array:
        """1 during a stop that is long enough to settle into."""
        still = minimum_filter1d((self.speeds < 0.15).astype(float), RATE, mode="nearest")
        return gaussian_filter1d(still, 0.25 * RATE, mode="nearest")

    def at(self, times: Array, values: Array) -> Array:
        return sampled(times, self.times, values)


class Itinerary:
    """A route in the making: straight legs between timed waypoints."""

    def __init__(self, time: float, point: Array, heading: float) -> None:
        self._waypoints = [(time, float(point[0]), float(point[1]), heading)]

    @property
    def time(self) -> float:
        return self._waypoints[-1][0]

    @property
    def point(self) -> Array:
        return np.array(self._waypoints[-1][1:3])

    @property
    def heading(self) -> float:
        return self._waypoints[-1][3]

    @property
    def is_moving(self) -> bool:
        return len(self._waypoints) > 1 and self._waypoints[-1][1:] != self._waypoints[-2][1:]

    def _go(self, seconds: float, point: Array, turn: float = 0.0) -> None:
        if seconds > 1e-9:
            self._waypoints.append((self.time + seconds, point[0], point[1], self.heading + turn))

    def wait(self, seconds: float) -> None:
        self._go(seconds, self.point)

    def settle(self, seconds: float) -> None:
        """Waits until this long after the last movement."""
        here = takewhile(lambda w: w[1:] == self._waypoints[-1][1:], reversed(self._waypoints))
        if (arrival := list(here)[-1]) is not self._waypoints[0]:
            self.wait(arrival[0] + seconds - self.time)

    def turn(self, heading: float) -> None:
        turn = float(wrapped(heading - self.heading))
        self._go(abs(turn) / (0.75 * _TURN_RATE), self.point, turn)

    def walk(self, step: Walk, own_speed: float) -> None:
        line = np.vstack([self.point, np.reshape(step.path, (-1, 2))])
        line = line[np.append(True, norm(np.diff(line, axis=0)) > 1e-6)]
        if len(line) < 2:
            return
        heading = float(heading_of(line[1] - line[0]))
        if not self.is_moving and abs(wrapped(heading - self.heading)) > _SHARPEST_START:
            self.turn(heading)
        self.follow(Follow(self.time + arc_lengths(line) / (step.speed or own_speed), line))

    def follow(self, step: Follow) -> None:
        known = np.asarray(step.times, float)
        self.wait(known[0] - self.time)
        if len(known) < 2 or known[-1] <= self.time:
            return
        times = np.append(np.arange(self.time, known[-1] - 1e-6, 0.1), known[-1])
        points = sampled(times, known, np.asarray(step.points, float))
        moves, seconds = np.diff(points, axis=0), np.diff(times)
        if step.headings is None:
            # The way that a shuffle goes says little about the way that someone faces.
            wishes, keenness = heading_of(moves), smoothstep(0.08, 0.4, norm(moves) / seconds)
        else:
            wishes = np.interp(times[1:], known, np.unwrap(np.asarray(step.headings, float)))
            keenness = np.ones(len(moves))
        limits = 1.5 * _TURN_RATE * keenness * seconds
        for span, point, wish, most in zip(seconds, points[1:], wishes, limits):
            self._go(span, point, max(-most, min(most, float(wrapped(wish - self.heading)))))

    def route(self) -> Route:
        known = np.array(self._waypoints)
        times = np.arange(known[0, 0] - _MARGIN, self.time + _MARGIN, 1 / RATE)
        raw = np.column_stack([np.interp(times, known[:, 0], column) for column in known.T[1:]])
        eased = gaussian_filter1d(raw, _EASE * RATE, axis=0, mode="nearest")
        return Route(times, eased[:, :2], eased[:, 2])
