"""What each tool's calibration entries mean. Mistakes raise ValueError."""

from dataclasses import dataclass
from itertools import count, takewhile

import cv2
import numpy as np

from synthgen.config.camera import LONGEST_BASELINE, CameraOptions
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array, X, norm
from synthgen.sensors.calibration_text import Entries, find, number, numbers, section, word
from synthgen.sensors.lens import Lens, stored_lens

Size = tuple[int, int]

_MATRIX = "camera_matrix", "K", "mtx", "intrinsic_matrix"
_COEFFICIENTS = "distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff"
_DISTORTION = *_COEFFICIENTS, "D", "dist"
_COUNTS = 0, 4, 5, 8, 12, 14
_MODELS = {
    **dict.fromkeys(("plumb_bob", "rational_polynomial", "radtan", "radial-tangential"), "pinhole"),
    **dict.fromkeys(("equidistant", "equi", "kannala_brandt", "fisheye"), "fisheye"),
    "none": "pinhole",
}
_CITYSCAPES_SIZE = 2048, 1024
_ZED_MODES = {
    "HD": (1280, 720),
    "FHD": (1920, 1080),
    "2K": (2208, 1242),
    "VGA": (672, 376),
    "FHD1200": (1920, 1200),
    "SVGA": (960, 600),
}
_MOST_CAMERAS = 16
_OFF_CENTRE = 0.08  # of each side: how far a principal point may be from a guessed size's middle
_SKEW_PX = 0.1


@dataclass(frozen=True, eq=False)
class Eye:
    """One of the cameras on a mount."""

    name: str  # empty for the only one
    lens: Lens
    first_from_camera: Transform = IDENTITY


def side_by_side(left: Lens, right: Lens, baseline: float) -> list[Eye]:
    return [Eye("left", left), Eye("right", right, Transform.at(baseline * X))]


def read_eyes(files: list[Entries], options: CameraOptions) -> list[Eye]:
    entries = files[0] | files[-1]
    if find(entries, "M1", "K1", "cameraMatrix1") and find(entries, "M2", "K2", "cameraMatrix2"):
        return _opencv_pair(entries, options)
    if len(files) == 2:
        return _ros_pair(files, options)
    if find(entries, *_MATRIX):
        return [Eye("", _single(entries, options))]
    if find(entries, "cam0"):
        return _kalibr(entries, options)
    if find(entries, "P2", "P_rect_02"):
        return _kitti(entries, options)
    if find(entries, "intrinsic"):
        return _cityscapes(entries, options)
    if any(key.startswith("leftcam") for key in entries):
        return _zed(entries, options)
    raise ValueError(
        "no camera is in it. Expected camera_matrix (OpenCV, ROS), M1 and M2 (OpenCV stereo), "
        "cam0 (Kalibr), P2 (KITTI), intrinsic (Cityscapes) or [LEFT_CAM_HD] (ZED)"
    )


def _single(entries: Entries, options: CameraOptions) -> Lens:
    """OpenCV's and ROS's, whose pictures are the raw ones."""
    matrix = numbers(entries, *_MATRIX, counts=(9,))
    return _opencv_lens(entries, matrix, numbers(entries, *_DISTORTION, counts=_COUNTS), options)


def _opencv_pair(entries: Entries, options: CameraOptions) -> list[Eye]:
    left, right = (
        _opencv_lens(
            entries,
            numbers(entries, f"M{n}", f"K{n}", f"cameraMatrix{n}", counts=(9,)),
            numbers(entries, f"D{n}", f"distCoeffs{n}", counts=_COUNTS),
            options,
        )
        for n in (1, 2)
    )
    if not find(entries, "R"):
        raise ValueError("it has no R and T. Give both files: [intrinsics.yml, extrinsics.yml]")
    shift = numbers(entries, "T", counts=(3,))
    # It is in whatever unit the chessboard was measured in.
    if (span := norm(shift)) > LONGEST_BASELINE:
        if options.baseline is None:
            raise ValueError(f"T is {span:g} long. Add camera.baseline with that length in metres")
        shift *= options.baseline / span
    right_from_left = Transform(_rotation(entries, "R"), shift)
    return [Eye("left", left), Eye("right", right, right_from_left.inverse())]


def _ros_pair(files: list[Entries], options: CameraOptions) -> list[Eye]:
    lenses = [_single(entries, options) for entries in files]
    poses = []
    for entries in files:
        projection = numbers(entries, "projection_matrix", "P", counts=(12,))
        turn = _rotation(entries, "rectification_matrix", "R")
        poses.append(Transform(turn, _offset(projection) * X))
    if poses[1].translation[0] <= poses[0].translation[0]:
        raise ValueError("by their projection_matrix, these are not a left and then a right camera")
    return [Eye("left", lenses[0]), Eye("right", lenses[1], poses[0].inverse() @ poses[1])]


