"""Our scores against the field's own scorers, in the environment that SYNTHGEN_READERS names."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exporting import export
from predicting import (
    blurred_pictures,
    in_another_world,
    noisy_panoptic,
    noisy_tracks,
    saved,
    score,
    true_trajectory,
    tum_text,
)
from scipy.spatial.transform import Rotation

PYTHON = os.environ.get("SYNTHGEN_READERS")
SCRIPT = Path(__file__).parents[1] / "benchmarks/evaluate_references.py"

pytestmark = pytest.mark.skipif(not PYTHON, reason="SYNTHGEN_READERS is not set")


def assert_agrees(ours, tool, truth, predictions, tolerance=1e-9):
    theirs = json.loads(subprocess.check_output([PYTHON, SCRIPT, tool, truth, predictions]))
    assert not {0, 1} & set(theirs.values())
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=tolerance)


@pytest.mark.parametrize(("seed", "least"), [(0, 0), (1, 0.9)])
def test_tracking_against_trackeval(tmp_path, seed, least):
    exported = export("mot", tmp_path / "mot", min_visibility=least)
    tracks = noisy_tracks(exported, tmp_path / "synthgen-train/ours/data", seed)
    ours = score("tracking", tracks, "--where", f"visible_fraction>={least}")
    assert_agrees(ours, "trackeval", exported, tmp_path)


def test_panoptic_quality_against_cityscapes_scripts(tmp_path):
    file = noisy_panoptic(tmp_path / "p.json", 1)
    assert_agrees(score("segmentation", file), "panoptic", export("coco", tmp_path / "coco"), file)


def test_odometry_against_evo(tmp_path):
    (times, poses), rng = true_trajectory(), np.random.default_rng(0)
    found = in_another_world(poses, 0.4)
    found[:, :3, 3] += rng.normal(0, 0.02, (4, 3))
    found[:, :3, :3] = (
        found[:, :3, :3] @ Rotation.from_rotvec(rng.normal(0, 0.02, (4, 3))).as_matrix()
    )
    file = saved(tmp_path / "000001-front_left.txt", tum_text(times, found))
    ours = score("odometry", file, "--skip-missing", "--align", "scale")
    assert_agrees(ours, "evo", saved(tmp_path / "true.txt", tum_text(times, poses)), file, 1e-6)


def test_structural_similarity_against_scikit_image(tmp_path):
    made, originals = blurred_pictures(tmp_path / "made"), export("coco", tmp_path / "coco")
    assert_agrees(score("images", made), "ssim", originals / "images/test", made, 1e-4)
