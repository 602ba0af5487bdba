"""Closed-form inverse kinematics for arms and legs, batched over candidate goals."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.transform import basis, rotation, transposed, turned, twist_angle
from synthgen.geometry.vectors import Array, X, Y, Z, dot, norm, reject, unit
from synthgen.motion import angles
from synthgen.people.skeleton import INDEX, SIDES, Joints, Skeleton

_SWIVELS = np.radians(np.arange(-30, 111, 10))  # of the elbow, from hanging down towards outwards


@dataclass(frozen=True, eq=False)
class Solutions:
    """Ways to reach that keep within every joint's range, the most comfortable first."""

    goal: Array  # (N,) which of the goals each one reaches
    turns: dict[str, Array]  # joint to (N, 3, 3)

    def __len__(self) -> int:
        return len(self.goal)

    def rotations(self, index: int) -> dict[str, Array]:
        return {joint: turns[index] for joint, turns in self.turns.items()}


def two_bones(
    to_end: Array, upper: float, lower: float, bulge: Array
) -> tuple[Array, Array, Array]:
    """Places two hinged bones, with the hinge pushed out towards `bulge`.

    Returns the direction from the hinge back to the root, the hinge's axis (about which the lower
    bone bends away from the bulge), and the bend, which is NaN for an end that is out of reach.
    """
    span, along = norm(to_end), unit(to_end)
    with np.errstate(invalid="ignore"):
        bend = np.arccos((span**2 - upper**2 - lower**2) / (2 * upper * lower))
    lift = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))[..., None]
    out = unit(reject(bulge, along))
    return -(np.cos(lift) * along + np.sin(lift) * out), np.cross(out, along), bend


def arm_length(skeleton: Skeleton, side: str) -> float:
    return skeleton.length(f"{side}_elbow") + skeleton.length(f"{side}_wrist")


def reach(
    skeleton: Skeleton, joints: Joints, side: str, wrists: Array, hands: Array | None
) -> Solutions:
    """Turns the collarbone and arm, and nothing else, to put the wrist at one of (N, 3) places.

    `hands` are the (N, 3, 3) orientations that go with them; None leaves the wrist unsolved.
    """
    chest = joints.orientation("chest")
    grids: list[Array] = list(np.meshgrid(np.arange(len(wrists)), _SWIVELS))
    goal, swivel = (a.ravel() for a in grids)
    # From here on, everything is in the chest's axes, about the collarbone's inner end.
    targets = (wrists[goal] - joints.position(f"{side}_clavicle")) @ chest
    collarbone = skeleton.offsets[INDEX[f"{side}_shoulder"]]
    clavicle = _shrug(side, (targets - collarbone) / arm_length(skeleton, side))
    to_wrist = targets - turned(clavicle, collarbone)
    hanging = unit(reject([0, -0.5, -1], unit(to_wrist)))
    bulge = turned(rotation(unit(to_wrist), -SIDES[side] * swivel), hanging)
    lengths = skeleton.length(f"{side}_elbow"), skeleton.length(f"{side}_wrist")
    up, hinge, bend = two_bones(to_wrist, *lengths, bulge)
    upper_arm = basis(up, hinge)
    turns = {
        "clavicle": clavicle,
        "shoulder": transposed(clavicle) @ upper_arm,
        "elbow": angles.elbow(bend),
    }
    measured = {
        "shoulder_flexion": np.arcsin(-up[:, 1]),
        "shoulder_rotation": SIDES[side] * twist_angle(upper_arm, Z),
        "elbow": bend,
    }
    if hands is not None:
        turns["wrist"] = transposed(chest @ upper_arm @ turns["elbow"]) @ hands[goal]
        measured |= angles.wrist_angles(side, turns["wrist"])
    strain = angles.strain(measured)
    # People keep their elbows low and their wrists straight.
    effort = (strain**4).sum(axis=0) + (strain[4:] ** 2).sum(axis=0) + 2 * (swivel - 0.2) ** 2
    order = np.argsort(effort, kind="stable")
    order = order[(strain[:, order] <= 1).all(axis=0)]
    return Solutions(goal[order], {f"{side}_{name}": turn[order] for name, turn in turns.items()})


