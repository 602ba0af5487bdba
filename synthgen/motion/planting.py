"""Puts a recorded motion's feet on the ground, and keeps them from sliding while they are down."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening, maximum_filter1d, minimum_filter1d

from synthgen.geometry.curves import raised
from synthgen.geometry.transform import rotation, transposed, turned
from synthgen.geometry.vectors import Array, X, Z, lerp, norm, smoothstep
from synthgen.motion.footsteps import footing
from synthgen.motion.physique import Physique
from synthgen.motion.posture import sole_turn
from synthgen.motion.recording import RATE
from synthgen.motion.script import Ground
from synthgen.motion.solve import MOST_TOE_BEND, Poses, bend_leg
from synthgen.people.skeleton import SIDES

_LONGEST_FLIGHT = 1.0  # seconds. Whoever is off the ground for longer was on something.
# From each joint down to the skin of an adult who rests on it. By eye.
_PADDING = {"pelvis": 0.11, "chest": 0.11, "head": 0.1}
_PADDING |= {f"{s}_{j}": pad for s in SIDES for j, pad in (("knee", 0.055), ("wrist", 0.03))}
_CLEARANCE = 0.018  # under a foot that is on its way somewhere
_RELEASE = 0.1  # seconds for a freed foot to drift back to where the recording has it


@dataclass(frozen=True, eq=False)
class Planted:
    floor: Array  # (T,) the ground's height under the body
    down: Array  # (T, 2) whether each foot is on it


def plant(physique: Physique, poses: Poses, ground: Ground) -> Planted:
    """Changes poses at RATE, which were recorded over level ground at an unknown height."""
    lows = [_sole(physique, side, *poses.bone(f"{side}_ankle"))[0][..., 2].min(1) for side in SIDES]
    lows += [poses.bone(j)[0][:, 2] - pad * physique.size for j, pad in _PADDING.items()]
    recorded_floor = grey_opening(np.min(lows, axis=0), round(_LONGEST_FLIGHT * RATE) + 1)
    poses.pelvis[:, 2] -= _smooth(recorded_floor, 0.05)
    floor = _smooth(ground(poses.pelvis[:, :2]), 0.15)
    goals = {side: _goal(physique, poses, side, ground) for side in SIDES}
    poses.pelvis[:, 2] += floor
    shortfall = np.zeros(len(floor))
    for side, (ankle, _, _, down) in goals.items():
        to_hip = poses.bone(f"{side}_hip")[0] - ankle
        reach = (0.998 * physique.leg) ** 2 - norm(to_hip[:, :2]) ** 2
        shortfall = np.maximum(shortfall, down * (to_hip[:, 2] - np.sqrt(np.maximum(reach, 0))))
    poses.pelvis[:, 2] -= _smooth(maximum_filter1d(np.minimum(shortfall, 0.2), 13), 0.05)
    for side, (ankle, foot, toes, _) in goals.items():
        hip, thigh = poses.bone(f"{side}_hip")
        shin = bend_leg(poses, side, ankle, np.cross(thigh @ X, ankle - hip))
        poses.turn({f"{side}_ankle": transposed(shin) @ foot, f"{side}_toes": toes})
    return Planted(floor, np.column_stack([goal[3] for goal in goals.values()]))


def _smooth(values: Array, seconds: float) -> Array:
    return gaussian_filter1d(values, seconds * RATE, axis=0, mode="nearest")


def _sole(physique: Physique, side: str, ankle: Array, foot: Array) -> tuple[Array, Array]:
    """(T, N, 3) points of the sole, and the turn of toes that keep flat to the ground under it."""
    points = physique.sole[:: max(len(physique.sole) // 40, 1)] * [SIDES[side], 1, 1]
    tipped = np.clip(-np.arcsin(foot[:, 2, 1].clip(-1, 1)), 0, MOST_TOE_BEND) * physique.toes_bend
    toes = rotation(X, tipped * smoothstep(-0.2, 0.3, foot[:, 2, 2]))
    bent = physique.ball + turned(toes[:, None], points - physique.ball)
    local = np.where(points[:, 1:2] > physique.ball[1], bent, points)
    return ankle[:, None] + turned(foot[:, None], local), toes


def _goal(physique: Physique, poses: Poses, side: str, ground: Ground) -> tuple[Array, ...]:
    """The ankle's places, the foot's and the toes' turns, and when the foot is down."""
    ankle, foot = poses.bone(f"{side}_ankle")
    sole, toes = _sole(physique, side, ankle, foot)
    height = sole[..., 2].min(axis=1)
    # Only what touches need keep still: the rest of the foot rolls about it.
    touching = np.exp((height[:, None] - sole[..., 2]) / 0.003)
    moves = np.diff(sole[..., :2], axis=0, prepend=sole[:1, :, :2])
    slip = np.einsum("tn,tni->ti", touching / touching.sum(axis=1, keepdims=True), moves)
    down = _is_down(physique, poses, height, slip)
    shift, fade = np.zeros_like(slip), np.exp(-1 / (_RELEASE * RATE))
    for n in range(1, len(shift)):
        shift[n] = shift[n - 1] - slip[n] if down[n] else shift[n - 1] * fade
    ankle = ankle + raised(shift, 0)
    slopes = footing(physique, ground, ankle[:, :2], np.zeros(len(ankle)))[1]
    foot = sole_turn(_smooth(slopes, 0.08)) @ foot
    sole = _sole(physique, side, ankle, foot)[0]
    under = ground(sole[..., :2].reshape(-1, 2)).reshape(sole.shape[:2])
    onto = (under - sole[..., 2]).max(axis=1)
    level = onto + height
    over = _smooth(maximum_filter1d(level, 7), 0.03) - level + np.maximum(height, _CLEARANCE)
    free = np.minimum(2 * _smooth(1.0 - down, 0.035) - 1, 1).clip(0) ** 0.7
    return ankle + np.outer(onto + lerp(0, np.maximum(over, 0), free), Z), foot, toes, down


def _is_down(physique: Physique, poses: Poses, height: Array, slip: Array) -> Array:
    """Low, and slow beside the body, for more than an instant."""
    pace = norm(_smooth(np.diff(poses.pelvis[:, :2], axis=0, prepend=poses.pelvis[:1, :2]), 0.1))
    slow = norm(_smooth(slip, 0.015)) < 0.35 * physique.size / RATE + 0.35 * pace
    down = (height < 0.06 * physique.size) & slow
    bridged = minimum_filter1d(maximum_filter1d(down, 5), 5)
    return maximum_filter1d(minimum_filter1d(bridged, 3), 3)
