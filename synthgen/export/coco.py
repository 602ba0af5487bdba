"""COCO instances, person keypoints and panoptic segmentation, with CenterTrack's video fields."""

from collections import defaultdict
from contextlib import ExitStack, closing
from itertools import chain, count

from synthgen.dataset.objects import Object, Record
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.export.files import JsonList, write_json_object
from synthgen.export.folder import Folder
from synthgen.export.source import Source, grouped_name, seen
from synthgen.people.anatomy import COCO_KEYPOINTS, FOOT_KEYPOINTS
from synthgen.scene.taxonomy import Category

_BODY = slice(len(COCO_KEYPOINTS))
_FEET = slice(_BODY.stop, _BODY.stop + len(FOOT_KEYPOINTS))
_LIMBS = [
    [16, 14], [14, 12], [17, 15], [15, 13], [12, 13], [6, 12], [7, 13], [6, 7], [6, 8], [7, 9],
    [8, 10], [9, 11], [2, 3], [1, 2], [1, 3], [2, 4], [3, 5], [4, 6], [5, 7],
]  # fmt: skip
_VIEW_FIELDS = (
    "width", "height", "frame", "time", "camera", "rig", "depth_scale", "depth_kind",
    "tof_depth_scale", "disparity_scale", "flow_scale",
)  # fmt: skip
_OBJECT_FIELDS = (
    "category_id", "bbox", "area", "segmentation", "bbox_amodal", "visible_fraction", "truncation",
    "box_3d", "lidar_points",
)  # fmt: skip
_LISTS = ("videos", "images", "instances", "person_keypoints", "panoptic")
_IDS_PER_FRAME = 24  # the most cameras of a built-in world: 12 stereo mounts
_MOST_SHOTS = 1_000_000  # as the config allows


def image_id(shot: Shot, frame: int, camera: str) -> int:
    """The same whichever shots and cameras are exported. Ids rise in the dataset's order, which is
    how pycocotools breaks ties, except that cameras past the 24th come after every shot."""
    lap, place = divmod(shot.cameras.index(camera), _IDS_PER_FRAME)
    return ((lap * _MOST_SHOTS + shot.index) * shot.frames + frame) * _IDS_PER_FRAME + place + 1


def write(source: Source, out: Folder) -> None:
    """Ids count up through the shots in order, so extending a dataset leaves the old ones alone."""
    header, writer = source.dataset.header, _Writer(source, out)
    info = {"description": "synthgen", "version": header["fingerprint"][:12]}
    with ExitStack() as stack:
        splits = {
            split: {name: stack.enter_context(closing(JsonList(out.root))) for name in _LISTS}
            for split in source.dataset.splits
        }
        for shot in source.shots():
            writer.add_shot(shot, splits[shot.split])
        for split, lists in splits.items():
            out.make(f"images/{split}")
            out.make(f"panoptic/{split}")
            for task, categories in _categories(header).items():
                head = {"info": info, "licenses": [], "categories": categories}
                rest = {name: lists[name] for name in ("videos", "images")}
                with out.open(f"annotations/{task}_{split}.json") as file:
                    write_json_object(file, head | rest | {"annotations": lists[task]})


class _Writer:
    def __init__(self, source: Source, out: Folder) -> None:
        self._source, self._out = source, out
        self._video_ids, self._annotation_ids, self._track_ids = count(1), count(1), count(1)

    def add_shot(self, shot: Shot, lists: dict[str, JsonList]) -> None:
        cameras = self._source.cameras(shot)
        videos = {name: next(self._video_ids) for name in cameras} if shot.frame_rate else {}
        for name, number in videos.items():
            video = {"id": number, "file_name": f"{shot.index:06}_{name}"}
            lists["videos"].append(video | {"frame_rate": shot.frame_rate})
        tracks: dict[int, int] = defaultdict(self._track_ids.__next__)
        for view in self._source.views(shot):
            number, name = image_id(shot, view.frame, view.camera.name), grouped_name(view)
            image = {"id": number} | self._link_files(view, name) | _description(view)
            lists["images"].append(image | _neighbours(view, cameras, videos))
            ignored = self._source.ignored_ids(view)
            segments = [s | {"iscrowd": int(s["id"] in ignored)} for s in view.segments]
            lists["panoptic"].append(
                {"image_id": number, "file_name": f"{name}.png", "segments_info": segments}
            )
            for item in seen(view):
                annotation = _annotation(item) | {
                    "id": next(self._annotation_ids),
                    "image_id": number,
                    "track_id": tracks[item.id],
                    "iscrowd": int(item.id in ignored),
                }
                lists["instances"].append(annotation)
                if item.is_person:
                    pose = _pose(item, self._source.options.feet)
                    lists["person_keypoints"].append(annotation | pose)

    def _link_files(self, view: View, name: str) -> Record:
        """Returns the image's fields that name them."""
        split, picture = view.shot.split, view.path("image")
        self._out.link(f"images/{split}/{name}{picture.suffix}", picture)
        self._out.link(f"panoptic/{split}/{name}.png", view.path("panoptic"))
        fields: Record = {"file_name": name + picture.suffix}
        for kind in ("depth", "tof_depth", "disparity", "flow"):
            if kind in view.record["files"]:
                fields[f"{kind}_file"] = f"{kind}/{split}/{name}.png"
                self._out.link(fields[f"{kind}_file"], view.path(kind))
        if lidar := view.record["lidar"]:
            fields["lidar_file"] = f"lidar/{split}/{name}.npy"
            fields["lidar_from_world"] = lidar["lidar_from_world"]
            self._out.link(fields["lidar_file"], view.shot.folder / lidar["file"])
        return fields


def _description(view: View) -> Record:
    return {
        "shot": view.shot.index,
        "night": view.shot.attributes["night"],
        **{key: view.record[key] for key in _VIEW_FIELDS if key in view.record},
        "attributes": view.attributes,
    }


def _neighbours(view: View, cameras: list[str], videos: dict[str, int]) -> Record:
    """The other eye's image, and in a video those before and after."""
    shot, frame = view.shot, view.frame
    fields, name, stereo = {}, view.camera.name, view.camera.stereo
    if stereo and stereo.partner in cameras:
        fields["stereo_image_id"] = image_id(shot, frame, stereo.partner)
    if videos:
        fields |= {
            "video_id": videos[name],
            "frame_id": frame + 1,
            "prev_image_id": image_id(shot, frame - 1, name) if frame else -1,
            "next_image_id": image_id(shot, frame + 1, name) if frame + 1 < shot.frames else -1,
        }
    return fields


def _annotation(item: Object) -> Record:
    stored = {key: item.record[key] for key in _OBJECT_FIELDS if key in item.record}
    return stored | {"segment_id": item.id, "conf": 1, "attributes": item.attributes}


def _pose(person: Object, with_feet: bool) -> Record:
    """Riders are people here, since COCO scores the keypoints of one category."""
    keypoints = person.record["keypoints"]
    pose = {
        "category_id": int(Category.PERSON),
        "keypoints": list(chain.from_iterable(keypoints[_BODY])),
        "num_keypoints": sum(flag > 0 for _, _, flag in keypoints[_BODY]),
        "keypoints_3d": person.record["keypoints_3d"][_BODY],
    }
    if with_feet:
        pose["foot_kpts"] = list(chain.from_iterable(keypoints[_FEET]))
        pose["foot_valid"] = any(flag for _, _, flag in keypoints[_FEET])
    return pose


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
        "person_keypoints": [person | {"keypoints": COCO_KEYPOINTS, "skeleton": _LIMBS}],
        "panoptic": every,
    }
