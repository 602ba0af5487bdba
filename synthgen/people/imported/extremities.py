"""Fingers, toes and foot keypoints for rigs that lack them, sized from the mesh.

Proportions are means over MakeHuman's adults.
"""

from collections.abc import Collection, Mapping

import numpy as np
from scipy.spatial import cKDTree

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import Array, X, Y, Z, dot, lerp, norm, reject, smoothstep, unit
from synthgen.people.skeleton import FINGERS, INDEX, PARENT_OF, SIDES, Skeleton

_KNUCKLES = ("1", "2", "3", "_tip")
# Towards the thumb and away from the wrist, in lengths of the hand.
_HAND = {
    "thumb": ((0.13, 0.2), (0.24, 0.28), (0.34, 0.42), (0.39, 0.55)),
    "index": ((0.14, 0.56), (0.16, 0.69), (0.17, 0.8), (0.18, 0.92)),
    "middle": ((0, 0.55), (-0.02, 0.72), (-0.04, 0.86), (-0.05, 0.98)),
    "ring": ((-0.1, 0.52), (-0.15, 0.67), (-0.18, 0.79), (-0.22, 0.9)),
    "little": ((-0.2, 0.47), (-0.25, 0.57), (-0.28, 0.63), (-0.32, 0.72)),
}
_HAND_PER_FOREARM = 0.78
# From the inner edge in widths of the foot; from its back and from its sole in lengths.
_FOOT = {
    "big_toe": (0.25, 0.97, 0.07),
    "small_toe": (0.8, 0.85, 0.06),
    "heel": (0.55, 0.06, 0.14),
    "toes": (0.55, 0.77, 0.11),
}


def foot_landmarks(side: str, foot: Mesh) -> dict[str, Array]:
    """The three keypoints and the joint of the toes, all within the foot or its shoe."""
    sole = foot.vertices[_shares(foot.vertices[:, 2]) <= 0.5]
    along = _shares(sole[:, 1])
    heel, ball = _box_centre(sole[along < 0.3]), _box_centre(sole[along > 0.6])
    forward = unit(reject(ball - heel, Z))
    axes = np.array([SIDES[side] * np.cross(forward, Z), forward, Z])
    local = sole @ axes.T
    low, (width, length, _) = local.min(axis=0), np.ptp(local, axis=0)
    size = np.array([width, length, length])
    marks = (low + np.array(list(_FOOT.values())) * size) @ axes
    middle = (low + np.array([0.5, 0.5, 0.14]) * size) @ axes
    # Cast inwards, since a shoe's lining and insole would stop a ray on its way out.
    beyond = lerp(middle, marks, 2)
    reach = Bvh(foot).cast(beyond, marks - beyond).distance
    marks = lerp(beyond, marks, np.where(reach < 1.5, np.maximum(reach, 1), 1)[:, None])
    return {f"{side}_{name}": mark for name, mark in zip(_FOOT, marks)}


def _shares(values: Array) -> Array:
    """0 for the least and 1 for the greatest."""
    return (values - values.min()) / np.ptp(values)


def _box_centre(points: Array) -> Array:
    return (points.min(axis=0) + points.max(axis=0)) / 2


def finger_joints(
    side: str, joints: Mapping[str, Array], hand: Array, bones: Array
) -> dict[str, Array]:
    """Every finger's joints. `hand` holds the hand's vertices, and `bones` their main bones."""
    usual = _usual_fingers(side, joints, hand)
    found: dict[str, Array] = {}
    for finger in FINGERS:
        names = [f"{side}_{finger}{knuckle}" for knuckle in _KNUCKLES]
        known = next((i for i, name in enumerate(names) if name not in joints), len(names))
        chain = list(usual[finger])
        if known:
            last = names[known - 1]
            start, flesh = joints[last], hand[bones == INDEX[last]]
            ahead = unit(start - joints[str(PARENT_OF[last])])
            length = norm(usual[finger][-1] - usual[finger][known - 1])
            if len(flesh) > 3:
                ahead = unit(flesh.mean(axis=0) - start + 0.002 * ahead)
                length = max(dot(flesh - start, ahead).max(), length / 2)
            chain[known - 1 :] = np.linspace(start, start + ahead * length, len(names) + 1 - known)
        found |= dict(zip(names, chain))
    return found


def _usual_fingers(side: str, joints: Mapping[str, Array], hand: Array) -> dict[str, Array]:
    """(4, 3) for each finger of an average hand, laid in the plane of this one."""
    wrist = joints[f"{side}_wrist"]
    forearm = wrist - joints[f"{side}_elbow"]
    flesh = hand - wrist if len(hand) > 8 else np.outer([0, _HAND_PER_FOREARM], forearm)
    length = norm(flesh).max()
    ahead = unit(flesh[norm(flesh) > 0.5 * length].mean(axis=0))
    across = reject(flesh[norm(flesh) > 0.45 * length], ahead)
    _, spreads, directions = np.linalg.svd(
        np.pad(across - across.mean(axis=0), ((0, 2), (0, 0))), False
    )
    # In every usual stance the thumb is in front, on top or inside.
    thumbward = Y + 0.3 * Z - 0.3 * SIDES[side] * X
    if spreads[0] > 1.2 * spreads[1] + 1e-6:
        thumbward = directions[0] * np.copysign(1, directions[0] @ thumbward)
    axes = basis(ahead, thumbward)
    local = flesh @ axes
    plan = np.array(list(_HAND.values())) * length
    # A mitten or a stump is narrower than spread fingers.
    plan[..., 0] *= min(0.8 * np.ptp(local[:, 0]) / np.ptp(plan[..., 0]), 1)
    _, nearest = cKDTree(local[:, [0, 2]]).query(plan, max(len(local) // 60, 2))
    points = np.stack([plan[..., 0], local[nearest, 1].mean(axis=-1), plan[..., 1]], axis=-1)
    return dict(zip(_HAND, wrist + points @ axes.T))


def share_with_added(
    weights: Array, vertices: Array, skeleton: Skeleton, rigged: Collection[str]
) -> Array:
    """Gives added fingers and toes the flesh beyond their joints, so it follows their keypoints."""
    weights = weights.copy()

    def hand_over(joint: str, ahead: Array, among: Array | bool = True) -> None:
        if joint not in rigged:
            parent = INDEX[str(PARENT_OF[joint])]
            beyond = smoothstep(-0.008, 0.008, dot(vertices - skeleton.at(joint), unit(ahead)))
            weights[:, INDEX[joint]] = weights[:, parent] * beyond * among
            weights[:, parent] -= weights[:, INDEX[joint]]

    for side in SIDES:
        hand_over(f"{side}_toes", Y)
        names = [[f"{side}_{finger}{knuckle}" for knuckle in _KNUCKLES] for finger in FINGERS]
        chains = np.array([[skeleton.at(name) for name in finger] for finger in names])
        nearest = cKDTree(chains.reshape(-1, 3)).query(vertices)[1] // len(_KNUCKLES)
        for number, (finger, chain) in enumerate(zip(names, chains)):
            for joint, ahead in zip(finger, np.diff(chain, axis=0)):
                hand_over(joint, ahead, nearest == number if joint == finger[0] else True)
    return weights
