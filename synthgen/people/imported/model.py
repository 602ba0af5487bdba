"""Makes a figure of a user's rigged file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from synthgen.assets.baked import digest
from synthgen.config.people import ModelOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import Array, Z, lerp, norm, unit
from synthgen.people.anatomy import PART_OF_BONE, BodyPart, in_keypoint_order
from synthgen.people.figure import Figure, Morph
from synthgen.people.head.expressions import FACE_UNITS
from synthgen.people.imported.bone_names import REQUIRED, name_joints
from synthgen.people.imported.extremities import finger_joints, foot_landmarks, share_with_added
from synthgen.people.imported.face import Head, face_landmarks
from synthgen.people.imported.retarget import SPINE, fold_weights, link_trunk, spread_twist
from synthgen.people.imported.rigged import Rigged, read_rigged
from synthgen.people.skeleton import INDEX, JOINTS, PARENT_OF, SIDES, Skeleton
from synthgen.surfaces.imported import split_surface
from synthgen.surfaces.materials import Glass, Hair, Part, triangles

# Metres, centimetres, millimetres, decimetres, inches, feet, and metres taken for centimetres.
_UNITS = (1, 0.01, 0.001, 0.1, 0.0254, 0.3048, 100)
_HUMAN_HEIGHTS = (0.8, 2.3)
_USUAL_HEIGHT = 1.7


def check_models(models: Sequence[ModelOptions]) -> list[str]:
    """Bakes each, and gives a digest of what decides its figure."""
    seen: dict[str, ModelOptions] = {}
    for model in models:
        rigged, _ = _import(model)
        if rigged.digest in seen:
            raise SynthgenError(
                f"people.models: {model.path} is the same file as {seen[rigged.digest].path}. "
                "List it once, so that one person cannot appear in two splits."
            )
        seen[rigged.digest] = model
    return [digest([content, model.bones, model.height]) for content, model in seen.items()]


def build_model(model: ModelOptions) -> Figure:
    return _import(model)[1]


def _import(model: ModelOptions) -> tuple[Rigged, Figure]:
    try:
        rigged = read_rigged(model.path)
        return rigged, _figure(rigged, model)
    except SynthgenError as error:
        raise SynthgenError(f"people.models: cannot use {model.path}: {error}") from None


def _figure(rigged: Rigged, model: ModelOptions) -> Figure:
    bones = link_trunk(rigged, name_joints(rigged, model.bones))
    rigged = _stood_up(rigged, bones, model.height)
    parts, used = _parts(rigged)
    every_vertex = np.concatenate([surface.vertices for surface in rigged.surfaces])
    vertices, weights = every_vertex[used], fold_weights(rigged, bones, every_vertex)[used]
    counts = [len(part.mesh.vertices) for part in parts]
    solid = np.repeat([not isinstance(part.material, Hair | Glass) for part in parts], counts)
    mesh = triangles(parts)
    joints = {joint: rigged.heads[bone] for joint, bone in bones.items()}
    points = _landmarks(joints, mesh, weights, solid)
    skeleton = Skeleton(np.array([points[joint] for joint in JOINTS]))
    weights = spread_twist(share_with_added(weights, vertices, skeleton, bones), vertices, skeleton)
    return Figure(
        skeleton,
        parts,
        sparse.csr_array(weights),
        in_keypoint_order(points),
        solid,
        _morphs(rigged, used),
        {"model": model.path.name, "height": float(vertices[:, 2].max())},
    )


def _stood_up(rigged: Rigged, bones: Mapping[str, int], height: float | None) -> Rigged:
    """In metres, on z = 0 and facing +y, with its hips over the origin."""
    at = {joint: rigged.heads[bones[joint]] for joint in REQUIRED}
    for joint in REQUIRED:
        if (parent := PARENT_OF[joint]) in at and not norm(at[joint] - at[parent]) > 0:
            raise SynthgenError(f"its {joint} and {parent} are at one point. Check its bone map.")
    up = unit(at["head"] - (at["left_ankle"] + at["right_ankle"]) / 2)
    if np.abs(up).max() > 0.94:  # Within 20 degrees of an axis, it was modelled along that axis.
        up = np.round(up)
    right = sum(sign * (at[f"{s}_hip"] + at[f"{s}_shoulder"]) for s, sign in SIDES.items())
    turn = basis(up, right)
    heights = np.concatenate([surface.vertices for surface in rigged.surfaces]) @ up
    span = float(np.ptp(heights))
    plausible = (
        span * size for size in _UNITS if _HUMAN_HEIGHTS[0] < span * size < _HUMAN_HEIGHTS[1]
    )
    linear = turn * (height or next(plausible, _USUAL_HEIGHT)) / span
    hips = (at["left_hip"] + at["right_hip"]) / 2
    origin = hips + up * (heights.min() - hips @ up)
    surfaces = [
        replace(
            surface,
            vertices=(surface.vertices - origin) @ linear,
            shapes={name: offsets @ linear for name, offsets in surface.shapes.items()},
        )
        for surface in rigged.surfaces
    ]
    return replace(rigged, heads=(rigged.heads - origin) @ linear, surfaces=surfaces)


def _parts(rigged: Rigged) -> tuple[tuple[Part, ...], Array]:
    """The parts, and where each of their vertices lies among those of all the surfaces."""
    parts, used, start = [], [], 0
    for surface in rigged.surfaces:
        for part, indices in split_surface(surface):
            parts.append(part)
            used.append(indices + start)
        start += len(surface.vertices)
    if all(isinstance(part.material, Glass) for part in parts):
        raise SynthgenError("all its materials are see-through. Set their alpha to 1.")
    return tuple(parts), np.concatenate(used)


def _morphs(rigged: Rigged, used: Array) -> dict[str, Morph]:
    """Shape keys that are named after ARKit's, as our face units are."""
    morphs = {}
    for name in FACE_UNITS:
        blocks = []
        for surface in rigged.surfaces:
            keys = (v for key, v in surface.shapes.items() if key.lower().endswith(name.lower()))
            blocks.append(next(keys, np.zeros_like(surface.vertices)))
        offsets = np.concatenate(blocks)[used]
        if (moves := np.flatnonzero(offsets.any(axis=1))).size:
            morphs[name] = Morph(moves, offsets[moves])
    return morphs


