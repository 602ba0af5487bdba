"""Whether a dataset comes out the same however it is shared out, and whatever goes wrong.

python benchmarks/faults.py ways WORK_FOLDER [--config NAME]
python benchmarks/faults.py kills WORK_FOLDER --moments 50 --seed 0
python benchmarks/faults.py cache WORK_FOLDER
python benchmarks/faults.py volume WORK_FOLDER --volume EMPTY_FOLDER_ON_A_SMALL_VOLUME
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from synthgen.assets.cache import cache_folder, fetch
from synthgen.assets.manifest import manifest
from synthgen.dataset.layout import WORK_FOLDER, StoredDataset

SYNTHGEN = [sys.executable, "-m", "synthgen"]
BOXES = ["--config", str(Path(__file__).with_name("boxes.yaml"))]
KILLS = ("worker", "parent", "ray node", "stopped worker", "interrupt", "ray parent")


def contents(folder, pattern="*"):
    files = [f for f in folder.rglob(pattern) if f.is_file() and WORK_FOLDER not in f.parts]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def started(*arguments, **options):
    """A synthgen process, which does not outlive the block. `finish` gives what it printed."""
    with tempfile.TemporaryFile("w+") as log:
        command = [*SYNTHGEN, *map(str, arguments)]
        # A shell's background jobs ignore SIGINT, and so would their children.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        process = psutil.Popen(command, stdout=log, stderr=log, **options)
        process.log = log
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()
                process.wait()


def finish(process, *statuses):
    status = process.wait(1800)
    process.log.seek(0)
    printed = process.log.read()
    assert status in (statuses or (0,)), printed
    assert "Traceback" not in printed, printed
    return printed


def run(*arguments, status=0, **options):
    with started(*arguments, **options) as process:
        return finish(process, status)


def rendering(config, out, *more):
    return ["render", *config, "--device", "cpu", "--out", out, *more]


def workers_of(process):
    found = []
    with suppress(psutil.Error):
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                if "synthgen.blender_scripts.worker" in child.cmdline():
                    found.append(child)
    return found


def have_ended(processes):
    def has_ended(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


@contextmanager
def ray_cluster(nodes):
    """A head with no CPU, and nodes of one CPU each, all on loopback."""
    from ray.cluster_utils import Cluster

    from synthgen.farm.cluster import on_loopback

    with (
        tempfile.TemporaryDirectory(prefix="ray") as folder,
        patch.dict(os.environ, RAY_TMPDIR=folder),
        on_loopback(),
    ):
        cluster = Cluster(enable_token_auth=False)
        try:
            cluster.add_node(num_cpus=0, include_dashboard=False, no_monitor=True)
            for _ in range(nodes):
                cluster.add_node(num_cpus=1)
            yield cluster
        finally:
            cluster.shutdown()


def ways(work, config):
    run(*rendering(config, work / "local"))
    for shard in range(3):
        run(*rendering(config, work / f"part-{shard}", "--shard", f"{shard}/3"))
        run(*rendering(config, work / "shards in one folder", "--shard", f"{shard}/3"))
    run("merge", *work.glob("part-*"), work / "shards merged")
    with ray_cluster(2) as cluster:
        printed = run(*rendering(config, work / "two Ray nodes", "--ray", cluster.address))
    assert printed.count("workers: 1") == 2, printed
    run(*rendering(config, work / "ray local", "--ray", "local"))
    clean = contents(work / "local")
    for way in ("shards in one folder", "shards merged", "two Ray nodes", "ray local"):
        assert contents(work / way) == clean, way
        print(f"{way}: all {len(clean)} files equal the local run's")


def kill_once(kind, rng, config, out, shots, cluster=None):
    """Renders `out` to its end, with one kill at a random moment. False if that came too late."""
    on_ray = kind.startswith("ray")
    command = rendering(config, out, *(["--ray", cluster.address] if on_ray else ["--workers", 2]))
    if kind == "stopped worker":
        command += ["--patience", 15]
    with started(*command) as parent:
        # A parent is also killed while it exports.
        after = rng.randrange(shots + 1 if kind == "parent" else shots - 1)
        owner = psutil.Process() if on_ray else parent
        wait_for(
            lambda: (
                parent.poll() is not None
                or (len(StoredDataset(out).finished()) >= after and (after or workers_of(owner)))
            )
        )
        time.sleep(rng.uniform(0, 0.02 if after == shots else 0.2))
        workers, landed = workers_of(owner), False
        with suppress(psutil.NoSuchProcess, IndexError):
            if parent.poll() is None:
                _strike(kind, rng, parent, workers, cluster)
                landed = True
        if kind in ("parent", "ray parent", "interrupt"):
            finish(parent, 0, 130, -signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT)
            landed = parent.returncode != 0
            wait_for(lambda: have_ended(workers), 20)
            run(*command)
        else:
            printed = finish(parent)
            landed = landed and ("tried again" in printed or "Lost" in printed)
        wait_for(lambda: have_ended(workers), 20)
    return landed


def _strike(kind, rng, parent, workers, cluster):
    if kind == "ray node":
        nodes = sorted(cluster.worker_nodes, key=lambda node: node.node_id)
        cluster.remove_node(rng.choice(nodes), allow_graceful=False)
        cluster.add_node(num_cpus=1)
    elif kind == "worker":
        rng.choice(workers).kill()
    elif kind == "stopped worker":
        rng.choice(workers).suspend()
    elif kind == "interrupt":
        parent.send_signal(rng.choice([signal.SIGINT, signal.SIGTERM]))
    else:
        parent.kill()


def kills(work, config, moments, seed):
    run(*rendering(config, work / "clean"))
    clean, shots = contents(work / "clean"), len(StoredDataset(work / "clean").finished())
    rng, counts, out = random.Random(seed), Counter(), work / "out"
    with ray_cluster(2) as cluster:
        while counts.total() < moments:
            kind = KILLS[counts.total() % len(KILLS)]
            counts[kind] += kill_once(kind, rng, config, out, shots, cluster)
            assert contents(out) == clean, kind
            assert not list(out.glob(f"{WORK_FOLDER}/run-*/")), kind
            shutil.rmtree(out)
            print(f"{counts.total()}: {kind}", flush=True)
    print(f"The dataset equalled the clean run's after each of {dict(counts)}")


def cache(work):
    """Truncates a private cache's baked files under a run of the cabin, and between two runs."""
    config = ["--config", "tiny", "--set", "shots=3", "--set", "frames=1", "--workers", 1]
    private, wheel = work / "cache", fetch(manifest()["anny"])
    private.mkdir()
    shutil.copy(cache_folder() / wheel.name, private)

    def truncate():
        for file in private.glob("*.npz"):
            os.truncate(file, file.stat().st_size // 2)

    with patch.dict(os.environ, SYNTHGEN_CACHE=str(private)):
        run(*rendering(config, work / "clean"))
        truncate()
        with started(*rendering(config, work / "out")) as parent:
            wait_for(StoredDataset(work / "out").finished)
            truncate()
            finish(parent)
    assert contents(work / "out") == contents(work / "clean")
    print("With the cache truncated before and during the run, the dataset equals the clean one")


def volume(work, config, folder, seed):
    """Leaves more room for each run, until one ends well. So the disk fills at every stage."""
    run(*rendering(config, work / "clean"))
    clean, rng, refusals = contents(work / "clean"), random.Random(seed), 0
    out, ballast, room = folder / "out", folder / "ballast", 0
    ballast.write_bytes(bytes(shutil.disk_usage(folder).free))
    while True:
        os.truncate(ballast, ballast.stat().st_size - room)
        with started(*rendering(config, out)) as parent:
            printed = finish(parent, 0, 1)
        if not parent.returncode:
            break
        assert "The disk is full" in printed, printed
        assert not StoredDataset(out).failure_logs()
        refusals, room = refusals + 1, rng.randrange(sum(map(len, clean.values())))
    assert contents(out) == clean
    print(f"After {refusals} runs that filled the disk, the dataset equals the clean one")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["ways", "kills", "cache", "volume"])
    parser.add_argument("work", type=Path)
    parser.add_argument("--config", default=BOXES[1])
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--moments", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--volume", type=Path)
    args = parser.parse_args()
    work = args.work.absolute()
    work.mkdir(parents=True)
    config = ["--config", args.config, *(f"--set={setting}" for setting in args.set)]
    {
        "ways": lambda: ways(work, config),
        "kills": lambda: kills(work, config, args.moments, args.seed),
        "cache": lambda: cache(work),
        "volume": lambda: volume(work, config, args.volume, args.seed),
    }[args.what]()


if __name__ == "__main__":
    main()
