"""Lenses against OpenCV, and against their own inverses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from optics import opencv_pixels

from synthgen.config.camera import CameraOptions
from synthgen.geometry.vectors import unit
from synthgen.seeds import Seed
from synthgen.sensors.lens import Fisheye, Pinhole, grid_directions
from synthgen.sensors.mounting import Optics, fitted_lens


def random_lens(index):
    rng = np.random.default_rng(index)
    kind, spread, focal = [
        (Pinhole, [0.4, 0.1, 0.005, 0.005, 0.05], rng.uniform(150, 400)),
        (Pinhole, [1, 0.3, 0.002, 0.002, 0.02, 1, 0.3, 0.05], rng.uniform(150, 400)),
        (Fisheye, [0.06, 0.02, 0.005, 0.001], rng.uniform(70, 250)),
    ][index % 3]
    centre = tuple(rng.uniform(-15, 15, 2) + (160, 120))
    distortion = tuple(rng.uniform(-1, 1, len(spread)) * spread)
    return kind((320, 240), (focal, focal * rng.uniform(0.9, 1.1)), centre, distortion)


def off_axis(*degrees):
    angles = np.radians(degrees)
    return np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])


@pytest.mark.parametrize("index", range(45))
def test_a_lens_projects_as_opencv_does_and_each_pixel_has_one_ray(index):
    lens, rng = random_lens(index), np.random.default_rng(index)
    points = rng.normal(size=(4000, 3))
    pixels = lens.project(points)
    is_seen = ((pixels >= 0) & (pixels < lens.resolution)).all(axis=1)
    points, pixels = points[is_seen], pixels[is_seen]
    assert len(points) > 50
    assert_allclose(pixels, opencv_pixels(lens, points), atol=1e-6)
    rays = lens.directions(pixels)
    depth = points[:, 2] if lens.depth_kind == "z" else np.linalg.norm(points, axis=1)
    is_found = np.isfinite(rays[:, 0])  # A point on the very rim of a fold may be lost.
    assert is_found.mean() > 0.99
    assert_allclose((rays * depth[:, None])[is_found], points[is_found], atol=1e-3)
    assert_allclose(lens.project(rays[is_found]), pixels[is_found], atol=0.01)


def test_nothing_is_seen_beyond_a_fold():
    lens = Pinhole((320, 240), (200.0, 200.0), (160.0, 120.0), (-1 / 3, 0, 0, 0, 0))
    # r - r^3 / 3 turns back at 45 degrees, where it is 2/3, and is 0 again at 60.
    assert np.isnan(lens.project(off_axis(43, 46, 60, 170))[:, 0]).tolist() == [0, 1, 1, 1]
    rays = lens.directions(np.array([[160 + 132, 120], [160 + 135, 120]]))
    assert np.isnan(rays).tolist() == [[False] * 3, [True] * 3]


def test_a_fisheye_sees_200_degrees_within_its_image_circle():
    lens = Fisheye.from_fov((400, 400), np.radians(200))
    assert_allclose(lens.project(off_axis(50, 99, 101))[:, 0], [299.5, 397.5, np.nan])
    rays = grid_directions(lens, np.arange(400), np.arange(400))
    assert np.isfinite(rays[..., 2]).mean() == pytest.approx(np.pi / 4, abs=0.002)


@pytest.mark.parametrize(("fov_deg", "kind"), [(135, "z"), (137, "range")])
def test_depth_is_range_once_a_corner_is_85_degrees_off_axis(fov_deg, kind):
    assert Fisheye.from_fov((640, 480), np.radians(fov_deg)).depth_kind == kind


@pytest.mark.parametrize("index", range(3))
def test_resizing_keeps_the_field_of_view(index):
    lens = random_lens(index)
    pixels = np.array([[100.0, 80], [200, 150]])
    doubled = lens.resized((640, 480)).directions(2 * pixels + 0.5)
    assert_allclose(doubled, lens.directions(pixels), atol=1e-9)


def test_the_config_turns_a_rigs_lens_into_a_fisheye():
    optics = Optics("front", Pinhole.from_fov((200, 100), 1.0))
    lens = fitted_lens(Seed(0), CameraOptions(lens="Fisheye", fov_deg=180), optics)
    assert_allclose(unit(lens.directions(np.array([[199.5, 49.5]]))), [[1, 0, 0]], atol=1e-6)
    with pytest.raises(ValueError, match=r"Add camera\.lens: fisheye"):
        CameraOptions(fov_deg=[120, 180])
