"""Reading users' JSON, tables of numbers and maps."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import orjson
from PIL import Image

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array

MAX_FILE_BYTES = 2_000_000_000
LARGEST = 1e12  # Anything larger is a mistake, and its square might overflow.


def files_in(path: Path, suffixes: Collection[str]) -> list[Path]:
    """The file itself, or those of these kinds at any depth in the folder, less hidden ones."""
    if not path.is_dir():
        return [path]
    found = sorted(_walk(path))
    wanted = [file for file in found if file.suffix.lower() in suffixes]
    if found and not wanted:
        raise SynthgenError(
            f"{path} has no {' or '.join(suffixes)} file, only others such as {found[0].name}."
        )
    return wanted


def _walk(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not name.startswith(".")]
        yield from (Path(folder, name) for name in names if not name.startswith("."))


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise SynthgenError(f"{file} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        return file.read_text("utf-8-sig")
    except UnicodeError:
        raise SynthgenError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def read_json(file: Path) -> Any:
    """An empty file is an empty list."""
    text = read_text(file)
    try:
        return orjson.loads(text) if text and not text.isspace() else []
    except orjson.JSONDecodeError as error:
        place = f"{file}, line {error.lineno}, column {error.colno}"
        if any(word in text[max(error.pos - 3, 0) : error.pos + 9] for word in ("NaN", "Infinity")):
            raise SynthgenError(f"{place}: NaN or Infinity. Leave out that prediction.") from None
        raise SynthgenError(f"{place} is not valid JSON: {error.msg}.") from None


def read_rows(file: Path, counts: Collection[int], layout: str) -> Array:
    """(N, one of `counts`) numbers between commas, semicolons or spaces, under an optional header.

    `layout` tells the user what a row should hold.
    """
    rows: list[list[float]] = []
    lines = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        line = line.partition("#")[0]
        fields = line.split(next((mark for mark in ";," if mark in line), None))
        while fields and not fields[-1].strip():
            fields.pop()
        if not fields or (not rows and _is_header(fields)):
            continue
        try:
            rows.append([float(field.strip().strip('"')) for field in fields])
        except ValueError:
            raise SynthgenError(
                f"{file}, line {number}: {line[:80]!r} is not all numbers with decimal points. "
                f"A row is `{layout}`."
            ) from None
        if len(fields) not in counts or len(fields) != len(rows[0]):
            raise SynthgenError(
                f"{file}, line {number} has {len(fields)} numbers. Every row is `{layout}`."
            )
        lines.append(number)
    table = np.array(rows) if rows else np.empty((0, max(counts)))
    for row in unusable(table)[:1]:
        raise SynthgenError(f"{file}, line {lines[row]} has NaN or infinity. Leave out that row.")
    return table


def _is_header(fields: list[str]) -> bool:
    words = [field.strip().strip('"<').lower() for field in fields]
    return len(words) > 1 and all(w[:1].isalpha() and w not in ("nan", "inf") for w in words)


def unusable(table: Array) -> Array:
    """The rows of (N, M) that hold something other than a usable number."""
    return np.flatnonzero(~(np.abs(table) < LARGEST).all(axis=1))


def read_map(file: Path, shape: tuple[int, int]) -> Array:
    """(H, W), or (H, W, 3) RGB, from a PNG or NPY file that must be of this height and width."""
    values = _read_array(file) if file.suffix.lower() == ".npy" else _read_png(file)
    return require_shape(file, values, shape)


def require_shape(file: Path, values: Array, shape: tuple[int, int]) -> Array:
    if values.shape[:2] != shape:
        raise SynthgenError(
            f"{file} has the shape {values.shape}, but its picture is {shape[0]} high and "
            f"{shape[1]} wide. Resize predictions to the picture."
        )
    return values


def _read_array(file: Path) -> Array:
    try:
        values = np.asarray(np.lib.format.open_memmap(file, "r")).squeeze()
    except (ValueError, EOFError):
        raise SynthgenError(f"{file} is not an array of numbers as numpy.save writes.") from None
    if values.dtype.kind not in "biuf":
        raise SynthgenError(f"{file} holds {values.dtype}, not numbers.")
    return values


def _read_png(file: Path) -> Array:
    """Pillow, unlike OpenCV, gives a palette's indices, which are what a class map means."""
    try:
        with Image.open(file) as picture:
            values = np.asarray(picture)
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise SynthgenError(f"{file} is not a picture, or is damaged.") from None
    return values[..., :3] if values.ndim == 3 else values


def read_picture(file: Path) -> Array:
    """(H, W, 3) uint8 RGB."""
    data = np.fromfile(file, np.uint8)
    if (picture := cv2.imdecode(data, cv2.IMREAD_COLOR_RGB) if data.size else None) is None:
        raise SynthgenError(f"{file} is not a picture, or is damaged.")
    return picture
