"""Labels of things that move, from rigs that move."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from pycocotools import mask as rle
from scipy import ndimage
from scipy.spatial.transform import Rotation
from staging import LENS, PLAIN, card, figure, label, person, scene_of, standing
from staging_video import BASELINE, BOX, SPEED, YAW_RATE, video

from synthgen.config.schema import Config
from synthgen.dataset.writer import encode_flow
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.labels.masks import masks_of
from synthgen.labels.view import Labeller
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.lens import Fisheye, Pinhole
from synthgen.surfaces.materials import Part

FISHEYE = Fisheye.from_fov((160, 120), np.radians(200))


def labelled(scene, frame=0, eye=0, seed=0, **settings):
    labeller = Labeller(scene, Config(frame_rate=10, **settings), Seed(seed))
    return labeller.label(scene.at(scene.times[frame]), scene.cameras[eye])


def pixels_of(ids):
    return np.dstack(np.meshgrid(range(ids.shape[1]), range(ids.shape[0]))).astype(np.float32)


def inside(ids, number):
    return ndimage.binary_erosion(ids == number, iterations=2)


@pytest.mark.parametrize("lens", [Pinhole.from_fov((157, 93), 1.6), FISHEYE])
@pytest.mark.parametrize("seed", range(3))
def test_culling_loses_nothing_that_one_flat_mesh_would_hit(lens, seed):
    rng = np.random.default_rng(seed)
    shapes = [
        (Part(rounded_box(rng.uniform(0.02, 6, 3) * [1, 0.1, 0.3], 0.01), PLAIN),) for _ in range(5)
    ]
    classes = [Category.TREE, Category.CAR]
    places = map(Transform, Rotation.random(150, seed).as_matrix(), rng.normal(0, 5, (150, 3)))
    instances = [
        Instance(classes[n % 2], shapes[n % 5], Track.constant(p)) for n, p in enumerate(places)
    ]
    scene = scene_of(*instances, lens=lens)
    maps = Labeller(scene).label(scene.at(0), scene.cameras[0]).maps

    meshes = [item.parts[0].mesh.placed(item.world_from_object.at(0)) for item in instances]
    rays = lens.directions(pixels_of(maps.ids).reshape(-1, 2).astype(float))
    exists = ~np.isnan(rays[:, 0])
    hits = Bvh(join(*meshes)).cast(
        [0, 0, 0], scene.cameras[0].world_from_camera.at(0).rotate(rays[exists])
    )
    expected = np.where(hits.face < 0, 151, hits.face // len(meshes[0].faces) + 1)
    assert len(set(expected)) > 10
    assert (maps.ids.ravel()[exists] != expected).mean() < 3e-4
    assert not maps.ids.ravel()[~exists].any()


@pytest.mark.parametrize("seed", range(10))
def test_masks_are_those_of_pycocotools(seed):
    rng = np.random.default_rng(seed)
    ids = rng.integers(0, 4, rng.integers(1, 7, 2)).repeat(rng.integers(1, 4), axis=0)
    masks = masks_of(ids)
    assert set(masks) == set(ids.ravel()) - {0}
    for number, mask in masks.items():
        expected = rle.encode(np.asfortranarray(ids == number, np.uint8))
        assert mask.encoded()["counts"] == expected["counts"].decode()
        assert (mask.area, mask.bbox) == (rle.area(expected), rle.toBbox(expected).tolist())


@pytest.mark.parametrize("share", [0.25, 0.5, 0.75])
def test_a_fixture_has_an_estimate_of_its_visible_fraction(share):
    tree, cover = card(0, 4, 0, 2, 2, Category.TREE), card(share - 1, 3.99, 0, 2 * share, 3)
    (found,) = label(tree, cover).record["objects"]
    assert found["visible_fraction"] == pytest.approx(1 - share, abs=0.03)


def test_a_hidden_person_is_listed_and_a_hidden_tree_is_not():
    labels = label(person(y=5), card(1, 5, 0, 1, 1, Category.TREE), card(0, 2, 0, 9, 9))
    (found,) = labels.record["objects"]
    assert (found["category_id"], found["bbox"], found["area"]) == (Category.PERSON, None, 0)
    assert found["attributes"]["occlusion"] == "heavy"


def test_a_ball_on_the_rim_of_a_fisheye_is_half_truncated():
    lens = Fisheye.from_fov((120, 120), np.radians(200))
    rim = np.radians(100)
    ball = Instance(
        Category.BAG,
        (Part(rounded_box((1, 1, 1), 0.5, 6), PLAIN),),
        Track.constant(Transform.at(5 * np.array([np.sin(rim), np.cos(rim), 0]))),
    )
    (found,) = label(ball, lens=lens).record["objects"]
    assert found["truncation"] == pytest.approx(0.5, abs=0.04)


def test_stereo_eyes_agree_row_by_row():
    scene = video()
    left, right = (labelled(scene, 1, eye) for eye in range(2))
    there = pixels_of(left.maps.ids) - np.dstack([left.disparity, 0 * left.disparity])
    warped = cv2.remap(right.maps.ids.astype("f4"), there.astype("f4"), None, cv2.INTER_NEAREST)
    assert (warped == 1)[inside(left.maps.ids, 1)].mean() > 0.99
    assert (left.disparity[left.maps.ids == 5] == 0).all()

    views = [view.record for view in (left, right)]
    cameras = [
        np.array(v["camera"]["K"]) @ np.array(v["camera"]["camera_from_world"])[:3] for v in views
    ]
    points = [np.array(v["objects"][0]["keypoints"])[:17, :2] for v in views]
    assert_allclose(points[0][:, 1], points[1][:, 1], atol=0.002)
    found = cv2.triangulatePoints(*cameras, points[0].T, points[1].T)
    in_left = (np.array(views[0]["camera"]["camera_from_world"]) @ (found / found[3]))[:3].T
    assert_allclose(in_left, views[0]["objects"][0]["keypoints_3d"][:17], atol=0.001)
    assert views[0]["camera"]["stereo"] == {"eye": "left", "partner": "right", "baseline": BASELINE}


@pytest.mark.parametrize("readout_time", [0, 0.03])
def test_flow_carries_each_surface_onto_itself(readout_time):
    scene = video(readout_time=readout_time)
    now, then = (labelled(scene, frame, labels={"flow": True}) for frame in (1, 2))
    assert then.flow is None
    there = (pixels_of(now.maps.ids) + now.flow).astype("f4")
    parts = cv2.remap(then.maps.body_parts, there, None, cv2.INTER_NEAREST)
    assert (parts == now.maps.body_parts)[inside(now.maps.ids, 1)].mean() > 0.93
    ids = cv2.remap(then.maps.ids.astype("f4"), there, None, cv2.INTER_NEAREST)
    assert (ids == 2)[inside(now.maps.ids, 2) & (ids > 0)].mean() > 0.99
    # The sky only turns: by the focal length times the yaw, in the middle of the picture.
    assert now.flow[5, 160, 0] == pytest.approx(LENS.focal_px[0] * YAW_RATE / 10, abs=0.05)

    stored, scale = encode_flow(now.flow)
    assert stored[..., 2].all()
    assert_allclose((stored[..., :2] - 32768.0) * scale, now.flow, atol=scale / 2 + 1e-6)


@pytest.mark.parametrize("readout_time", [0, 0.06])
@pytest.mark.parametrize("frame", range(3))
def test_a_sprinters_joints_lie_on_them_in_every_frame(frame, readout_time):
    labels = labelled(video(readout_time=readout_time, exposure_time=0.02), frame)
    keypoints = labels.record["objects"][0]["keypoints"][5:17]
    assert all(labels.maps.ids[round(y), round(x)] == 1 for x, y, _ in keypoints)
    assert sum(flag == 2 for *_, flag in keypoints) >= 11


def test_a_rolling_shutter_leans_a_sprinter_by_speed_times_readout():
    still, rolled = (labelled(video(readout_time=t), 1).record["objects"][0] for t in (0, 0.06))
    assert still["keypoints_3d"] == rolled["keypoints_3d"]
    (x0, _, _), (x1, y1, _), (x, _, z) = (
        still["keypoints"][16],
        rolled["keypoints"][16],
        still["keypoints_3d"][16],
    )
    focal, delay = LENS.focal_px[0], 0.06 * ((y1 + 0.5) / 240 - 0.5)
    pace = focal * (7 / z + SPEED * x / z**2 + YAW_RATE)
    assert x1 - x0 == pytest.approx(pace * delay, rel=0.03)


def test_the_rig_reports_its_speed_turn_and_place():
    record = labelled(video(), 2).record
    rig = record["rig"]
    assert (rig["speed"], rig["yaw_rate"]) == pytest.approx((SPEED, YAW_RATE), abs=1e-3)
    assert record["camera"]["velocity"] == pytest.approx([0, 0, SPEED], abs=1e-3)
    assert record["camera"]["angular_velocity"] == pytest.approx([0, -YAW_RATE, 0], abs=1e-3)
    # At 45°, a degree of latitude is 111,132 m and one of longitude 78,847 m.
    east, north = np.array(rig["world_from_rig"])[:2, 3]
    assert (rig["gps"]["latitude"] - 45) * 111_132 == pytest.approx(north, abs=1e-3)
    assert (rig["gps"]["longitude"] - 10) * 78_847 == pytest.approx(east, abs=1e-3)
    assert rig["gps"]["heading_deg"] == pytest.approx(360 - np.degrees(0.2 * YAW_RATE))
    assert "measured" not in rig


def test_navigation_sensors_scatter_round_the_truth():
    noise = {"gps_noise": 2, "accelerometer_noise": 0.03, "gyroscope_noise": 0.003}
    scene = video(lens=Pinhole.from_fov((8, 8), 1))
    scene = replace(scene, instances=scene.instances[2:])
    rigs = [labelled(scene, 1, seed=seed, navigation=noise).record["rig"] for seed in range(60)]
    errors = [(r["measured"]["gps"]["latitude"] - r["gps"]["latitude"]) * 111_132 for r in rigs]
    assert np.std(errors) == pytest.approx(2, rel=0.3)
    forces = np.array([rig["measured"]["imu"]["specific_force"] for rig in rigs])
    assert_allclose(forces.mean(axis=0), [0, SPEED * YAW_RATE, 9.807], atol=0.02)
    assert forces.std(axis=0) == pytest.approx([0.03] * 3, rel=0.35)


def test_lidar_points_lie_in_their_boxes_and_on_their_masks():
    exact = {"model": "hdl64", "range_noise": 0, "dropout": 0, "position": [0, 0, 1.5]}
    labels = labelled(video(), 1, lidar=exact)
    points, record = labels.points, labels.record
    to_camera = record["camera"]["camera_from_world"] @ np.linalg.inv(
        record["lidar"]["lidar_from_world"]
    )
    in_camera = points["xyz"] @ to_camera[:3, :3].T + to_camera[:3, 3]
    for item in record["objects"]:
        own, box = points["id"] == item["id"], item["box_3d"]
        assert item["lidar_points"] == own.sum() > 200
        assert (points["category_id"][own] == item["category_id"]).all()
        local = (in_camera[own] - box["centre"]) @ box["camera_from_box"]
        assert (np.abs(local) <= np.array(box["size"]) / 2 + 1e-4).all()
        columns, rows = LENS.project(in_camera[own]).round().astype(int).T
        assert ndimage.binary_dilation(labels.maps.ids == item["id"])[rows, columns].mean() > 0.995
    assert ((points["body_part"] > 0) == (points["id"] == 1)).all()
    assert (np.diff(points["time"]) >= 0).all()
    assert_allclose(
        np.arctan2(-points["xyz"][:, 1], points["xyz"][:, 0])[64:],
        points["time"][64:] * 20 * np.pi,
        atol=1e-3,
    )


def test_a_beam_table_meets_the_ground_where_trigonometry_says():
    table = {"model": "table", "beams_deg": [-20, 30, -40], "range_noise": 0.05, "dropout": 0.1}
    points = labelled(video(), lidar=table).points
    assert set(points["beam"]) == {0, 2}
    for beam, dip in ((0, np.radians(20)), (2, np.radians(40))):
        ring = points[(points["beam"] == beam) & (points["id"] == 3)]
        ranges = np.linalg.norm(ring["xyz"], axis=1)
        assert (ranges.mean(), ranges.std()) == pytest.approx((1.7 / np.sin(dip), 0.05), abs=0.005)
        assert len(ring) / 1800 == pytest.approx(0.9, abs=0.03)
        assert_allclose(ring["intensity"], np.sin(dip), atol=1e-3)


@pytest.mark.parametrize("distance", [5, 9, 16])
def test_a_far_person_has_fewer_triangles_and_the_same_outline(distance):
    scene = scene_of(person(y=distance, turn=0.5))
    (placed,) = scene.at(0).placed
    whole = figure().mesh.with_vertices(figure().vertices(standing(figure())))
    assert len(placed.instance.shape.figure.mesh.faces) < 0.6 * len(whole.faces)
    solid = Instance(Category.CAR, (Part(whole, PLAIN),), placed.instance.world_from_object)
    coarse, fine = (label(item).maps.ids == 1 for item in (scene.instances[0], solid))
    assert (coarse & fine).sum() / (coarse | fine).sum() > 0.93


def test_directions_among_the_states_are_given_in_the_cameras_frame_too():
    box = Instance(Category.BAG, BOX, Track.constant(Transform.at([0, 5, 0])))
    box = replace(box, states=Track.constant({"gaze_in_world": np.array([0, 0.6, 0.8])}))
    (found,) = label(box).record["objects"]
    assert found["attributes"]["gaze_in_camera"] == pytest.approx([0, -0.8, 0.6])


@pytest.mark.parametrize("rear", [-1, 0.01, 0.3])
def test_the_amodal_box_of_a_passing_car_runs_off_its_own_side_only(rear):
    car = (Part(rounded_box((1.8, 8, 1.2), 0.05), PLAIN),)
    beside = Instance(Category.CAR, car, Track.constant(Transform.at([2.5, rear + 4, -0.9])))
    askew = Transform.looking([0, 0, 0], [-0.05, 1, 0.05])
    (found,) = label(beside, world_from_camera=askew).record["objects"]
    left, top, width, height = found["bbox_amodal"]
    assert (left, top) == pytest.approx(found["bbox"][:2], abs=1)
    assert (left + width, top + height) == (640, 480)
    assert 0.5 < found["truncation"] < 0.99
