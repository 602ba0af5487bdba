import shutil
import subprocess
import sys

import numpy as np
import pytest
from baking import own_cache  # noqa: F401
from model_fixtures import (
    CARD,
    HEIGHT,
    RIGS,
    SKIN_COLOUR,
    describe,
    edit_glb,
    export,
    original,
    t_pose,
    with_extras,
)
from numpy.testing import assert_allclose
from PIL import Image
from pydantic import ValidationError
from scipy.spatial import cKDTree

from synthgen.config.people import PeopleOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import X, Z, norm
from synthgen.motion import angles
from synthgen.people.anatomy import FOOT_KEYPOINTS, KEYPOINTS
from synthgen.people.attire import Occasion
from synthgen.people.imported.bone_names import REQUIRED, name_joints
from synthgen.people.imported.rigged import Rigged
from synthgen.people.person import build_person, prepare
from synthgen.people.skeleton import FINGERS, SIDES, Pose
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Glass

BONE_MAP = {joint: RIGS["bare"][joint] for joint in REQUIRED}
FILES = {
    "mixamo.fbx": {},
    "unreal.gltf": {},
    "makehuman.blend": {},
    "bare.glb": {"bones": BONE_MAP},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modèles 1")
    jobs = {
        "mixamo.fbx": with_extras(describe("mixamo", 100, rotation(X, np.pi / 2)), folder),
        "unreal.gltf": with_extras(describe("unreal"), folder),
        "makehuman.blend": with_extras(describe("makehuman"), folder)
        | {"marker": str(folder / "ran")},
        "bare.glb": describe("bare", 1 / 0.0254, rotation(Z, 0.7)),
        "statue.glb": describe("bare") | {"bones": []},
    }
    export(jobs, folder)
    return folder


def person(options, index=0):
    return build_person(
        Seed(0).child("person", index), Seed(1), options, Occasion("mild", "driver")
    )


def imported(folder, name, **changes):
    return person(PeopleOptions(models=[{"path": folder / name, **FILES[name], **changes}]))


def seated(skeleton):
    turns = angles.trunk(0.3, 0.1, 0.2) | angles.neck(0.2, 0, -0.5)
    for side in SIDES:
        turns |= {
            f"{side}_shoulder": angles.ball_joint(side, 0.6, 0.5),
            f"{side}_elbow": angles.elbow(1.1),
            f"{side}_wrist": angles.wrist(side, 0.5),
            f"{side}_hip": angles.ball_joint(side, 1.3, 0.2),
            f"{side}_knee": angles.knee(1.2),
        }
    return Pose(np.array([1.0, 2.0, 0.5])).with_joints(turns)


def keypoint_errors(figure):
    ours, theirs = (f.posed_keypoints(seated(f.skeleton)) for f in (original(), figure))
    return {k: gap for k, gap in zip(KEYPOINTS, norm(ours - theirs)) if k not in FOOT_KEYPOINTS}


@pytest.mark.parametrize("name", FILES)
def test_a_model_comes_back_upright_in_metres_with_its_joints(folder, name):
    figure, skeleton = imported(folder, name), original().skeleton
    expected = skeleton.joints(t_pose(skeleton))
    for joint in REQUIRED:
        place = figure.skeleton.at(joint) - figure.skeleton.at("pelvis")
        assert_allclose(place, expected.position(joint) - skeleton.at("pelvis"), atol=0.001)
    assert figure.mesh.vertices[:, 2].min() == pytest.approx(0, abs=1e-6)
    assert figure.attributes == {"model": name, "height": pytest.approx(HEIGHT, abs=0.015)}
    assert_allclose(figure.weights.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("name", FILES)
def test_a_posed_model_matches_the_body_it_was_made_from(folder, name):
    figure = imported(folder, name)
    ours, theirs = (f.vertices(seated(f.skeleton)) for f in (original(), figure))
    gaps = cKDTree(theirs).query(ours)[0]
    assert np.percentile(gaps, 95) < 0.015
    errors = keypoint_errors(figure)
    assert max(errors.values()) < 0.035, max(errors, key=errors.get)
    assert max(errors["left_eye"], errors["right_eye"]) < 0.01


@pytest.mark.parametrize("side", SIDES)
def test_foot_keypoints_lie_on_their_own_corners_of_the_foot(folder, side):
    figure = imported(folder, "bare.glb")
    points = dict(zip(KEYPOINTS, figure.keypoints))
    big, small, heel = (points[f"{side}_{name}"] for name in ("big_toe", "small_toe", "heel"))
    x, _, z = figure.mesh.vertices.T
    foot = figure.mesh.vertices[(SIDES[side] * x > 0) & (z < 0.05)]
    assert norm(big - foot[foot[:, 1].argmax()]) < 0.025
    assert norm(heel - foot[foot[:, 1].argmin()]) < 0.025
    assert SIDES[side] * (small - big)[0] > 0.035
    assert norm(foot - small).min() < 0.01


def test_added_fingers_carry_their_flesh(folder):
    figure = imported(folder, "bare.glb")
    fist = {f"right_{f}{n}": angles.wrist("right", 0, 1.0) for f in FINGERS[1:] for n in "123"}
    pose, tip = seated(figure.skeleton).with_joints(fist), KEYPOINTS.index("right_middle_tip")
    assert norm(figure.vertices(pose) - figure.posed_keypoints(pose)[tip]).min() < 0.012


@pytest.mark.parametrize("rig", [rig for rig in RIGS if rig != "bare"])
def test_usual_skeletons_are_recognised(rig):
    bones = ["ik_hand_l", "forehead", *RIGS[rig].values()]
    found = name_joints(Rigged(bones, [], np.empty(0), {}, [], ""), {})
    limbs = {j: b for j, b in RIGS[rig].items() if j == "head" or j.startswith(tuple(SIDES))}
    assert {joint: bones[bone] for joint, bone in found.items()} == {
        joint: bone for joint, bone in limbs.items() if "clavicle" not in joint
    }


def test_a_vrm_file_names_its_own_bones(folder, tmp_path):
    names = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
    roles = dict(zip(("shoulder", "elbow", "wrist", "hip", "knee", "ankle"), names))
    bones = {s + role: BONE_MAP[f"{s}_{joint}"] for s in SIDES for joint, role in roles.items()}

    def add_roles(header):
        nodes = [node["name"] for node in header["nodes"]]
        table = {role: {"node": nodes.index(b)} for role, b in (bones | {"head": "Kopf"}).items()}
        header["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": table}}}

    vrm = edit_glb(folder / "bare.glb", tmp_path / "Avatar.VRM", add_roles)
    expected = imported(folder, "bare.glb").skeleton.rest
    assert_allclose(person(PeopleOptions(models=[vrm])).skeleton.rest, expected, atol=1e-6)


