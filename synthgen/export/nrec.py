"""The NREC Agricultural Person-Detection Dataset: a PASCAL VOC file for every picture."""

from xml.etree import ElementTree

from synthgen.dataset.objects import Object, Record
from synthgen.dataset.view import View
from synthgen.export.folder import Folder
from synthgen.export.source import Source, seen

# NREC's evaluation finds its subsets by searching an annotation's source for these words.
_FARMS = {"apple": "Soergel", "trellised_apple": "Soergel", "orange": "DevilsGrove"}
_UNUSUAL_ACTIONS = {"fall": "Fall", "lie": "Lying"}
_OTHER_UNUSUAL = "SittingLeave"


def write(source: Source, out: Folder) -> None:
    for shot in source.shots():
        for view, right in source.pairs(shot):
            camera = shot.cameras.index(view.camera.name)
            stem = f"Image_{shot.index:06}_{camera}_{view.time:09.3f}"
            folder = f"{shot.split}/collected"
            out.picture(f"{folder}/ImagesPositiveNegative/{stem}.png", view)
            if right:
                out.picture(f"{folder}/ImagesRight/{stem}.png", right)
            annotation = _element("annotation", _annotation(source, view, f"{stem}.png"))
            ElementTree.indent(annotation)
            text = ElementTree.tostring(annotation, "unicode")
            out.write(f"{folder}/AnnotationsPositiveNegative/{stem}.xml", text)


def _annotation(source: Source, view: View, picture: str) -> Record:
    people = [item for item in seen(view) if item.is_person]
    farm = _FARMS.get(view.attributes.get("crop", ""))
    return {
        "folder": "ImagesPositiveNegative",
        "filename": picture,
        "source": {
            "database": f"synthgen, scored as {farm}" if farm else "synthgen",
            "image": "_".join([f"{view.shot.index:06}", *_activities(source.kept(view))]),
        },
        "size": {"width": view.width, "height": view.height, "depth": 3},
        "segmented": 0,
        "object": [_person(item, source.ignores(item)) for item in people],
    }


def _activities(objects: list[Object]) -> list[str]:
    words = set()
    for attributes in (item.attributes for item in objects if item.is_person):
        words.add("MovingPerson" if attributes.get("motion") == "moving" else "StaticPerson")
        if attributes.get("pose") == "unusual":
            words.add(_UNUSUAL_ACTIONS.get(attributes["action"], _OTHER_UNUSUAL))
    return sorted(words) or ["Negative"]


def _person(item: Object, is_ignored: bool) -> Record:
    """VOC counts pixels from 1, and a box includes its last."""
    assert item.bbox
    left, top, width, height = item.bbox
    occlusion = item.attributes["occlusion"]
    return {
        "name": "person-part" if is_ignored or occlusion == "heavy" else "person",
        "pose": "Unspecified",
        "truncated": int(item.truncation > 0),
        "difficult": int(is_ignored or occlusion != "clear"),
        "bndbox": {"xmin": left + 1, "ymin": top + 1, "xmax": left + width, "ymax": top + height},
    }


def _element(tag: str, content: object) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    if isinstance(content, dict):
        for key, value in content.items():
            element.extend(
                [_element(key, v) for v in (value if isinstance(value, list) else [value])]
            )
    else:
        element.text = str(content)
    return element
