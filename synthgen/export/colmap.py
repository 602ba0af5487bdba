"""COLMAP: a text model of each shot, with masks that leave out all that moves.

COLMAP puts the first pixel's centre at (0.5, 0.5), where OpenCV has (0, 0).
"""

from itertools import count

import numpy as np
from scipy.spatial.transform import Rotation

from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.export.folder import Folder
from synthgen.export.source import Source, numbers, static_mask
from synthgen.geometry.vectors import Array

_POINTS_PER_VIEW = 400  # at most; enough to start Gaussian splatting from


def write(source: Source, out: Folder) -> None:
    for shot in source.shots():
        _write_shot(source, out, shot, f"{shot.split}/{shot.index:06}")


def _write_shot(source: Source, out: Folder, shot: Shot, folder: str) -> None:
    cameras, model, point_ids = source.cameras(shot), f"{folder}/sparse/0", count(1)
    lenses = [f"{n} {_lens(view)}" for n, view in enumerate(source.first_views(shot), 1)]
    out.write_lines(f"{model}/cameras.txt", lenses)
    with out.open(f"{model}/images.txt") as images, out.open(f"{model}/points3D.txt") as points:
        for number, view in enumerate(source.views(shot), 1):
            picture, is_static = view.path("image"), static_mask(view)
            name = f"{view.camera.name}/{view.frame:05}{picture.suffix}"
            out.link(f"{folder}/images/{name}", picture)
            out.write_image(f"{folder}/masks/{name}.png", is_static * np.uint8(255))
            sightings = []
            for place, (pixel, point) in enumerate(_samples(view, is_static)):
                point_id = next(point_ids)
                sightings.append(f"{pixel} {point_id}")
                points.write(f"{point_id} {point} 0 {number} {place}\n".encode())
            camera = cameras.index(view.camera.name) + 1
            images.write(
                f"{number} {_pose(view)} {camera} {name}\n{' '.join(sightings)}\n".encode()
            )


def _lens(view: View) -> str:
    camera = view.camera
    (fx, _, cx), (_, fy, cy), _ = camera.K
    if camera.model == "fisheye":
        model, terms = "OPENCV_FISHEYE", 4
    elif camera.distortion[4:].any():
        model, terms = "FULL_OPENCV", 8
    else:
        model, terms = ("PINHOLE", 0) if camera.lens.is_rectilinear else ("OPENCV", 4)
    values = [fx, fy, cx + 0.5, cy + 0.5, *np.pad(camera.distortion, (0, 8))[:terms]]
    return f"{model} {view.width} {view.height} {numbers(values, 12)}"


def _pose(view: View) -> str:
    pose = view.camera.camera_from_world
    x, y, z, w = Rotation.from_matrix(pose.rotation).as_quat(canonical=True)
    return numbers([w, x, y, z, *pose.translation], 12)


def _samples(view: View, is_static: Array) -> list[tuple[str, str]]:
    """A grid of static pixels: each as "x y", with its point and colour as "x y z r g b"."""
    step = int(np.ceil(np.sqrt(view.width * view.height / _POINTS_PER_VIEW)))
    chosen = np.zeros_like(is_static)
    chosen[step // 2 :: step, step // 2 :: step] = True
    chosen &= is_static & (view.depth > 0)
    points = view.camera.world_from_camera.apply(view.points(chosen))
    pixels = np.argwhere(chosen)[:, ::-1] + 0.5
    return [
        (f"{u} {v}", f"{x:.6f} {y:.6f} {z:.6f} {r} {g} {b}")
        for (u, v), (x, y, z), (r, g, b) in zip(
            pixels.tolist(), points.tolist(), view.image[chosen].tolist()
        )
    ]