def _kalibr(entries: Entries, options: CameraOptions) -> list[Eye]:
    names = list(takewhile(lambda name: find(entries, name), (f"cam{n}" for n in count())))
    if len(names) > _MOST_CAMERAS:
        raise ValueError(f"it has more than the limit of {_MOST_CAMERAS} cameras")
    eyes: list[Eye] = []
    for name in names:
        camera, pose = section(entries, name), IDENTITY
        if (model := word(camera, "camera_model")) not in ("pinhole", ""):
            raise ValueError(f"{name} is {model!r}. Calibrate as pinhole-radtan or pinhole-equi")
        if eyes and find(camera, "T_cam_imu") and not find(camera, "T_cn_cnm1"):
            first_from_imu = _pose(section(entries, "cam0"), "T_cam_imu")
            pose = first_from_imu @ _pose(camera, "T_cam_imu").inverse()
        elif eyes:
            pose = eyes[-1].first_from_camera @ _pose(camera, "T_cn_cnm1").inverse()
        matrix = _matrix(*numbers(camera, "intrinsics", counts=(4,)))
        distortion = numbers(camera, *_DISTORTION, counts=_COUNTS)
        eyes.append(Eye(name, _opencv_lens(camera, matrix, distortion, options), pose))
    return eyes


def _kitti(entries: Entries, options: CameraOptions) -> list[Eye]:
    """The rectified colour cameras."""
    keys = [key for n in (2, 3) if (key := find(entries, f"P{n}", f"P_rect_0{n}"))]
    projections = [numbers(entries, key, counts=(12,)) for key in keys]
    matrices = [projection.reshape(3, 4)[:, :3].ravel() for projection in projections]
    lenses = [_lens("pinhole", _size(entries, m, options), m, np.zeros(5)) for m in matrices]
    if len(lenses) == 1 or (baseline := _offset(projections[1]) - _offset(projections[0])) <= 0:
        return [Eye("", lenses[0])]
    return side_by_side(lenses[0], lenses[1], baseline)


def _cityscapes(entries: Entries, options: CameraOptions) -> list[Eye]:
    intrinsic = section(entries, "intrinsic")
    matrix = _matrix(*(number(intrinsic, key) for key in ("fx", "fy", "u0", "v0")))
    is_own_size = not options.calibration_size and _is_centred(matrix, _CITYSCAPES_SIZE)
    size = _CITYSCAPES_SIZE if is_own_size else _size(entries, matrix, options)
    lens = _lens("pinhole", size, matrix, np.zeros(5))
    baseline = number(section(entries, "extrinsic"), "baseline")
    return side_by_side(lens, lens, baseline) if baseline > 0 else [Eye("", lens)]


def _zed(entries: Entries, options: CameraOptions) -> list[Eye]:
    """The raw cameras, as Stereolabs' OpenCV sample reads them."""
    modes = {size: mode for mode, size in _ZED_MODES.items() if find(entries, f"LEFT_CAM_{mode}")}
    size = options.calibration_size or (
        options.resolution if options.resolution in modes else next(iter(modes), None)
    )
    if size is None or size not in modes:
        sizes = ", ".join(str(list(size)) for size in modes or _ZED_MODES.values())
        raise ValueError(f"it has no such mode. camera.calibration_size may be one of {sizes}")
    mode, stereo = modes[size], section(entries, "STEREO")
    left, right = (
        _lens(
            "pinhole",
            size,
            _matrix(*(number(eye, key) for key in ("fx", "fy", "cx", "cy"))),
            np.array([number(eye, key, default=0) for key in ("k1", "k2", "p1", "p2", "k3")]),
        )
        for eye in (section(entries, f"{side}_CAM_{mode}") for side in ("LEFT", "RIGHT"))
    )
    turn = np.array([number(stereo, f"{key}_{mode}", default=0) for key in ("RX", "CV", "RZ")])
    aside = [number(stereo, f"{key}_{mode}", key, default=0) for key in ("TY", "TZ")]
    shift = np.array([-number(stereo, "Baseline"), *aside]) / 1000
    return [
        Eye("left", left),
        Eye("right", right, Transform(cv2.Rodrigues(turn)[0], shift).inverse()),
    ]