@pytest.mark.parametrize("name", ["mixamo.fbx", "unreal.gltf", "makehuman.blend"])
def test_materials_survive_and_loose_objects_do_not(folder, name):
    figure = imported(folder, name)
    body, card, lens = figure.parts
    assert_allclose(body.material.colour, SKIN_COLOUR, atol=1e-3)
    assert len(body.mesh.vertices) < 1.01 * len(original().mesh.vertices)  # Seams are welded.
    assert np.array_equal(card.material.texture.pixels[::8, ::8], CARD)
    assert card.material.texture.is_hole(np.array([[0.75, 0.75], [0.25, 0.75]])).tolist() == [1, 0]
    assert isinstance(lens.material, Glass)
    assert_allclose(np.sort(lens.mesh.vertices, 0), np.sort(card.mesh.vertices, 0), atol=1e-4)


@pytest.mark.parametrize("name", FILES)
def test_arkit_shape_keys_become_face_units(folder, name):
    ours, theirs = (f.morphs["jawOpen"].offsets for f in (original(), imported(folder, name)))
    assert_allclose(theirs.min(axis=0), ours.min(axis=0), atol=0.001)


def test_scripts_in_a_blend_file_do_not_run(folder):
    imported(folder, "makehuman.blend")
    assert not (folder / "ran").exists()
    trusting = "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=True)"
    subprocess.run([sys.executable, "-c", trusting, folder / "makehuman.blend"], check=True)
    assert (folder / "ran").exists()


