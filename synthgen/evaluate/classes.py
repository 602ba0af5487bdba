"""The classes that a model predicts, and which of ours each one covers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from synthgen.dataset.objects import Record
from synthgen.errors import SynthgenError
from synthgen.export.classes import CITYSCAPES_IDS, CLASSES
from synthgen.export.yolo import class_ids
from synthgen.scene.taxonomy import Category as C

PEOPLE = (C.PERSON, C.RIDER)
_KINDRED = (PEOPLE, (C.CAR, C.VAN, C.TRUCK, C.BUS, C.TRACTOR), (C.BICYCLE, C.MOTORCYCLE))

_COCO = {
    1: ("person", PEOPLE),
    2: ("bicycle", (C.BICYCLE,)),
    3: ("car", (C.CAR, C.VAN)),
    4: ("motorcycle", (C.MOTORCYCLE,)),
    6: ("bus", (C.BUS,)),
    8: ("truck", (C.TRUCK,)),
    10: ("traffic_light", (C.TRAFFIC_LIGHT,)),
    15: ("bench", (C.BENCH,)),
}
_COCO_80 = [n for n in range(1, 91) if n not in (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)]
_CITYSCAPES_TRAINED = (
    "road", "sidewalk", "building", "wall", "fence", "pole", "traffic light", "traffic sign",
    "vegetation", "terrain", "sky", "person", "rider", "car", "truck", "bus", "train",
    "motorcycle", "bicycle",
)  # fmt: skip
_FIRST_CITYSCAPES_THING, _CITYSCAPES_LABELS = 24, 34


@dataclass(frozen=True)
class Class:
    name: str
    categories: tuple[int, ...]
    is_thing: bool = True

    @property
    def kin(self) -> list[int]:
        """Its categories, and those that are easily taken for them."""
        alike = (kindred for kindred in _KINDRED if set(kindred) & set(self.categories))
        return sorted(set(self.categories).union(*alike))


# By the model's own numbers. None is one that it may predict, but that is not scored.
Classes = Mapping[int, Class | None]


def detector_classes(name: str, header: Record, is_yolo: bool) -> Classes:
    """YOLO's files number their classes from 0, with no gaps."""
    if name == "synthgen":
        ours = {number: each for number, each in _ours(header).items() if each.is_thing}
        return dict(enumerate(ours[number] for number in class_ids(header))) if is_yolo else ours
    if name not in ("coco", "coco80"):
        raise SynthgenError(f"--classes {name} is for segmentation.")
    ids = dict(enumerate(_COCO_80)) if is_yolo or name == "coco80" else {n: n for n in range(92)}
    return {key: Class(*_COCO[n]) if n in _COCO else None for key, n in ids.items()}


def segmenter_classes(name: str, header: Record) -> Classes:
    if name == "synthgen":
        return {0: None, 255: None, **_ours(header)}
    if not name.startswith("cityscapes"):
        raise SynthgenError(f"--classes {name} is for detection and keypoints.")
    scored = {
        label: Class(
            label,
            tuple(ours for ours, theirs in CLASSES.items() if theirs.cityscapes == label),
            CITYSCAPES_IDS[label] >= _FIRST_CITYSCAPES_THING,
        )
        for label in _CITYSCAPES_TRAINED
        if label in CITYSCAPES_IDS
    }
    if name == "cityscapes-train":
        return {255: None} | {n: scored.get(label) for n, label in enumerate(_CITYSCAPES_TRAINED)}
    unscored = dict.fromkeys([*range(_CITYSCAPES_LABELS), 255])
    return unscored | {CITYSCAPES_IDS[label]: each for label, each in scored.items()}


def _ours(header: Record) -> dict[int, Class]:
    return {c["id"]: Class(c["name"], (c["id"],), c["is_thing"]) for c in header["categories"]}


def require_known(numbers: Iterable[float], classes: Classes, where: object, advice: str) -> None:
    if unknown := [number for number in numbers if number not in classes]:
        named = [f"{number} is {each.name}" for number, each in classes.items() if each]
        raise SynthgenError(
            f"{where} has the unknown class {', '.join(f'{n:g}' for n in unknown[:5])}. Here "
            f"{', '.join(named[:4])}, and so on. {advice}"
        )
