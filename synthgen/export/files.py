"""What exporters share: claiming a folder, linking pictures and streaming JSON."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from synthgen.dataset.layout import to_json
from synthgen.errors import SynthgenError

_MARK = ".synthgen-export"


@contextmanager
def claimed(out: Path, owner: str) -> Iterator[None]:
    """Holds a folder that is new, empty, or an earlier export with the same owner."""
    mark = out / _MARK
    out.mkdir(parents=True, exist_ok=True)
    names = {path.name for path in out.iterdir()}
    if names and (_MARK not in names or mark.read_text() not in ("", owner)):
        raise SynthgenError(f"{out} holds other files. Export into a new or empty folder.")
    mark.write_text(owner)
    with FileLock(out / f"{_MARK}.lock"):
        yield


def link(source: Path, target: Path) -> None:
    """A hard link, which costs no space, or a copy where the file system allows none."""
    target.unlink(missing_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


class JsonLists:
    """A JSON object of long lists that grow side by side, spooled to disk to bound memory."""

    def __init__(self, path: Path, head: dict[str, Any], names: tuple[str, ...]) -> None:
        path.parent.mkdir(exist_ok=True)
        self._path, self._head = path, head
        self._spools = {name: tempfile.TemporaryFile(dir=path.parent) for name in names}  # noqa: SIM115

    def append(self, name: str, item: Any) -> None:
        spool = self._spools[name]
        spool.write((("," if spool.tell() else "") + to_json(item)).encode())

    def finish(self) -> None:
        draft = self._path.with_suffix(".part")
        with draft.open("wb") as file:
            file.write(to_json(self._head).removesuffix("}").encode())
            for name, spool in self._spools.items():
                file.write(f',"{name}":['.encode())
                with spool:
                    spool.seek(0)
                    shutil.copyfileobj(spool, file)
                file.write(b"]")
            file.write(b"}")
        draft.replace(self._path)
