"""Faults that label generators are prone to, each on a scene whose answer is known."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from pycocotools import mask as rle
from staging import LENS, NOON, NORTHWARDS, card, figure, label, person, scene_of, standing

from synthgen.dataset.layout import StoredShot
from synthgen.dataset.writer import ShotWriter, encode_depth
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.labels.view import Labeller
from synthgen.motion import angles
from synthgen.people.anatomy import COCO_KEYPOINTS, KEYPOINTS, BodyPart
from synthgen.people.skeleton import Pose
from synthgen.scene.scene import Scene
from synthgen.scene.taxonomy import Category
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Pinhole
from synthgen.surfaces.materials import Glass, Plastic
from synthgen.surfaces.texture import Texture


def flags(labels, index=0):
    return {
        name: point[2]
        for name, point in zip(KEYPOINTS, labels.record["objects"][index]["keypoints"])
    }


def test_depth_is_z_even_in_the_corners_of_a_wide_lens():
    depth = label(
        card(0, 5, 0, 99, 99), lens=Pinhole.from_fov((64, 48), np.radians(130))
    ).maps.depth
    assert_allclose(depth, 5, atol=1e-4)


def test_depth_is_never_blended_and_its_edge_is_the_masks():
    maps = label(card(0.1, 2, 0.05, 0.77, 0.53, Category.OBSTACLE), card(0, 10, 0, 99, 99)).maps
    assert set(np.unique(maps.ids)) == {1, 2}
    assert_allclose(maps.depth, np.where(maps.ids == 1, 2, 10), atol=1e-4)


@pytest.mark.parametrize("farthest", [0.0004, 3.0, 65.535, 65.54, 900.0])
def test_stored_depth_keeps_every_hit(farthest):
    steps, scale = encode_depth(np.array([[np.inf, farthest / 2, farthest]], np.float32))
    assert steps[0, 0] == 0
    assert steps[0, 1:].all()
    assert_allclose(
        steps[0, 1:] * scale, [farthest / 2, farthest], atol=max(0.001, farthest / 60_000)
    )


def test_opencv_reprojects_the_joints_with_the_recorded_camera():
    lens = Pinhole((301, 407), (350.0, 420.0), (140.2, 215.7))
    world_from_camera = Transform.looking([1, -0.5, 0.7], [0, 3, 0])
    subject = person()
    record = label(subject, lens=lens, world_from_camera=world_from_camera).record
    camera, found = record["camera"], record["objects"][0]
    pose = np.array(camera["camera_from_world"])
    in_world = subject.world_from_object.at(0).apply(figure().posed_keypoints(standing(figure())))
    intrinsics = np.array(camera["K"]), np.array(camera["distortion"])
    pixels, _ = cv2.projectPoints(
        in_world, cv2.Rodrigues(pose[:3, :3])[0], pose[:3, 3], *intrinsics
    )
    assert_allclose(pixels[:, 0], np.array(found["keypoints"])[:, :2], atol=0.01)
    pixels, _ = cv2.projectPoints(
        np.array(found["joints_3d"]), np.zeros(3), np.zeros(3), *intrinsics
    )
    assert_allclose(pixels[:, 0], found["joints"], atol=0.01)


def test_left_is_the_persons_own_left():
    labels = label(person())
    points = dict(zip(KEYPOINTS, labels.record["objects"][0]["keypoints"]))
    for name in ("eye", "ear", "shoulder", "wrist", "hip", "ankle", "big_toe", "thumb_tip"):
        assert points[f"left_{name}"][0] > points[f"right_{name}"][0]
    assert np.nonzero(labels.maps.body_parts == BodyPart.LEFT_HAND)[1].min() > 160
    assert points["nose"][1] < points["left_hip"][1] < points["left_ankle"][1]


def test_glass_hides_nothing_and_a_wall_hides_all():
    alone = label(person())
    behind_glass = label(person(), card(0, 1, 0, 9, 9, material=Glass()))
    assert behind_glass.record["objects"] == alone.record["objects"]
    assert np.array_equal(behind_glass.maps.depth, alone.maps.depth)
    walled = label(person(), card(0, 1, 0, 9, 9))
    assert set(flags(walled).values()) == {1}
    assert walled.record["objects"][0]["visible_fraction"] == 0


def test_a_person_is_labelled_through_the_holes_of_a_card():
    slats = Texture.paint(np.ones((64, 64)), alpha=np.indices((64, 64))[0] // 2 % 2)
    seen = label(person(), card(0, 1, 0, 1, 1, material=Plastic(texture=slats)))
    assert seen.record["objects"][0]["visible_fraction"] == pytest.approx(0.5, abs=0.04)
    assert_allclose(seen.maps.depth[seen.maps.ids == 1], 3, atol=0.35)


def test_three_thousand_instances_of_one_prototype_survive_the_disk(tmp_path):
    one = card(0, 0, 0, 0.06, 0.06, Category.TREE)
    turn = one.world_from_object.at(0).rotation
    places = [[(i % 60 - 30) * 0.08, 5, (i // 60 - 25) * 0.08] for i in range(3000)]
    labels = label(
        *(replace(one, world_from_object=Track.constant(Transform.at(p, turn))) for p in places)
    )
    writer, shot = ShotWriter(tmp_path / "draft", "png"), StoredShot(tmp_path / "shot")
    writer.add_view(0, np.zeros((240, 320, 3), np.uint8), labels)
    writer.commit({}, shot)
    (view,) = shot.views()
    stored = np.asarray(
        Image.open(io.BytesIO((shot.folder / view["files"]["panoptic"]).read_bytes())), int
    )
    ids = stored @ [1, 256, 65536]
    assert set(np.unique(ids)) == set(range(1, 3002))  # the last is the sky
    assert [item["id"] for item in view["objects"]] == list(range(1, 3001))


def test_a_dressed_person_is_one_id_and_stuff_of_a_class_is_one_segment():
    labels = label(person(), card(-2, 6, 0, 1, 1), card(2, 6, 0, 1, 1))
    assert len(figure().parts) > 3
    assert [(s["id"], s["category_id"]) for s in labels.record["segments"]] == [
        (1, 1),
        (2, Category.WALL),
        (4, Category.SKY),
    ]


def test_ids_last_across_cameras_and_absences_and_labels_are_of_their_own_instant():
    here = standing(figure())
    poses = [Pose(here.pelvis + [x, 0, 0], here.rotations) for x in (0.5, 30, -0.5)]
    eyes = [NORTHWARDS, NORTHWARDS @ Transform.at([0.2, 0, 0])]
    cameras = tuple(Camera(str(n), LENS, Track.constant(eye)) for n, eye in enumerate(eyes))
    scene = Scene((card(0, 9, 0, 99, 99), person(poses=poses)), cameras, NOON, (0, 1, 2))
    labeller = Labeller(scene)
    views = [[labeller.label(scene.at(time), camera) for camera in cameras] for time in range(3)]
    assert [[[o["id"] for o in v.record["objects"]] for v in pair] for pair in views] == [
        [[2], [2]],
        [[], []],
        [[2], [2]],
    ]
    for view in views[0] + views[2]:
        (found,) = view.record["objects"]
        mask = rle.decode(found["segmentation"])
        assert np.array_equal(mask, view.maps.ids == 2)
        assert rle.toBbox(found["segmentation"]).tolist() == found["bbox"]
        assert all(mask[round(y), round(x)] for x, y, _ in found["keypoints"][5:17])
    left, right = (np.array(view.record["objects"][0]["keypoints"]) for view in views[0])
    depth = np.array(views[0][0].record["objects"][0]["keypoints_3d"])[:, 2]
    assert_allclose((left - right)[:, 0], LENS.focal_px[0] * 0.2 / depth, atol=0.01)


@pytest.mark.parametrize("index", range(3))
def test_winter_clothes_do_not_hide_their_own_joints(index):
    seen = flags(label(person(who=figure(index=index))))
    assert [name for name in COCO_KEYPOINTS[5:] if seen[name] != 2] == []


def test_a_door_hides_an_elbow():
    seen = flags(label(person(), card(0.6, 2.5, 0, 1, 9)))
    assert (seen["left_elbow"], seen["right_elbow"]) == (1, 2)


def test_a_person_hides_their_own_far_side():
    front, back, side = (flags(label(person(y=2.4, turn=turn))) for turn in (0, np.pi, np.pi / 2))
    assert [front[name] for name in ("nose", "left_eye", "right_eye")] == [2, 2, 2]
    assert [back[name] for name in ("nose", "left_eye", "right_eye")] == [1, 1, 1]
    assert [side[f"left_{name}"] for name in ("ear", "shoulder", "hip", "knee")] == [1, 1, 1, 1]
    assert [side[f"right_{name}"] for name in ("shoulder", "elbow", "knee")] == [2, 2, 2]


def test_a_wrist_behind_the_torso_is_hidden():
    turns = {
        "left_shoulder": angles.ball_joint("left", -0.8, 0.1, 1.5),
        "left_elbow": angles.elbow(1.2),
    }
    poses = [standing(figure()).with_joints(turns)]
    assert flags(label(person(poses=poses)))["left_wrist"] == 1
    assert flags(label(person(poses=poses, turn=np.pi)))["left_wrist"] == 2


@pytest.mark.parametrize("covered", [0.25, 0.5, 0.75])
def test_visible_fraction(covered):
    target = card(0, 4, 0, 2, 2, Category.OBSTACLE)
    (found,) = label(target, card(covered - 1, 2, 0, 1, 9)).record["objects"]
    assert found["visible_fraction"] == pytest.approx(1 - covered, abs=0.02)
    assert found["truncation"] == 0
    half = LENS.focal_px[0] / 4
    assert_allclose(found["bbox_amodal"], [160 - half, 120 - half, 2 * half, 2 * half], atol=1)


def test_truncation_is_reported_apart():
    edge = 4 * np.tan(np.radians(30))
    (found,) = label(card(edge - 0.5, 4, 0, 2, 2, Category.OBSTACLE)).record["objects"]
    assert (found["visible_fraction"], found["truncation"]) == (1, pytest.approx(0.25, abs=0.02))
    assert sum(found["bbox_amodal"][::2]) > sum(found["bbox"][::2]) == 320


def test_keypoints_outside_the_picture_are_zero():
    points = label(person(y=1.2)).record["objects"][0]["keypoints"]
    assert points[KEYPOINTS.index("left_ankle")] == [0, 0, 0]
    assert points[KEYPOINTS.index("left_hip")][2] == 2


def test_a_thing_that_passes_the_camera_fills_its_side():
    wall = card(0, 0, 0, 20, 20, Category.OBSTACLE)
    along = Transform.at([1, 0, 0], np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]))
    maps = label(replace(wall, world_from_object=Track.constant(along))).maps
    assert (maps.ids[:, 200:] == 1).all()
    assert (maps.ids[:, :160] != 1).all()


def test_the_3d_box_holds_every_point_of_the_person_and_is_tight():
    scene = scene_of(person(turn=0.6), world_from_camera=Transform.looking([1, 0, 1], [0, 3, 0]))
    labels = Labeller(scene).label(scene.at(0), scene.cameras[0])
    box, (rows, columns) = labels.record["objects"][0]["box_3d"], np.nonzero(labels.maps.ids == 1)
    rays = np.column_stack([columns, rows, np.ones(len(rows))]) @ np.linalg.inv(LENS.matrix).T
    local = (rays * labels.maps.depth[rows, columns, None] - box["centre"]) @ box["camera_from_box"]
    assert (np.abs(local) <= np.array(box["size"]) / 2 + 1e-4).all()
    assert box["size"][2] == pytest.approx(1.78, abs=0.08)


def test_foot_and_hand_keypoints_lie_on_their_own_limbs():
    labels = label(person(), lens=Pinhole.from_fov((720, 720), np.radians(45)))
    points = dict(zip(KEYPOINTS, labels.record["objects"][0]["keypoints"]))
    for side, outwards in (("left", 1), ("right", -1)):
        for name, limb in (
            ("big_toe", "foot"),
            ("small_toe", "foot"),
            ("heel", "foot"),
            ("thumb3", "hand"),
            ("index2", "hand"),
        ):
            x, y, _ = points[f"{side}_{name}"]
            assert labels.maps.body_parts[round(y), round(x)] == BodyPart.of(side, limb), name
        assert outwards * (points[f"{side}_small_toe"][0] - points[f"{side}_big_toe"][0]) > 0
        assert points[f"{side}_heel"][2] == 1
