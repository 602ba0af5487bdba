from collections import defaultdict

import numpy as np
import pytest
import scipy.linalg
from exporting import export, parsed, pixels
from PIL import Image
from predicting import blurred_pictures, noisy_panoptic, score, views
from scipy.ndimage import gaussian_filter

from synthgen import SynthgenError
from synthgen.evaluate import inception
from synthgen.evaluate.images import frechet_distance


def write_maps(folder, make, suffix=".npy"):
    for view in views("test"):
        file = folder / f"{view.name}{suffix}"
        np.save(file, make(view)) if suffix == ".npy" else Image.fromarray(make(view)).save(file)
    return folder


def quality_by_masks(tubes):
    """Each tube is (true ids, their classes, predicted ids, their classes)."""
    ious, weights = defaultdict(float), defaultdict(float)
    for true, true_classes, found, found_classes in tubes:
        for kind in (*true_classes.values(), *found_classes.values()):
            weights[kind] += 0.5
        for a, kind in true_classes.items():
            for b in (b for b, other in found_classes.items() if other == kind):
                iou = ((true == a) & (found == b)).sum() / ((true == a) | (found == b)).sum()
                ious[kind] += iou * (iou > 0.5)
    return np.mean([ious[kind] / weight for kind, weight in weights.items()])


def test_panoptic_and_video_panoptic_quality_against_masks(tmp_path):
    file = noisy_panoptic(tmp_path / "p.json", 0)
    listed = {entry["image_id"]: entry["segments_info"] for entry in parsed(file)["annotations"]}
    sequence = [v for v in views() if v.shot.index == 0 and v.camera.name == "front_left"]

    def tube(window):
        found = [pixels(tmp_path / f"p/{view.name}.png")[..., 0] for view in window]
        ours = {s["id"]: s["category_id"] for view in window for s in view.segments}
        # A segment whose class changes is two segments.
        theirs = {(s["id"], s["category_id"]) for view in window for s in listed[view.name]}
        for ids, view in zip(found, window):
            for s in listed[view.name]:
                ids[ids == s["id"]] += 1000 * s["category_id"]
        classes = {1000 * kind + number: kind for number, kind in theirs}
        return np.array([view.ids for view in window]), ours, np.array(found), classes

    windows = [[sequence[n : n + length] for n in range(5 - length)] for length in (1, 2, 3, 4)]
    qualities = [quality_by_masks(map(tube, each)) for each in windows]
    ours = score("segmentation", file, "--camera", "front_left", "--where", "night=false")
    assert (ours["PQ"], ours["VPQ"]) == pytest.approx((qualities[0], np.mean(qualities)))
    assert ours["VPQ"] < ours["PQ"] < 0.9


def test_mean_iou_of_class_maps(tmp_path):
    def shifted(view):
        return np.roll(view.classes, 3, axis=1)

    true, found = (np.array([f(v) for v in views("test")]) for f in (lambda v: v.classes, shifted))
    ious = [
        ((true == c) & (found == c)).sum() / ((true == c) | (found == c)).sum()
        for c in np.unique(true)
    ]
    ours = score("segmentation", write_maps(tmp_path, shifted, ".png"))
    assert (ours["mIoU"], ours["accuracy"]) == pytest.approx(
        (np.mean(ious), (true == found).mean())
    )
    assert "PQ" not in ours.json["metrics"]


def test_the_exports_own_labels_score_perfectly(tmp_path):
    exported = sorted(export("cityscapes", tmp_path / "c").glob("gtFine/test/*/*instanceIds.png"))
    (maps := tmp_path / "maps").mkdir()
    for view, file in zip(views("test")[::2], exported, strict=True):
        file.rename(maps / f"{view.name}.png")
    ours = score("segmentation", maps, "--classes", "cityscapes", "--camera", "front_left")
    assert (ours["mIoU"], ours["PQ"]) == (1, 1)
    with pytest.raises(SynthgenError, match=r"unknown class.*--classes cityscapes"):
        score("segmentation", maps, "--skip-missing")


def test_depth_errors_of_a_map_that_is_too_far_in_one_half(tmp_path):
    def found(view):
        return view.depth * np.where(np.arange(view.width) < 100, 1.3, 1.1)

    wanted = []
    for view in views("test"):
        valid = (view.depth > 0) & (view.depth <= 40)
        true, ours = view.depth[valid], np.minimum(found(view), 40)[valid]
        errors = ours - true
        wanted.append(
            [np.mean(ours / true < 1.25), np.mean(errors / true), np.mean(errors**2) ** 0.5]
        )
    ours = score("depth", write_maps(tmp_path, found), "--max-depth", 40)
    assert [ours[n] for n in ("delta1", "AbsRel", "RMSE")] == pytest.approx(
        np.mean(wanted, 0), 1e-4
    )


