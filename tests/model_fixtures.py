"""One of our own bodies, in a T-pose, described as other programs' rigs would have it."""

import json
import pickle
import struct
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from synthgen.config.people import PeopleOptions
from synthgen.geometry.shapes import panel
from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import X, Z
from synthgen.motion import angles
from synthgen.people.assemble import assemble
from synthgen.people.body import Piece, build_body
from synthgen.people.skeleton import BONES, FINGERS, PARENT_OF, SIDES, Pose
from synthgen.people.traits import sample_traits
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Skin

HEIGHT = 1.68
SKIN_COLOUR = (0.5, 0.3, 0.2)
CARD = np.array(
    [[[200, 30, 30, 255], [30, 200, 30, 0]], [[30, 30, 200, 255], [9, 9, 9, 255]]], "u1"
)
_LIMBS = ("clavicle", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toes", "eyeball")
_TRUNK = ("pelvis", "spine1", "spine2", "spine3", "chest", "neck", "upper_neck", "head")


def _names(trunk, limbs, sided, finger=None):
    """Our joints to a rig's bones; a dash is a bone that the rig lacks."""
    names = dict(zip(_TRUNK, trunk.split()))
    for side in SIDES:
        own = dict(zip(_LIMBS, limbs.split()))
        if finger:
            own |= {f"{f}{n}": finger(i, n) for i, f in enumerate(FINGERS) for n in (1, 2, 3)}
        names |= {f"{side}_{ours}": sided(side, bone) for ours, bone in own.items() if bone != "-"}
    return {ours: bone for ours, bone in names.items() if bone != "-"}


_PINKY = ("Thumb", "Index", "Middle", "Ring", "Pinky")
_MIXAMO = _names(
    "Hips Spine - Spine1 Spine2 Neck - Head",
    "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
    lambda side, bone: side.title() + bone,
    lambda i, n: f"Hand{_PINKY[i]}{n}",
)
RIGS = {
    "mixamo": {ours: f"mixamorig7:{bone}" for ours, bone in _MIXAMO.items()},
    "numbered": {ours: f"{bone}_0{i}" for i, (ours, bone) in enumerate(_MIXAMO.items())},
    "ready_player_me": _MIXAMO | {"left_eyeball": "LeftEye", "right_eyeball": "RightEye"},
    "unreal": _names(
        "pelvis spine_01 spine_02 - spine_03 neck_01 - head",
        "clavicle upperarm lowerarm hand thigh calf foot ball",
        lambda side, bone: f"{bone}_{side[0]}",
        lambda i, n: f"{_PINKY[i].lower()}_0{n}",
    ),
    "makehuman": _names(
        "root spine04 spine03 spine02 spine01 neck01 neck03 head",
        "clavicle upperarm01 lowerarm01 wrist upperleg01 lowerleg01 foot toe3-1 eye",
        lambda side, bone: f"{bone}.{side[0].upper()}",
        lambda i, n: f"finger{i + 1}-{n}",
    ),
    "cmu_mb": _names(
        "Hips LowerBack Spine - Spine1 Neck Neck1 Head",
        "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
        lambda side, bone: side.title() + bone,
    ),
    "vroid": {
        ours: bone if bone.startswith("J_") else f"J_Bip_C_{bone}"
        for ours, bone in _names(
            "Hips Spine Chest - UpperChest Neck - Head",
            "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase",
            lambda side, bone: f"J_Bip_{side[0].upper()}_{bone}",
            lambda i, n: f"{FINGERS[i].title()}{n}",
        ).items()
    },
    "bare": _names(
        "Becken - - - Brust - - Kopf",
        "- Oberarm Unterarm Händchen Schenkel Wade Fuß",
        lambda side, bone: f"{bone} {side}",
    ),
}


@cache
def original():
    seed = Seed(3)
    body = build_body(seed, sample_traits(seed, PeopleOptions(height=HEIGHT, age=35)))
    pieces = []
    for group in ("body", "helper-l-eye", "helper-r-eye"):
        mesh, used = body.base.shell(group).with_vertices(body.vertices).subset(slice(None))
        pieces.append(Piece(mesh, Skin(), body.pin(used), expressive=True))
    return assemble(body, pieces, ["jawOpen"], {})


def t_pose(skeleton):
    arms = {f"{side}_shoulder": angles.ball_joint(side, 0, np.pi / 2) for side in SIDES}
    return Pose(skeleton.at("pelvis")).with_joints(arms)


def _heir(joint, names):
    joint = joint.replace("shoulder_twist", "shoulder").replace("forearm_twist", "elbow")
    while joint not in names:
        joint = PARENT_OF[joint]
    return names[joint]


def describe(rig, scale=1.0, turn=None):
    """The bones and parts for `rig_export`, in other units and axes, and off the origin."""
    figure, names = original(), RIGS[rig]
    pose = t_pose(figure.skeleton)
    linear = scale * (rotation(Z, np.pi) if turn is None else turn).T
    joints, shift = figure.skeleton.joints(pose), np.array([0.4, -0.2, 0.3])
    bones = [
        (names[joint], parent and _heir(parent, names), (joints.position(joint) + shift) @ linear)
        for joint, parent in PARENT_OF.items()
        if joint in names
    ]
    weights = {}
    for bone, column in zip(BONES, figure.weights.toarray().T):
        weights[_heir(bone, names)] = weights.get(_heir(bone, names), 0) + column
    vertices = figure.vertices(pose)
    gape = figure.vertices(Pose(pose.pelvis, pose.rotations, {"jawOpen": 1})) - vertices
    body = {
        "name": "body",
        "vertices": (vertices + shift) @ linear,
        "faces": figure.mesh.faces,
        "uv": np.concatenate([part.mesh.uv for part in figure.parts]),
        "weights": weights,
        "shapes": {"jawOpen": gape @ linear},
        "colour": SKIN_COLOUR,
    }
    return {"bones": bones, "parts": [body]}


def with_extras(job, folder):
    """Adds a cut-out card and a lens, which hang from the spine and head, and a loose floor."""
    Image.fromarray(CARD.repeat(8, axis=0).repeat(8, axis=1)).save(folder / "card.png")
    card, body = panel(0.1, 0.1), job["parts"][0]
    middle = body["vertices"].mean(axis=0)
    upright = card.vertices @ rotation(X, np.pi / 2).T + middle - [0, 0.3, 0]
    common = {"vertices": upright, "faces": card.faces, "uv": card.uv, "colour": (1, 1, 1)}
    spine = job["bones"][1][0]
    job["parts"] += [
        common | {"name": "card", "texture": str(folder / "card.png"), "weights": {spine: [1] * 4}},
        common | {"name": "lens", "alpha": 0.3, "hangs_from": spine},
        common | {"name": "floor", "vertices": card.vertices * 90, "weights": {}},
    ]
    return job


def export(jobs, folder):
    """`jobs` is by file name."""
    listed = [job | {"path": str(folder / name)} for name, job in jobs.items()]
    (folder / "jobs").write_bytes(pickle.dumps(listed))
    script = Path(__file__).with_name("rig_export.py")
    subprocess.run([sys.executable, "-P", script, folder / "jobs"], check=True, capture_output=True)


def edit_glb(source, target, edit):
    """Copies a GLB, with `edit` applied to its JSON."""
    data = source.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    header, rest = json.loads(data[20 : 20 + length]), data[20 + length :]
    edit(header)
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<III", 2, 20 + len(text) + len(rest), len(text))
    target.write_bytes(b"glTF" + sizes + b"JSON" + text + rest)
    return target
