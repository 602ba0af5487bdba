"""A cyclist, seated by inverse kinematics. Everything is in the bicycle's frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import xyz
from synthgen.geometry.transform import rotation, turned
from synthgen.geometry.vectors import Array, X, Z, lerp, norm, smoothstep
from synthgen.motion.acting import Acting, bring_face_to_life, states_of
from synthgen.motion.ik import arm_length
from synthgen.motion.physique import SIGNS, Physique, physique_of
from synthgen.motion.posture import Posture, blank, highest_pelvis, mix
from synthgen.motion.solve import solve, solve_spine
from synthgen.motion.style import sample_style
from synthgen.people.figure import Figure
from synthgen.seeds import Seed

_PEDAL_HALF_THICKNESS = 0.012
_GRIP_RADIUS = 0.016
_ARM = np.array([0.9, 0.2, 0.35, 0.4, 1.1, -0.3, 0.7])  # as in a Posture; set by eye


@dataclass(frozen=True, eq=False)
class Bicycle:
    """x is to the right, y forward and z up, from a point on the ground."""

    saddle: Array  # (3,) the top of the seat
    grip: Array  # (3,) the middle of the right one
    axle: Array  # (3,) of the crank
    crank: float = 0.17
    pedal_x: float = 0.13

    def pedals(self, angles: Array) -> Array:
        """(T, 2, 3), left then right. At angle 0 the right one is at the top, going forwards."""
        out = self.crank * SIGNS * np.array([np.sin(angles), np.cos(angles)])[..., None]
        return self.axle + xyz(SIGNS * self.pedal_x, *out)


def saddle_distance(figure: Figure, crank: float = 0.17) -> float:
    """From the crank's axle to the top of a saddle that leaves the lower knee a little bent."""
    physique = physique_of(figure)
    return 0.965 * physique.leg + physique.ankle_height + 0.04 - _seat_depth(physique) - crank


def _seat_depth(physique: Physique) -> float:
    """From the saddle up to the pelvis joint."""
    return 0.085 * physique.size


def cycling(
    figure: Figure,
    seed: Seed,
    bicycle: Bicycle,
    times: Array,
    crank_angles: Array,
    foot_down: ArrayLike = 0.0,
) -> Acting:
    """At `foot_down` 1 the rider has slid off the saddle to stand on the left foot."""
    physique, count = physique_of(figure), len(times)
    style, down = sample_style(physique, seed), np.broadcast_to(foot_down, count).astype(float)
    posture = _pedalling(physique, bicycle, crank_angles)
    posture = _foot_down(physique, bicycle, posture, smoothstep(0, 1, down))
    posture.arms[:], posture.reach[:], posture.palms[:] = _ARM, 1, -0.7 * Z
    posture.grips[:] = bicycle.grip * xyz(SIGNS, 1, 1) + [0, -0.012, _GRIP_RADIUS]
    bend = _bend_to_reach(physique, posture)
    posture.hips[:, 2], posture.trunk[:, 0] = 0.55 * bend, 0.65 * bend
    posture.neck[:, 0] = np.maximum(0.1 - bend, -0.8)
    posture.neck[:, 2] = 0.4 * style.whim("look", times, 2.4, 0.3) ** 3
    poses = solve(physique, posture)
    faces = bring_face_to_life(style, poses, times)
    states = states_of(physique, poses, posture.floor, (("cycle", share < 1) for share in down))
    return Acting(poses, posture.floor, posture.hips[:, 0], faces, states)


def _pedalling(physique: Physique, bicycle: Bicycle, angles: Array) -> Posture:
    posture = blank(len(angles))
    posture.pelvis[:] = bicycle.saddle + [0, 0.01, _seat_depth(physique)]
    posture.hips[:, 1] = 0.025 * np.sin(angles - 0.8)
    posture.trunk[:, 1] = -1.3 * posture.hips[:, 1]
    # The toes point down most on the way up.
    posture.soles[..., 1] = -0.27 + 0.2 * SIGNS * np.sin(angles + 0.5)[:, None]
    from_pedal = [0, -0.9 * physique.ball[1], physique.ankle_height + _PEDAL_HALF_THICKNESS]
    posture.feet[:] = bicycle.pedals(angles) + turned(
        rotation(X, posture.soles[..., 1]), from_pedal
    )
    return posture


def _foot_down(physique: Physique, bicycle: Bicycle, posture: Posture, down: Array) -> Posture:
    stand = np.array([-bicycle.pedal_x - 0.14, bicycle.axle[1] - 0.05, physique.ankle_height])
    posture.feet[:, 0] = mix(posture.feet[:, 0], stand, down)
    posture.feet[:, 0] += np.outer(np.sin(np.pi * down), [-0.05, 0, 0.05])
    posture.soles[:, 0, 1] *= 1 - down
    posture.pelvis[:, :2] += np.outer(smoothstep(0, 0.6, down), [-0.05, 0.2 * physique.size])
    reachable = np.minimum(
        posture.pelvis[:, 2], highest_pelvis(physique, posture, 0.99).min(axis=1)
    )
    posture.pelvis[:, 2] = lerp(posture.pelvis[:, 2], reachable, smoothstep(0, 0.3, down))
    return posture


def _bend_to_reach(physique: Physique, posture: Posture) -> Array:
    """(T,): the least forward bend at which the hands are on the grips with soft elbows."""
    wanted = 0.96 * arm_length(physique.skeleton, "right") + 0.05 * physique.size
    least, most = np.full(len(posture.hips), 0.05), np.full(len(posture.hips), 1.3)
    for _ in range(9):
        bend = (least + most) / 2
        posture.hips[:, 2], posture.trunk[:, 0] = 0.55 * bend, 0.65 * bend
        poses = solve_spine(physique, posture)
        shoulders = np.stack([poses.bone(f"{s}_shoulder")[0] for s in ("left", "right")], axis=1)
        short = norm(posture.grips - shoulders).max(axis=1) > wanted
        least, most = np.where(short, bend, least), np.where(short, most, bend)
    return most
