"""Whether time and memory stay level as a job grows.

python benchmarks/scale.py export WORK_FOLDER --frames 20000 200000
python benchmarks/scale.py shots WORK_FOLDER --shots 1000
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from synthgen.config.load import load_config
from synthgen.dataset.layout import HEADER_FILE, SHOT_FILE, VIEWS_FILE, StoredDataset
from synthgen.farm.job import Job, RenderShot
from synthgen.farm.machine import cores
from synthgen.farm.process import Worker
from synthgen.farm.run import render

FRAMES_PER_SHOT = 200


def repeated(source, root, frames):
    """A dataset of any length whose shots all repeat one that was really rendered."""
    dataset, shot = StoredDataset(root), source.shot(0)
    root.mkdir()
    shutil.copy(source.root / HEADER_FILE, root)
    view = next(shot.views())
    lines = "".join(json.dumps(view | {"frame": n}) + "\n" for n in range(FRAMES_PER_SHOT))
    for index in range(frames // FRAMES_PER_SHOT):
        folder = shutil.copytree(shot.folder, dataset.shot(index).folder)
        (folder / VIEWS_FILE).write_text(lines)
        (folder / SHOT_FILE).write_text(json.dumps(shot.description() | {"shot": index}))
    return dataset


def export(work, sizes):
    source = render(
        load_config("driver", ["shots=1", "frames=1", "render.quality=draft"]), work / "source"
    )
    for frames in sizes:
        root = repeated(source, work / str(frames), frames).root
        start = time.perf_counter()
        command = subprocess.Popen(
            [sys.executable, "-m", "synthgen", "export", "coco", root, root / "coco"]
        )
        _, status, usage = os.wait4(command.pid, 0)
        seconds = time.perf_counter() - start
        assert status == 0
        print(f"{frames} frames: {seconds:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB")
        shutil.rmtree(root)


def shots(work, count):
    config = load_config("tiny", ["frames=1", "camera.resolution=[64, 48]"])
    worker, rows = Worker(Job(config, cores()[:1], work / "scratch")), []
    (process,) = psutil.Process().children()
    for index in range(count):
        start = time.perf_counter()
        worker.run(RenderShot(index, work / "dataset"))
        rows.append((time.perf_counter() - start, process.memory_info().rss / 1e6))
    worker.close()
    for number, fifth in enumerate(np.array_split(rows, 5), 1):
        seconds, megabytes = np.median(fifth, axis=0)
        print(f"fifth {number}: {seconds:.2f} s a shot, {megabytes:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["export", "shots"])
    parser.add_argument("work", type=Path)
    parser.add_argument("--frames", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--shots", type=int, default=1000)
    args = parser.parse_args()
    args.work.mkdir(parents=True)
    if args.what == "export":
        export(args.work, args.frames)
    else:
        shots(args.work.absolute(), args.shots)


if __name__ == "__main__":
    main()
