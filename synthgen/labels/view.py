"""Every label of one camera's view of one frame. docs/dataset.md describes the record."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pycocotools import mask as rle
from scipy import ndimage

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.labels.joints import OUTSIDE, visibility
from synthgen.labels.tracer import Maps, Sighting, Tracer, segment_ids
from synthgen.scene.scene import Performance, Scene, Snapshot
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Lens

_PIXEL_DIGITS, _METRE_DIGITS = 3, 7


@dataclass(frozen=True, eq=False)
class ViewLabels:
    maps: Maps
    record: dict[str, Any]


class Labeller:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._tracer = scene, Tracer(scene)
        self._categories = {n: int(i.category) for n, i in zip(segment_ids(scene), scene.instances)}

    def label(self, snapshot: Snapshot, camera: Camera) -> ViewLabels:
        maps, sightings = self._tracer.trace(snapshot, camera)
        camera_from_world, lens = camera.world_from_camera.at(snapshot.time).inverse(), camera.lens
        segments = self._segments(maps.ids)
        objects = []
        for sighting in sightings:
            camera_from_object = camera_from_world @ sighting.placed.world_from_object
            record = _object(sighting, segments.get(sighting.id), camera_from_object, maps)
            if isinstance(performance := sighting.placed.instance.shape, Performance):
                record |= _person(
                    performance, snapshot.time, sighting.id, camera_from_object, lens, maps
                )
            objects.append(record)
        return ViewLabels(
            maps,
            {
                "time": snapshot.time,
                "width": lens.resolution[0],
                "height": lens.resolution[1],
                "camera": {
                    "name": camera.name,
                    "model": lens.model,
                    "K": lens.matrix.tolist(),
                    "distortion": list(lens.distortion),
                    "camera_from_world": _rounded(camera_from_world.matrix, 10),
                },
                "depth_kind": lens.depth_kind,
                "attributes": dict(self._scene.frame_attributes.at(snapshot.time)),
                "segments": list(segments.values()),
                "objects": objects,
            },
        )

    def _segments(self, ids: Array) -> dict[int, dict[str, Any]]:
        areas = np.bincount(ids.ravel())
        return {
            number: {
                "id": number,
                "category_id": self._categories[number],
                "area": int(areas[number]),
                "bbox": [
                    at[1].start,
                    at[0].start,
                    at[1].stop - at[1].start,
                    at[0].stop - at[0].start,
                ],
            }
            for number, at in enumerate(ndimage.find_objects(ids), 1)
            if at
        }


def _object(
    sighting: Sighting, segment: dict[str, Any] | None, camera_from_object: Transform, maps: Maps
) -> dict[str, Any]:
    left, top, right, bottom = sighting.box
    low, high = sighting.vertices.min(axis=0), sighting.vertices.max(axis=0)
    mask = rle.encode(np.asfortranarray(maps.ids == sighting.id).view(np.uint8))
    area = segment["area"] if segment else 0
    return {
        "id": sighting.id,
        "category_id": int(sighting.placed.instance.category),
        "area": area,
        "bbox": segment["bbox"] if segment else None,
        "segmentation": {"size": mask["size"], "counts": mask["counts"].decode()},
        "bbox_amodal": [left, top, right - left, bottom - top],
        "visible_fraction": round(area / sighting.area, 4),
        "truncation": round(sighting.truncation, 4),
        "box_3d": {
            "centre": _rounded(camera_from_object.apply((low + high) / 2), _METRE_DIGITS),
            "size": _rounded(high - low, _METRE_DIGITS),
            "camera_from_box": _rounded(camera_from_object.rotation, _METRE_DIGITS),
        },
    }


def _person(
    performance: Performance,
    time: float,
    number: int,
    camera_from_object: Transform,
    lens: Lens,
    maps: Maps,
) -> dict[str, Any]:
    figure, pose = performance.figure, performance.poses.at(time)
    points = camera_from_object.apply(figure.posed_keypoints(pose))
    flags = visibility(points, figure.skeleton.at("head_top")[2], number, lens, maps)
    pixels = np.where(flags[:, None] == OUTSIDE, 0, lens.project(points))
    joints = camera_from_object.apply(figure.skeleton.joints(pose).positions)
    return {
        "keypoints": [
            [*at, flag] for at, flag in zip(_rounded(pixels, _PIXEL_DIGITS), flags.tolist())
        ],
        "keypoints_3d": _rounded(points, _METRE_DIGITS),
        "joints": [
            None if np.isnan(at[0]) else at for at in _rounded(lens.project(joints), _PIXEL_DIGITS)
        ],
        "joints_3d": _rounded(joints, _METRE_DIGITS),
    }


def _rounded(values: ArrayLike, digits: int) -> Any:
    return (np.round(np.asarray(values, float), digits) + 0.0).tolist()  # + 0.0 turns -0.0 into 0.0
