"""The files of a pack, whether it is a folder or a zip."""

import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from synthgen.errors import SynthgenError

MAX_FILES = 100_000
MAX_FILE_BYTES = 256 * 2**20
MAX_PACK_BYTES = 8 * 2**30

_USED = (".mhclo", ".mhmat", ".obj", ".png", ".jpg", ".jpeg", ".bmp", ".tga", ".tif", ".tiff")
_UTF8_FLAG = 0x800


@dataclass(frozen=True)
class Entry:
    size: int
    read: Callable[[], bytes]


def _fold(name: str) -> str:
    """One spelling for all the ways in which Windows, macOS and Linux write a path."""
    return posixpath.normpath(unicodedata.normalize("NFC", name.replace("\\", "/").lower()))


class PackFiles:
    """Files are reached only through this listing, so no path can lead out of the pack."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        if len(entries) > MAX_FILES:
            raise SynthgenError(f"it holds over {MAX_FILES:,} files. Name a smaller part of it.")
        folded = {_fold(name): entries[name] for name in sorted(entries)}
        self._entries = {
            name: folded[name]
            for name in sorted(folded)
            if name.endswith(_USED)
            and not any(part.startswith((".", "__macosx")) for part in name.split("/"))
        }
        self.names = tuple(self._entries)
        for name, entry in self._entries.items():
            if entry.size > MAX_FILE_BYTES:
                raise SynthgenError(f"{name} is over {MAX_FILE_BYTES >> 20} MiB. Shrink it.")
        if sum(entry.size for entry in self._entries.values()) > MAX_PACK_BYTES:
            raise SynthgenError(f"it unpacks to over {MAX_PACK_BYTES >> 30} GiB. Split it up.")

    def read(self, name: str) -> bytes:
        try:
            return self._entries[name].read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise SynthgenError(f"{name} cannot be read ({error}). Copy it again.") from None

    def find(self, reference: str, beside: str) -> str:
        """The file that another names. Failing that path, the nearest one with the same name."""
        folder = posixpath.dirname(beside)
        wanted = _fold(posixpath.join(folder, reference.strip('"')))
        if wanted in self._entries:
            return wanted
        # Authors leave in paths from their own machines.
        namesakes = [n for n in self.names if posixpath.basename(n) == posixpath.basename(wanted)]
        nearby = [name for name in namesakes if PurePosixPath(name).is_relative_to(folder)]
        if len(found := nearby or namesakes) != 1:
            raise SynthgenError(
                f"{beside} needs {reference}, which is not in the pack. Put it beside that file."
            )
        return found[0]


@contextmanager
def open_pack(path: Path) -> Iterator[PackFiles]:
    if path.is_dir():
        root = path.resolve()
        files = islice((file for file in root.rglob("*") if file.is_file()), MAX_FILES + 1)
        yield PackFiles(
            {
                file.relative_to(root).as_posix(): Entry(file.stat().st_size, file.read_bytes)
                for file in files
                if file.resolve().is_relative_to(root)
            }
        )
        return
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile):
        raise SynthgenError("it is neither a folder nor a whole zip. Name one of those.") from None
    with archive:
        yield PackFiles(
            {
                _member_name(member): Entry(member.file_size, partial(archive.read, member))
                for member in archive.infolist()
            }
        )


def _member_name(member: zipfile.ZipInfo) -> str:
    # macOS writes names in UTF-8 without saying so.
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
