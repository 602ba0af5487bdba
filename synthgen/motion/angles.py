"""Joint rotations from anatomical angles, and the range of each angle.

Angles are radians from the neutral stance, and may be batched. A positive angle means the same
movement on either side: forwards for flexion, outwards for abduction, inwards for rotation.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import Array, X, Y, Z
from synthgen.people.skeleton import SIDES

# In degrees, after the American Academy of Orthopaedic Surgeons' ranges of motion.
RANGE_DEG = {
    "shoulder_flexion": (-60, 180),
    "shoulder_rotation": (-90, 70),
    "elbow": (0, 150),
    "pronation": (-80, 80),
    "wrist_flexion": (-70, 80),
    "wrist_deviation": (-30, 20),  # positive towards the thumb
    "hip_flexion": (-20, 120),
    "hip_abduction": (-30, 45),
    "hip_rotation": (-45, 45),
    "knee": (0, 135),
    "ankle_flexion": (-50, 20),  # positive with the toes up
    "neck_flexion": (-45, 45),
    "neck_lean": (-45, 45),
    "neck_turn": (-60, 60),
    "trunk_flexion": (-25, 80),
    "trunk_lean": (-35, 35),
    "trunk_turn": (-45, 45),
}

_TRUNK_SHARES = {"spine1": 0.25, "spine2": 0.3, "spine3": 0.25, "chest": 0.2}
_NECK_SHARES = {"neck": 0.35, "upper_neck": 0.3, "head": 0.35}


def strain(angles: Mapping[str, ArrayLike]) -> Array:
    """(A, ...): for each named angle, 0 in the middle of its range and 1 at either end."""
    ranges = [np.radians(RANGE_DEG[name]) for name in angles]
    return np.array(
        [
            np.abs(np.asarray(angle) - span.mean()) / (np.ptp(span) / 2)
            for angle, span in zip(angles.values(), ranges)
        ]
    )


def _bend(shares: dict[str, float], flexion: float, lean: float, turn: float) -> dict[str, Array]:
    return {
        joint: rotation(Z, turn * share) @ rotation(X, -flexion * share) @ rotation(Y, lean * share)
        for joint, share in shares.items()
    }


def trunk(flexion: float, lean: float = 0, turn: float = 0) -> dict[str, Array]:
    """Spread along the spine. Positive leans to the right and turns to the left."""
    return _bend(_TRUNK_SHARES, flexion, lean, turn)


def neck(flexion: float, lean: float = 0, turn: float = 0) -> dict[str, Array]:
    """Spread along the neck, with the trunk's signs."""
    return _bend(_NECK_SHARES, flexion, lean, turn)


def gaze(up: float, left: float) -> dict[str, Array]:
    return {f"{side}_eyeball": rotation(Z, left) @ rotation(X, up) for side in SIDES}


def ball_joint(
    side: str, flexion: ArrayLike, abduction: ArrayLike = 0, inward: ArrayLike = 0
) -> Array:
    """A hip or a shoulder."""
    sign = SIDES[side]
    return rotation(X, flexion) @ rotation(-sign * Y, abduction) @ rotation(sign * Z, inward)


def elbow(flexion: ArrayLike) -> Array:
    return rotation(X, flexion)


def knee(flexion: ArrayLike) -> Array:
    return rotation(-X, flexion)


def wrist(
    side: str, pronation: ArrayLike, flexion: ArrayLike = 0, deviation: ArrayLike = 0
) -> Array:
    sign = SIDES[side]
    return rotation(sign * Z, pronation) @ rotation(sign * Y, flexion) @ rotation(X, deviation)


def wrist_angles(side: str, turn: Array) -> dict[str, Array]:
    """The inverse of `wrist`."""
    sign = SIDES[side]
    return {
        "pronation": sign * np.arctan2(turn[..., 1, 0], turn[..., 0, 0]),
        "wrist_flexion": -sign * np.arcsin(np.clip(turn[..., 2, 0], -1, 1)),
        "wrist_deviation": np.arctan2(turn[..., 2, 1], turn[..., 2, 2]),
    }
