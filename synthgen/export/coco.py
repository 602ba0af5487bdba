"""COCO instances, person keypoints and panoptic segmentation."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from synthgen.dataset.layout import StoredDataset, StoredShot
from synthgen.export.files import JsonLists, claimed, link

Record = dict[str, Any]

_KEYPOINT_COUNT = 17
_LIMBS = [
    [16, 14], [14, 12], [17, 15], [15, 13], [12, 13], [6, 12], [7, 13], [6, 7], [6, 8], [7, 9],
    [8, 10], [9, 11], [2, 3], [1, 2], [1, 3], [2, 4], [3, 5], [4, 6], [5, 7],
]  # fmt: skip
_OBJECT_FIELDS = (
    "category_id", "bbox", "area", "segmentation", "bbox_amodal", "visible_fraction", "truncation",
    "box_3d",
)  # fmt: skip
_IMAGES_PER_FOLDER = 1000
_FOLDERS = {"image": "images", "panoptic": "panoptic", "depth": "depth"}


def export_coco(dataset: StoredDataset, out: Path) -> None:
    """Ids count up through the shots in order, so extending a dataset leaves the old ones alone."""
    header = dataset.header()
    with claimed(out, f"coco {header['fingerprint']}"):
        splits = {name: _Split(out, name, header) for name in header["recipe"]["splits"]}
        image_ids, annotation_ids = count(1), count(1)
        for index in dataset.finished():
            shot = dataset.shot(index)
            description = shot.description()
            splits[description["split"]].add_shot(shot, description, image_ids, annotation_ids)
        for split in splits.values():
            split.finish()


class _Split:
    def __init__(self, out: Path, name: str, header: Record) -> None:
        self._out, self._name = out, name
        info = {"description": "synthgen", "version": header["fingerprint"][:12]}
        self._files = {
            task: JsonLists(
                out / "annotations" / f"{task}_{name}.json",
                {"info": info, "licenses": [], "categories": categories},
                ("images", "annotations"),
            )
            for task, categories in _categories(header).items()
        }
        for folder in _FOLDERS.values():
            (out / folder / name).mkdir(parents=True, exist_ok=True)

    def add_shot(
        self,
        shot: StoredShot,
        description: Record,
        image_ids: Iterator[int],
        annotation_ids: Iterator[int],
    ) -> None:
        attributes = {item["id"]: item["attributes"] for item in description["instances"]}
        for view in shot.views():
            names = self._link_files(shot, description, view)
            image = self._image(next(image_ids), names, description, view)
            for file in self._files.values():
                file.append("images", image)
            segments = [segment | {"iscrowd": 0} for segment in view["segments"]]
            panoptic = {
                "image_id": image["id"],
                "file_name": names["panoptic"],
                "segments_info": segments,
            }
            self._files["panoptic"].append("annotations", panoptic)
            for item in view["objects"]:
                if item["area"]:
                    ids = {
                        "id": next(annotation_ids),
                        "image_id": image["id"],
                        "track_id": item["id"],
                    }
                    self._annotate(ids, item, attributes[item["id"]])

    def _link_files(self, shot: StoredShot, description: Record, view: Record) -> dict[str, str]:
        """Each file's name below its split's folder. The last part of a name is unique too."""
        index, cameras = description["shot"], len(description["cameras"])
        group = (index * description["frames"] + view["frame"]) * cameras // _IMAGES_PER_FOLDER
        stem = f"{group:04}/{index:06}_{view['frame']:05}_{view['camera']['name']}"
        names = {}
        for kind, folder in _FOLDERS.items():
            source = shot.folder / view["files"][kind]
            names[kind] = stem + source.suffix
            target = self._out / folder / self._name / names[kind]
            target.parent.mkdir(parents=True, exist_ok=True)
            link(source, target)
        return names

    def _image(
        self, number: int, names: dict[str, str], description: Record, view: Record
    ) -> Record:
        return {
            "id": number,
            "file_name": names["image"],
            "shot": description["shot"],
            "night": description["attributes"]["night"],
            "depth_file": f"depth/{self._name}/{names['depth']}",
            **{
                key: view[key]
                for key in ("width", "height", "frame", "camera", "depth_scale", "depth_kind")
            },
            "attributes": description["attributes"] | view["attributes"],
        }

    def _annotate(self, ids: Record, item: Record, attributes: Record) -> None:
        annotation = (
            ids
            | {key: item[key] for key in _OBJECT_FIELDS}
            | {"iscrowd": 0, "attributes": attributes}
        )
        self._files["instances"].append("annotations", annotation)
        if "keypoints" in item:
            keypoints = item["keypoints"][:_KEYPOINT_COUNT]
            annotation |= {
                "keypoints": [value for keypoint in keypoints for value in keypoint],
                "num_keypoints": sum(flag > 0 for *_, flag in keypoints),
                "keypoints_3d": item["keypoints_3d"][:_KEYPOINT_COUNT],
            }
            self._files["person_keypoints"].append("annotations", annotation)

    def finish(self) -> None:
        for file in self._files.values():
            file.finish()


def _categories(header: Record) -> dict[str, list[Record]]:
    every = [
        {
            "id": c["id"],
            "name": c["name"],
            "supercategory": c["name"],
            "isthing": int(c["is_thing"]),
        }
        for c in header["categories"]
    ]
    person = next(category for category in every if category["name"] == "person")
    return {
        "instances": [category for category in every if category["isthing"]],
        "person_keypoints": [
            person | {"keypoints": header["keypoints"][:_KEYPOINT_COUNT], "skeleton": _LIMBS}
        ],
        "panoptic": every,
    }
