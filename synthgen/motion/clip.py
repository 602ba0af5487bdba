"""A user's motion, for a person of any size: lengths are in leg lengths, and z is up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from synthgen.geometry.curves import raised
from synthgen.geometry.transform import rotation, slerp, transposed, turned
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm, smoothstep
from synthgen.motion.posture import facing
from synthgen.motion.recording import RATE
from synthgen.motion.script import heading_of
from synthgen.people.skeleton import SIDES

_OUTLINE = ("head", *(f"{s}_{j}" for j in ("ankle", "knee", "wrist") for s in SIDES))
_SHORTEST_LOOP = 0.4  # seconds
_LOOP_SEARCH = 2.0  # seconds at each end
_LOOSEST_LOOP = 0.1  # the mean distance between the outline's points at a loop's two ends
_MOMENTUM = 0.04  # seconds of its movement that count towards that distance
_SEAM = 0.25  # seconds


@dataclass(frozen=True, eq=False)
class Clip:
    """At RATE."""

    name: str
    pelvis: Array  # (T, 3)
    rotations: Array  # (T, J, 3, 3)
    curls: Array  # (T, 2) of the fingers
    outline: Array  # (T, N, 3) the head, ankles, knees and wrists, from the pelvis

    def __len__(self) -> int:
        return len(self.pelvis)

    @cached_property
    def _yaws(self) -> Array:
        """(T,) unwrapped. From the hips' own x axis, which stays level in someone who bends."""
        turn = self.rotations[:, 0].astype(float)
        return np.unwrap(heading_of(np.cross(Z, turn @ X) + 0.3 * turn @ Y))

    @cached_property
    def headings(self) -> Array:
        """(T,) without the hips' swing from step to step."""
        return gaussian_filter1d(self._yaws, 0.35 * RATE)

    @cached_property
    def loop(self) -> tuple[int, int] | None:
        """A sample near the start and one near the end that are alike, in pose and in movement."""
        shortest, search = round(_SHORTEST_LOOP * RATE), round(_LOOP_SEARCH * RATE)
        if len(self) <= shortest:
            return None
        shape = facing(-self._yaws[:, None], self.outline).reshape(len(self), -1)
        features = np.hstack([shape, _MOMENTUM * RATE * np.gradient(shape, axis=0)])
        early, late = np.arange(len(self))[:search], np.arange(len(self))[-search:]
        unlike = cdist(features[early], features[late]) / len(_OUTLINE) ** 0.5
        span = late - early[:, None]
        unlike[span < max(shortest, 0.45 * len(self))] = np.inf
        # Of two equally good loops, the longer shows more of the motion.
        first, last = np.unravel_index((unlike - 0.02 * span / len(self)).argmin(), unlike.shape)
        return (int(early[first]), int(late[last])) if unlike[first, last] < _LOOSEST_LOOP else None

    def _course(self, samples: Array) -> tuple[Array, Array, Array]:
        """For samples that may run past the end: which to show, how far turned, and where."""
        if not self.loop:
            index = np.minimum(samples, len(self) - 1)
            return index, np.zeros(len(index)), self.pelvis[index]
        first, last = self.loop
        laps = np.maximum((samples - first) // (last - first), 0)
        index = samples - laps * (last - first)
        turns = np.arange(laps.max() + 1) * (self._yaws[last] - self._yaws[first])
        start = self.pelvis[first] * [1, 1, 0]
        advances = facing(turns, self.pelvis[last] * [1, 1, 0] - start)
        starts = start + advances.cumsum(axis=0) - advances
        return index, turns[laps], starts[laps] + facing(turns[laps], self.pelvis[index] - start)

    def footprint(self, samples: Array) -> Array:
        """(T, N, 3) the pelvis and the outline."""
        index, turns, pelvis = self._course(samples)
        outline = facing(turns[:, None], self.outline[index])
        return pelvis[:, None] + np.concatenate([0 * outline[:, :1], outline], axis=1)

    def played(self, samples: Array) -> "Clip":
        """Past its end a clip goes round its loop, or else holds its last pose."""
        index, turns, pelvis = self._course(samples)
        rotations, curls = self.rotations[index].astype(float), self.curls[index]
        if self.loop:
            first, last = self.loop
            ends = self.rotations[[first, last]].astype(float)
            ends[0, 0] = rotation(Z, self._yaws[last] - self._yaws[first]) @ ends[0, 0]
            share = smoothstep(last - _SEAM * RATE, last, index)
            for n in np.flatnonzero(share):
                rotations[n] = (
                    slerp(np.eye(3), ends[0] @ transposed(ends[1]), share[n]) @ rotations[n]
                )
            pelvis[:, 2] += share * (self.pelvis[first, 2] - self.pelvis[last, 2])
            curls = lerp(curls, self.curls[first], share[:, None])
        rotations[:, 0] = rotation(Z, turns) @ rotations[:, 0]
        outline = turned(rotation(Z, turns)[:, None], self.outline[index])
        return Clip(self.name, pelvis, rotations, curls, outline)


def make_clip(
    name: str, pelvis: Array, rotations: Array, curls: Array, joints: Mapping[str, Array]
) -> Clip:
    outline = np.stack([joints[joint] - pelvis for joint in _OUTLINE], axis=1)
    # Many files open with a frame or two of the pose that they were calibrated in.
    jumps = norm(np.diff((outline + pelvis[:, None])[:8], axis=0)).max(axis=1, initial=0)
    start = int(np.flatnonzero(jumps > 0.2).max(initial=-1)) + 1
    pelvis, outline = pelvis[start:], outline[start:]
    travel = _lost_travel(pelvis, outline[:, 1:3])
    return Clip(name, pelvis + travel, rotations[start:], curls[start:], outline)


def _lost_travel(pelvis: Array, ankles: Array) -> Array:
    """(T, 3): for a walk that was made on the spot, the ground that its feet pushed away."""
    if len(pelvis) < 3 or np.ptp(pelvis[:, :2], axis=0).max() > 0.4:
        return np.zeros_like(pelvis)
    feet = pelvis[:, None] + ankles
    low = feet[..., 2] < np.quantile(feet[..., 2], 0.05) + 0.012
    slip = np.median(np.asarray(np.gradient(feet[..., :2], axis=0))[low], axis=0)
    return raised(np.outer(np.arange(len(pelvis)), -slip * (norm(slip) * RATE > 0.2)), 0)
