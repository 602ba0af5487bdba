"""Exports read by the tools that need an environment of their own.

SYNTHGEN_READERS names that environment's Python; benchmarks/export_readers.py says how to make it.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exporting import export
from numpy.testing import assert_allclose
from sample_data import sample_dataset

from synthgen import Dataset

PYTHON = os.environ.get("SYNTHGEN_READERS")
SCRIPT = Path(__file__).parents[1] / "benchmarks/export_readers.py"

pytestmark = pytest.mark.skipif(not PYTHON, reason="SYNTHGEN_READERS is not set")


def read(tool, folder):
    return json.loads(subprocess.check_output([PYTHON, SCRIPT, tool, folder]))


def training_views():
    return Dataset(sample_dataset()).filter(split="train")


def test_trackeval_scores_perfectly_and_passes_over_what_is_ignored(tmp_path):
    scores = read("mot", export("mot", tmp_path, min_size=20))
    people = [p for view in training_views() for p in view.people if p.category == 1 and p.area]
    large = sum(max(person.bbox[2:]) >= 20 for person in people)
    assert scores == pytest.approx({"HOTA": 1, "MOTA": 1, "IDF1": 1, "boxes": large})


def test_cityscapes_scripts_score_perfectly_and_redraw_the_polygons(tmp_path):
    found = read("cityscapes", export("cityscapes", tmp_path, min_size=20))
    assert [found[key] for key in ("IoU", "iIoU", "AP")] == pytest.approx([1, 1, 1])
    classes = "road sidewalk building wall pole sky person rider car bicycle"
    assert found["classes"] == classes.split()
    assert found["polygon_agreement"] > 0.998
    views = training_views().filter(camera="front_left")
    assert found["people"] == sum(p.area > 0 for view in views for p in view.people)


@pytest.mark.parametrize("name", ["yolo", "yolo-segment", "yolo-pose"])
def test_ultralytics_keeps_every_picture_and_label(name, tmp_path):
    found = read("yolo", export(name, tmp_path))
    assert len(found) == len(training_views())
    for view in training_views():
        labels = found[view.name]
        things = [i for i in (view.people if name == "yolo-pose" else view.objects) if i.area]
        x, y, width, height = np.transpose([item.bbox for item in things])
        boxes = np.transpose([x + width / 2, y + height / 2, width, height])
        assert_allclose(labels["boxes"], boxes, atol=1.01 if name == "yolo-segment" else 0.01)
        if name == "yolo-pose":
            points = np.array([person.keypoints[:17] for person in things])
            points[..., :2] += 0.5 * (points[..., 2:] > 0)
            assert_allclose(labels["keypoints"], points, atol=0.01)
        else:
            assert labels["classes"] == [item.category.name.lower() for item in things]
        if name == "yolo-segment":
            drawn, areas = np.array([labels["areas"], [item.area for item in things]])
            # The cuts that join an outline's pieces are drawn as lines, which add a few pixels.
            assert (drawn >= areas).all()
            assert (drawn < 1.06 * areas)[areas > 200].all()


def test_a_dataloader_with_two_workers_gives_each_view_once():
    expected = {view.name: view.image.sum() + view.ids.sum() for view in training_views()}
    assert read("torch", sample_dataset()) == expected
