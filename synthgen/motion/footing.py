"""How a foot lies on uneven ground."""

import numpy as np

from synthgen.geometry.curves import raised, xyz
from synthgen.geometry.vectors import Array, unit
from synthgen.motion.physique import Physique
from synthgen.motion.posture import facing
from synthgen.motion.script import Ground, ahead

_ROOM = 0.035  # kept, where it can be, between a foot and the face of a step
_SHIFTS = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5]) * 0.04  # tried along the foot
_STEEPEST = 0.45
_PRESS = 0.004  # how far the highest bump goes into a sole


def footing(
    physique: Physique, ground: Ground, points: Array, headings: Array
) -> tuple[Array, Array]:
    """A Posture's `feet` and `soles` for feet set down near (S, 2) points, off any step's edge."""
    heel, tip = physique.heel[1], physique.sole[:, 1].max()
    along = np.array([heel - _ROOM, *np.linspace(heel, tip + 0.01, 6), tip + _ROOM])
    across = np.array([-0.055, 0, 0.055]) * physique.size
    outline = xyz(across, along[:, None], 0)
    tried = points[:, None] + _SHIFTS[:, None] * ahead(headings)[:, None]
    under = tried[:, :, None, None] + facing(headings[:, None, None, None], outline)[..., :2]
    heights = ground(under.reshape(-1, 2)).reshape(under.shape[:-1])  # (S, shifts, along, across)
    # Medians, so that the edge of a step is not taken for a slope.
    rises = np.diff(heights, axis=3) / np.diff(across), np.diff(heights, axis=2)
    slopes = [np.median(r, axis=(2, 3)) for r in (rises[0], rises[1] / np.diff(along)[:, None])]
    slope = np.clip(np.stack(slopes, axis=-1), -_STEEPEST, _STEEPEST)
    proud = heights - np.einsum("tsi,yxi->tsyx", slope, outline[..., :2])
    level = proud[:, :, 1:-1].max(axis=(2, 3))
    unsupported = level - proud[:, :, 1:-1].mean(axis=(2, 3))
    cramped = proud.max(axis=(2, 3)) - level
    best = np.arange(len(points)), (2 * unsupported + cramped + 0.08 * np.abs(_SHIFTS)).argmin(1)
    normal = facing(headings, unit(raised(-slope[best], 1)))
    feet = raised(tried[best], (level - np.minimum(unsupported, _PRESS))[best])
    soles = np.column_stack([headings, np.arctan(slope[best][:, ::-1] * [1, -1])])
    return feet + physique.ankle_height * normal, soles
