"""Holds the labels and the light against what Cycles really draws."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose
from staging import card, scene_of
from synthgen.blender_scripts.cycles import Cycles
from synthgen.blender_scripts.stage import Stage

from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.geometry.curves import oval
from synthgen.geometry.shapes import extrude, panel
from synthgen.geometry.transform import Transform
from synthgen.labels.tracer import Tracer, segment_ids
from synthgen.light.daylight import sample_daylight
from synthgen.light.lighting import Lighting, Sky
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.lens import Pinhole
from synthgen.surfaces.materials import Display, Fabric, Part, Plastic
from synthgen.surfaces.texture import Texture, noise

# NREL's example for its Solar Position Algorithm (Reda and Andreas, 2008).
SPA = [
    "light={latitude: 39.742476, longitude: -105.1786, date: 17 Oct 2003, time: 12:30:30,"
    " utc_offset_hours: -7, overcast: 0}"
]
SPA_ZENITH, SPA_AZIMUTH = 50.11162, 194.34024


@pytest.fixture(autouse=True)
def _fresh_blender():
    bpy.ops.wm.read_factory_settings(use_empty=True)


def staged(scene, folder, time=0):
    stage = Stage(scene)
    stage.show(scene.at(time))
    stage.look_through(scene.cameras[0], time)
    return Cycles(stage.blender, 2, folder)


def depth_and_index(scene, time, folder):
    cycles = staged(scene, folder, time)
    cycles.scene.cycles.filter_width = 0.01
    layer = cycles.scene.view_layers[0]
    layer.use_pass_z = layer.use_pass_object_index = True
    passes = cycles.passes(1, 0)
    return passes["Depth"][..., 0], passes["Object Index"][..., 0].astype(int)


def radiance(scene, samples, folder):
    return staged(scene, folder).sample(samples, 0)[0]


def assert_rays_agree(scene, time, folder):
    depth, index = depth_and_index(scene, time, folder)
    maps = Tracer(scene).trace(scene.at(time), scene.cameras[0]).maps
    same_id = np.array(segment_ids(scene))[index - 1] == maps.ids
    same_depth = np.where(np.isfinite(maps.depth), np.abs(depth - maps.depth) < 0.001, depth > 1e3)
    print(f"ids agree on {same_id.mean():.3%} of pixels, and depth on {same_depth.mean():.3%}")
    assert (same_id & same_depth).mean() >= 0.99
    assert (same_id & same_depth)[maps.ids == 1].mean() >= 0.99


@pytest.mark.parametrize("shot", range(2))
def test_rays_agree_with_cycles_passes_in_the_cabin(shot, tmp_path):
    config = load_config("driver", ["frames=2", "camera.resolution=[320, 240]"])
    assert_rays_agree(build_scene(config, plan_shot(config, shot)), 1, tmp_path)


@pytest.mark.parametrize(
    ("world", "settings"),
    [("orchard", ["world.scenario=at_centre"]), ("street", ["world.people=6", "world.cyclists=1"])],
)
def test_rays_agree_with_cycles_passes_out_of_doors(world, settings, tmp_path):
    config = load_config(world, ["camera.resolution=[360, 240]", "camera.sensor=ideal", *settings])
    scene = build_scene(config, plan_shot(config, 0))
    depth, index = depth_and_index(scene, scene.times[1], tmp_path)
    maps = Tracer(scene).trace(scene.at(scene.times[1]), scene.cameras[0]).maps
    same_id = np.array(segment_ids(scene))[index - 1] == maps.ids
    # Cycles' ray is up to a hundredth of a pixel off, which tells on far and slanting ground.
    same_depth = np.isclose(np.where(depth > 1e4, np.inf, depth), maps.depth, rtol=0.002)
    print(f"ids agree on {same_id.mean():.3%} of pixels, and depth on {same_depth.mean():.3%}")
    assert (same_id & same_depth).mean() >= 0.98
    assert same_id[maps.body_parts > 0].mean() >= 0.97


def test_rays_agree_with_cycles_through_cut_outs(tmp_path):
    alpha = 0.5 + noise(np.random.default_rng(0), (48, 32), 2)
    lace = Plastic(texture=Texture.paint(np.ones((48, 32)), (0.7, 0.4), alpha))
    cards = [card(0.1 * n, 2 + n, 0, 2, 2, Category.OBSTACLE, lace) for n in range(3)]
    assert_rays_agree(scene_of(*cards), 0, tmp_path)


@pytest.mark.parametrize(
    "lens",
    [
        Pinhole.from_fov((96, 64), 1.2),
        Pinhole((81, 121), (90.0, 90.0), (40.0, 60.0)),
        Pinhole((101, 75), (80.0, 97.0), (58.3, 31.6)),
        Pinhole((64, 90), (95.0, 70.0), (28.5, 50.25)),
    ],
)
def test_rendered_markers_land_on_their_projections(lens, tmp_path):
    points = np.array([[-0.5, 2.5, 0.4], [0.55, 3, -0.5], [0, 2, 0]])
    markers = [card(*point, 0.1, 0.1, material=Display(radiance=1)) for point in points]
    dark = card(0, 5, 0, 99, 99, material=Display(radiance=0))
    scene = scene_of(*markers, dark, lens=lens)
    picture = radiance(scene, 64, tmp_path)[..., 1]
    rows, columns = np.indices(picture.shape)
    for x, y, z in points:
        u, v, _ = lens.matrix @ [x / y, -z / y, 1]
        weights = picture * (np.hypot(columns - u, rows - v) < 7)
        assert_allclose([np.average(a, weights=weights) for a in (columns, rows)], [u, v], atol=0.1)


def spa_sky():
    return sample_daylight(Seed(0), load_config("driver", SPA).light).sky


def test_the_sun_is_where_nrel_puts_it():
    sky = spa_sky()
    assert np.degrees(sky.sun_azimuth) == pytest.approx(SPA_AZIMUTH, abs=0.1)
    assert 90 - np.degrees(sky.sun_elevation) == pytest.approx(SPA_ZENITH, abs=0.1)


def test_a_shadow_points_away_from_that_sun(tmp_path):
    ground = Instance(Category.TERRAIN, (Part(panel(99, 99), Fabric()),))
    disc = extrude(oval(0.5, 0.5, 32), 0.001).moved([0, 0, 2])
    lens = Pinhole((200, 200), (3000.0, 3000.0), (99.5, 99.5))
    from_above = Transform.at([0, 0, 100], np.diag([1.0, -1, -1]))  # north is up, 30 px a metre
    scene = scene_of(
        ground,
        Instance(Category.OBSTACLE, (Part(disc, Fabric()),)),
        lens=lens,
        world_from_camera=from_above,
        lighting=Lighting(spa_sky()),
    )
    picture = radiance(scene, 16, tmp_path)[..., 0]
    shade = np.clip(0.9 - picture / np.median(picture), 0, None)
    south, east = ((np.average(a, weights=shade) - 99.5) / 30 for a in np.indices(shade.shape))
    assert np.degrees(np.arctan2(east, -south)) + 180 == pytest.approx(SPA_AZIMUTH, abs=0.2)
    assert np.degrees(np.arctan2(np.hypot(east, south), 2)) == pytest.approx(SPA_ZENITH, abs=0.2)


@pytest.mark.parametrize("azimuth", [0.7, 2.5, 4.4])
def test_the_sky_is_brightest_towards_the_sun(azimuth, tmp_path):
    towards = Transform.looking([0, 0, 0], [np.sin(azimuth), np.cos(azimuth), np.tan(0.6)])
    scene = scene_of(lens=Pinhole.from_fov((41, 21), 1.2), world_from_camera=towards)
    picture = radiance(replace(scene, lighting=Lighting(Sky(azimuth, 0.6))), 4, tmp_path)
    assert abs(picture[10, :, 1].argmax() - 20) <= 1
