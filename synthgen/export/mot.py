"""MOTChallenge: a sequence for each camera of each shot. Frames and boxes count from 1."""

from typing import NamedTuple

from synthgen.dataset.objects import Object
from synthgen.dataset.shot import Shot
from synthgen.export.classes import CLASSES
from synthgen.export.folder import Folder
from synthgen.export.source import Source

_BENCHMARK = "synthgen"
_PEDESTRIAN, _DISTRACTOR = 1, 8


class _Row(NamedTuple):
    frame: int
    id: int
    box: str
    kind: int
    visibility: float
    is_seen: bool


def sequence_name(shot_index: int, camera: str) -> str:
    return f"{shot_index:06}-{camera}"


def write(source: Source, out: Folder) -> None:
    sequences: dict[str, list[str]] = {split: [] for split in source.dataset.splits}
    for shot in source.shots():
        for camera in source.cameras(shot):
            name = sequence_name(shot.index, camera)
            sequences[shot.split].append(name)
            _write_sequence(source, out, shot, camera, name)
    for split, names in sequences.items():
        out.write_lines(f"seqmaps/{_BENCHMARK}-{split}.txt", ["name", *names])


def _write_sequence(source: Source, out: Folder, shot: Shot, camera: str, name: str) -> None:
    folder, rows = f"{_BENCHMARK}-{shot.split}/{name}", []
    for view in shot.views(camera):
        picture = view.path("image")
        out.link(f"{folder}/img1/{view.frame + 1:06}{picture.suffix}", picture)
        rows += [
            _row(view.frame + 1, item, kind, source.ignores(item))
            for item in view.objects
            if (kind := CLASSES[item.category].mot)
        ]
    rows = _between_sightings(rows)
    truth = [
        f"{r.frame},{r.id},{r.box},{int(r.kind == _PEDESTRIAN)},{r.kind},{r.visibility:.4f}"
        for r in sorted(rows, key=lambda row: (row.id, row.frame))
    ]
    out.write_lines(f"{folder}/gt/gt.txt", truth)
    found = [
        f"{r.frame},-1,{r.box},1,-1,-1,-1" for r in rows if r.kind == _PEDESTRIAN and r.is_seen
    ]
    out.write_lines(f"{folder}/det/det.txt", found)
    info = {
        "name": name,
        "imDir": "img1",
        "frameRate": f"{shot.frame_rate:g}",
        "seqLength": shot.frames,
        "imWidth": view.width,
        "imHeight": view.height,
        "imExt": picture.suffix,
    }
    out.write_lines(f"{folder}/seqinfo.ini", ["[Sequence]", *(f"{k}={v}" for k, v in info.items())])


def _row(frame: int, item: Object, kind: int, is_ignored: bool) -> _Row:
    left, top, width, height = item.bbox_amodal
    return _Row(
        frame,
        item.id,
        f"{left + 1},{top + 1},{width},{height}",
        _DISTRACTOR if is_ignored and kind == _PEDESTRIAN else kind,
        item.visible_fraction * (1 - item.truncation),
        item.area > 0,
    )


def _between_sightings(rows: list[_Row]) -> list[_Row]:
    """A track goes on behind an obstacle, but no tracker can know of it before or after that."""
    last = {row.id: row.frame for row in rows if row.is_seen}
    first = {row.id: row.frame for row in reversed(rows) if row.is_seen}
    return [row for row in rows if row.id in first and first[row.id] <= row.frame <= last[row.id]]
