"""Draws a COCO export's pictures side by side, with or without their labels.

python examples/contact_sheet.py out/driver/coco sheet.jpg --labels
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from pycocotools.coco import COCO

GREEN, ORANGE, WHITE = (90, 230, 60), (40, 140, 255), (255, 255, 255)


def draw_labels(picture, coco, image):
    """Outlines, boxes and skeletons; visible keypoints are green and hidden ones orange."""
    for person in coco.imgToAnns[image["id"]]:
        outlines, _ = cv2.findContours(
            coco.annToMask(person).copy(), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
        )
        cv2.drawContours(picture, outlines, -1, (255, 220, 0))
        cv2.rectangle(picture, person["bbox"], WHITE)
        keypoints = np.reshape(person["keypoints"], (-1, 3)).round().astype(int)
        for limb in coco.cats[1]["skeleton"]:
            start, end = keypoints[np.array(limb) - 1].tolist()
            if start[2] and end[2]:
                cv2.line(picture, start[:2], end[:2], WHITE, 1, cv2.LINE_AA)
        for x, y, flag in keypoints[keypoints[:, 2] > 0].tolist():
            cv2.circle(picture, (x, y), 4, GREEN if flag == 2 else ORANGE, -1, cv2.LINE_AA)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("coco", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--split", default="train")
    parser.add_argument("--count", type=int, default=24, help="of shots")
    parser.add_argument("--columns", type=int, default=4)
    parser.add_argument("--labels", action="store_true")
    args = parser.parse_args()
    coco = COCO(args.coco / "annotations" / f"person_keypoints_{args.split}.json")
    one_a_shot = {image["shot"]: image for image in coco.imgs.values()}
    tiles = []
    for image in list(one_a_shot.values())[: args.count]:
        picture = cv2.imread(str(args.coco / "images" / args.split / image["file_name"]))
        if args.labels:
            draw_labels(picture, coco, image)
        scale = 1920 / args.columns / image["width"]
        tiles.append(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % args.columns)
    rows = [np.hstack(tiles[at : at + args.columns]) for at in range(0, len(tiles), args.columns)]
    cv2.imwrite(str(args.sheet), np.vstack(rows))


if __name__ == "__main__":
    main()
