"""Formats with cameras in them, read as their own documents say and held against the scene."""

import csv
import gzip
from itertools import product

import numpy as np
import pycolmap
import pytest
from exporting import by_id, export, parsed, pixels
from numpy.testing import assert_allclose
from sample_data import (
    BASELINE,
    CAMERA_ANGLES,
    CAMERA_POSITION,
    CAR_HEADING,
    CAR_SIZE,
    FRAME_RATE,
    FRAMES,
    PALETTE,
    SPEED,
    YAW_RATE,
    Id,
    sample_dataset,
    sample_scene,
)
from scipy.spatial.transform import Rotation

from synthgen import Dataset
from synthgen.export.cityscapes import encoded_disparity
from synthgen.scene.taxonomy import Category
from synthgen.sensors.lens import Fisheye, Pinhole


def homogeneous(matrix):
    return np.vstack([np.reshape(matrix, (3, 4)), [0, 0, 0, 1]])


def mapped(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def projected(matrix, points):
    image = mapped(matrix, points)
    return image[:, :2] / image[:, 2:]


def kitti_calibration(file):
    entries = (line.split(":") for line in file.read_text().splitlines())
    return {key: np.array(values.split(), float).reshape(3, -1) for key, values in entries}


def kitti_labels(file):
    rows = [line.split() for line in file.read_text().splitlines()]
    assert {len(row) for row in rows} == {15}
    return [(row[0], np.array(row[1:], float)) for row in rows]


def kitti_box(values):
    """The matrix that takes the unit cube, with y from -1 to 0, to the box."""
    (height, width, length), foot, turn = values[7:10], values[10:13], values[13]
    axes = Rotation.from_euler("y", turn).as_matrix() * [length, height, width]
    return homogeneous(np.column_stack([axes, foot]))


UNIT_BOX = np.array(list(product((-0.5, 0.5), (-1, 0), (-0.5, 0.5))))


@pytest.fixture(scope="module")
def kitti(tmp_path_factory):
    return export("kitti", tmp_path_factory.mktemp("kitti"), min_size=20)


def test_a_kitti_box_fits_its_car_in_both_eyes_though_the_camera_is_tilted(kitti):
    calibration = kitti_calibration(kitti / "training/calib/000001.txt")
    labels = kitti_labels(kitti / "training/label_2/000001.txt")
    kinds = sorted(kind for kind, _ in labels)
    assert kinds == ["Car", "Cyclist", "DontCare", "Pedestrian", "Pedestrian", "Van"]
    car, cyclist = dict(labels)["Car"], dict(labels)["Cyclist"]
    assert_allclose(car[7:10], np.array(CAR_SIZE)[[2, 0, 1]], atol=1e-3)
    assert car[11] == pytest.approx(CAMERA_POSITION[2], abs=1e-3)
    heading = CAR_HEADING - CAMERA_ANGLES[0] - YAW_RATE / FRAME_RATE
    assert car[13] == pytest.approx(-np.pi / 2 - heading, abs=2e-3)
    assert car[2] == pytest.approx(car[13] - np.arctan2(car[10], car[12]), abs=1e-3)
    assert cyclist[9] == pytest.approx(1.8, abs=0.01)  # the bicycle's length
    left = Dataset(sample_dataset())[2]
    for key, view in (("P3", left.partner), ("P2", left)):
        corners = projected(calibration[key], mapped(kitti_box(car), UNIT_BOX))
        x, y, width, height = by_id(view)[Id.CAR].bbox_amodal
        ends = [x, y, x + width - 1, y + height - 1]
        assert_allclose([*corners.min(axis=0), *corners.max(axis=0)], ends, atol=1.2)
    assert car[3:7].tolist() == ends
    assert (kitti / "ImageSets/test.txt").read_text().split() == [f"00000{n}" for n in range(4, 8)]


def test_kitti_points_land_on_their_things(kitti):
    calibration = kitti_calibration(kitti / "training/calib/000001.txt")
    scan = np.fromfile(kitti / "training/velodyne/000001.bin", np.float32).reshape(-1, 4)
    instances, classes = divmod(
        np.fromfile(kitti / "training/labels/000001.label", np.uint32), 65536
    )
    points = mapped(calibration["Tr_velo_to_cam"], scan[:, :3]) @ calibration["R0_rect"].T
    car = dict(kitti_labels(kitti / "training/label_2/000001.txt"))["Car"]
    inside = mapped(np.linalg.inv(kitti_box(car)), points[instances == Id.CAR]) + [0, 0.5, 0]
    assert_allclose(np.abs(inside).max(axis=1), 0.5, atol=0.01)
    for number, label in [
        (Id.CAR, 252),
        (Id.PARKED_VAN, 10),
        (Id.WALKER, 254),
        (Id.AT_THE_EDGE, 30),
    ]:
        assert set(classes[instances == number]) == {label}
    assert set(instances[classes == 40]) == {0}
    columns, rows = (
        projected(calibration["P2"], points[instances == Id.WALKER]).round().astype(int).T
    )
    colours = pixels(kitti / "training/image_2/000001.png")[rows, columns]
    assert (np.abs(colours - PALETTE[Id.WALKER]).max(axis=1) < 60).mean() > 0.7


def test_semantic_kitti_poses_bring_a_wall_to_one_plane(kitti):
    folder = kitti / "sequences/02"
    camera_from_lidar = homogeneous(kitti_calibration(folder / "calib.txt")["Tr"])
    for frame, pose in enumerate(np.loadtxt(folder / "poses.txt")):
        start_from_lidar = np.linalg.inv(camera_from_lidar) @ homogeneous(pose) @ camera_from_lidar
        scan = np.fromfile(folder / f"velodyne/{frame:06}.bin", np.float32).reshape(-1, 4)
        labels = np.fromfile(folder / f"labels/{frame:06}.label", np.uint32)
        assert_allclose(mapped(start_from_lidar, scan[labels == 50, :3])[:, 0], 42.5, atol=0.03)
    assert frame == FRAMES - 1


def test_sanpo_depth_and_poses_rebuild_the_world(tmp_path):
    top = export("sanpo", tmp_path, min_size=20) / "sanpo-synthetic"
    (session,) = (top / "splits/test_session_ids.txt").read_text().split()
    description = parsed(top / session / "description.json")
    (place,), (details,) = (description[f"session_camera_{key}"] for key in ("location", "details"))
    assert details["stereo_transform"]["coeff"][3] == pytest.approx(1000 * BASELINE)
    camera, lens = top / session / place, details["left_camera_params"]
    with (camera / "camera_poses.csv").open() as file:
        poses = list(csv.DictReader(file))
    assert len(poses) == len(list(camera.glob("right/video_frames/*.png"))) == FRAMES
    for frame, pose in enumerate(poses):
        stored = gzip.decompress((camera / f"left/depth_maps/{frame:06}.float16.gz").read_bytes())
        values = np.frombuffer(stored, "<f2").astype(float)
        depth = values[2:].reshape(int(values[0]), int(values[1]))
        mask = pixels(camera / f"left/segmentation_masks/{frame:06}.png")
        classes, instances = mask[..., 0], 256 * mask[..., 1] + mask[..., 2]
        v, u = np.indices(depth.shape)
        rays = np.dstack([(u - lens["cx"]) / lens["fx"], (v - lens["cy"]) / lens["fy"], 0 * u + 1])
        turn = Rotation.from_quat([float(pose[f"q_{axis}"]) for axis in "xyzw"]).as_matrix()
        world = rays * depth[..., None] @ turn.T + [float(pose[f"pos_{axis}"]) for axis in "xyz"]
        assert_allclose(world[classes == 1][:, 2], 0, atol=0.003)
        assert_allclose(world[classes == 7][:, 1], 42.5, atol=0.05)
        assert np.abs(world[classes == 24][:, :2] - [-0.8, 4.9]).max() < 0.045
        assert set(instances[classes == 13]) == {Id.RIDER}
        assert not instances[np.isin(classes, [0, 1, 27])].any()
        ids = Dataset(sample_dataset()).shot(1).view(frame).ids
        assert Id.FAR in set(ids[classes == 0]) <= {Id.FAR, Id.PASSING_BEHIND, Id.AT_THE_EDGE}


def test_cityscapes_gives_the_mount_the_motion_and_the_disparity(tmp_path):
    export("cityscapes", tmp_path, min_size=20)

    def file(kind, ending):
        name = f"front_000001_000002_{kind.removesuffix('_sequence')}{ending}"
        return tmp_path / kind / "test/front" / name

    camera, view = parsed(file("camera", ".json")), Dataset(sample_dataset()).shot(1).view(2)
    mount = [camera["extrinsic"][key] for key in ("x", "y", "z", "yaw", "pitch", "roll")]
    assert_allclose(mount, CAMERA_POSITION + CAMERA_ANGLES, atol=1e-6)
    vehicle = parsed(file("vehicle", ".json"))
    assert_allclose([vehicle["speed"], vehicle["yawRate"]], [SPEED, YAW_RATE], atol=1e-3)
    assert int(file("timestamp_sequence", ".txt").read_text()) == 400_000_000
    assert np.array_equal(pixels(file("rightImg8bit", ".png")), view.partner.image)
    stored, labels = pixels(file("disparity", ".png")), pixels(file("gtFine", "_labelIds.png"))
    assert np.array_equal(stored == 0, labels == 23)
    near = np.isin(labels, [24, 25, 26])
    scale = camera["intrinsic"]["fx"] * camera["extrinsic"]["baseline"]
    assert_allclose(scale / ((stored[near] - 1) / 256), view.depth[near], rtol=2e-3)
    instances = pixels(file("gtFine", "_instanceIds.png"))
    assert set(instances[view.ids == Id.FAR]) == {24}
    boxes = parsed(file("gtBboxCityPersons", ".json"))["objects"]
    assert {box["label"] for box in boxes} == {"pedestrian", "rider", "ignore"}
    for box in (box for box in boxes if box["label"] != "ignore"):
        places = np.argwhere(instances == box["instanceId"])[:, ::-1]
        assert box["bboxVis"] == [*places.min(axis=0), *np.ptp(places, axis=0) + 1]


def test_a_disparity_beyond_sixteen_bits_is_invalid_rather_than_wrong():
    disparity = np.array([0, 1, 255.99, 256, 300], np.float32)
    assert encoded_disparity(disparity).tolist() == [0, 257, 65534, 0, 0]


@pytest.mark.parametrize(
    ("lens", "model"),
    [
        (None, "PINHOLE"),
        (Pinhole((96, 64), (70, 72), (47, 30), (-0.2, 0.05, 0.01, 0.002, 0)), "OPENCV"),
        (Pinhole((96, 64), (70, 72), (47, 30), (-0.2, 0.05, 0.01, 0.002, 0.02)), "FULL_OPENCV"),
        (Fisheye((96, 64), (60, 61), (47, 30), (0.05, -0.01, 0, 0)), "OPENCV_FISHEYE"),
    ],
)
def test_colmap_reads_the_cameras_and_reprojects_the_points(lens, model, tmp_path):
    dataset = sample_dataset(False, lens, 1) if lens else sample_dataset()
    folder = export("colmap", tmp_path, dataset) / "train/000000"
    found = pycolmap.Reconstruction(folder / "sparse/0")
    assert {camera.model.name for camera in found.cameras.values()} == {model}
    found.update_point_3d_errors()
    assert found.num_points3D() > 500
    assert found.compute_mean_reprojection_error() < 0.01
    for view in Dataset(dataset).shot(0).views():
        image = found.find_image_with_name(f"{view.camera.name}/{view.frame:05}.jpg")
        joints = by_id(view)[Id.WALKER].joints_3d[:5]
        theirs = [image.project_point(p) for p in view.camera.world_from_camera.apply(joints)]
        assert_allclose(theirs, by_id(view)[Id.WALKER].joints[:5] + 0.5, atol=0.01)
        assert (folder / "images" / image.name).samefile(view.path("image"))
    movers = [Category.PERSON, Category.RIDER, Category.BICYCLE, Category.CAR, Category.EGO_VEHICLE]
    mask = pixels(folder / f"masks/{image.name}.png")
    assert np.array_equal(mask, 255 * ~np.isin(view.classes, movers))


def read_ply(file):
    header, body = file.read_bytes().split(b"end_header\n")
    kinds, elements = {"float": "<f4", "uchar": "u1", "uint": "<u4", "int": "<i4"}, {}
    for text in header.decode().split("element ")[1:]:
        (name, size), *properties = (line.split() for line in text.splitlines())
        dtype = np.dtype([(field, kinds[kind]) for _, kind, field in properties])
        elements[name] = np.frombuffer(body, dtype, int(size))
        body = body[elements[name].nbytes :]
    assert not body
    return elements


def positions(vertices):
    return np.column_stack([vertices[axis] for axis in "xyz"]).astype(float)


def test_the_point_cloud_is_the_static_scene_and_skeletons_stand_in_it(tmp_path):
    folder = export("ply", tmp_path, voxel=0.25) / "train/000000"
    cloud = read_ply(folder / "scene.ply")["vertex"]
    still = ("road", "sidewalk", "wall", "building", "van", "pole")
    assert set(cloud["category"]) == {Category[name.upper()] for name in still}
    assert_allclose(cloud["z"][cloud["category"] == Category.ROAD], 0, atol=0.002)
    assert_allclose(cloud["y"][cloud["category"] == Category.BUILDING], 42.5, atol=0.03)
    assert np.median(cloud["red"][cloud["instance"] == Id.PARKED_VAN]) == pytest.approx(
        PALETTE[Id.PARKED_VAN][0], abs=2
    )
    cells = {tuple(cell) for cell in np.floor(positions(cloud) / 0.25)}
    assert len(cells) > 0.999 * len(cloud)
    for view in Dataset(sample_dataset()).shot(0).views():
        points = view.camera.world_from_camera.apply(view.points(view.classes == Category.WALL))
        assert np.mean([tuple(cell) in cells for cell in np.floor(points / 0.25)]) > 0.999
    skeletons, scene = read_ply(folder / "skeletons/00002.ply"), sample_scene(0)
    joints, edges, walker = skeletons["vertex"], skeletons["edge"], scene.instances[Id.WALKER - 1]
    posed = walker.shape.figure.skeleton.joints(walker.shape.poses.at(scene.times[2])).positions
    truth = walker.world_from_object.at(scene.times[2]).apply(posed)
    assert_allclose(positions(joints[joints["instance"] == Id.WALKER]), truth, atol=1e-4)
    bones = positions(joints[edges["vertex1"]]) - positions(joints[edges["vertex2"]])
    assert len(bones) == len(joints) - len(set(joints["instance"]))
    assert np.linalg.norm(bones, axis=1).max() < 0.6
