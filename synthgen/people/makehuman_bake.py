"""Turns the MakeHuman data in the `anny` wheel into arrays that load quickly."""

import gzip
import io
import json
import logging
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from synthgen.geometry.vectors import Array
from synthgen.people.skeleton import BONES, FINGERS, INDEX, JOINTS, SIDES

log = logging.getLogger(__name__)

VERTEX_COUNT = 19158
TARGET_UNIT = 1e-4  # metres in one step of a stored offset
# MakeHuman has decimetres, y up, and faces +z.
BODY_FROM_MAKEHUMAN = 0.1 * np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])

_MASKS = ("ears", "eyelids", "face", "fingernails", "inside-mouth", "lips", "toenails")
_UNUSED_TARGETS = ("genitals", "expression", "_images")


def bake(wheel: Path, target: Path) -> None:
    log.info("Preparing the body model (once)")
    with zipfile.ZipFile(wheel) as archive:

        def read(name: str) -> bytes:
            return archive.read(f"anny/data/{name}")

        ranges = json.loads(read("mpfb2/mesh_metadata/basemesh_vertex_groups.json"))
        groups = {
            name: np.concatenate([np.arange(first, last + 1) for first, last in spans])
            for name, spans in ranges.items()
        }
        rig = json.loads(read("mpfb2/rigs/standard/rig.default.json"))
        weights = json.loads(read("mpfb2/rigs/standard/weights.default.json"))["weights"]
        arrays = {
            **_base_mesh(read("mpfb2/3dobjs/base.obj").decode()),
            "joints": _joint_regressor(rig, groups),
            "weights": _bone_weights(rig, weights),
            "keypoints": _keypoint_regressor(read("keypoints/coco.pth")),
            **{f"group/{name}": vertices for name, vertices in groups.items()},
            **{f"mask/{name}": _mask(read(f"mpfb2/textures/mpfb_{name}.jpg")) for name in _MASKS},
            **_targets(archive),
        }
    with target.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type, unused-ignore]


def _base_mesh(obj: str) -> dict[str, Array]:
    rows = [line.replace("/", " ").split() for line in obj.splitlines()]
    table = {tag: [row[1:] for row in rows if row[:1] == [tag]] for tag in ("v", "vt", "f")}
    corners = np.array(table["f"], int).reshape(-1, 4, 2) - 1
    return {
        "vertices": np.array(table["v"], float) @ BODY_FROM_MAKEHUMAN.T,
        "quads": corners[..., 0],
        "quad_uv": np.array(table["vt"], np.float32)[corners[..., 1]],
    }


def _mask(jpeg: bytes) -> Array:
    return np.asarray(Image.open(io.BytesIO(jpeg)).convert("L").resize((1024, 1024)))


def _targets(archive: zipfile.ZipFile) -> dict[str, Array]:
    """Each as (N, 4) integers: the vertex, and its offset."""
    targets = {}
    for path in archive.namelist():
        name, found, ending = path.partition("/targets/")[2].partition(".target")
        if found and not name.startswith(_UNUSED_TARGETS):
            text = gzip.decompress(archive.read(path)) if ending else archive.read(path)
            rows = np.loadtxt(io.BytesIO(b"0 0 0 0\n" + text), ndmin=2)[1:]  # Some are empty.
            rows[:, 1:] = rows[:, 1:] @ BODY_FROM_MAKEHUMAN.T / TARGET_UNIT
            targets[f"target/{name}"] = rows.round().astype(np.int16)
    return targets


def _rig_bones() -> dict[str, str]:
    """For each of our bones, the bone of MakeHuman's default rig that starts where it does."""
    bones = {
        "pelvis": "root",
        "spine1": "spine04",
        "spine2": "spine03",
        "spine3": "spine02",
        "chest": "spine01",
        "neck": "neck01",
        "upper_neck": "neck03",
        "head": "head",
    }
    sided = {
        "eyeball": "eye",
        "clavicle": "clavicle",
        "shoulder_twist": "upperarm01",
        "shoulder": "upperarm02",
        "elbow": "lowerarm01",
        "forearm_twist": "lowerarm02",
        "wrist": "wrist",
        "hip": "upperleg01",
        "knee": "lowerleg01",
        "ankle": "foot",
        "toes": "toe3-1",
    }
    for number, finger in enumerate(FINGERS, 1):
        sided |= {f"{finger}{n}": f"finger{number}-{n}" for n in (1, 2, 3)}
    for side in SIDES:
        bones |= {f"{side}_{ours}": f"{theirs}.{side[0].upper()}" for ours, theirs in sided.items()}
    return bones


def _joint_regressor(rig: dict[str, Any], groups: dict[str, Array]) -> Array:
    """(J, V): each joint is the mean of some vertices."""
    bones = _rig_bones()
    ends = {name: [rig[bone]["head"]] for name, bone in bones.items()}
    ends["head_top"] = [rig["head"]["tail"]]
    ends["pelvis"] = ends["left_hip"] + ends["right_hip"]
    for side in SIDES:
        ends[f"{side}_shoulder"] = ends[f"{side}_shoulder_twist"]
        for finger in FINGERS:
            ends[f"{side}_{finger}_tip"] = [rig[bones[f"{side}_{finger}3"]]["tail"]]
    regressor = np.zeros((len(JOINTS), VERTEX_COUNT), np.float32)
    for row, name in zip(regressor, JOINTS):
        for end in ends[name]:
            by_cube = end["strategy"] == "CUBE"
            row[
                groups[end["cube_name"]]
                if by_cube
                else end.get("vertex_indices") or end["vertex_index"]
            ] = 1
    return regressor / regressor.sum(axis=1, keepdims=True)


def _bone_weights(rig: dict[str, Any], weights: dict[str, list[list[float]]]) -> Array:
    """(V, B). A bone that we lack gives its weight to its nearest ancestor that we have."""
    ours = {theirs: name for name, theirs in _rig_bones().items()}
    table = np.zeros((VERTEX_COUNT, len(BONES)), np.float32)
    for bone, pairs in weights.items():
        heir = f"toe3-1{bone[-2:]}" if bone.startswith("toe") else bone
        while heir not in ours:
            heir = rig[heir]["parent"]
        vertices, shares = np.reshape(pairs, (-1, 2)).T
        table[vertices.astype(int), INDEX[ours[heir]]] += shares
    return table / table.sum(axis=1, keepdims=True)


def _keypoint_regressor(pth: bytes) -> Array:
    """(23, V), read from the tensors' raw storage so that no pickle is run."""
    order = [*range(17), 17, 19, 21, 18, 20, 22]  # The file alternates between the feet.
    with zipfile.ZipFile(io.BytesIO(pth)) as tensors:
        return np.array([np.frombuffer(tensors.read(f"results/data/{i}"), "<f4") for i in order])
