"""A generated car stands in for a user's model, so that its true landmarks are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from synthgen.config.load import load_config
from synthgen.errors import SynthgenError
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import Y, Z
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import triangles
from synthgen.worlds.car import own
from synthgen.worlds.car.build import GeneratedCar
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.spec import sample_car
from synthgen.worlds.own.model import Model

CAR = GeneratedCar(sample_car(np.random.default_rng(1), "suv", "right"))
TRUE = CAR.landmarks(Adjustment())


@pytest.fixture(scope="module")
def model():
    """In centimetres, pointing along -x, and away from the origin."""
    wheel = TRUE.wheel.car_from_wheel
    empties = {
        "Hip Point": TRUE.driver.hip,
        "wheel": wheel.translation,
        "wheel_top": wheel.apply(TRUE.wheel.radius * Y),
        "lever": TRUE.gear_knob,
    }
    objects = {category.name: parts for category, parts in CAR.parts(Adjustment()).items()}
    return Model(objects, empties, "").moved(100 * rotation(Z, np.pi / 2), np.array([30, -200, 5]))


@pytest.fixture
def config(model, monkeypatch, tmp_path):
    monkeypatch.setattr(own, "load_model", lambda _: model)
    (tmp_path / "car.glb").touch()

    def load(keys="scale: 0.01", *overrides):
        (tmp_path / "c.yaml").write_text(f"world: {{own_car: {{path: car.glb, {keys}}}}}")
        return load_config(str(tmp_path / "c.yaml"), list(overrides))

    return load


def test_rays_find_the_landmarks_that_the_anchors_leave_out(config):
    car = own.load_car(config().world.own_car)
    found, true = car.marks.driver, TRUE.driver
    assert_allclose(found.hip[:2], true.hip[:2], atol=0.002)
    assert_allclose(found.hip[2] - found.floor_height, true.hip[2] - true.floor_height, atol=0.01)
    assert_allclose(found.roof_height - found.hip[2], true.roof_height - true.hip[2], atol=0.06)
    assert_allclose(car.marks.half_width, TRUE.half_width, atol=0.03)
    assert_allclose(car.marks.wheel.grip_radius, TRUE.wheel.grip_radius, atol=0.002)
    assert_allclose(
        car.marks.wheel.car_from_wheel.rotation, TRUE.wheel.car_from_wheel.rotation, atol=1e-6
    )
    width = np.ptp(triangles(car.classes[Category.STEERING_WHEEL]).vertices[:, 0])
    assert_allclose(width, 2 * (TRUE.wheel.radius + TRUE.wheel.grip_radius), atol=0.02)


def test_someone_drives_it(config):
    loaded = config("scale: 0.01, classes: {'sea*': Seat}", "world.activities=steering")
    scene = build_scene(loaded, plan_shot(loaded, 0))
    assert scene.attributes["drive_side"] == "right"
    assert scene.instances[0].states.at(0)["hands_on_wheel"] == 2
    assert Category.SEAT in [instance.category for instance in scene.instances]


@pytest.mark.parametrize(
    ("keys", "hint"),
    [
        ("scale: 1", "scale"),
        ("scale: 0.01, reach_from: [0, 0, 0]", "reach_to is missing"),
        ("scale: 0.01, classes: {sofa: seat}", "no object matches 'sofa'"),
        ("scale: 0.01, classes: {seat: sete}", "seat"),
    ],
)
def test_mistakes_are_named(config, keys, hint):
    with pytest.raises(SynthgenError, match=hint):
        own.load_car(config(keys).world.own_car)
