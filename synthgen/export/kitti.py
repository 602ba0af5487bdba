"""KITTI's object benchmark, and SemanticKITTI's sequences where there is a LiDAR.

A KITTI box can only turn about its frame's y axis. So that frame is the camera's made level, and
the camera's pitch and roll go into P2, which keeps every box and every projection exact.
"""

from itertools import count

import numpy as np

from synthgen.dataset.rig import Scan
from synthgen.dataset.view import View
from synthgen.export.classes import CLASSES, SEMANTIC_KITTI_MOVING
from synthgen.export.folder import Folder
from synthgen.export.kitti_labels import label_lines
from synthgen.export.source import Source, numbers
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array, X, Z, reject, unit

_LEVEL_FROM_ABSENT_LIDAR = Transform(np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]]))


def write(source: Source, out: Folder) -> None:
    samples: dict[str, list[str]] = {split: [] for split in source.dataset.splits}
    origins, sample_numbers = ["sample,shot,frame,camera"], count()
    for shot in source.shots():
        sequence = _Sequence(out, f"sequences/{shot.index:02}")
        for view, right in source.pairs(shot):
            sample = f"{next(sample_numbers):06}"
            samples[shot.split].append(sample)
            origins.append(f"{sample},{shot.index},{view.frame},{view.camera.name}")
            _write_sample(source, out, sample, view, right)
            if view.lidar and shot.frame_rate:
                sequence.add(sample, view, view.lidar, right)
        sequence.finish()
    for split, names in samples.items():
        out.write_lines(f"ImageSets/{split}.txt", names)
    out.write_lines("samples.csv", origins)


def _write_sample(source: Source, out: Folder, sample: str, view: View, right: View | None) -> None:
    level_from_world = _level_from_world(view)
    level_from_camera = level_from_world @ view.camera.world_from_camera
    out.picture(f"training/image_2/{sample}.png", view)
    if right:
        out.picture(f"training/image_3/{sample}.png", right)
    out.write_lines(f"training/label_2/{sample}.txt", label_lines(source, view, level_from_camera))
    level_from_lidar = _LEVEL_FROM_ABSENT_LIDAR
    if scan := view.lidar:
        level_from_lidar = level_from_world @ scan.lidar_from_world.inverse()
        cloud = np.column_stack([scan.points["xyz"], scan.points["intensity"]])
        out.write(f"training/velodyne/{sample}.bin", cloud.astype("<f4").tobytes())
        out.write(f"training/labels/{sample}.label", _point_labels(view, scan).tobytes())
    lidar_from_rig = IDENTITY
    if view.rig:
        lidar_from_rig = level_from_lidar.inverse() @ level_from_world @ view.rig.world_from_rig
    matrices = _projections(view, right, level_from_world) | {
        "R0_rect": np.eye(3),
        "Tr_velo_to_cam": level_from_lidar.matrix[:3],
        "Tr_imu_to_velo": lidar_from_rig.matrix[:3],
    }
    out.write_lines(f"training/calib/{sample}.txt", _calibration(matrices))


def _level_from_world(view: View) -> Transform:
    """At the camera, with y straight down and x as near to the camera's as can be."""
    world_from_camera = view.camera.world_from_camera
    right, _, ahead = world_from_camera.rotation.T
    right = unit(reject(right, Z) + np.cross(ahead, Z) + 1e-9 * X)
    axes = np.column_stack([right, -Z, np.cross(Z, right)])
    return Transform(axes, world_from_camera.translation).inverse()


def _projections(view: View, right: View | None, frame_from_world: Transform) -> dict[str, Array]:
    """P0 and P1, KITTI's grey cameras, repeat the colour ones. One camera stands for both eyes."""
    left_eye, right_eye = (
        eye.camera.K @ (eye.camera.camera_from_world @ frame_from_world.inverse()).matrix[:3]
        for eye in (view, right or view)
    )
    return {"P0": left_eye, "P1": right_eye, "P2": left_eye, "P3": right_eye}


def _calibration(matrices: dict[str, Array]) -> list[str]:
    return [f"{key}: {numbers(matrix.round(7), 12)}" for key, matrix in matrices.items()]


def _point_labels(view: View, scan: Scan) -> Array:
    """Class + 65536 instance. Only things have an instance, which is their panoptic id."""
    categories, ids = scan.points["category_id"], scan.points["id"]
    still, moving = np.zeros((2, max(CLASSES) + 1), "<u4")
    for category, classes in CLASSES.items():
        still[category] = classes.semantic_kitti
        moving[category] = SEMANTIC_KITTI_MOVING.get(classes.semantic_kitti, classes.semantic_kitti)
    labels = np.where(
        np.isin(ids, view.record["lidar"]["moving"]), moving[categories], still[categories]
    )
    return (labels + (ids * np.isin(ids, list(view.shot.instances)) << 16)).astype("<u4")


class _Sequence:
    """Scans of one video, with poses relative to the first camera's first frame."""

    def __init__(self, out: Folder, folder: str) -> None:
        self._out, self._folder = out, folder
        self._camera_from_lidar = self._start_from_world = IDENTITY
        self._poses: list[str] = []
        self._times: list[str] = []

    def add(self, sample: str, view: View, scan: Scan, right: View | None) -> None:
        if view.frame < len(self._poses):  # Another camera has brought this scan.
            return
        out, folder, world_from_lidar = self._out, self._folder, scan.lidar_from_world.inverse()
        if view.frame == 0:
            self._start_from_world = view.camera.camera_from_world
            self._camera_from_lidar = self._start_from_world @ world_from_lidar
            matrices = _projections(view, right, self._start_from_world)
            matrices["Tr"] = self._camera_from_lidar.matrix[:3]
            out.write_lines(f"{folder}/calib.txt", _calibration(matrices))
        for kind, suffix in (("velodyne", "bin"), ("labels", "label"), ("image_2", "png")):
            stored = out.root / f"training/{kind}/{sample}.{suffix}"
            out.link(f"{folder}/{kind}/{view.frame:06}.{suffix}", stored)
        pose = self._start_from_world @ world_from_lidar @ self._camera_from_lidar.inverse()
        self._poses.append(numbers(pose.matrix[:3].round(9)))
        self._times.append(numbers(view.time))

    def finish(self) -> None:
        if self._poses:
            self._out.write_lines(f"{self._folder}/poses.txt", self._poses)
            self._out.write_lines(f"{self._folder}/times.txt", self._times)