def _landmarks(
    joints: Mapping[str, Array], mesh: Mesh, weights: Array, solid: Array
) -> dict[str, Array]:
    """Every joint and keypoint: the rig's own, and the rest found from the mesh."""
    bones = weights.argmax(axis=1)

    def region(part: BodyPart) -> Mesh:
        inside = (weights @ np.equal(PART_OF_BONE, part) > 0.45)[mesh.faces].all(axis=1)
        firm = inside & solid[mesh.faces[:, 0]]
        if not inside.any():
            name = part.name.lower().replace("_", " ")
            raise SynthgenError(
                f"no triangle moves with its {name}. Check its weights and bone map."
            )
        return mesh.subset(firm if firm.any() else inside)[0]

    eyeballs = {side: mesh.vertices[bones == INDEX[f"{side}_eyeball"]] for side in SIDES}
    found = face_landmarks(Head(region(BodyPart.HEAD), joints["head"][0]), joints, eyeballs)
    for side in SIDES:
        found |= foot_landmarks(side, region(BodyPart.of(side, "foot")))
        in_hand = PART_OF_BONE[bones] == BodyPart.of(side, "hand")
        found |= finger_joints(side, joints, mesh.vertices[in_hand], bones[in_hand])
    feet = [found[f"{s}_big_toe"] + found[f"{s}_heel"] - 2 * joints[f"{s}_ankle"] for s in SIDES]
    if all(foot[1] < -0.04 for foot in feet):  # They point backwards.
        raise SynthgenError(
            "its left bones are on its right side. Swap left and right in a bone map."
        )
    points = found | _trunk(joints) | dict(joints)
    return points | {"pelvis": (joints["left_hip"] + joints["right_hip"]) / 2}


def _trunk(joints: Mapping[str, Array]) -> dict[str, Array]:
    """Places for the spine, neck and collar bones, in order between those that the rig has."""
    hips, shoulders = (
        (joints[f"left_{n}"] + joints[f"right_{n}"]) / 2 for n in ("hip", "shoulder")
    )
    neck = joints.get("neck", lerp(shoulders, joints["head"], 0.5))
    knots = {0: hips, **{SPINE[n]: joints[n] for n in SPINE if n in joints}, 1: neck}
    line = np.array(list(knots.values())).T
    return {
        **{
            n: np.array([np.interp(at, list(knots), axis) for axis in line])
            for n, at in SPINE.items()
        },
        "neck": neck,
        "upper_neck": lerp(neck, joints["head"], 0.65),
        **{
            f"{side}_clavicle": lerp(shoulders, joints[f"{side}_shoulder"], 0.13) + 0.03 * Z
            for side in SIDES
        },
    }
