import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from predicting import coco_truth, invoke, noisy_boxes, saved, score, views
from sample_data import sample_dataset

from synthgen import Dataset, SynthgenError
from synthgen.cli.evaluate import corrupt
from synthgen.evaluate.corruptions import corruptions_named


def run(out, *options, dataset=None):
    assert invoke(corrupt, dataset or sample_dataset(), out, *options).exit_code == 0
    return out


def applied(name, image, depth=0.0):
    view = SimpleNamespace(
        image=np.ascontiguousarray(image, np.uint8),
        depth=np.broadcast_to(depth, image.shape[:2]).astype(np.float32),
        height=image.shape[0],
        width=image.shape[1],
        camera=views()[0].camera,
    )
    [corruption] = corruptions_named([name])
    return corruption.apply(view, np.random.default_rng(0)).astype(float)


def flat(*colour):
    return np.full((200, 300, 3), colour)


def contents(root):
    files = (file for file in root.glob("*/shots/**/*") if file.is_file())
    return {file.relative_to(root): file.read_bytes() for file in files}


@pytest.mark.parametrize(
    ("name", "depth", "wanted"),
    [
        ("brightness=2", 1, (200, 100, 255)),
        ("blend=0.25", 1, (126.25, 89.5, 202.75)),
        ("dropout=G", 1, (100, 0, 200)),
        ("dropout=cb", 1, (100, 117, 0)),  # by JFIF's equations, with Y = 82 and Cr = 141
        ("haze=97.8", 25, (205, 208, 211) - np.array([105, 158, 11]) / np.e),
        ("haze=97.8", 0, (205, 208, 211)),
    ],
)
def test_colours_follow_their_formulas(name, depth, wanted):
    assert applied(name, flat(100, 50, 200), depth)[9, 9] == pytest.approx(wanted, abs=1)


def test_noise_grows_with_the_signal_and_salt_equals_pepper():
    for level in (40, 160):
        noisy = applied("noise=1.5", flat(level))
        assert (noisy.mean(), noisy.var()) == pytest.approx((level, 25 + 2.25 * level), rel=0.02)
    salted = applied("salt_pepper=0.1", flat(99))
    assert [np.mean(salted == level) for level in (0, 255)] == pytest.approx([0.05] * 2, abs=0.004)


def test_blur_has_its_sigma_and_defocus_spares_what_is_in_focus():
    line = flat(0)
    line[:, 150] = 255
    profile = applied("blur=2", line)[50, :, 0]
    assert np.average((np.arange(300) - 150) ** 2, weights=profile) == pytest.approx(4, rel=0.05)
    blurred = applied("defocus=40", line, np.where(np.arange(200)[:, None] < 100, 1, 20))
    widths = [np.count_nonzero(blurred[row, :, 0] > 30) for row in (20, 180)]
    assert widths == pytest.approx([1, 0.04 * 260 * (1 - 1 / 20)], abs=1.5)


def test_every_copy_is_a_dataset_with_linked_labels_and_other_pictures(tmp_path):
    copies = sorted(run(tmp_path, "--split", "test").glob("[!.]*"))
    original, pictures = views("test")[3], set()
    for root in copies:
        view = Dataset(root)[3]
        assert view.record == original.record
        assert view.path("depth").samefile(original.path("depth"))
        assert len(view.lidar.points) > 0
        assert view.path("image").samefile(original.path("image")) == (root.name == "clean")
        pictures.add(view.image.tobytes())
    assert len({Dataset(root).header["fingerprint"] for root in copies}) == len(pictures) == 30
    stored = Dataset(tmp_path / "salt_pepper-0.05")[3].image
    assert np.mean(stored.min(axis=2) > 250) == pytest.approx(0.025, abs=0.004)


def test_noise_is_seeded_by_picture_and_a_stopped_run_resumes(tmp_path):
    whole = run(tmp_path / "whole", "--only", "noise=1", "--only", "jpeg=9", "--workers", 2)
    parts = run(tmp_path / "parts", "--only", "noise=1", "--split", "test", "--workers", 1)
    saved(parts / "noise-1/.work/corrupt/0/front_left/00/00000.jpg", "half written")
    kept = Dataset(parts / "noise-1")[0].path("image")
    written = kept.stat().st_mtime_ns
    run(parts, "--only", "jpeg=9", "--only", "Noise=1.0")
    assert contents(parts) == contents(whole)
    assert kept.stat().st_mtime_ns == written
    first, second = Dataset(whole / "noise-1")[:2]
    assert np.mean(first.image[:9, -9:] == second.image[:9, -9:]) < 0.2
    with pytest.raises(SynthgenError, match="another --seed"):
        run(parts, "--only", "noise=1", "--seed", 1)


def test_folders_that_are_not_its_own_are_left_alone(tmp_path):
    saved(tmp_path / "mine/notes.txt", "mine")
    for out in (tmp_path / "mine", sample_dataset()):
        before = sorted(out.rglob("*"))
        with pytest.raises(SynthgenError, match="holds other files"):
            run(out)
        assert sorted(out.rglob("*")) == before
    run(tmp_path / "out", "--only", "blur=1", "--split", "test")
    with pytest.raises(SynthgenError, match="another dataset"):
        run(tmp_path / "out", dataset=sample_dataset(video=False))


@pytest.mark.parametrize(
    ("name", "message"),
    [("fog", "Valid names"), ("jpeg=0", "1 to 100"), ("blur=nan", "sigma"), ("dropout=1", "cb")],
)
def test_a_wrong_corruption_is_refused(name, message):
    with pytest.raises(SynthgenError, match=message):
        corruptions_named([name])


def test_scores_are_tabled_against_corruption_and_strength(tmp_path):
    out, truth = run(tmp_path / "out", "--only", "haze=30,300"), coco_truth(tmp_path / "coco")
    alone = []
    for name, spread in (("clean", 0.01), ("haze-300", 0.05), ("haze-30", 0.1)):
        file = saved(tmp_path / f"found/{name}.json", noisy_boxes(truth, 0, spread=spread))
        alone.append(score("detection", file, dataset=out / name)["AP"])
    table = score("detection", tmp_path / "found", dataset=out).json
    assert [row["name"] for row in table["compared"]] == ["haze-300", "haze-30"]
    changes = [row["change"]["AP"]["value"] for row in table["compared"]]
    assert changes == pytest.approx(np.subtract(alone[1:], alone[0]))
    shutil.rmtree(out / "haze-30/shots/000/000001")
    with pytest.raises(SynthgenError, match="lacks shots"):
        score("detection", tmp_path / "found", dataset=out)