def _opencv_lens(
    entries: Entries, matrix: Array, distortion: Array, options: CameraOptions
) -> Lens:
    size = _size(entries, matrix, options)
    if _model(entries, distortion, options) == "fisheye":
        if distortion[4:].any():
            raise ValueError(f"a fisheye has 4 distortion coefficients, not {len(distortion)}")
        return _lens("fisheye", size, matrix, np.pad(distortion, (0, 4))[:4])
    if distortion[8:].any():
        raise ValueError(
            "thin-prism and tilt terms are not supported. Calibrate with at most 8 coefficients"
        )
    return _lens(
        "pinhole", size, matrix, np.pad(distortion, (0, 5))[: np.clip(len(distortion), 5, 8)]
    )


def _model(entries: Entries, distortion: Array, options: CameraOptions) -> str:
    if stated := word(entries, "distortion_model"):
        if stated not in _MODELS:
            raise ValueError(f"distortion_model {stated!r:.80} is not one of {', '.join(_MODELS)}")
        return _MODELS[stated]
    if flag := word(entries, "fisheye_model"):
        return "fisheye" if flag in ("1", "true") else "pinhole"
    if len(distortion) != 4:
        return "pinhole"
    if not options.lens:
        raise ValueError(
            "4 distortion coefficients may be a pinhole's or a fisheye's. "
            "Add camera.lens: pinhole or camera.lens: fisheye"
        )
    return options.lens


def _size(entries: Entries, matrix: Array, options: CameraOptions) -> Size:
    if find(entries, "image_width", "width"):
        sides = [number(entries, f"image_{side}", side) for side in ("width", "height")]
    elif key := find(entries, "resolution", "image_size", "cameraResolution", "S_rect_02"):
        sides = numbers(entries, key, counts=(2,)).tolist()
    elif options.calibration_size:
        return options.calibration_size
    elif options.resolution and _is_centred(matrix, options.resolution):
        return options.resolution
    else:
        raise ValueError(
            "it does not give the picture's size. Add camera.calibration_size: [width, height], "
            f"which its principal point puts near [{2 * matrix[2]:.0f}, {2 * matrix[5]:.0f}]"
        )
    if not all(8 <= side <= 8192 and side.is_integer() for side in sides):
        raise ValueError(f"its size, {sides[0]:g} x {sides[1]:g}, must be 8 to 8192 whole pixels")
    return int(sides[0]), int(sides[1])


def _is_centred(matrix: Array, size: Size) -> bool:
    return bool((np.abs(matrix[[2, 5]] / size - 0.5) < _OFF_CENTRE).all())


def _lens(model: str, size: Size, matrix: Array, distortion: Array) -> Lens:
    fx, skew, cx, zero, fy, cy, *last_row = matrix.tolist()
    if zero or last_row != [0, 0, 1] or min(fx, fy) < 1:
        raise ValueError("the camera matrix must read fx, 0, cx, 0, fy, cy, 0, 0, 1, in pixels")
    if abs(skew) / fy * size[1] / 2 > _SKEW_PX:
        raise ValueError(f"a skew of {skew:g} is not supported. Calibrate with the skew fixed at 0")
    if not (0 < cx < size[0] and 0 < cy < size[1]):
        raise ValueError(
            f"the principal point ({cx:g}, {cy:g}) is outside a picture of {size[0]} x {size[1]}"
        )
    return stored_lens(model, size, matrix, distortion.tolist())


def _matrix(fx: float, fy: float, cx: float, cy: float) -> Array:
    return np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1])


def _offset(projection: Array) -> float:
    """How far to the right a rectified camera is, by its flat 3 x 4 matrix."""
    if projection[0] <= 0:
        raise ValueError("a projection matrix must start with a focal length above 0")
    return float(-projection[3] / projection[0])


def _pose(entries: Entries, key: str) -> Transform:
    rows = numbers(entries, key, counts=(12, 16)).reshape(-1, 4)
    return Transform(_orthonormal(rows[:3, :3], key), rows[:3, 3])


def _rotation(entries: Entries, *keys: str) -> Array:
    values = numbers(entries, *keys, counts=(3, 9))
    if len(values) == 3:
        return cv2.Rodrigues(values)[0]
    return _orthonormal(values.reshape(3, 3), keys[0])


def _orthonormal(turn: Array, key: str) -> Array:
    """Less the error of printing it with few digits."""
    left, stretches, right = np.linalg.svd(turn)
    if np.abs(stretches - 1).max() > 0.01 or np.linalg.det(turn) < 0:
        raise ValueError(f"{key} does not hold a rotation")
    return left @ right
