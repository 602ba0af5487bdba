"""Reads an export with the format's own tool, and prints what the tool found as JSON.

Where the tool scores, the predictions are the export's own ground truth. The tools' requirements
conflict with Blender's, so they get an environment of their own, with nothing of ours installed:

python -m venv .readers
.readers/bin/pip install -r benchmarks/export_readers-requirements.txt
.readers/bin/pip install --no-deps ultralytics==8.4.190 torchvision==0.28.0
.readers/bin/python benchmarks/export_readers.py mot out/street/mot --split test

Ultralytics asks for torchvision's version and, to read a dataset, never imports it.
"""

import argparse
import json
import os
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

import numpy as np
from PIL import Image


def read_mot(export, split, scratch):
    import trackeval

    data = scratch / f"synthgen-{split}/truth/data"
    data.mkdir(parents=True)
    for file in export.glob(f"synthgen-{split}/*/gt/gt.txt"):
        rows = [line.split(",") for line in file.read_text().splitlines()]
        # People whom the evaluation must pass over are reported too: riders and distractors.
        people = [",".join(row[:6]) + ",1,-1,-1,-1\n" for row in rows if row[7] in ("1", "2", "8")]
        (data / f"{file.parents[1].name}.txt").write_text("".join(people))
    folders = {"GT_FOLDER": str(export), "TRACKERS_FOLDER": str(scratch)}
    dataset = trackeval.datasets.MotChallenge2DBox(
        folders | {"BENCHMARK": "synthgen", "SPLIT_TO_EVAL": split}
    )
    evaluator = trackeval.Evaluator({"PLOT_CURVES": False, "LOG_ON_ERROR": None})
    metrics = [trackeval.metrics.HOTA(), trackeval.metrics.CLEAR(), trackeval.metrics.Identity()]
    results, _ = evaluator.evaluate([dataset], metrics)
    scores = results["MotChallenge2DBox"]["truth"]["COMBINED_SEQ"]["pedestrian"]
    return {
        "HOTA": scores["HOTA"]["HOTA"].mean(),
        "MOTA": scores["CLEAR"]["MOTA"],
        "IDF1": scores["Identity"]["IDF1"],
        "boxes": int(scores["Count"]["GT_Dets"]),
    }


def read_cityscapes(export, split, scratch):
    from cityscapesscripts.evaluation import evalInstanceLevelSemanticLabeling as instance_level
    from cityscapesscripts.evaluation import evalPixelLevelSemanticLabeling as pixel_level
    from cityscapesscripts.helpers.annotation import Annotation, CsObjectType
    from cityscapesscripts.helpers.csHelpers import getCsFileInfo
    from cityscapesscripts.preparation.json2instanceImg import createInstanceImage

    labels = sorted(map(str, export.glob(f"gtFine/{split}/*/*_gtFine_labelIds.png")))
    instances = [file.replace("_labelIds", "_instanceIds") for file in labels]
    pixel_level.args.JSONOutput = False
    instance_level.args.predictionPath = str(scratch)
    predictions = [_instance_predictions(Path(file), scratch) for file in instances]
    agreement, people = [], 0
    for file in instances:
        polygons, boxes = Annotation(), Annotation(CsObjectType.BBOX2D)
        polygons.fromJsonFile(file.replace("_instanceIds.png", "_polygons.json"))
        drawn = np.asarray(createInstanceImage(polygons, "ids"))
        agreement.append((drawn == np.asarray(Image.open(file))).mean())
        city, sequence, frame, *_ = getCsFileInfo(file)
        name = f"{city}_{sequence}_{frame}_gtBboxCityPersons.json"
        boxes.fromJsonFile(str(export / "gtBboxCityPersons" / split / city / name))
        people += len(boxes.objects)
    by_pixel = pixel_level.evaluateImgLists(labels, labels, pixel_level.args)
    # Its evaluateImgLists takes these steps, but fails to save the matches under numpy 2.
    settings = instance_level.args
    instance_level.setInstanceLabels(settings)
    truth = instance_level.instances2dict(instances)
    matches = instance_level.matchGtWithPreds(predictions, instances, truth, settings)
    precisions = instance_level.evaluateMatches(matches, settings)
    return {
        "IoU": by_pixel["averageScoreClasses"],
        "iIoU": by_pixel["averageScoreInstClasses"],
        "AP": instance_level.computeAverages(precisions, settings)["allAp"],
        "classes": [name for name, score in by_pixel["classScores"].items() if score > 0],
        "polygon_agreement": min(agreement),
        "people": people,
    }


def _instance_predictions(truth, folder):
    """Groups are predicted too, which must cost nothing."""
    ids, lines = np.asarray(Image.open(truth)), []
    for value in np.unique(ids[ids >= 24]).tolist():
        name = f"{truth.stem}_{value}.png"
        Image.fromarray((ids == value) * np.uint8(255)).save(folder / name)
        lines.append(f"{name} {value // 1000 or value} 1\n")
    (listing := folder / f"{truth.stem}.txt").write_text("".join(lines))
    return str(listing)


def read_yolo(export, split, scratch):
    # Offline, it sends no analytics and installs nothing. With a font in place, it fetches none.
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_CONFIG_DIR=str(scratch))
    (scratch / "Ultralytics").mkdir()
    (scratch / "Ultralytics/Arial.ttf").touch()
    sys.addaudithook(_refuse_network)
    from ultralytics.data.dataset import YOLODataset
    from ultralytics.data.utils import check_det_dataset, polygon2mask

    data = check_det_dataset(str(export / "data.yaml"), autodownload=False)
    task = "pose" if "kpt_shape" in data else "detect"
    found = {}
    for label in YOLODataset(img_path=data[split], data=data, task=task, augment=False).labels:
        size = label["shape"][::-1]
        masks = [polygon2mask(label["shape"], [(s * size).ravel()]) for s in label["segments"]]
        found[Path(label["im_file"]).stem] = {
            "classes": [data["names"][int(number)] for number in label["cls"].ravel()],
            "boxes": (label["bboxes"] * (size * 2)).tolist(),
            "areas": [int(mask.sum()) for mask in masks],
            "keypoints": (label["keypoints"] * (*size, 1)).tolist() if task == "pose" else [],
        }
    return found


def _refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(f"A tool reached for the network: {event} {arguments}", file=sys.stderr)
        os._exit(3)  # An exception could be caught and forgotten.


def read_torch(dataset, split, scratch):
    """Of a dataset itself, through this checkout's reader."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from torch.utils.data import DataLoader

    import synthgen

    views = synthgen.Dataset(dataset).filter(split=split)
    loader = DataLoader(views, batch_size=3, shuffle=True, num_workers=2, collate_fn=_summed)
    return {name: total for batch in loader for name, total in batch}


def _summed(views):
    return [(view.name, int(view.image.sum()) + int(view.ids.sum())) for view in views]


READERS = {"mot": read_mot, "cityscapes": read_cityscapes, "yolo": read_yolo, "torch": read_torch}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("format", choices=READERS)
    parser.add_argument("export", type=lambda text: Path(text).absolute())
    parser.add_argument("--split", default="train")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), redirect_stdout(sys.stderr):
        found = READERS[args.format](args.export, args.split, Path(scratch))
    print(json.dumps(found))


if __name__ == "__main__":
    main()
