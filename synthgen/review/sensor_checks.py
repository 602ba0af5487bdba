"""Whether disparity, flow, LiDAR and a frame's other cameras agree with a view's labels."""

from collections.abc import Iterator, Mapping

import numpy as np

from synthgen.dataset.view import View
from synthgen.geometry.vectors import Array, X, norm
from synthgen.review import sight
from synthgen.review.label_checks import called

SAME_PLACE = 1e-3  # metres

_FLOW_SAMPLES = 4000
_FLOW_PIXELS_OFF, _BOX_MARGIN = 0.25, 2
# Shares that may miss: things that nearly touch the lens, and thin parts beyond an amodal box.
_STILL_MISSES, _MOVING_MISSES = 0.02, 0.25
_NOISE_SIGMAS, _LIDAR_STRAY = 8, 0.02


def stereo_fits(view: View, frame: Mapping[str, View]) -> Iterator[str]:
    if not (stereo := view.camera.stereo) or (disparity := view.disparity) is None:
        return
    product, depth = view.camera.K[0, 0] * stereo.baseline, view.depth
    coarse, fine = view.record["depth_scale"], view.record["disparity_scale"]
    rounding = fine * depth + coarse * disparity + coarse * fine + 1e-4 * product
    wrong = np.where(depth > 0, np.abs(disparity * depth - product) > rounding, disparity > 0)
    if wrong.any():
        yield f"disparity does not follow from depth at {wrong.sum()} pixels"
    if stereo.partner not in view.shot.cameras:
        yield f"its other eye, {stereo.partner}, is not a camera of the shot"
    elif partner := frame.get(stereo.partner):
        between = view.camera.camera_from_world @ partner.camera.world_from_camera
        offset = stereo.baseline * (X if stereo.eye == "left" else -X)
        is_turned = np.abs(between.rotation - np.eye(3)).max() > 1e-4
        if is_turned or norm(between.translation - offset) > SAME_PLACE:
            yield f"{stereo.partner} is not where the baseline puts it"


def cameras_agree(view: View, frame: Mapping[str, View]) -> Iterator[str]:
    places = {item.id: item for item in view.objects}
    for name, other in frame.items():
        if other.time != view.time:
            yield f"its time is not that of {name}"
        here_from_there = view.camera.camera_from_world @ other.camera.world_from_camera
        for there in other.record["objects"] if other is not view else ():
            if here := places.get(there["id"]):
                ours, theirs = _landmarks(here.record), here_from_there.apply(_landmarks(there))
                if (apart := norm(ours - theirs).max()) > SAME_PLACE:
                    yield f"{called(here)} is {apart:.3f} m from where {name} has it"


def _landmarks(record: Mapping) -> Array:
    return np.array([record["box_3d"]["centre"], *record.get("keypoints_3d", ())])


def flow_fits(view: View, after: View | None) -> Iterator[str]:
    """What stands still must flow as the camera moves, and what moves must land in its next box."""
    if after is None or (flow := view.flow) is None:
        return
    step = max(round(np.sqrt(view.width * view.height / _FLOW_SAMPLES)), 1)
    rows, columns = np.argwhere(view.depth[::step, ::step] > 0).T * step
    pixels, ids = np.column_stack([columns, rows]).astype(float), view.ids[rows, columns]
    landed, is_still = pixels + flow[rows, columns], ~np.isin(ids, view.shot.moving)
    inside = sight.is_inside(after, landed)

    next_from_this = after.camera.camera_from_world @ view.camera.world_from_camera
    points = next_from_this.apply(sight.surface(view, pixels, view.depth[rows, columns]))
    # What has left the picture, or has no flow, is wrong only if it should be well within it.
    wrong = sight.is_inside(after, after.camera.project(points), min(view.width, view.height) / 4)
    slack = sight.depth_step(view, pixels[inside])
    errors = sight.pixels_off(after, landed[inside], points[inside], slack)
    wrong[inside] = errors > _FLOW_PIXELS_OFF + view.record["flow_scale"]
    if (wrong & is_still).sum() > max(_STILL_MISSES * is_still.sum(), 3):
        yield f"{wrong[is_still].mean():.0%} of what stands still does not flow as the camera moves"

    for item in after.objects:
        if item.id in view.shot.moving:
            left, top, width, height = item.bbox_amodal
            offsets = landed[inside & (ids == item.id)] - (left, top)
            misses = (offsets < -_BOX_MARGIN) | (offsets > np.add((width, height), _BOX_MARGIN))
            if misses.any(axis=1).sum() > max(_MOVING_MISSES * len(offsets), 3):
                yield f"{called(item)} does not flow to its box in the next frame"


def lidar_fits(view: View, range_noise: float) -> Iterator[str]:
    if not (scan := view.lidar):
        return
    camera_from_lidar = view.camera.camera_from_world @ scan.lidar_from_world.inverse()
    ids = np.ascontiguousarray(scan.points["id"])
    for item in view.objects:
        points = scan.points[ids == item.id]
        if item.lidar_points != len(points):
            yield f"{called(item)} has {len(points)} points, not {item.lidar_points}"
        elif (points["category_id"] != item.category).any():
            yield f"the points of {called(item)} are of another class"
        elif len(points):
            outside = sight.beyond(
                item.box_3d, camera_from_lidar.apply(points["xyz"].astype(float))
            )
            if outside.max() > _LIDAR_STRAY + _NOISE_SIGMAS * range_noise:
                yield f"{called(item)} has points up to {outside.max():.2f} m outside its 3D box"
