"""The contact sheet: one picture that shows what a dataset holds."""

import math
import uuid
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from synthgen.dataset.layout import StoredDataset
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.geometry.vectors import Array
from synthgen.review import overlays
from synthgen.review.overlays import Line, Size
from synthgen.review.sampling import no_shots, places, some, trusting

SHEET_FILE = "contact_sheet.png"

_COLUMNS, _MOST_VIEWS = 4, 12
_MOST_PIXELS = 20e6  # decoded, so that large pictures give fewer tiles and no longer a wait
_TILE, _CAPTION, _GAP = 440, 22, 8  # pixels
_PAPER, _INK = (20, 23, 26), (190, 198, 206)
_SUBPIXEL_BITS = 4


def write_contact_sheet(root: Path) -> Path:
    """Up to 12 views with skeletons and boxes, then a row of one view's other labels."""
    file = root / SHEET_FILE
    with trusting(root):
        views = _views(root)
        scale = _TILE / max(views[0].width, views[0].height)
        cell = _TILE, max(round(views[0].height * scale), 1)
        tiles = [_labelled(view, cell) for view in views]
        fullest = max(views, key=lambda view: sum(person.area for person in view.people))
        blanks = [np.full_like(tiles[0], _PAPER)] * (-len(tiles) % _COLUMNS)
        tiles += blanks + _other_labels(fullest, cell)
    rows = [np.hstack(tiles[at : at + _COLUMNS]) for at in range(0, len(tiles), _COLUMNS)]
    sheet = cv2.copyMakeBorder(np.vstack(rows), _GAP, 0, _GAP, 0, cv2.BORDER_CONSTANT, value=_PAPER)
    # Shards that share a folder may each write it.
    draft = file.with_name(f".{uuid.uuid4().hex}.png")
    try:
        draft.write_bytes(cv2.imencode(".png", cv2.cvtColor(sheet, cv2.COLOR_RGB2BGR))[1].tobytes())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return file


def _views(root: Path) -> list[View]:
    """Lists a few of the dataset's folders, since to list them all can take seconds."""
    StoredDataset(root).header()
    groups = [group for group in sorted(root.glob("shots/[0-9]*/")) if any(group.glob("[0-9]*"))]
    folders = [f for group in some(groups, _COLUMNS) for f in sorted(group.glob("[0-9]" * 6))]
    shots = [Shot(folder, int(folder.name)) for folder in some(folders, _MOST_VIEWS)]
    if not shots:
        raise no_shots(root)
    first = shots[0].view()
    rows = math.ceil(_MOST_PIXELS / (first.width * first.height * _COLUMNS))
    return [place.view() for place in places(shots, min(rows * _COLUMNS, _MOST_VIEWS))]


def _labelled(view: View, cell: Size) -> Array:
    picture = overlays.picture(view, _fitted(view, cell))
    _draw(picture, view, [*overlays.boxes(view), *overlays.skeletons(view)])
    return _tile(picture, cell, f"{view.name}   {view.shot.split}")


def _other_labels(view: View, cell: Size) -> list[Array]:
    size = _fitted(view, cell)
    plain = overlays.picture(view, size)
    pictures = {"boxes_3d": plain.copy()}
    _draw(pictures["boxes_3d"], view, overlays.boxes_3d(view))
    for name in ("panoptic", "depth", "lidar" if view.record["lidar"] else "body_parts"):
        layer = overlays.MAPS[name](view, size)
        opacity = layer[..., 3:] / np.float32(255)
        pictures[name] = (layer[..., :3] * opacity + plain * (1 - opacity)).astype(np.uint8)
    return [
        _tile(p, cell, f"{overlays.TITLES[name]}   {view.name}") for name, p in pictures.items()
    ]


def _fitted(view: View, cell: Size) -> Size:
    scale = min(cell[0] / view.width, cell[1] / view.height)
    return max(round(view.width * scale), 1), max(round(view.height * scale), 1)


def _draw(picture: Array, view: View, lines: Iterable[Line]) -> None:
    scale = picture.shape[1] / view.width
    for line in lines:
        points = (((line.points + 0.5) * scale - 0.5) * 2**_SUBPIXEL_BITS).round().astype(np.int32)
        colour = [value * (0.6 if line.is_faint else 1) for value in line.colour]
        cv2.polylines(picture, [points], False, colour, 1, cv2.LINE_AA, _SUBPIXEL_BITS)


def _tile(picture: Array, cell: Size, caption: str) -> Array:
    tile = np.full((cell[1] + _CAPTION + _GAP, cell[0] + _GAP, 3), _PAPER, np.uint8)
    height, width = picture.shape[:2]
    tile[:height, :width] = picture
    cv2.putText(
        tile, caption, (2, height + 16), cv2.FONT_HERSHEY_SIMPLEX, 0.42, _INK, 1, cv2.LINE_AA
    )
    return tile
