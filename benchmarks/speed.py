"""BlenderProc's time for a frame over ours, at equal picture quality.

    python benchmarks/speed.py WORK_FOLDER [--shots 4] [--frames 20] [--seed 1]

Run it with Python 3.11 on an idle machine. Converged pictures are kept in WORK_FOLDER, so a second
run only repeats the timing. docs/performance.md explains the method.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from synthgen.blender_scripts.cycles import Cycles
from synthgen.blender_scripts.film import QUALITIES, Film
from synthgen.blender_scripts.stage import Stage

from synthgen.config.load import load_config
from synthgen.dataset.layout import StoredDataset
from synthgen.farm.machine import cores
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.view import Labeller
from synthgen.sensors.develop import develop

SYNTHGEN = [sys.executable, "-m", "synthgen"]
BLENDERPROC = [sys.executable, Path(__file__).with_name("time_blenderproc.py")]
JUDGED_FRAME = 2  # a later frame, since the first is sampled throughout and is the best
BLENDERPROC_SAMPLES = (2, 6)


def psnr(file, reference, mask=...):
    picture, converged = (np.asarray(Image.open(path), float) for path in (file, reference))
    return float(10 * np.log10(255**2 / np.square(picture - converged)[mask].mean()))


def our_reference(config, shot, samples, file):
    """The judged frame with no shortcut, metered on the first frame as the dataset is."""
    scene = build_scene(config, plan_shot(config, shot))
    stage, camera = Stage(scene), scene.cameras[0]
    quality, seed = (
        replace(QUALITIES["reference"], samples=samples),
        plan_shot(config, shot).seed,
    )
    film = Film(
        stage,
        Cycles(stage.blender, len(cores()), file.parent),
        camera,
        scene.lighting,
        quality,
        seed,
    )
    stage.show(scene.at(0))
    people = Labeller(scene).label(scene.at(0), camera).maps.body_parts > 0
    film.meter(0, people)
    stage.show(scene.at(JUDGED_FRAME))
    Image.fromarray(develop(film.expose(JUDGED_FRAME, people))).save(file)


def time_ours(options, out):
    """The whole command's seconds, start-up and export included, and a worker's peak memory."""
    shutil.rmtree(out, ignore_errors=True)
    start, peak = time.perf_counter(), 0
    with psutil.Popen([*SYNTHGEN, "render", *options, "--out", out], stdout=sys.stderr) as run:
        while run.poll() is None:
            for status in (Path(f"/proc/{worker.pid}/status") for worker in run.children()):
                lines = status.read_text().splitlines() if status.exists() else []
                peak = max(
                    [peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))]
                )
            time.sleep(0.25)
    if run.returncode:
        sys.exit(run.returncode)
    return time.perf_counter() - start, peak / 1e6


def time_blenderproc(folder, reference_samples):
    command = [*BLENDERPROC, folder / "shot.blend", folder / "blenderproc", "--first", JUDGED_FRAME]
    command += [
        "--frames",
        3,
        "--reference-samples",
        reference_samples,
        "--samples",
        *BLENDERPROC_SAMPLES,
    ]
    with (folder / "blenderproc.log").open("w") as log:
        printed = subprocess.run(
            map(str, command), check=True, stdout=subprocess.PIPE, stderr=log
        ).stdout
    rows, pictures = [json.loads(line) for line in printed.splitlines()], folder / "blenderproc"
    return [
        row | {"psnr_db": psnr(pictures / f"{row['samples']}.png", pictures / "reference.png")}
        for row in rows
    ]


def seconds_at(quality_db, rows):
    """PSNR is taken as linear in the logarithm of the samples, and time as linear in them."""
    samples, seconds, decibels = (
        [row[key] for row in rows] for key in ("samples", "seconds_per_frame", "psnr_db")
    )
    needed = max(np.exp(np.polyval(np.polyfit(decibels, np.log(samples), 1), quality_db)), 1)
    return float(np.polyval(np.polyfit(samples, seconds, 1), needed))


def compare(shot, folder, reference_samples):
    view = list(shot.views())[JUDGED_FRAME]
    picture, reference = shot.folder / view["files"]["image"], folder / "reference.png"
    people = np.asarray(Image.open(shot.folder / view["files"]["body_parts"])) > 0
    theirs, ours_db = time_blenderproc(folder, reference_samples), psnr(picture, reference)
    return {
        "night": shot.description()["attributes"]["night"],
        "psnr_db": ours_db,
        "people_psnr_db": psnr(picture, reference, people),
        "between_references_db": psnr(reference, folder / "blenderproc/reference.png"),
        "blenderproc": theirs,
        "blenderproc_seconds_at_our_psnr": seconds_at(ours_db, theirs),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--shots", type=int, default=4)
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reference-samples", type=int, default=96)
    args = parser.parse_args()
    overrides = [
        f"seed={args.seed}",
        f"shots={args.shots}",
        f"frames={args.frames}",
        "image_format=png",
    ]
    options = [
        "--config",
        "driver",
        *(word for override in overrides for word in ("--set", override)),
    ]
    folders = [args.work / f"seed-{args.seed}-shot-{shot}" for shot in range(args.shots)]
    seconds, peak_gb = time_ours(options, args.work / "dataset")
    dataset, shots = StoredDataset(args.work / "dataset"), []
    for shot, folder in enumerate(folders):
        subprocess.run(
            [*SYNTHGEN, "blend", *options, "--shot", str(shot), folder / "shot.blend"],
            check=True,
            stdout=sys.stderr,
        )
        if not (folder / "reference.png").exists():
            our_reference(
                load_config("driver", overrides),
                shot,
                args.reference_samples,
                folder / "reference.png",
            )
        shots.append(compare(dataset.shot(shot), folder, args.reference_samples))
    ours = seconds / args.shots / args.frames
    theirs = float(np.mean([shot["blenderproc_seconds_at_our_psnr"] for shot in shots]))
    result = {
        "ours_seconds": ours,
        "blenderproc_seconds": theirs,
        "ratio": theirs / ours,
        "worker_gb": peak_gb,
    }
    (args.work / "result.json").write_text(json.dumps(result | {"shots": shots}, indent=1))
    print(json.dumps(result))


if __name__ == "__main__":
    main()