def follow(
    skeleton: Skeleton, joints: Joints, side: str, wrist: Array, hand: Array
) -> dict[str, Array]:
    """Corrects an arm that is nearly in place, keeping its collarbone and its elbow's side.

    Unlike `reach` it varies smoothly with its goal, and always answers: the shoulder, the elbow and
    the wrist stop at the ends of their ranges.
    """
    upper, lower = skeleton.length(f"{side}_elbow"), skeleton.length(f"{side}_wrist")
    to_wrist = wrist - joints.position(f"{side}_shoulder")
    folded = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(_range("elbow")[1]))
    span = np.clip(norm(to_wrist), folded, upper + lower - 1e-6)
    bulge = np.cross(to_wrist, joints.orientation(f"{side}_shoulder") @ X)
    up, hinge, bend = two_bones(span * unit(to_wrist), upper, lower, bulge)
    chest = joints.orientation("chest")
    upper_arm, elbow = chest @ _in_range(side, chest.T @ basis(up, hinge)), angles.elbow(bend)
    wanted = angles.wrist_angles(side, (upper_arm @ elbow).T @ hand)
    allowed = (np.clip(angle, *_range(name)) for name, angle in wanted.items())
    return {
        f"{side}_shoulder": joints.orientation(f"{side}_clavicle").T @ upper_arm,
        f"{side}_elbow": elbow,
        f"{side}_wrist": angles.wrist(side, *allowed),
    }


def _in_range(side: str, upper_arm: Array) -> Array:
    """An upper arm, in the chest's axes, turned just enough to be within the shoulder's range."""
    up = upper_arm @ Z
    too_far_back = max(_range("shoulder_flexion")[0] - np.arcsin(np.clip(-up[1], -1, 1)), 0)
    upper_arm = rotation(unit(np.cross(Y, up)), too_far_back) @ upper_arm
    twist = SIDES[side] * twist_angle(upper_arm, Z)
    excess = twist - np.clip(twist, *_range("shoulder_rotation"))
    return upper_arm @ rotation(-SIDES[side] * Z, excess)


def _range(name: str) -> Array:
    return np.radians(angles.RANGE_DEG[name])


def _shrug(side: str, stretch: Array) -> Array:
    """The shoulder follows a hand that goes far forward or high. `stretch` is in arm lengths."""
    forward = np.interp(stretch[:, 1], [-0.3, 0.5, 1.05], np.radians([-10, 3, 20]))
    up = np.interp(stretch[:, 2], [-0.3, 0.8], np.radians([-3, 16]))
    return rotation(SIDES[side] * Z, forward) @ rotation(-SIDES[side] * Y, up)


def step(
    skeleton: Skeleton, joints: Joints, side: str, ankle: Array, foot: Array, knee_towards: Array
) -> dict[str, Array] | None:
    """Turns the leg to put the ankle in place, or gives None if that is beyond its range.

    The foot takes the orientation `foot` as nearly as the ankle's range allows.
    """
    pelvis, sign = joints.orientation("pelvis"), SIDES[side]
    lengths = skeleton.length(f"{side}_knee"), skeleton.length(f"{side}_ankle")
    up, hinge, bend = two_bones(ankle - joints.position(f"{side}_hip"), *lengths, knee_towards)
    hip = pelvis.T @ basis(up, -hinge)
    measured = {
        "hip_flexion": np.arctan2(-hip[1, 2], hip[2, 2]),
        "hip_abduction": -sign * np.arcsin(hip[0, 2]),
        "hip_rotation": sign * np.arctan2(-hip[0, 1], hip[0, 0]),
        "knee": bend,
    }
    if not (angles.strain(measured) <= 1).all():
        return None
    toes = (pelvis @ hip @ angles.knee(bend)).T @ foot @ Y
    flexion = np.clip(np.arcsin(dot(toes, Z)), *np.radians(angles.RANGE_DEG["ankle_flexion"]))
    turn = np.clip(np.arctan2(-toes[0], toes[1]), -0.25, 0.25)
    return {
        f"{side}_hip": hip,
        f"{side}_knee": angles.knee(bend),
        f"{side}_ankle": rotation(Z, turn) @ rotation(X, flexion),
    }
