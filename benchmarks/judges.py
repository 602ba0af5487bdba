"""Scores the people in a COCO file with two models that were not trained on our pictures.

    python benchmarks/judges.py ANNOTATIONS.json IMAGE_FOLDER [--out DIR] [--only detr|pose]

DETR-R50 gives person AP50. MediaPipe Pose is compared with the keypoints, if there are any (see
judges_pose.py). Renders and photos go through the same steps; images marked `night` are skipped.
Install judges-requirements.txt in an environment of its own: synthgen is not imported.
"""

import argparse
import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from judges_pose import judge_poses
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessor, ResNetConfig

DETR = "facebook/detr-resnet-50"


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


def native_name(name: str) -> str:
    """What transformers' ResNet calls a weight of timm's. Other names pass unchanged."""
    name = re.sub(r"\.model\.(conv|bn)1\.", r".model.embedder.embedder.\1.", name)
    name = re.sub(r"\.layer(\d)\.", lambda m: f".encoder.stages.{int(m[1]) - 1}.layers.", name)
    name = re.sub(r"\.(conv|bn)(\d)\.", lambda m: f".layer.{int(m[2]) - 1}.{m[1]}.", name)
    name = name.replace("downsample.0", "shortcut.conv").replace("downsample.1", "shortcut.bn")
    return name.replace(".conv.", ".convolution.").replace(".bn.", ".normalization.")


def load_detr() -> DetrForObjectDetection:
    """The published weights on transformers' own ResNet-50, since timm's needs torchvision."""
    config = DetrConfig.from_pretrained(DETR)
    config.use_timm_backbone = config.use_pretrained_backbone = False
    config.backbone = config.backbone_kwargs = None
    config.backbone_config = ResNetConfig(out_features=["stage4"])
    model = DetrForObjectDetection(config)
    weights = load_file(hf_hub_download(DETR, "model.safetensors"))
    model.load_state_dict({native_name(name): value for name, value in weights.items()})
    return model.eval()


def detect_people(coco: COCO) -> list[dict[str, Any]]:
    """Every box that DETR calls a person, however unsure, as COCO results."""
    model, processor = load_detr(), DetrImageProcessor.from_pretrained(DETR)
    results = []
    for image in coco.imgs.values():
        picture = Image.open(image["path"]).convert("RGB")
        with torch.inference_mode():
            output = model(**processor(images=picture, return_tensors="pt"))
        [found] = processor.post_process_object_detection(output, 0, [picture.size[::-1]])
        person = found["labels"] == model.config.label2id["person"]
        ids = {"image_id": image["id"], "category_id": coco.getCatIds()[0]}
        for box, score in zip(found["boxes"][person].tolist(), found["scores"][person].tolist()):
            left, top, right, bottom = box
            results.append(ids | {"bbox": [left, top, right - left, bottom - top], "score": score})
    return results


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
