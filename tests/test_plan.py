from collections import Counter, defaultdict

import numpy as np
import pytest

from synthgen.config.load import load_config
from synthgen.config.schema import Config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.view import Labeller
from synthgen.light.daylight import sample_daylight
from synthgen.seeds import Seed


def test_the_full_recipe_has_the_papers_sizes():
    config = load_config("driver_200k")
    plans = [plan_shot(config, index) for index in range(config.shots)]
    frames = Counter(plan.split for plan in plans for _ in range(config.frames))
    assert frames == {"train": 180_000, "test": 20_000}
    assert Counter(plan.identity(0) for plan in plans) == dict.fromkeys(range(100), 10)


@pytest.mark.parametrize("seed", range(25))
def test_splits_keep_their_shares_and_share_no_person(seed):
    rng = np.random.default_rng(seed)
    weights = {f"s{n}": round(rng.uniform(0.01, 1), 2) for n in range(rng.integers(1, 6))}
    pool = int(rng.integers(len(weights), 40))
    config = Config(splits=weights, people={"pool": pool})
    plans, splits_of = [plan_shot(config, index) for index in range(300)], defaultdict(set)
    for plan in plans:
        splits_of[plan.identity(0)].add(plan.split)
    assert all(len(splits) == 1 for splits in splits_of.values())
    assert set(splits_of) <= set(range(pool))
    counts = Counter(plan.split for plan in plans)
    for name, weight in weights.items():
        assert counts[name] == pytest.approx(300 * weight / sum(weights.values()), abs=2)


def test_a_fifth_of_shots_are_at_night():
    options = load_config("driver").light
    nights = [sample_daylight(Seed(0).child(n), options).is_night for n in range(1000)]
    assert np.mean(nights) == pytest.approx(0.2, abs=0.035)


def test_no_night_is_found_on_another_day_when_the_time_is_fixed():
    options = load_config("driver", ["light={time: 18:30, night: 0}"]).light
    assert not any(sample_daylight(Seed(n), options).is_night for n in range(50))


@pytest.mark.parametrize("resolution", [(640, 480), (640, 360), (640, 240)])
def test_the_head_is_in_the_picture_whatever_its_shape(resolution):
    scene, _ = first_frame("frames=1", f"camera.resolution={list(resolution)}")
    (person,) = Labeller(scene).label(scene.at(0), scene.cameras[0]).record["objects"]
    assert all(flag for *_, flag in person["keypoints"][:7])


def test_a_range_of_times_may_run_past_midnight():
    options = load_config("driver", ["light.time=[11 pm, 01:00]"]).light
    assert {sample_daylight(Seed(n), options).moment.hour for n in range(20)} == {23, 0}


def first_frame(*overrides):
    config = load_config("driver", overrides)
    scene = build_scene(config, plan_shot(config, 3))
    return scene, scene.at(0).placed[0]


@pytest.mark.parametrize(
    "change",
    [
        "light={latitude: -33, date: 2024-01-05, night: 1, overcast: 1}",
        "light={latitude: 60, date: 2024-01-05}",
        "frames=5",
        "shots=500",
        "camera={resolution: [64, 64], fov_deg: 80}",
    ],
)
def test_one_setting_does_not_disturb_the_rest(change):
    (before, driver), (after, same) = first_frame("frames=1"), first_frame("frames=1", change)
    assert np.array_equal(driver.vertices, same.vertices)
    assert driver.instance.attributes == same.instance.attributes
    assert np.array_equal(*(s.cameras[0].world_from_camera.at(0).matrix for s in (before, after)))
