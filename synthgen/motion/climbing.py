"""Postures on a ladder. Feet take alternate rungs, each with the opposite hand. Set by eye."""

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.vectors import Array, Z, norm, unit
from synthgen.motion.physique import SIGNS
from synthgen.motion.posture import Posture, blank, facing, highest_pelvis
from synthgen.motion.script import Climb, Ladder
from synthgen.motion.solve import solve_spine
from synthgen.motion.spot import Spot

_RUNG_RADIUS = 0.015
_ARM = np.array([0.7, 0.25, 0.3, 1.2, 1.1, -0.3, 0.68])  # as in a Posture


def ascent(spot: Spot, step: Climb) -> list[Posture]:
    """From taking hold of the ladder, move by move, until both feet are on the last rung."""
    rungs, postures = np.zeros(2, int), []
    for move in range(step.rung + 2):
        rungs[(move + spot.style.side + 1) % 2] = min(move, step.rung)
        postures.append(_on_rungs(spot, step.ladder, rungs))
    return postures


def away_from(ladder: Ladder) -> Array:
    """The way that a foot or hand is drawn back to pass a rung."""
    return facing(ladder.heading, [0, -2.0, 0.8])


def _on_rungs(spot: Spot, ladder: Ladder, rungs: Array) -> Posture:
    """Rung 0 is the ground."""
    physique, heading, posture = spot.physique, spot.heading, blank(1)
    size, on_ladder = physique.size, (rungs > 0)[:, None]
    sideways = min(0.1 * size, ladder.width / 2 - 0.06) * SIGNS
    tread = xyz(sideways, -0.8 * physique.ball[1], physique.ankle_height + _RUNG_RADIUS)
    trodden = ladder.rung(rungs) + facing(heading, tread)
    posture.feet[0] = np.where(on_ladder, trodden, spot.standing.feet[0])
    posture.soles[0] = np.where(on_ladder, [heading, 0, 0], spot.standing.soles[0])
    posture.floor[0] = posture.feet[0, :, 2].min() - physique.ankle_height
    along = unit(ladder.top - ladder.foot)
    lean = float(np.arccos(along[2]))
    # The hips keep far enough off the rungs to leave room for the knees.
    beside = ladder.foot + along * (posture.floor[0] + physique.leg - ladder.foot[2]) / along[2]
    off = (0.4 + 0.06 * (rungs[0] != rungs[1])) * size + 0.1 * (not rungs.all())
    posture.pelvis[0] = beside - facing(heading, [0, off, 0])
    posture.hips[0] = heading, 0, 0.6 * lean + 0.05 + 0.12 * (not rungs.all()), 0
    posture.pelvis[0, 2] = highest_pelvis(physique, posture, 0.975).min()
    posture.trunk[0, 0], posture.neck[0, 0], posture.splay[0] = 0.14, -0.4, 0.2
    chest = solve_spine(physique, posture).bone("chest")[0][0]
    level = round(float((chest - ladder.foot) @ along) / ladder.spacing)
    last = int(norm(ladder.top - ladder.foot) / ladder.spacing + 1e-6)
    held = np.minimum(level + (rungs < rungs[::-1]), last)
    # Near the top the hands are low, and the back bends to them.
    posture.trunk[0, 0] += min(0.3 * max(level - last - 1, 0), 0.8)
    spread = min(0.15 * size, ladder.width / 2 - 0.05) * SIGNS
    posture.grips[0] = ladder.rung(held) + facing(heading, xyz(spread, -0.02, _RUNG_RADIUS))
    posture.arms[0], posture.reach[0] = _ARM, 1
    posture.palms[0] = 0.8 * unit(facing(heading, [0, 0.6, 0]) - Z)
    return posture
