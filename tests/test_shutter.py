"""Cycles' motion blur and rolling shutter, against arithmetic and against the labels."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from staging import LENS, NORTHWARDS, card, scene_of
from staging_video import RATE, TIMES, glide
from synthgen.blender_scripts.cycles import Cycles
from synthgen.blender_scripts.stage import Stage

from synthgen.geometry.track import keyed
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import X, lerp
from synthgen.labels.view import Labeller
from synthgen.light.lighting import Lighting, Sky
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Display

SPEED, DISTANCE, WIDTH = 6.0, 4.0, 0.3


def passing_bar(mover, **shutter):
    """A glowing bar crosses a dark picture: it moves, its vertices do, or the camera does."""
    bar = card(0, DISTANCE, 0, WIDTH, 9, Category.BAG, Display(radiance=10))
    start = bar.world_from_object.at(0)
    scene = scene_of(bar, lighting=Lighting(Sky(0, -1)))
    camera = replace(scene.cameras[0], **shutter)
    if mover == "object":
        bar = replace(bar, world_from_object=glide(lambda t: Transform.at(SPEED * t * X) @ start))
    elif mover == "vertices":
        shapes = (bar.parts[0].mesh.vertices + SPEED * t * X for t in TIMES)
        bar = replace(bar, shape=keyed(TIMES, shapes, lerp))
    else:
        path = glide(lambda t: Transform.at(-SPEED * t * X) @ NORTHWARDS)
        camera = replace(camera, world_from_camera=path)
    return replace(scene, instances=(bar,), cameras=(camera,), times=(0.0, 0.1), frame_rate=RATE)


@pytest.mark.parametrize("readout_time", [0, 0.05])
@pytest.mark.parametrize("mover", ["object", "vertices", "camera"])
def test_each_row_blurs_by_the_exposure_about_its_label(mover, readout_time, tmp_path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = passing_bar(mover, exposure_time=0.03, readout_time=readout_time)
    stage, labeller, (camera,) = Stage(scene), Labeller(scene), scene.cameras
    cycles, columns, scale = (
        Cycles(stage.blender, 2, tmp_path),
        np.arange(320),
        LENS.focal_px[0] / DISTANCE,
    )
    for time in scene.times:
        stage.show(scene.at(time))
        stage.look_through(camera, time)
        picture = (cycles.sample(4, 0)[0][..., 1] / 10).clip(0.01) - 0.01
        mask = labeller.label(scene.at(time), camera).maps.ids == 1
        for top in (10, 110, 220):
            lit, labelled = picture[top : top + 10].sum(axis=0), mask[top : top + 10].sum(axis=0)
            middle = np.average(columns, weights=lit)
            instant = time + readout_time * ((top + 5) / 240 - 0.5)
            assert middle == pytest.approx(159.5 + scale * SPEED * instant, abs=0.4)
            assert middle == pytest.approx(np.average(columns, weights=labelled), abs=0.6)
            spread = np.sqrt(np.average((columns - middle) ** 2, weights=lit))
            assert spread == pytest.approx(
                scale * np.hypot(WIDTH, SPEED * 0.03) / 12**0.5, rel=0.05
            )
