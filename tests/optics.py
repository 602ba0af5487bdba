"""Independent answers and test charts for lenses."""

from itertools import product

import cv2
import numpy as np
from scipy.spatial import ConvexHull

from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import fan
from synthgen.geometry.vectors import unit
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Display, Part


def opencv_pixels(lens, points):
    """By OpenCV, and by Kannala and Brandt's formula where OpenCV's arctangent turns back."""
    arguments = points[:, None], np.zeros(3), np.zeros(3), lens.matrix, np.array(lens.distortion)
    if lens.model == "pinhole":
        return cv2.projectPoints(*arguments)[0][:, 0]
    aside = np.linalg.norm(points[:, :2], axis=1, keepdims=True)
    angle = np.arctan2(aside, points[:, 2:])
    radius = angle + sum(k * angle ** (2 * n + 3) for n, k in enumerate(lens.distortion))
    formula = points[:, :2] / aside * radius * lens.focal_px + lens.centre_px
    return np.where(points[:, 2:] > 0, cv2.fisheye.projectPoints(*arguments)[0][:, 0], formula)


def markers(lens, world_from_camera, across=9):
    """Glowing dots over the whole frame in a black box, and their camera-frame places."""
    width, height = lens.resolution
    grid = np.meshgrid(
        np.linspace(7.3, width - 8.6, across), np.linspace(7.6, height - 8.3, across)
    )
    pixels = np.stack(grid, axis=-1).reshape(-1, 2)
    ring = np.exp(2j * np.pi * np.arange(12) / 12)[:, None].view(float) * 2.5
    rims = np.array([3 * unit(lens.directions(pixel + ring)) for pixel in pixels])
    is_seen = np.isfinite(rims).all(axis=(1, 2))
    dots = Part(join(*map(fan, rims[is_seen])), Display(radiance=1))
    cube = np.array(list(product((-9.0, 9.0), repeat=3)))
    room = Part(Mesh(cube, ConvexHull(cube).simplices), Display(radiance=0))
    instance = Instance(Category.OBSTACLE, (dots, room), world_from_camera)
    return instance, 3 * unit(lens.directions(pixels[is_seen]))


def misses(picture, expected, reach=6):
    """How far, in pixels, the light near each expected place is centred from it."""
    rows, columns = np.nonzero(picture > 0)
    lit = np.column_stack([columns, rows])
    weights = (np.linalg.norm(lit - expected[:, None], axis=-1) < reach) * picture[rows, columns]
    return np.linalg.norm(weights @ lit / weights.sum(axis=1, keepdims=True) - expected, axis=1)
