"""Linking files, and streaming JSON."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

import orjson


def link(source: Path | str, target: Path | str) -> None:
    """A hard link, which costs no space, or a copy where the file system allows none."""
    try:
        os.link(source, target)
    except FileExistsError:
        Path(target).unlink()
        link(source, target)
    except OSError:
        shutil.copyfile(source, target)


class JsonList:
    """A long list, spooled to a nameless file in `folder` to bound memory."""

    def __init__(self, folder: Path) -> None:
        self._spool = tempfile.TemporaryFile(dir=folder, buffering=1 << 16)  # noqa: SIM115
        self._comma = b""

    def append(self, item: Any) -> None:
        self._spool.write(self._comma + orjson.dumps(item))
        self._comma = b","

    def copy_to(self, file: BinaryIO) -> None:
        self._spool.seek(0)
        file.write(b"[")
        shutil.copyfileobj(self._spool, file)
        file.write(b"]")

    def close(self) -> None:
        self._spool.close()


def write_json_object(file: BinaryIO, entries: dict[str, Any]) -> None:
    """Some of the values may be JsonLists."""
    for place, (key, value) in enumerate(entries.items()):
        file.write((b"," if place else b"{") + orjson.dumps(key) + b":")
        if isinstance(value, JsonList):
            value.copy_to(file)
        else:
            file.write(orjson.dumps(value))
    file.write(b"}")
