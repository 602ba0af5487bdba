"""Calibration files, written as each tool writes them, of one made-up stereo rig."""

import json

import cv2
import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from synthgen.config.camera import CameraOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.seeds import Seed
from synthgen.sensors.calibration import prepare
from synthgen.sensors.lens import Fisheye, Pinhole
from synthgen.sensors.mounting import Optics, mounted_cameras

SIZE = 1280, 720
K = np.array([[701.5, 0, 652.25], [0, 703.0, 349.5], [0, 0, 1]])
D = np.array([-0.17, 0.025, 1e-3, -2e-4, 0.004])
LENS = Pinhole(SIZE, (701.5, 703.0), (652.25, 349.5), tuple(D))
TURN = np.array([0.004, -0.02, 0.001])
R, T = cv2.Rodrigues(TURN)[0], np.array([-0.12, 0.001, -0.002])
RIGHT_FROM_LEFT = Transform(R, T).matrix
ROS = """\
image_width: 1280
image_height: 720
camera_name: narrow_stereo/left
camera_matrix:
  rows: 3
  cols: 3
  data: [701.5, 0., 652.25,
         0., 703., 349.5, 0., 0., 1.]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.17, 0.025, 1e-3, -2e-4, 0.004]
"""
KITTI = "".join(
    f"P{n}: 7.0e+02 0 6.1e+02 {shift:e} 0 7.0e+02 1.8e+02 0 0 0 1 0\n"
    for n, shift in enumerate([0, -378, 42, -336])
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="étalonnage 1.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def cameras(files, **keys):
    optics = Optics("rig", Pinhole.from_fov((64, 48), 1.0), baseline=0.3)
    mount = Track.constant(Transform.looking([1, 2, 3], [4, 9, 2]))
    return mounted_cameras(Seed(0), CameraOptions(calibration=files, **keys), optics, mount)


def second_from_first(first, second):
    return (second.world_from_camera.at(0).inverse() @ first.world_from_camera.at(0)).matrix


def by_opencv(path, **entries):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for key, value in entries.items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_what_opencv_writes(suffix, tmp_path):
    entries = {"camera_matrix": K, "distortion_coefficients": D[:, None]}
    file = by_opencv(tmp_path / f"a.{suffix}", image_width=1280, image_height=720, **entries)
    (camera,) = cameras(file)
    assert (camera.name, camera.lens) == ("rig", LENS)


@pytest.mark.parametrize(
    "text",
    [
        ROS,
        "%YAML:1.0\n" + ROS,
        "\ufeff%YAML:1.0\r\n---\r\n" + ROS.replace("\n", "\r\n"),
        ROS.upper().replace("  ", "\t"),
        yaml.dump({"width": 1280, "height": 720, "k": K.ravel().tolist(), "d": D.tolist()}) + "---",
        yaml.dump({"image_size": SIZE, "camera_matrix": K.tolist(), "dist_coeff": [D.tolist()]}),
    ],
)
def test_one_camera_however_it_is_saved(text, saved):
    assert cameras(saved(text))[0].lens == LENS
    digests = [prepare(CameraOptions(calibration=saved(t, f"{len(t)}"))) for t in (text, ROS)]
    assert digests[0] == digests[1]
    assert digests[0] != prepare(CameraOptions(calibration=saved(ROS.replace("703", "704"), "b")))


@pytest.mark.parametrize(("unit", "keys"), [(1, {}), (1000, {"baseline": np.linalg.norm(T)})])
def test_opencvs_two_stereo_files(unit, keys, tmp_path):
    files = [
        by_opencv(tmp_path / "intrinsics.yml", M1=K, D1=np.pad(D, (0, 9)), M2=K, D2=D),
        by_opencv(tmp_path / "extrinsics.yml", R=R, T=T * unit, P1=np.eye(3, 4), P2=np.eye(3, 4)),
    ]
    left, right = cameras(files, calibration_size=SIZE, **keys)
    assert (left.lens.distortion, right.lens, left.stereo) == ((*D, 0, 0, 0), LENS, None)
    assert_allclose(second_from_first(left, right), RIGHT_FROM_LEFT, atol=1e-9)
    if keys:
        with pytest.raises(SynthgenError, match=r"Add camera\.baseline"):
            cameras(files, calibration_size=SIZE)


def test_a_ros_pair_gives_back_the_pose_that_was_rectified(saved):
    first, second, *projections = cv2.stereoRectify(K, D, K, D, SIZE, R, T[:, None])[:4]
    files = []
    for name, turn, projection in zip("lr", (first, second), projections):
        matrices = {"rectification_matrix": turn, "projection_matrix": projection}
        rest = yaml.dump({key: {"data": m.ravel().tolist()} for key, m in matrices.items()})
        files.append(saved(ROS + rest, name))
    assert_allclose(second_from_first(*cameras(files)), RIGHT_FROM_LEFT, atol=1e-9)
    with pytest.raises(SynthgenError, match="left and then a right"):
        cameras(files[::-1])


def test_a_kalibr_chain_of_three(saved):
    camera = {
        "camera_model": "pinhole",
        "intrinsics": [701.5, 703.0, 652.25, 349.5],
        "distortion_model": "equidistant",
        "distortion_coeffs": D[:4].tolist(),
        "resolution": list(SIZE),
    }
    onwards = Transform(R.T @ R.T, T[::-1]).matrix
    chain = {"cam0": camera} | {
        name: camera | {"T_cn_cnm1": pose.tolist()}
        for name, pose in (("cam1", RIGHT_FROM_LEFT), ("cam2", onwards))
    }
    file = saved(yaml.dump(chain))
    first, second, third = cameras(file)
    assert third.name == "rig_cam2"
    assert third.lens == Fisheye(SIZE, LENS.focal_px, LENS.centre_px, tuple(D[:4]))
    assert_allclose(second_from_first(first, second), RIGHT_FROM_LEFT, atol=1e-9)
    assert_allclose(second_from_first(second, third), onwards, atol=1e-9)
    assert len(cameras(file, baseline=0)) == 1


@pytest.mark.parametrize(
    ("text", "keys", "focal"),
    [
        (KITTI, {"resolution": (1224, 370)}, 700),
        (KITTI, {"calibration_size": (1224, 370), "resolution": (612, 185)}, 350),
        (
            "calib_time: 09-Jan-2012 13:57:47\nS_rect_02: 1.224e+03 3.7e+02\n"
            + KITTI.replace("P", "P_rect_0"),
            {},
            700,
        ),
    ],
)
def test_kitti_is_a_rectified_pair(text, keys, focal, saved):
    left, right = cameras(saved(text), **keys)
    assert right.lens.focal_px == (focal, focal)
    assert (left.stereo.partner, right.stereo.eye) == ("rig_right", "right")
    assert left.stereo.baseline == pytest.approx(0.54)
    assert_allclose(second_from_first(left, right)[:3, 3], [-0.54, 0, 0], atol=1e-9)


def test_cityscapes(saved):
    intrinsic = {"fx": 2200, "fy": 2210, "u0": 1050.5, "v0": 520}
    text = json.dumps({"extrinsic": {"baseline": 0.21, "z": 1.2}, "intrinsic": intrinsic}, indent=4)
    left, _ = cameras(saved(text))
    assert left.lens == Pinhole((2048, 1024), (2200, 2210), (1050.5, 520))
    assert left.stereo.baseline == 0.21


def test_a_zed_has_a_mode_for_each_size(saved):
    terms = "".join(f"{key}={value}\n" for key, value in zip(("k1", "k2", "p1", "p2", "k3"), D))
    text = "".join(
        f"[{side}_CAM_HD]\nfx=701.5\nfy=703\ncx=652.25\ncy=349.5\n{terms}\n"
        f"[{side}_CAM_VGA]\nfx=351\nfy=351\ncx=340\ncy=190\n\n"
        for side in ("LEFT", "RIGHT")
    )
    file = saved(f"{text}[STEREO]\nBaseline=120\nTY=1\nTZ=-2\nRX_HD=0.004\nCV_HD=-0.02\nRZ_HD=1e-3")
    left, right = cameras(file)
    assert (right.lens, right.stereo) == (LENS, None)
    assert_allclose(second_from_first(left, right), RIGHT_FROM_LEFT, atol=1e-9)
    assert cameras(file, resolution=(672, 376))[1].lens.focal_px == (351, 351)
    assert cameras(file, resolution=(640, 360))[1].lens.focal_px == (350.75, 351.5)
    with pytest.raises(SynthgenError, match=r"\[1280, 720\], \[672, 376\]"):
        cameras(file, calibration_size=(1920, 1080))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (KITTI, r"Add camera\.calibration_size"),
        (ROS.replace(", 0.004", "").replace("plumb_bob", ""), r"Add camera\.lens"),
        (ROS.replace("plumb_bob", "fov"), "'fov' is not one of"),
        (ROS.replace("0.004", "0, 0, 0, 0, 0.1, 0, 0, 0"), "thin-prism"),
        (ROS.replace("701.5, 0.", "701.5, 2."), "skew"),
        (ROS.replace("701.5", "701,5"), "has 10 numbers"),
        (ROS.replace("701.5", "nan"), "not a finite number"),
        (ROS.replace("701.5", "-701.5"), "must read fx"),
        (ROS.replace("1280", "640"), "outside a picture"),
        (ROS.replace("1280", "1e9"), "8 to 8192"),
        (ROS[:-9], "cannot be read"),
        ("cam0: {camera_model: omni}", "pinhole-equi"),
        ("", "no camera is in it"),
        ("<opencv_storage>", "cannot be read"),
        pytest.param("#" * 1_000_001, "limit", id="large"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(text, message, saved):
    with pytest.raises(SynthgenError, match=f"étalonnage 1.txt: .*{message}"):
        cameras(saved(text), resolution=(640, 480))
