"""WebDataset: tar files in which each view's files lie together under one key."""

import io
import tarfile
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

import orjson

from synthgen.dataset.view import View, damaged
from synthgen.export.folder import Folder
from synthgen.export.source import Source


def write(source: Source, out: Folder) -> None:
    shards = {split: _write_split(source, out, split) for split in source.dataset.splits}
    out.write_json("shards.json", shards)
    out.write_json("dataset.json", source.dataset.header)


def _write_split(source: Source, out: Folder, split: str) -> dict[str, int]:
    """Returns how many views each shard holds."""
    views = chain.from_iterable(source.views(s) for s in source.shots() if s.split == split)
    sizes = {}
    for number, first in zip(count(), views):
        name = f"{split}-{number:06}.tar"
        rest = islice(views, source.options.shard_size - 1)
        sizes[name] = _write_shard(source, out, name, chain([first], rest))
    return sizes


def _write_shard(source: Source, out: Folder, name: str, views: Iterable[View]) -> int:
    size = 0
    with out.open(name) as file, tarfile.open(fileobj=file, mode="w") as tar:
        for view in views:
            size += 1
            key = view.name.replace(".", "-")  # A key ends at its first dot.
            for extension, content in _members(source, view):
                member = tarfile.TarInfo(f"{key}.{extension}")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    return size


def _members(source: Source, view: View) -> Iterator[tuple[str, bytes]]:
    for kind in view.record["files"]:
        file = view.path(kind)
        yield file.suffix[1:] if kind == "image" else kind + file.suffix, _content(file)
    if lidar := view.record["lidar"]:
        yield "lidar.npy", _content(view.shot.folder / lidar["file"])
    record = {key: value for key, value in view.record.items() if key != "files"} | {
        "shot": view.shot.index,
        "frame_rate": view.shot.frame_rate,
        "attributes": view.attributes,
        "objects": [
            item.record | {"attributes": item.attributes, "ignore": source.ignores(item)}
            for item in view.objects
        ],
    }
    yield "json", orjson.dumps(record)


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        raise damaged(file) from None
