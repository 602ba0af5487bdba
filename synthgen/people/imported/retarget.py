"""Moves a rig's bones and weights onto our skeleton."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import cKDTree

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array, dot, norm, smoothstep
from synthgen.people.imported.rigged import Rigged
from synthgen.people.skeleton import BONES, INDEX, SIDES, Skeleton

# How far up from the hips to the neck each joint lies, on MakeHuman's average adult.
SPINE = {"spine1": 0.17, "spine2": 0.29, "spine3": 0.39, "chest": 0.63}


def link_trunk(rigged: Rigged, named: Mapping[str, int]) -> dict[str, int]:
    """Adds the spine, neck and collar bones: those that lie between the named ones."""
    hips = [named[f"{side}_hip"] for side in SIDES]
    below = {bone for hip in hips for bone in rigged.lineage(hip)}
    column = [bone for bone in rigged.lineage(named["head"])[:-1] if bone not in below]
    arms = {side: rigged.lineage(named[f"{side}_shoulder"])[:-1] for side in SIDES}
    spine = [bone for bone in column if bone in arms["left"]]
    neck = column[len(spine) :]
    found = dict(zip(("neck", "upper_neck"), neck[:1] + neck[1:][-1:]))
    if spine:
        found["chest"] = spine.pop()
        base = rigged.heads[hips].mean(axis=0)
        axis = rigged.heads[found.get("neck", named["head"])] - base
        heights = dot(rigged.heads[spine] - base, axis) / dot(axis, axis)
        costs = np.subtract.outer(list(SPINE.values())[:-1], heights) ** 2
        found |= {list(SPINE)[ours]: spine[i] for ours, i in zip(*linear_sum_assignment(costs))}
    for side, arm in arms.items():
        if collar := [bone for bone in arm if bone not in below and bone not in column]:
            found[f"{side}_clavicle"] = collar[0]
    return {joint: bone for joint, bone in found.items() if bone not in named.values()} | dict(
        named
    )


def fold_weights(rigged: Rigged, joints: Mapping[str, int], vertices: Array) -> Array:
    """(V, B). A bone that we lack gives its weight to its nearest ancestor that we have."""
    ours = {bone: joint for joint, bone in joints.items()}
    for side in SIDES:
        ours = dict.fromkeys(rigged.lineage(joints[f"{side}_hip"])[:-1], "pelvis") | ours
    folding = np.zeros((len(rigged.bones), len(BONES)), np.float32)
    for bone, name in enumerate(rigged.bones):
        heirs = [ours[ancestor] for ancestor in rigged.lineage(bone) if ancestor in ours]
        nearest = min(ours, key=lambda other: norm(rigged.heads[other] - rigged.heads[bone]))
        heir = heirs[-1] if heirs else ours[nearest]
        if "toe" in name.lower():  # A rig may have a bone for every toe.
            heir = heir.replace("ankle", "toes")
        folding[bone, INDEX[heir]] = 1
    weights = np.concatenate([surface.weights @ folding for surface in rigged.surfaces])
    bound = weights.sum(axis=1) > 1e-6
    if not bound.any():
        raise SynthgenError("its meshes have no bone weights. Skin them to the skeleton.")
    weights[~bound] = weights[bound][cKDTree(vertices[bound]).query(vertices[~bound])[1]]
    return weights / weights.sum(axis=1, keepdims=True)


def spread_twist(weights: Array, vertices: Array, skeleton: Skeleton) -> Array:
    """Hands the top of each arm and the end of each forearm to the twist bones."""
    weights = weights.copy()
    for side in SIDES:
        for start, end, twist, ramp in (  # The ramps are by eye.
            ("shoulder", "elbow", "shoulder_twist", (0.55, 0.1)),
            ("elbow", "wrist", "forearm_twist", (0.2, 0.8)),
        ):
            origin = skeleton.at(f"{side}_{start}")
            axis = skeleton.at(f"{side}_{end}") - origin
            bone = INDEX[f"{side}_{start}"]
            along = dot(vertices - origin, axis) / dot(axis, axis)
            moved = weights[:, bone] * smoothstep(*ramp, along)
            weights[:, bone] -= moved
            weights[:, INDEX[f"{side}_{twist}"]] = moved
    return weights
