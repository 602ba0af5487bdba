"""Gates, comparisons, intervals and the page."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from exporting import export, parsed
from predicting import (
    blurred_pictures,
    coco_truth,
    invoke,
    noisy_boxes,
    noisy_panoptic,
    noisy_tracks,
    saved,
    score,
)
from sample_data import sample_dataset

from synthgen import SynthgenError
from synthgen.cli.evaluate import evaluate
from synthgen.evaluate.resampling import Resampling, Tally
from synthgen.evaluate.scores import Score


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predictions")
    truth = coco_truth(folder / "coco")
    return {
        name: saved(folder / f"{name}.json", noisy_boxes(truth, 0, spread=spread))
        for name, spread in (("good", 0.02), ("poor", 0.12))
    }


def run(file, *options):
    return invoke(evaluate, "detection", sample_dataset(), file, *options)


def test_gates_set_the_exit_status_and_name_what_failed(files):
    scores = score("detection", files["good"])
    small = scores.slice("scale", "small")["AP50"]
    for option, limit, step in (
        ("--fail-under={}", scores["AP"], 0.01),
        ("--fail-over=mr_all={}", scores["MR_all"], -0.01),
        ("--fail-under=AP50[scale=small]={}", small, 0.01),
    ):
        assert run(files["good"], "--no-page", option.format(limit - step)).exit_code == 0
        failed = run(files["good"], "--no-page", "--by=camera", option.format(limit + step))
        assert failed.exit_code == 3
    assert f"scale=small: AP50 is {small:.4g}, under" in failed.stderr


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("60", "write 0.6"),
        ("MR=0.5", "--fail-over"),
        ("mAP=0.5", "not a metric"),
        ("AP=nan", "is not like"),
        ("AP[scale=smal]=0.5", "Did you mean 'small'"),
    ],
)
def test_a_gate_that_makes_no_sense_is_refused(files, limit, message):
    with pytest.raises(SynthgenError, match=message):
        run(files["good"], "--fail-under", limit)


def test_a_comparison_pairs_its_resamples(files, tmp_path):
    good, poor = (score("detection", file) for file in files.values())
    compared = score("detection", files["good"], "--against", files["poor"])
    assert compared.json["change"]["AP"]["value"] == pytest.approx(good["AP"] - poor["AP"])
    assert compared.json["compared"][0]["metrics"] == poor.json["metrics"]
    same = score("detection", files["good"], "--against", shutil.copy(files["good"], tmp_path))
    assert same.json["change"]["AP"] == {"value": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("shots", [40, 400])
def test_intervals_hold_the_true_mean_about_as_often_as_they_claim(shots):
    rng, resampling = np.random.default_rng(0), Resampling(np.arange(shots).repeat(10))
    errors = rng.normal(size=(shots, 500)).repeat(10, axis=0) + rng.normal(size=(10 * shots, 500))
    part = SimpleNamespace(views=np.ones(10 * shots, bool))
    sums = Tally(None, resampling, {"error": errors}).sums(part)
    scores = [Score.of(column / sums["count"], shots) for column in sums["error"].T]
    assert 0.9 < np.mean([each.low < 0 < each.high for each in scores]) < 0.98


def test_the_table_and_the_page_show_the_scores_and_keep_text_as_text(files, tmp_path):
    dataset = shutil.copytree(sample_dataset(), tmp_path / "<i>é dataset")
    shot = dataset / "shots/000/000000/shot.json"
    saved(shot, parsed(shot) | {"attributes": {"night": False, "light": "<script>"}})
    file = shutil.copy(files["poor"], tmp_path)
    printed = invoke(evaluate, "Detection", dataset, file, "--by=light", "--by=scale").stdout
    page = (tmp_path / "poor.detection.html").read_text("utf-8")
    small = f"{score('detection', file).slice('scale', 'small')['AP']:.3f}"
    assert ["scale=small", small] in [line.split()[:2] for line in printed.splitlines()]
    assert f">{small}<" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<i>" not in page
    assert page.count("data:image/jpeg") > 5


@pytest.mark.parametrize("task", ["tracking", "segmentation", "images"])
def test_other_tasks_draw_their_worst_cases(tmp_path, task):
    predictions = {
        "tracking": lambda: noisy_tracks(export("mot", tmp_path / "mot"), tmp_path / "p", 0),
        "segmentation": lambda: noisy_panoptic(tmp_path / "p.json", 0),
        "images": lambda: blurred_pictures(tmp_path / "p"),
    }[task]()
    result = invoke(evaluate, task, sample_dataset(), predictions, "--json")
    assert json.loads(result.stdout)["task"] == task
    assert "data:image/jpeg" in (tmp_path / f"p.{task}.html").read_text("utf-8")
