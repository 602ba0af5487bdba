"""How fast a large dataset is exported and read, and in how much memory.

python benchmarks/export_speed.py out/driver WORK_FOLDER --frames 20000 200000
python benchmarks/export_speed.py out/street WORK_FOLDER --frames 400 --formats kitti ply

The large dataset repeats the first frame of a small one, so it takes little time and space to make.
Its pictures stay in the page cache: this measures the code, not the disk.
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

from synthgen import Dataset
from synthgen.dataset.layout import HEADER_FILE, SHOT_FILE, VIEWS_FILE, StoredDataset, to_json

FRAMES_PER_SHOT = 200


def repeated(source, root, frames):
    shot = next(source.shots())
    root.mkdir(parents=True)
    shutil.copy(source.root / HEADER_FILE, root)
    first = next(shot.by_frame()).values()
    files = {name for view in first for name in view.record["files"].values()}
    files |= {view.record["lidar"]["file"] for view in first if view.record["lidar"]}
    lines = "".join(
        to_json(view.record | {"frame": n, "time": n / (shot.frame_rate or 1)}) + "\n"
        for n in range(FRAMES_PER_SHOT)
        for view in first
    )
    for index in range(frames // FRAMES_PER_SHOT):
        folder = StoredDataset(root).shot(index).folder
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(shot.folder / name, folder / name)
        (folder / VIEWS_FILE).write_text(lines)
        description = shot.record | {"shot": index, "frames": FRAMES_PER_SHOT}
        (folder / SHOT_FILE).write_text(json.dumps(description))


def time_export(name, root, views):
    start, out = time.perf_counter(), root / name
    command = [sys.executable, "-m", "synthgen", "export", name, root, out]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status == 0:
        print(
            f"  {name}: {wall:.1f} s, of which CPU {cpu:.1f} s ({views / cpu:.0f} views a second), "
            f"{usage.ru_maxrss / 1e3:.0f} MB"
        )
        shutil.rmtree(out)


def time_reading(root):
    start = time.process_time()
    dataset = Dataset(root)
    print(f"{len(dataset)} views, opened and counted in {time.process_time() - start:.2f} s of CPU")
    for wanted in ([], ["image"], ["image", "depth", "ids"]):
        chosen, start = (
            np.random.default_rng(0).integers(len(dataset), size=300),
            time.process_time(),
        )
        for view in map(dataset.__getitem__, chosen):
            for name in wanted:
                getattr(view, name)
            for person in view.people:
                person.keypoints  # noqa: B018
        rate = len(chosen) / (time.process_time() - start)
        print(f"  at random, {' + '.join(['keypoints', *wanted])}: {rate:.0f} views a second")
    return len(dataset)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Dataset)
    parser.add_argument("work", type=Path)
    parser.add_argument("--frames", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--formats", nargs="*", default=["coco"])
    args = parser.parse_args()
    for frames in args.frames:
        root = args.work / str(frames)
        repeated(args.dataset, root, max(frames, FRAMES_PER_SHOT))
        views = time_reading(root)
        for name in args.formats:
            time_export(name, root, views)
        shutil.rmtree(root)


if __name__ == "__main__":
    main()
