"""SANPO-Synthetic: a session for each shot, with a camera on the chest, the head or both."""

import gzip
import logging

import numpy as np
from scipy.spatial.transform import Rotation

from synthgen.dataset.objects import Record
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.export.classes import CLASSES, SANPO_THINGS
from synthgen.export.folder import Folder
from synthgen.export.source import Source, numbers
from synthgen.geometry.vectors import Array

log = logging.getLogger(__name__)

_TOP = "sanpo-synthetic"
_POSE_COLUMNS = "tracking_state,pos_x,pos_y,pos_z,q_x,q_y,q_z,q_w"


def write(source: Source, out: Folder) -> None:
    sessions: dict[str, list[str]] = {s: [] for s in ("train", "test", *source.dataset.splits)}
    for shot in source.shots():
        sessions[shot.split].append(f"{shot.index:06}")
        _write_session(source, out, shot, f"{_TOP}/{shot.index:06}")
    for split, names in sessions.items():
        out.write_lines(f"{_TOP}/splits/{split}_session_ids.txt", names)
    if not (sessions["train"] and sessions["test"]):
        log.warning("SANPO's own loader needs shots in splits named both train and test.")


def _write_session(source: Source, out: Folder, shot: Shot, session: str) -> None:
    details: dict[str, Record] = {}
    poses: dict[str, list[str]] = {}
    for view, right in source.pairs(shot):
        place, frame = location(view.camera.name), f"{view.frame:06}"
        if place not in details:
            details[place], poses[place] = _details(view, right), [_POSE_COLUMNS]
        poses[place].append(_pose(view))
        left = f"{session}/{place}/left"
        out.picture(f"{left}/video_frames/{frame}.png", view)
        out.write_image(f"{left}/segmentation_masks/{frame}.png", _mask(source, view))
        out.write(f"{left}/depth_maps/{frame}.float16.gz", _depth(view))
        if right:
            out.picture(f"{session}/{place}/right/video_frames/{frame}.png", right)
    kinds = {str(frame): "SYNTHETIC" for frame in range(shot.frames)}
    for place, rows in poses.items():
        out.write_lines(f"{session}/{place}/camera_poses.csv", rows)
        out.write_json(f"{session}/{place}/left/frame_segmentation_annotation_type.json", kinds)
    description = {
        "session_type": "synthetic",
        "session_video_metadata": {},
        "session_camera_location": list(details),
        "session_camera_details": list(details.values()),
    }
    out.write_json(f"{session}/description.json", description)


def location(camera: str) -> str:
    return "camera_head" if "head" in camera.split("_") else "camera_chest"


def _details(view: View, right: View | None) -> Record:
    details = {"fps": view.shot.frame_rate, "left_camera_params": _intrinsics(view)}
    if right:
        left_from_right = (view.camera.camera_from_world @ right.camera.world_from_camera).matrix
        left_from_right[:3, 3] *= 1000  # millimetres
        details["right_camera_params"] = _intrinsics(right)
        details["stereo_transform"] = {"coeff": (left_from_right.round(4) + 0.0).ravel().tolist()}
    return details


def _intrinsics(view: View) -> Record:
    (fx, _, cx), (_, fy, cy), _ = view.camera.K.tolist()
    size = {"image_width": view.width, "image_height": view.height}
    return {"fx": fx, "fy": fy, "cx": cx, "cy": cy} | size


def _pose(view: View) -> str:
    """Camera to world, with OpenCV's axes and z up, as in SANPO's own synthetic sample."""
    pose = view.camera.world_from_camera
    values = [*pose.translation, *Rotation.from_matrix(pose.rotation).as_quat(canonical=True)]
    return "TrackingState.READY," + numbers(values).replace(" ", ",")


def _mask(source: Source, view: View) -> Array:
    """R is the class, and 256 G + B the instance. What is ignored is left unlabelled."""
    ignored = source.ignored_ids(view)
    classes = {
        segment["id"]: CLASSES[segment["category_id"]].sanpo
        for segment in view.segments
        if segment["id"] not in ignored
    }
    things = {number: number for number, label in classes.items() if label in SANPO_THINGS}
    instances = view.painted(things, np.uint16)
    return np.dstack([view.painted(classes, np.uint8), *divmod(instances, 256)]).astype(np.uint8)


def _depth(view: View) -> bytes:
    values = np.concatenate([(view.height, view.width), view.depth.ravel()], dtype=np.float32)
    return gzip.compress(values.astype("<f2").tobytes(), compresslevel=1, mtime=0)
