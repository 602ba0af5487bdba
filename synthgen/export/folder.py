"""An export's folder. It lists the files that it is given, so that the next export can remove
exactly those and leave alone whatever a user or a tool has put beside them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

import cv2
import orjson
from filelock import FileLock

from synthgen.dataset.view import View, damaged
from synthgen.errors import SynthgenError
from synthgen.export.files import link
from synthgen.geometry.vectors import Array

_LISTING = ".synthgen-export"  # its owner, then a name on each line; a folder's ends in a slash
_HARMLESS = {".DS_Store", "lost+found"}
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 95)


class Folder:
    """Names are relative to its root, with forward slashes."""

    def __init__(self, root: Path, listing: BinaryIO) -> None:
        self.root, self._listing = root, listing
        self._folders = {""}

    def make(self, folder: str) -> None:
        if folder not in self._folders:
            self.make(folder.rpartition("/")[0])
            self._listing.write(f"{folder}/\n".encode())
            (self.root / folder).mkdir(exist_ok=True)
            self._folders.add(folder)

    def open(self, name: str) -> BinaryIO:
        file = Path(self._place(name))
        file.unlink(missing_ok=True)  # Writing through a link would change the dataset's own file.
        return file.open("wb")

    def write(self, name: str, content: bytes | str) -> None:
        with self.open(name) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    def write_lines(self, name: str, lines: list[str]) -> None:
        self.write(name, "".join(f"{line}\n" for line in lines))

    def write_json(self, name: str, value: Any) -> None:
        self.write(name, orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))

    def write_image(self, name: str, pixels: Array) -> None:
        """Grey or RGB."""
        suffix = PurePosixPath(name).suffix
        ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels
        self.write(name, cv2.imencode(suffix, ordered, _JPEG if suffix == ".jpg" else ())[1].data)

    def link(self, name: str, source: Path) -> None:
        try:
            link(source, self._place(name))
        except FileNotFoundError:
            raise damaged(source) from None

    def picture(self, name: str, view: View) -> None:
        """A link, unless the format asks for another kind of file than the dataset has."""
        if name.endswith(view.path("image").suffix):
            self.link(name, view.path("image"))
        else:
            self.write_image(name, view.image)

    def _place(self, name: str) -> str:
        self.make(name.rpartition("/")[0])
        self._listing.write(f"{name}\n".encode())
        return f"{self.root}/{name}"


@contextmanager
def claimed(root: Path, owner: str) -> Iterator[Folder]:
    """Holds a folder that is new, empty, or an earlier export with the same owner."""
    listing = root / _LISTING
    root.mkdir(parents=True, exist_ok=True)
    if set(os.listdir(root)) - _HARMLESS and not listing.exists():  # noqa: PTH208
        raise SynthgenError(f"{root} holds other files. Export into a new or empty folder.")
    # Unbuffered, so that an export that is killed has listed all that it wrote.
    with listing.open("ab", buffering=0) as new, FileLock(root / f"{_LISTING}.lock"):
        with listing.open(encoding="utf-8", errors="replace") as old:
            if old.readline().strip() not in ("", owner):
                raise SynthgenError(
                    f"{root} holds an export of another format or dataset. "
                    "Export into a new or empty folder."
                )
            _remove(root, (line.rstrip("\n") for line in old))
        new.truncate(0)
        new.write(f"{owner}\n".encode())
        yield Folder(root, new)


def _remove(root: Path, names: Iterator[str]) -> None:
    folders = []
    for name in names:
        if name.endswith("/"):
            folders += [name] if _is_inside(name) else []
        elif _is_inside(name):
            with suppress(FileNotFoundError):
                os.unlink(f"{root}/{name}")  # noqa: PTH108 (a Path costs more than the call)
    for name in reversed(folders):
        with suppress(OSError):  # It holds a file that is not ours.
            (root / name).rmdir()


def _is_inside(name: str) -> bool:
    return bool(name) and not name.startswith("/") and ".." not in name.split("/")