def test_a_given_height_scales_the_model(folder):
    assert imported(folder, "mixamo.fbx", height=1.2).mesh.vertices[:, 2].max() == pytest.approx(
        1.2
    )


def test_models_take_the_first_indices_one_each(folder):
    models = [folder / "mixamo.fbx", folder / "unreal.gltf"]
    assert PeopleOptions(models=models).identities == 2
    options = PeopleOptions(models=models, models_share=0.25)
    assert options.identities == 8
    names = [person(options, index).attributes.get("model") for index in range(3)]
    assert names == ["mixamo.fbx", "unreal.gltf", None]


def test_the_digest_follows_content_and_not_place(folder, tmp_path):
    def digest(path, **options):
        return prepare(PeopleOptions(models=[{"path": path, **options}]))

    copy = shutil.copytree(folder, tmp_path / "copy") / "unreal.gltf"
    first = digest(folder / "unreal.gltf")
    assert digest(copy) == first
    assert digest(copy, bones={"head": "neck_01"}) != first
    Image.new("RGBA", (4, 4), "red").save(copy.with_name("card.png"))
    assert digest(copy) != first
    assert imported(copy.parent, copy.name).parts[1].material.texture.pixels.shape == (4, 4, 4)
    assert digest(folder / "unreal.gltf") == first
    assert prepare(PeopleOptions()) == ""


def _mirrored(joint):
    return joint.replace("left", "<").replace("right", "left").replace("<", "right")


@pytest.mark.parametrize(
    ("name", "bones", "message"),
    [
        ("statue.glb", {}, "no mesh that a skeleton moves"),
        ("card.png", {}, r"not a model.*\.fbx"),
        ("bare.glb", {}, "recognised for head, left_shoulder.*bone map.*Kopf"),
        ("bare.glb", {j: b for j, b in BONE_MAP.items() if j != "left_knee"}, r"for left_knee\."),
        ("bare.glb", BONE_MAP | {"head": "kopf2"}, "no bone called 'kopf2'. Did you mean 'Kopf'"),
        ("bare.glb", {"Kopf": "head"}, "write head: Kopf"),
        ("bare.glb", BONE_MAP | {"neck": "Kopf"}, "to two joints"),
        ("bare.glb", {_mirrored(j): b for j, b in BONE_MAP.items()}, "Swap left and right"),
    ],
)
def test_what_cannot_work_is_refused_up_front(folder, name, bones, message):
    with pytest.raises(SynthgenError, match=f"{name}.*{message}"):
        prepare(PeopleOptions(models=[{"path": folder / name, "bones": bones}]))


def test_damaged_compressed_and_repeated_files_are_refused(folder, tmp_path):
    cut = tmp_path / "cut.fbx"
    cut.write_bytes((folder / "mixamo.fbx").read_bytes()[:5000])
    required = {"extensionsRequired": ["EXT_meshopt_compression"]}
    packed = edit_glb(folder / "bare.glb", tmp_path / "small.glb", lambda h: h.update(required))
    twin = shutil.copy(folder / "mixamo.fbx", tmp_path / "twin.fbx")
    for models, message in [
        ([cut], "damaged"),
        ([packed], "meshopt"),
        ([folder / "mixamo.fbx", twin], "two splits"),
    ]:
        with pytest.raises(SynthgenError, match=message):
            prepare(PeopleOptions(models=models))


def test_paths_are_relative_to_the_config(folder):
    written = {"models": "bare.glb", "packs": [".", "makehuman_system_assets"]}
    options = PeopleOptions.model_validate(written, context={"folder": folder})
    assert options.models[0].path == folder / "bare.glb"
    assert options.packs == (folder, "makehuman_system_assets")
    assert PeopleOptions.model_validate_json(options.model_dump_json()) == options
    with pytest.raises(ValidationError, match="does not exist"):
        PeopleOptions(packs=["nowhere"])
