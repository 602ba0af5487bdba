"""How fast `evaluate` scores a large dataset, and how fast `corrupt` degrades pictures.

python benchmarks/evaluate_speed.py out/orchard WORK_FOLDER --frames 20000
python benchmarks/evaluate_speed.py out/orchard WORK_FOLDER --frames 1000 --tasks depth segmentation
python benchmarks/evaluate_speed.py out/orchard WORK_FOLDER --tasks corrupt

The large dataset repeats a small one's shots, each stretched to 20 frames from one camera. Its
pictures stay in the page cache: this measures the code, not the disk. `corrupt` is timed on the
small one, without its start-up.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import orjson

from synthgen import Dataset
from synthgen.dataset.layout import HEADER_FILE, SHOT_FILE, VIEWS_FILE, StoredDataset
from synthgen.evaluate.copies import corrupt
from synthgen.evaluate.corruptions import KINDS, corruptions_named
from synthgen.export.mot import sequence_name

FRAMES_PER_SHOT, FRAME_RATE, BOXES_PER_VIEW = 20, 10, 100
TASKS = ["detection", "keypoints", "pose3d", "tracking", "odometry", "depth", "segmentation"]


def repeated(source, root, frames):
    root.mkdir(parents=True)
    shutil.copy(source.root / HEADER_FILE, root)
    for index, shot in zip(range(frames // FRAMES_PER_SHOT), cycle(source.shots())):
        camera, folder = shot.cameras[0], StoredDataset(root).shot(index).folder
        folder.mkdir(parents=True)
        (folder / camera).symlink_to(shot.folder / camera)
        with (folder / VIEWS_FILE).open("wb") as lines:
            for frame, view in enumerate(islice(cycle(shot.views(camera)), FRAMES_PER_SHOT)):
                record = view.record | {"frame": frame, "time": frame / FRAME_RATE}
                lines.write(orjson.dumps(record) + b"\n")
        changes = {"shot": index, "frames": FRAMES_PER_SHOT, "frame_rate": FRAME_RATE}
        (folder / SHOT_FILE).write_bytes(
            orjson.dumps(shot.record | changes | {"cameras": [camera]})
        )
    return Dataset(root)


def found_people(view, rng):
    for person in view.people:
        if person.area and rng.random() < 0.9:
            box = np.abs(person.bbox + rng.normal(0, 0.05, 4) * np.tile(person.bbox[2:], 2))
            yield person, {"category_id": 1, "bbox": box, "score": rng.beta(5, 2)}


def results(task, view, rng):
    found = list(found_people(view, rng))
    if task != "detection":
        field, spread = ("keypoints", 2) if task == "keypoints" else ("keypoints_3d", 0.03)
        return [e | {field: rng.normal(getattr(p, field)[:17], spread)} for p, e in found]
    count = max(BOXES_PER_VIEW - len(found), 0)
    boxes = rng.uniform(5, [view.width, view.height, 80, 160], (count, 4)).round(1)
    strays = zip(boxes, rng.beta(1, 12, count).round(4).tolist())
    return [e for _, e in found] + [{"category_id": 1, "bbox": b, "score": s} for b, s in strays]


def rows(task, view, rng):
    if task == "odometry":
        position = rng.normal(view.camera.world_from_camera.translation, 0.01)
        return [[view.time, *position, 0, 0, 0, 1]]
    return [[view.frame + 1, person.id, *e["bbox"]] for person, e in found_people(view, rng)]


def write_predictions(task, dataset, work):
    rng, path = np.random.default_rng(0), work / task
    if task in ("detection", "keypoints", "pose3d"):
        found = [e | {"image_id": v.name} for v in dataset for e in results(task, v, rng)]
        path.write_bytes(orjson.dumps(found, option=orjson.OPT_SERIALIZE_NUMPY))
        return path
    path.mkdir()
    for shot in dataset.shots():
        if task in ("tracking", "odometry"):
            table = [row for view in shot.views() for row in rows(task, view, rng)]
            np.savetxt(path / f"{sequence_name(shot.index, shot.cameras[0])}.txt", table, "%.3f")
            continue
        first = shot.view()
        np.save(path / first.name, first.depth * 1.1 if task == "depth" else first.ids % 7 + 20_000)
        for view in islice(shot.views(), 1, None):
            (path / f"{view.name}.npy").hardlink_to(path / f"{first.name}.npy")
    return path


def time_task(task, dataset, work, slicings):
    predictions = write_predictions(task, dataset, work)
    for slicing in slicings:
        options = [] if slicing == "usual" else ["--by", slicing]
        command = [sys.executable, "-m", "synthgen", "evaluate", task, dataset.root, predictions]
        start = time.perf_counter()
        with subprocess.Popen([*command, "--json", *options], stdout=subprocess.PIPE) as run:
            printed = run.stdout.read()
            usage = os.wait4(run.pid, 0)[2]
        wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        print(
            f"{task}, {len(dataset):,} views, {len(orjson.loads(printed)['slices'])} slices: "
            f"{wall:.1f} s, of which CPU {cpu:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB",
            flush=True,
        )


def time_corruptions(source, work):
    for kind in KINDS:
        chosen, wall, cpu = corruptions_named([kind]), time.perf_counter(), time.process_time()
        corrupt(source, work / kind, chosen, seed=0, workers=os.cpu_count())
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        frames = len(source) * len(chosen)
        print(
            f"{kind}: {frames / wall:.0f} frames a second, {1000 * cpu / frames:.0f} ms of CPU each"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("work", type=Path, help="a new folder, which is removed afterwards")
    parser.add_argument("--frames", type=int, default=20_000)
    parser.add_argument("--tasks", nargs="+", choices=[*TASKS, "corrupt"], default=TASKS[:5])
    parser.add_argument("--slices", nargs="+", choices=["usual", "all"], default=["all"])
    args = parser.parse_args()
    source = Dataset(args.dataset)
    args.work.mkdir(parents=True)
    try:
        if "corrupt" in args.tasks:
            time_corruptions(source, args.work)
        if tasks := [task for task in args.tasks if task != "corrupt"]:
            large = repeated(source, args.work / "large", args.frames)
            for task in tasks:
                time_task(task, large, args.work, args.slices)
    finally:
        shutil.rmtree(args.work)


if __name__ == "__main__":
    main()
