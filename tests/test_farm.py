"""Shards, faults and the commands around a run, with real Blender on a world of boxes."""

import json
import os
import random
import re
import shutil
import signal
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from faults import (
    contents,
    finish,
    have_ended,
    kill_once,
    rendering,
    run,
    started,
    wait_for,
    workers_of,
)

from synthgen.cli.main import main
from synthgen.config.load import load_config
from synthgen.dataset.layout import StoredDataset
from synthgen.errors import SynthgenError
from synthgen.farm.estimate import estimate
from synthgen.farm.job import Job, RenderShot
from synthgen.farm.merge import merge
from synthgen.farm.options import NodeOptions, Shard
from synthgen.farm.process import TaskFailed, Worker
from synthgen.farm.run import render
from synthgen.farm.status import read_status

SHOTS = 4
SETTINGS = [
    f"world={{kind: {json.dumps(str(Path(__file__).with_name('faulty_world.py')))}}}",
    f"shots={SHOTS}",
    "camera={baseline: 0.1, resolution: [32, 24]}",
]
CONFIG = ["--config", "tiny", *(f"--set={setting}" for setting in SETTINGS)]


def config(*more):
    return load_config("tiny", [*SETTINGS, *more])


def render_here(out, *more, **options):
    return render(config(*more), out, 1, device="cpu", **options)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return render_here(tmp_path_factory.mktemp("farm") / "clean").root


@pytest.fixture
def faults(tmp_path, monkeypatch):
    (folder := tmp_path / "faults").mkdir()
    monkeypatch.setenv("FAULTS", str(folder))
    return folder


def without(clean, out, *shots):
    """A copy of the clean dataset as a stopped run would have left it."""
    shutil.copytree(clean, out, ignore=shutil.ignore_patterns("coco"))
    for shot in shots:
        shutil.rmtree(StoredDataset(out).shot(shot).folder)
    return out


def test_shards_merge_into_the_same_dataset(clean, tmp_path):
    parts = [render_here(tmp_path / f"part {n}", shard=f"{n}/2") for n in range(2)]
    assert [part.finished() for part in parts] == [[0, 2], [1, 3]]
    assert not (parts[0].root / "coco").exists()
    before = contents(parts[0].root)
    assert read_status(merge([parts[0].root], tmp_path / "all")).missing == [1, 3]
    assert not (tmp_path / "all/coco").exists()
    merge([part.root for part in parts], tmp_path / "all")
    assert contents(tmp_path / "all") == contents(clean)
    assert contents(parts[0].root) == before


def test_merge_refuses_other_datasets_and_other_folders(clean, tmp_path):
    other = render_here(tmp_path / "other", "seed=5", shard=f"{SHOTS}/{SHOTS + 1}")
    with pytest.raises(SynthgenError, match="seed: was 5, is now 0"):
        merge([clean, other.root], tmp_path / "all")
    assert not (tmp_path / "all").exists()
    with pytest.raises(SynthgenError, match="not a synthgen dataset"):
        merge([clean], tmp_path)


def test_two_runs_on_one_folder_give_one_dataset(clean, tmp_path):
    command = rendering(CONFIG, without(clean, tmp_path / "out", 1, 2), "--workers", 1)
    with started(*command) as first, started(*command) as second:
        printed = finish(first) + finish(second)
    assert f"{SHOTS * 4}/{SHOTS * 4}" in printed  # two frames of two cameras
    assert contents(tmp_path / "out") == contents(clean)


def test_each_fault_costs_one_retry_and_a_cursed_shot_only_itself(clean, faults, tmp_path):
    (faults / "0.raise").write_text("always")
    (faults / "1.crash").touch()
    out = without(clean, tmp_path / "out", 0, 1)
    with pytest.raises(SynthgenError, match=r"(?s)1 shot\(s\) failed twice.*cursed"):
        render_here(out)
    assert "in refuse" in (out / "failed/000/000000.log").read_text()
    shown = CliRunner().invoke(main, ["status", str(out)]).output
    assert re.search(r"(?s)Done: +3 of 4.*Failed: +1 \(0\).*Missing: 0.*cursed", shown)
    (faults / "0.raise").unlink()
    render_here(out)
    assert contents(out) == contents(clean)
    assert not (out / "failed").exists()


def test_a_worker_that_hangs_is_stopped_and_says_where(faults, tmp_path):
    job = Job(config(), (0,), tmp_path / "worker")
    with closing(Worker(job)) as worker:
        assert list(worker.run(RenderShot(0, tmp_path))) == [4] * 4
        (faults / "1.hang").write_text("always")
        worker._patience = 2
        with pytest.raises(TaskFailed, match=r"(?s)faulty_world.py.*no progress for 2 s"):
            list(worker.run(RenderShot(1, tmp_path)))


def test_a_worker_whose_drafts_are_removed_commits_nothing(tmp_path):
    job = Job(config("frames=50"), (0,), tmp_path / "worker")
    with closing(Worker(job)) as worker, pytest.raises(TaskFailed):
        views = worker.run(RenderShot(0, tmp_path))
        next(views)
        job.scratch.rename(tmp_path / "swept")
        list(views)
    assert not StoredDataset(tmp_path).finished()


def test_a_full_disk_is_explained_and_blames_no_shot(clean, faults, tmp_path):
    (faults / "2.full").write_text("always")
    out = without(clean, tmp_path / "out", 1, 2)
    with pytest.raises(SynthgenError, match="The disk is full"):
        render_here(out)
    status = read_status(StoredDataset(out))
    assert (status.done, status.failed, status.missing) == (3, [], [2])


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_run(clean, faults, tmp_path, sign):
    (faults / "3.hang").touch()
    out = without(clean, tmp_path / "out", 3)
    with started(*rendering(CONFIG, out)) as parent:
        wait_for(lambda: not (faults / "3.hang").exists())
        workers = workers_of(parent)
        assert read_status(StoredDataset(out)).runs == 1
        parent.send_signal(sign)
        finish(parent, -sign if sign == signal.SIGKILL else 130)
    assert workers
    wait_for(lambda: have_ended(workers), 30)


def test_a_parent_killed_at_a_random_moment_loses_nothing(clean, tmp_path):
    kill_once("parent", random.Random(1), CONFIG, tmp_path, SHOTS)
    assert contents(tmp_path) == contents(clean)
    assert not list(tmp_path.glob(".work/run-*/"))


def test_a_dry_run_writes_nothing_and_foresees_the_size(clean, tmp_path):
    found = estimate(config("frames=8"), tmp_path / "out", NodeOptions(1, "cpu"), Shard())
    stored = sum(map(len, contents(clean / "shots").values()))
    assert (found.shots, found.views) == (SHOTS, SHOTS * 8 * 2)
    assert found.bytes == pytest.approx(4 * stored, rel=0.2)
    assert not (tmp_path / "out").exists()


def test_a_gpu_that_is_asked_for_and_missing_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(SynthgenError, match=r"no cuda device.*CUDA_VISIBLE_DEVICES is ''"):
        render(config(), tmp_path, device="cuda")
    assert not StoredDataset(tmp_path).finished()


def test_the_doctor_finds_a_damaged_cache_and_a_working_cpu(tmp_path):
    (tmp_path / "baked.npz").write_bytes(b"PK\x03\x04 cut short")
    environment = os.environ | {"SYNTHGEN_CACHE": str(tmp_path)}
    printed = run("doctor", "--device", "cpu", status=1, env=environment)
    assert re.search(r"FIX Cache: .*baked.npz", printed)
    assert "ok  Rendering: the CPU renders" in printed