@pytest.mark.parametrize(
    ("make", "suffix", "options"),
    [
        (lambda depth: (256 * depth).astype(np.uint16), ".png", ("--depth-scale", 1 / 256)),
        (lambda depth: 7 * depth[None], ".npy", ("--align", "scale")),
        (lambda depth: 3 / np.maximum(depth, 1e-3) - 0.2, ".npy", ("--align", "inverse")),
    ],
)
def test_depth_in_other_units_is_converted(tmp_path, make, suffix, options):
    folder = write_maps(tmp_path, lambda view: make(view.depth), suffix)
    assert score("depth", folder, *options)["AbsRel"] < 1e-3


def test_holes_in_depth_are_wrong_and_an_odd_unit_is_named(tmp_path):
    holed = score(
        "depth", write_maps(tmp_path, lambda v: np.where(v.classes == 101, np.nan, v.depth))
    )
    assert holed["AbsRel"] == 0
    assert holed["delta1"] == holed["coverage"] < 0.8
    assert "1e+03 times" in score("depth", write_maps(tmp_path, lambda v: 1000 * v.depth)).notes


@pytest.mark.parametrize(
    ("task", "make", "suffix", "message"),
    [
        ("depth", lambda view: view.depth[::2, ::2], ".npy", r"\(96, 160\).*192 high"),
        ("depth", lambda view: view.classes, ".png", "--depth-scale"),
        ("depth", lambda view: np.array([view.name]), ".npy", "not numbers"),
        ("segmentation", lambda view: view.image, ".png", "has colours"),
        ("segmentation", lambda view: view.depth, ".npy", "not ids"),
    ],
)
def test_wrong_maps_are_refused_with_their_cause(tmp_path, task, make, suffix, message):
    with pytest.raises(SynthgenError, match=message):
        score(task, write_maps(tmp_path, make, suffix))


def test_a_missing_map_is_refused_unless_it_may_be_skipped(tmp_path):
    missing = min(write_maps(tmp_path, lambda view: view.depth).iterdir())
    missing.unlink()
    with pytest.raises(SynthgenError, match=f"1 of 8 views, such as {missing.stem}"):
        score("depth", tmp_path)
    assert score("depth", tmp_path, "--skip-missing").json["views"] == 7


@pytest.mark.parametrize(
    ("task", "metric"),
    [("depth", "delta1"), ("segmentation", "PQ"), ("images", "SSIM"), ("odometry", "tracked")],
)
def test_an_empty_folder_scores_zero(tmp_path, task, metric):
    assert score(task, tmp_path, "--split", "test")[metric] == 0


def test_structural_similarity_against_its_definition(tmp_path):
    def local(values):
        return gaussian_filter(values, (1.5, 1.5, 0), radius=(5, 5, 0))[5:-5, 5:-5]

    folder, wanted = blurred_pictures(tmp_path / "made"), []
    for view in views("test"):
        a, b = view.image / 255, pixels(folder / f"{view.name}.png") / 255
        mean_a, mean_b = local(a), local(b)
        spread = local(a * a) - mean_a**2 + local(b * b) - mean_b**2
        light = (2 * mean_a * mean_b + 1e-4) / (mean_a**2 + mean_b**2 + 1e-4)
        wanted.append(light * (2 * (local(a * b) - mean_a * mean_b) + 9e-4) / (spread + 9e-4))
    assert 0.97 > score("images", folder)["SSIM"] == pytest.approx(np.mean(wanted), abs=1e-4)


def test_the_frechet_distance_against_a_matrix_root():
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=(n, 6)) @ rng.normal(size=(6, 6)) + n / 40 for n in (40, 70))
    root = scipy.linalg.sqrtm(np.cov(a.T) @ np.cov(b.T)).real
    wanted = ((a.mean(0) - b.mean(0)) ** 2).sum() + np.trace(np.cov(a.T) + np.cov(b.T) - 2 * root)
    assert frechet_distance(a, b) == pytest.approx(wanted)


def test_the_inception_score_counts_the_classes_that_a_sure_network_sees(tmp_path, monkeypatch):
    areas = []

    def in_turn(pictures):
        areas.extend(sizes := [picture[..., 0].size for picture in pictures])
        classes = np.eye(4)[np.arange(len(sizes)) % 4]
        return classes, classes

    monkeypatch.setattr(inception, "describe", in_turn)
    for name in ("a.JPG", "b.png"):
        Image.new("RGB", (800, 600)).save(tmp_path / name)
    ours = score("images", tmp_path, "--split", "test")
    assert (ours["IS"], ours["IS_photos"]) == pytest.approx((4, 2))
    assert areas == pytest.approx([49_152] * 10, rel=0.005)
