"""What the sensor does to flat fields, edges and points of light."""

from dataclasses import replace

import numpy as np
import pytest
from staging import card, scene_of

from synthgen.config.camera import CameraOptions
from synthgen.geometry.track import Track
from synthgen.geometry.transform import IDENTITY
from synthgen.light.lighting import Lighting, Sky
from synthgen.scene.equipment import equip
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera
from synthgen.sensors.capture import capture
from synthgen.sensors.defocus import defocused
from synthgen.sensors.develop import develop
from synthgen.sensors.infrared import illuminator
from synthgen.sensors.lens import Fisheye, Pinhole
from synthgen.sensors.sensor import Sensor
from synthgen.sensors.time_of_flight import measured_depth
from synthgen.surfaces.colour import decode_srgb

LENS = Pinhole((161, 121), (200.0, 200.0), (80.0, 60.0))
CAMERA = Camera("test", LENS, Track.constant(IDENTITY))
GREY, FAR = np.full((121, 161, 3), 0.05, np.float32), np.full((121, 161), 9.0)
EFFECTS = [
    "exposure_ms", "readout_ms", "aperture_mm", "noise", "white_balance_mired", "vignetting_stops",
    "compression_quality",
]  # fmt: skip


def picture(light=GREY, gain=2.0, seed=0, lens=LENS, **sensor):
    camera = replace(CAMERA, lens=lens, sensor=Sensor(**sensor))
    return capture(light, FAR, camera, gain, np.random.default_rng(seed))


def equipped(scene=None, **keys):
    return equip(scene or scene_of(card(0, 2, 0, 1, 1)), Seed(3), CameraOptions(**keys))


@pytest.mark.parametrize("keys", [{"sensor": "ideal", "noise": 5}, dict.fromkeys(EFFECTS, "off")])
def test_with_everything_off_the_picture_is_only_developed(keys):
    (camera,), rng = equipped(scene_of(lens=LENS), **keys).cameras, np.random.default_rng(0)
    light = rng.random(GREY.shape, np.float32)
    assert (capture(light, FAR, camera, 300, rng) == develop(light)).all()
    assert camera.exposure_time == camera.readout_time == 0


def test_switching_one_effect_off_leaves_the_others_as_drawn():
    before, after = equipped().attributes, equipped(noise=0).attributes
    assert [key for key in before if before[key] != after[key]] == ["sensor_noise"]


def test_exposure_is_longer_at_night_but_fits_in_a_frame():
    night = scene_of(lighting=Lighting(Sky(0, -0.5)))
    assert equipped().cameras[0].exposure_time < 0.005 < equipped(night).cameras[0].exposure_time
    assert equipped(replace(night, frame_rate=200)).cameras[0].exposure_time == 0.005


def test_noise_follows_the_light_and_never_repeats():
    def deviation(level, gain):
        return decode_srgb(picture(GREY * level, gain, noise=1)).std()

    assert deviation(1, 400) > 4 * deviation(1, 2)
    assert deviation(2, 50) / deviation(0.5, 50) == pytest.approx(2, rel=0.15)  # Poisson's law
    first, second = (picture(seed=seed, gain=400, noise=1).ravel() for seed in (0, 1))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05
    assert first.mean() == pytest.approx(picture().mean(), abs=1)


def test_vignetting_and_white_balance():
    darkened = decode_srgb(picture(vignetting_stops=1))
    assert darkened[0, 0, 1] / darkened[60, 80, 1] == pytest.approx(0.5, abs=0.03)
    red, green, blue = picture(white_balance_mired=40)[0, 0]
    assert red > green > blue


def test_compression_costs_detail_and_keeps_colours():
    light = GREY * (4, 1, 0.2) * np.random.default_rng(0).uniform(0.7, 1.3, (121, 161, 1))
    fine, coarse = (picture(light, compression_quality=q) - 1.0 * picture(light) for q in (95, 20))
    assert np.abs(coarse).mean() > 2 * np.abs(fine).mean() > 0
    assert np.abs(fine.mean(axis=(0, 1))).max() < 1


def test_outside_the_image_circle_is_black_despite_noise():
    lens = Fisheye.from_fov((161, 121), np.radians(200))
    grainy = picture(lens=lens, gain=1000, noise=2, compression_quality=60, infrared=True)
    assert grainy.shape == GREY.shape
    assert not grainy[:10, :10].any()
    assert grainy[50:70, 70:90].mean() > 40


@pytest.mark.parametrize("distance", [0.5, 1.0, np.inf])
def test_a_point_spreads_over_a_thin_lenss_circle_of_confusion(distance):
    light = np.zeros_like(GREY)
    light[60, 80] = 1
    spot = defocused(light, FAR * distance / 9, LENS, Sensor(aperture_mm=35, focus=1))[..., 0]
    assert spot.sum() == pytest.approx(1, abs=1e-4)
    area = np.pi / 4 * (0.035 * 200 * (1 / distance - 1)) ** 2
    assert 1 / spot.max() == pytest.approx(max(area, 1), rel=0.05)


def test_a_blurred_background_does_not_bleed_into_a_sharp_subject():
    light, depth = GREY.copy(), FAR.copy()
    light[:, 80:], depth[:, 80:] = 1, 1
    blurred = defocused(light, depth, LENS, Sensor(aperture_mm=35, focus=1))
    np.testing.assert_allclose(blurred, light, atol=1e-4)


def time_of_flight(depth, albedo=0.5, daylight=0.0):
    camera = replace(CAMERA, illuminator=illuminator(LENS, 3))
    radiance = (albedo * 3 / np.pi / depth**2 + daylight)[..., None].repeat(3, axis=-1)
    return measured_depth(radiance * 0.3, depth, camera, 0.3, np.random.default_rng(0))


def test_time_of_flight_is_noisier_far_away_on_black_and_in_sunlight():
    metre = FAR / 9
    plain = time_of_flight(metre)
    assert plain.mean() == pytest.approx(1, abs=1e-4)
    assert 0.002 < plain.std() < 0.005
    for worse in (2 * metre,), (metre, 0.05), (metre, 0.5, 2.0):
        assert time_of_flight(*worse).std() > 1.4 * plain.std()


def test_time_of_flight_has_flying_pixels_and_drops_weak_echoes():
    depth = FAR / 9
    depth[:, 80:] = 2
    assert 1.1 < time_of_flight(depth)[:, 80].mean() < 1.9
    for lost in (FAR / 3, 0.02), (FAR,), (FAR * np.inf, 0.5, 1.0):
        assert np.isposinf(time_of_flight(*lost)).all()
