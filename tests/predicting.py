"""Imperfect predictions of the sample dataset, and the commands that take them."""

import json
import shutil
from dataclasses import dataclass

import cv2
import numpy as np
from click.testing import CliRunner
from exporting import export, parsed
from PIL import Image
from sample_data import sample_dataset
from scipy.spatial.transform import Rotation

from synthgen import Dataset
from synthgen.cli.evaluate import evaluate
from synthgen.dataset.layout import SHOT_FILE, VIEWS_FILE


@dataclass
class Scored:
    json: dict

    def __getitem__(self, metric):
        return self.json["metrics"][metric]["value"]

    def slice(self, attribute, value):
        [part] = [
            s for s in self.json["slices"] if (s["attribute"], s["value"]) == (attribute, value)
        ]
        return Scored(part)

    @property
    def notes(self):
        return " ".join(self.json["notes"])


def invoke(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def score(task, predictions, *options, dataset=None):
    dataset = dataset or sample_dataset()
    result = invoke(evaluate, task, dataset, predictions, "--json", "--no-page", *options)
    assert result.exit_code == 0, result.output
    return Scored(json.loads(result.stdout))


def saved(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return file


def edited_dataset(folder, of_shot=lambda record: None, of_view=lambda record: None):
    """A copy of the sample, with each record changed in place."""
    root = shutil.copytree(sample_dataset(), folder / "edited")
    for pattern, change in ((SHOT_FILE, of_shot), (VIEWS_FILE, of_view)):
        for file in root.rglob(pattern):
            is_lines = pattern == VIEWS_FILE
            texts = file.read_text().splitlines() if is_lines else [file.read_text()]
            records = list(map(json.loads, texts))
            for record in records:
                change(record)
            saved(file, "".join(json.dumps(record) + "\n" for record in records))
    return root


def views(split="train"):
    return list(Dataset(sample_dataset()).filter(split=split))


def coco_truth(folder, kind="instances", **options):
    return parsed(export("coco", folder, **options) / f"annotations/{kind}_train.json")


def shaken(box, rng, spread):
    left, top, width, height = box
    shift, growth = rng.normal(0, spread, (2, 2))
    return [*((left, top) + shift * (width, height)), *((width, height) * np.exp(growth))]


def noisy_boxes(truth, seed, field="bbox", spread=0.1):
    """With misses, duplicates, strays and tied scores."""
    rng, found = np.random.default_rng(seed), []
    for item in truth["annotations"]:
        for _ in range(rng.choice(4, p=[0.15, 0.6, 0.2, 0.05])):
            box, sure = shaken(item[field], rng, spread), round(rng.uniform(0.2, 1), 2)
            ids = {key: item[key] for key in ("image_id", "category_id")}
            found.append(ids | {"bbox": box, "score": sure})
    for image in truth["images"]:
        for _ in range(rng.poisson(0.7)):
            box, sure = rng.uniform(5, [280, 120, 40, 70]).tolist(), round(rng.beta(1, 3), 2)
            found.append({"image_id": image["id"], "category_id": 1, "bbox": box, "score": sure})
    return found


def noisy_tracks(exported, out, seed):
    """From a MOT export's truth, with gaps, switches, strays, and tracks on riders and cars."""
    rng = np.random.default_rng(seed)
    for file in sorted(exported.glob("synthgen-train/*/gt/gt.txt")):
        rows = [[frame, 99, *rng.uniform(10, 90, 4)] for frame in (1, 3)]
        for frame, track, *box in np.loadtxt(file, delimiter=",")[:, :6]:
            for twin in range(rng.choice(3, p=[0.2, 0.7, 0.1])):
                switched = track + 20 * (rng.random() < 0.25) + 40 * twin
                rows.append([frame, switched, *shaken(box, rng, 0.09)])
        lines = [",".join(f"{n:g}" for n in [*row, 1, -1, -1, -1]) + "\n" for row in sorted(rows)]
        saved(out / f"{file.parents[1].name}.txt", "".join(lines))
    return out


def noisy_segments(view, rng):
    """Ids moved by a pixel or two, with a false segment, and a class for each that may be wrong."""
    ids = np.roll(view.ids, rng.integers(-2, 3, 2), (0, 1))
    classes = {s["id"]: s["category_id"] for s in view.segments}
    left = rng.integers(250)
    ids[60:100, left : left + 30], classes[77] = 77, 1
    if rng.random() < 0.4:
        classes[8] = 11
    if view.frame >= 2:
        ids[ids == 1], classes[78] = 78, 1
    ids[:5] = 0
    return ids, {int(n): classes[n] for n in np.unique(ids) if n}


def noisy_panoptic(file, seed):
    rng, annotations = np.random.default_rng(seed), []
    file.with_suffix("").mkdir()
    for view in views():
        ids, classes = noisy_segments(view, rng)
        rgb = np.dstack([ids, 0 * ids, 0 * ids]).astype(np.uint8)
        Image.fromarray(rgb).save(file.with_suffix("") / f"{view.name}.png")
        segments = [{"id": n, "category_id": c} for n, c in classes.items()]
        annotations.append(
            {"image_id": view.name, "file_name": f"{view.name}.png", "segments_info": segments}
        )
    return saved(file, {"annotations": annotations})


def tum_text(times, poses):
    turns = Rotation.from_matrix(np.array(poses)[:, :3, :3]).as_quat()
    rows = np.column_stack([times, np.array(poses)[:, :3, 3], turns])
    return "".join(" ".join(f"{n:.9f}" for n in row) + "\n" for row in rows)


def true_trajectory():
    sequence = list(Dataset(sample_dataset()).shot(1).views("front_left"))
    poses = [view.camera.world_from_camera.matrix for view in sequence]
    return [view.time for view in sequence], np.array(poses)


def in_another_world(poses, scale=1):
    moved = np.eye(4)
    moved[:3, :3], moved[:3, 3] = Rotation.from_rotvec([0.3, -1, 0.5]).as_matrix(), (4, -2, 7)
    poses = moved @ poses
    poses[:, :3, 3] *= scale
    return poses


def blurred_pictures(out):
    out.mkdir()
    for view in views("test"):
        Image.fromarray(cv2.blur(view.image, (5, 3))).save(out / f"{view.name}.png")
    return out
