"""The report's gallery: for each card a folder of pictures, one for each frame and overlay."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate
from typing import Any

import cv2

from synthgen.dataset.objects import Record
from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.export.folder import Folder
from synthgen.geometry.vectors import Array
from synthgen.review import overlays
from synthgen.review.overlays import Line
from synthgen.review.sampling import Place, places

_CLIP_FRAMES = 30
_LONGEST_SIDE = 960
_MOST_OBJECTS, _MOST_CHOICES = 40, 60
_THREADS = 4
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 88)
_SUFFIXES = {"picture": "jpg", "depth": "jpg"} | dict.fromkeys(overlays.LINES, "svg")
# Filters that are on show from the start, with the keys of a matrix.
_FIRST = (
    "split", "camera", "light", "weather", "scenario", "category", "action", "activity",
    "occlusion", "scale",
)  # fmt: skip


def write_gallery(shots: Sequence[Shot], folder: Folder, pictures: int, clips: int) -> Record:
    """What the page's script needs to show them."""
    chosen = places(shots, pictures, _CLIP_FRAMES)
    # Each shot's first card comes before any shot's second, and so is the one that plays.
    turns: Counter[int] = Counter()
    turn_of = {}
    for place in chosen:
        turn_of[place] = turns[place.shot.index]
        turns[place.shot.index] += 1
    chosen.sort(key=turn_of.__getitem__)
    videos = accumulate(bool(place.shot.frame_rate) for place in chosen)
    lengths = [
        min(_CLIP_FRAMES, place.shot.frames - place.frame)
        if place.shot.frame_rate and n <= clips
        else 1
        for place, n in zip(chosen, videos)
    ]
    pool = ThreadPoolExecutor(_THREADS)
    try:
        cards = list(pool.map(partial(_card, folder), range(len(chosen)), chosen, lengths))
    finally:
        pool.shutdown(cancel_futures=True)
    stacked = [*overlays.MAPS, *overlays.LINES]
    return {
        "cards": cards,
        "filters": _filters(cards),
        "layers": [
            {"name": name, "title": title, "file": _file(name), "z": stacked.index(name) + 1}
            for name, title in overlays.TITLES.items()
            if any(name in card["layers"] for card in cards)
        ],
    }


def _card(folder: Folder, number: int, place: Place, frames: int) -> Record:
    first, home = place.view(), f"cards/{number}"
    layers = [name for name in overlays.TITLES if name != "lidar" or first.record["lidar"]]
    for later in range(frames):
        _write_frame(folder, f"{home}/{later}", place.view(later) if later else first, layers)
    shot = place.shot
    return {
        "title": f"Shot {shot.index}, frame {place.frame}",
        "source": first.path("image").relative_to(shot.folder.parents[2]).as_posix(),
        "folder": home,
        "size": [first.width, first.height],
        "frames": frames,
        "rate": shot.frame_rate,
        "layers": layers,
        "attributes": _plain(first.attributes | {"split": shot.split, "camera": place.camera}),
        "objects": [
            {
                "id": item.id,
                "box": item.bbox,
                "attributes": _plain(item.attributes | {"category": item.category.name.lower()}),
            }
            for item in sorted(overlays.boxed(first), key=lambda i: not i.is_person)[:_MOST_OBJECTS]
        ],
    }


def _write_frame(folder: Folder, stem: str, view: View, layers: list[str]) -> None:
    scale = min(_LONGEST_SIDE / max(view.width, view.height), 1)
    size = max(round(view.width * scale), 1), max(round(view.height * scale), 1)
    folder.write(f"{stem}.{_file('picture')}", _encoded("picture", overlays.picture(view, size)))
    for name in layers:
        if name in overlays.LINES:
            folder.write(f"{stem}.{_file(name)}", _svg(view, overlays.LINES[name](view)))
        else:
            folder.write(f"{stem}.{_file(name)}", _encoded(name, overlays.MAPS[name](view, size)))


def _file(layer: str) -> str:
    return f"{layer}.{_SUFFIXES.get(layer, 'png')}"


def _encoded(layer: str, pixels: Array) -> bytes:
    if layer in _SUFFIXES:
        return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), _JPEG)[1].tobytes()
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA))[1].tobytes()


def _svg(view: View, lines: Iterable[Line]) -> str:
    strokes = defaultdict(list)
    for line in lines:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.points.tolist())
        strokes[line.is_faint, line.colour].append(f"M{points}")
    # A dark edge keeps the bright lines clear of any colour beneath.
    bright = [part for (is_faint, _), parts in strokes.items() if not is_faint for part in parts]
    styled = [('stroke="#0007" stroke-width="3"', bright)] + [
        (f'stroke="rgb{colour}" opacity="{0.5 if is_faint else 1}"', parts)
        for (is_faint, colour), parts in strokes.items()
    ]
    paths = "".join(
        f'<path {style} d="{"".join(parts)}" vector-effect="non-scaling-stroke"/>'
        for style, parts in styled
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.5 -0.5 {view.width} {view.height}" '
        f'fill="none" stroke-width="1.4" stroke-linecap="round">{paths}</svg>'
    )


def _plain(attributes: Mapping[str, Any]) -> Record:
    """Single values: numbers that are measures stay numbers, and the rest become text."""
    return {
        key: float(f"{value:.4g}") if isinstance(value, float) else as_text(value)
        for key, value in attributes.items()
        if isinstance(value, str | int | float)
    }


def as_text(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _filters(cards: list[Record]) -> list[Record]:
    """One for each attribute that tells cards apart, of the view or of an object in it."""
    holders = {"view": cards, "object": [item for card in cards for item in card["objects"]]}
    filters = []
    for scope, records in holders.items():
        found = defaultdict(set)
        for record in records:
            for key, value in record["attributes"].items():
                found[key].add(value)
        for key, values in found.items():
            entry = {"scope": scope, "key": key, "first": key in _FIRST or "." in key}
            if len(values) > 1 and all(isinstance(value, float) for value in values):
                filters.append(entry | {"range": [min(values), max(values)]})
            elif 1 < len(values) <= _MOST_CHOICES and not key.endswith("identity"):
                choices = sorted(map(str, values), key=lambda v: (len(v) * v.isdigit(), v))
                filters.append(entry | {"choices": choices})
    order = {key: place for place, key in enumerate(_FIRST)}
    return sorted(filters, key=lambda entry: (order.get(entry["key"], len(order)), entry["key"]))
