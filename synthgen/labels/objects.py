"""The record of one thing in one view."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, norm
from synthgen.labels.joints import OUTSIDE, visibility
from synthgen.labels.numbers import METRE_DIGITS, PIXEL_DIGITS, rounded
from synthgen.labels.tracer import Sighting, Trace
from synthgen.people.skeleton import Pose
from synthgen.scene.bands import occlusion_band, scale_band
from synthgen.scene.scene import SOON, Performance

Record = dict[str, Any]


def object_record(sighting: Sighting, trace: Trace) -> Record:
    placed, mask, camera_from_world = (
        sighting.placed,
        sighting.mask,
        trace.viewpoint.camera_from_world,
    )
    camera_from_object = camera_from_world @ placed.world_from_object
    left, top, right, bottom = sighting.box
    low, high = sighting.bounds
    centre, bbox = camera_from_object.apply((low + high) / 2), mask.bbox
    visible = round(sighting.visible_fraction, 4)
    states = placed.instance.states
    record: Record = {
        "id": sighting.id,
        "category_id": int(placed.instance.category),
        "area": mask.area,
        "bbox": bbox,
        "segmentation": mask.encoded(),
        "bbox_amodal": [left, top, right - left, bottom - top],
        "visible_fraction": visible,
        "truncation": round(sighting.truncation, 4),
        "box_3d": {
            "centre": rounded(centre, METRE_DIGITS),
            "size": rounded(high - low, METRE_DIGITS),
            "camera_from_box": rounded(camera_from_object.rotation, METRE_DIGITS),
        },
        "attributes": in_view(states.at(placed.time) if states else {}, camera_from_world),
    }
    if not placed.instance.category.is_fixture:
        record["attributes"] |= {
            "occlusion": occlusion_band(visible),
            "scale": scale_band(bbox[2] * bbox[3] if bbox else 0),
            "distance": rounded(norm(centre), 3),
        }
    if isinstance(placed.instance.shape, Performance):
        record |= _person(placed.instance.shape, sighting, trace)
    return record


def in_view(attributes: Mapping[str, Any], camera_from_world: Transform) -> Record:
    """A direction or rotation named `..._in_world` gets a twin named `..._in_camera`."""
    record = dict(attributes)
    for name, value in attributes.items():
        if name.endswith("_in_world") and value is not None:
            turned = camera_from_world.rotation @ np.asarray(value)
            record[name] = rounded(value, METRE_DIGITS)
            record[f"{name.removesuffix('world')}camera"] = rounded(turned, METRE_DIGITS)
    return record


def _person(performance: Performance, sighting: Sighting, trace: Trace) -> Record:
    figure, view, lens = performance.figure, trace.viewpoint, trace.viewpoint.camera.lens

    def located(points_of: Callable[[Pose], Array]) -> tuple[Array, Array]:
        """In the camera's frame: at the frame's time, and as the shutter catches them."""
        now, *soon = (
            sighting.placed.instance.world_from_object.at(t).apply(
                points_of(performance.poses.at(t))
            )
            for t in [view.time] + [view.time + SOON] * view.rolls
        )
        caught, _ = view.captured(now, (soon[0] - now) / SOON if soon else 0)
        return view.camera_from_world.apply(now), caught

    keypoints, caught = located(figure.posed_keypoints)
    flags = visibility(caught, figure.skeleton.at("head_top")[2], sighting.id, lens, trace.maps)
    pixels = np.where(flags[:, None] == OUTSIDE, 0, lens.project(caught))
    joints, caught = located(lambda pose: figure.skeleton.joints(pose).positions)
    return {
        "keypoints": [
            [*at, flag] for at, flag in zip(rounded(pixels, PIXEL_DIGITS), flags.tolist())
        ],
        "keypoints_3d": rounded(keypoints, METRE_DIGITS),
        "joints": [
            None if np.isnan(at[0]) else at for at in rounded(lens.project(caught), PIXEL_DIGITS)
        ],
        "joints_3d": rounded(joints, METRE_DIGITS),
    }
