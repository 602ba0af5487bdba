"""The shortcut of `standard` quality must leave the picture as full sampling would."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from staging import card, scene_of
from synthgen.blender_scripts.cycles import Cycles
from synthgen.blender_scripts.film import QUALITIES, Film
from synthgen.blender_scripts.stage import Stage
from synthgen.blender_scripts.stencil import stencilled

from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.light.lighting import Lighting, Sky
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.develop import develop
from synthgen.sensors.lens import Pinhole
from synthgen.surfaces.materials import Fabric, Part
from synthgen.surfaces.texture import Texture

LENS = Pinhole((131, 97), (120.0, 135.0), (60.0, 50.0))


@pytest.fixture
def scene():
    """A box that jumps across a chequered wall, throwing its shadow well to one side."""
    squares = Texture.paint(
        0.3 + 0.4 * (np.indices((32, 32)) // 16).sum(axis=0) % 0.8, (0.05, 0.05)
    )
    places = Track((0.0, 1.0), (Transform.at([-0.9, 3, 0.6]), Transform.at([-0.5, 3, -0.3])))
    box = Instance(
        Category.OBSTACLE, (Part(rounded_box([0.5] * 3, 0.1), Fabric((0.6, 0.1, 0.1))),), places
    )
    wall = card(0, 4, 0, 9, 9, material=Fabric(texture=squares))
    return replace(scene_of(box, wall, lens=LENS), lighting=Lighting(Sky(4.0, 0.3)))


def test_a_stencil_leaves_its_open_pixels_as_they_were(scene, tmp_path):
    stage, (camera,) = Stage(scene), scene.cameras
    cycles = Cycles(stage.blender, 2, tmp_path)
    stage.look_through(camera, 0)
    whole = cycles.sample(4, 0)
    wanted = np.zeros((97, 131), bool)
    wanted[20:30, 31:50] = wanted[90:, 125:] = wanted[60, 9] = True
    with stencilled(stage, camera, 0, wanted) as fresh:
        part = cycles.sample(4, 0)
    assert fresh[wanted].all()
    assert fresh.mean() < 0.1
    assert_allclose(part[1:, fresh], whole[1:, fresh], atol=1e-4)
    assert not part[0, 50:70, 60:100].any()
    assert_allclose(cycles.sample(4, 0), whole)


def test_shadows_follow_what_moves_and_leave_no_ghost(scene, tmp_path):
    def pictures(quality):
        stage, nobody = Stage(scene), np.zeros((97, 131), bool)
        film = Film(
            stage,
            Cycles(stage.blender, 2, tmp_path),
            scene.cameras[0],
            scene.lighting,
            QUALITIES[quality],
            Seed(0),
        )
        for time in (0, 1):
            stage.show(scene.at(time))
            yield develop(film.expose(time, nobody)).astype(float)

    def worst_patch(a, b):
        return np.abs(cv2.blur(a - b, (7, 7))).max()

    (before, after), (_, updated), (_, draft) = (
        list(pictures(q)) for q in ("high", "standard", "draft")
    )
    assert worst_patch(before, after) > 60
    assert worst_patch(updated, after) < 8
    assert np.square(updated - after).mean() < 0.3 * np.square(draft - after).mean()
