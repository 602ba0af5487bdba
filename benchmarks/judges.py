"""Scores the people in a COCO file with two models that were not trained on our pictures.

    python benchmarks/judges.py ANNOTATIONS.json IMAGE_FOLDER [--out DIR] [--only detr|pose]

DETR-R50 gives person AP50. MediaPipe Pose is compared with the keypoints, if there are any (see
judges_pose.py). Renders and photos go through the same steps; images marked `night` are skipped.
Install judges-requirements.txt in an environment of its own: synthgen is not imported.
"""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from judges_pose import judge_poses
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

sys.path.append(str(Path(__file__).parents[1] / "examples"))
from detr import PERSON, detect


def load_people(annotations: Path, folder: Path) -> COCO:
    """The daylight images, each with its `path`, and the people in them."""
    if not annotations.is_file():
        sys.exit(f"{annotations} is not a file: give a COCO annotation file first")
    source = json.loads(annotations.read_text(encoding="utf-8"))
    person = [category for category in source["categories"] if category["name"] == "person"]
    images = {
        image["id"]: image | {"path": str(folder / image["file_name"])}
        for image in source["images"]
        if not image.get("night")
    }
    people = [
        item
        for item in source["annotations"]
        if person and item["category_id"] == person[0]["id"] and item["image_id"] in images
    ]
    if not people:
        sys.exit(f"{annotations} has no `person` in a daylight image")
    for image in images.values():
        if not Path(image["path"]).is_file():
            sys.exit(f"{image['path']} is missing: give the folder that `file_name` starts from")
    coco = COCO()
    coco.dataset = {
        "info": {},
        "categories": person,
        "images": list(images.values()),
        # pycocotools takes a match with id 0 for no match.
        "annotations": [{"iscrowd": 0} | item | {"id": n} for n, item in enumerate(people, 1)],
    }
    coco.createIndex()
    return coco


def detect_people(coco: COCO) -> list[dict[str, Any]]:
    """Every box that DETR calls a person, however unsure, as COCO results."""
    return [
        found | {"image_id": image["id"], "category_id": coco.getCatIds()[0]}
        for image in coco.imgs.values()
        for found in detect(Image.open(image["path"]).convert("RGB"))
        if found["category_id"] == PERSON
    ]


def judge_boxes(coco: COCO) -> dict[str, float]:
    results = detect_people(coco)
    if not results:  # pycocotools cannot load an empty list
        return {"ap50": 0.0, "ap": 0.0}
    evaluation = COCOeval(coco, coco.loadRes(results), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    ap, ap50 = evaluation.stats[:2]
    return {"ap50": round(ap50, 3), "ap": round(ap, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("annotations", type=Path)
    parser.add_argument("image_folder", type=Path)
    parser.add_argument("--out", type=Path, help="folder for worst_poses.png")
    parser.add_argument("--only", choices=["detr", "pose"], help="run just one of the judges")
    args = parser.parse_args()
    with redirect_stdout(sys.stderr):  # pycocotools prints its progress
        coco = load_people(args.annotations, args.image_folder)
        people = [item for item in coco.anns.values() if not item["iscrowd"]]
        report: dict[str, Any] = {"images": len(coco.imgs), "people": len(people)}
        if args.only != "detr" and any("keypoints" in item for item in people):
            report["pose"] = judge_poses(people, coco.imgs, args.out)
        if args.only != "pose":
            report["detr"] = judge_boxes(coco)
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
