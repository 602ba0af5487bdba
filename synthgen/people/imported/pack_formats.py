"""Reads MakeHuman's .mhclo and .mhmat files, and the meshes and pictures that they name."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image

from synthgen.assets.baked import shrunk
from synthgen.errors import SynthgenError
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array
from synthgen.people.imported.pack_files import PackFiles
from synthgen.people.makehuman_bake import BODY_FROM_MAKEHUMAN, VERTEX_COUNT

MAX_VERTICES = 200_000
MAX_PICTURE_PX = 8192


@dataclass(frozen=True, eq=False)
class Proxy:
    """A mesh whose every vertex is held at an offset from three of the base mesh's."""

    anchors: Array  # (V, 3) base vertices
    shares: Array  # (V, 3)
    offsets: Array  # (V, 3) in MakeHuman's axes and units
    rulers: Array  # (3, 3): for each axis, two base vertices and their distance at scale 1
    faces: Array
    uv: Array
    hides: Array  # base vertices
    z_depth: float  # higher is further out

    def fit(self, body: Array) -> Mesh:
        """On a body's (19158, 3) vertices."""
        native = body @ np.linalg.inv(BODY_FROM_MAKEHUMAN).T
        scales = [
            abs(native[int(a), axis] - native[int(b), axis]) / length if length else 1
            for axis, (a, b, length) in enumerate(self.rulers)
        ]
        points = np.einsum("vk,vkj->vj", self.shares, native[self.anchors]) + self.offsets * scales
        return Mesh(points @ BODY_FROM_MAKEHUMAN.T, self.faces, self.uv)


@dataclass(frozen=True)
class Statement:
    """One line of a file."""

    file: str
    number: int
    text: str

    @property
    def key(self) -> str:
        return self.text.split()[0].lower()

    @property
    def value(self) -> str:
        return self.text[len(self.key) :].strip()

    @contextmanager
    def expecting(self, form: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, IndexError):
            raise SynthgenError(
                f"{self.file}, line {self.number}: expected {form}, not {self.text[:60]!r}."
            ) from None

    def numbers(self, count: int) -> list[float]:
        with self.expecting(f"{self.key} and {count} number{'s' * (count > 1)}"):
            values = _floats(self.value.split()[:count])
            if len(values) < count:
                raise ValueError
        return values


def _floats(words: list[str]) -> list[float]:
    values = [float(word) for word in words]
    if not all(abs(value) < 1e9 for value in values):
        raise ValueError
    return values


def _base_vertex(value: float) -> int:
    if not (0 <= value < VERTEX_COUNT and value == int(value)):
        raise ValueError
    return int(value)


def statements(files: PackFiles, name: str) -> list[Statement]:
    # Older files have authors' names in other encodings, but only in comments.
    text = files.read(name).decode("utf-8-sig", "replace")
    if "\0" in text:
        raise SynthgenError(f"{name} is not UTF-8 text. Save it as UTF-8.")
    if not text.strip():
        raise SynthgenError(f"{name} is empty. Export it again.")
    lines = enumerate((line.strip() for line in text.splitlines()), 1)
    return [
        Statement(name, n, line) for n, line in lines if line and not line.startswith(("#", "//"))
    ]


def settings(lines: list[Statement]) -> dict[str, Statement]:
    return {line.key: line for line in lines if line.text[0].isalpha()}


def read_proxy(files: PackFiles, name: str, lines: list[Statement]) -> Proxy:
    named = settings(lines)
    rows, hides = _tables(lines)
    if "obj_file" not in named or not rows:
        raise SynthgenError(f"{name} lacks `obj_file` or `verts`. Export it again.")
    if "basemesh" in named and named["basemesh"].value.lower() != "hm08":
        raise SynthgenError(f"{name} is not made for the hm08 base mesh. Remove it.")
    if len(rows) > MAX_VERTICES:
        raise SynthgenError(f"{name} has over {MAX_VERTICES:,} vertices. Decimate it.")
    obj = files.find(named["obj_file"].value, name)
    count, faces, uv = _read_obj(statements(files, obj))
    if count != len(rows) or not len(faces):
        raise SynthgenError(
            f"{name} places {len(rows)} vertices, but {obj} has {count} and {len(faces)} "
            "triangles. Export both again."
        )
    table = np.array(rows)
    return Proxy(
        table[:, :3].astype(np.int32),
        table[:, 3:6],
        table[:, 6:],
        np.array([_ruler(named.get(f"{axis}_scale")) for axis in "xyz"], float),
        faces,
        uv,
        np.unique(np.array(hides, np.int32)),
        named["z_depth"].numbers(1)[0] if "z_depth" in named else 50.0,
    )


def _ruler(line: Statement | None) -> list[float]:
    if not line:
        return [0, 0, 0]
    first, second, length = line.numbers(3)
    with line.expecting("two base vertices and their distance"):
        return [_base_vertex(first), _base_vertex(second), length]


def _tables(lines: list[Statement]) -> tuple[list[list[float]], list[int]]:
    """The rows after `verts` and the vertices after `delete_verts`. Settings may interrupt them."""
    rows: list[list[float]] = []
    hides: list[int] = []
    section = ""
    for line in lines:
        if line.text[0].isalpha():
            section = line.key if line.key in ("verts", "delete_verts", "weights") else section
        elif section == "verts":
            with line.expecting("a base vertex, or three with their weights and an offset"):
                rows.append(_row(_floats(line.text.partition("#")[0].split())))
        elif section == "delete_verts":
            with line.expecting("base vertices, singly or as `first - last`"):
                _extend(hides, line.text.partition("#")[0].replace("-", " - ").split())
    return rows, hides


def _row(values: list[float]) -> list[float]:
    if len(values) == 1:
        values = [*values * 3, 1, 0, 0]
    if len(values) not in (6, 9) or sum(values[3:6]) <= 0:
        raise ValueError
    return [*map(_base_vertex, values[:3]), *values[3:6], *(values[6:] or [0, 0, 0])]


def _extend(hides: list[int], words: list[str]) -> None:
    for before, word in zip(["", *words], words):
        if word != "-":
            last = _base_vertex(int(word))
            hides.extend(range(hides[-1] + 1 if before == "-" else last, last + 1))


def _read_obj(lines: list[Statement]) -> tuple[int, Array, Array]:
    """The number of vertices, the (F, 3) triangles and their (F, 3, 2) UVs."""
    count, uvs, corners = 0, [], []
    for line in lines:
        if line.key == "v":
            count += 1
        elif line.key == "vt":
            uvs.append(line.numbers(2))
        elif line.key == "f":
            with line.expecting("a face of vertices and UVs that come before it"):
                first, *rest = (_corner(word, count, uvs) for word in line.value.split())
            corners += [(first, *pair) for pair in pairwise(rest)]
    table = np.reshape(corners, (-1, 3, 3))
    return count, table[..., 0].astype(np.int32), table[..., 1:].astype(np.float32)


def _corner(word: str, count: int, uvs: list[list[float]]) -> list[float]:
    def index(text: str) -> int:  # OBJ counts up from 1, or back from -1.
        return int(text) - (int(text) > 0)

    vertex, uv, *_ = [*word.split("/"), ""]
    return [range(count)[index(vertex)], *(uvs[index(uv)] if uv else (0, 0))]


def read_pixels(files: PackFiles, material: dict[str, Statement]) -> Array | None:
    """(H, W, 4): a material's diffuse texture, darkened by its map of ambient occlusion."""
    if "diffusetexture" not in material:
        return None
    picture = _picture(files, material["diffusetexture"])
    pixels = np.array(picture)
    if "aomaptexture" in material:
        shade = _picture(files, material["aomaptexture"]).convert("L").resize(picture.size)
        # The root halves its strength, since the renderer finds the broad shadows by itself.
        pixels[..., :3] = pixels[..., :3] * np.sqrt(np.asarray(shade)[..., None] / 255)
    return pixels


def _picture(files: PackFiles, line: Statement) -> Image.Image:
    name = files.find(line.value, line.file)
    try:
        with Image.open(io.BytesIO(files.read(name))) as picture:
            if max(picture.size) <= MAX_PICTURE_PX:
                return shrunk(picture)
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError):
        raise SynthgenError(f"{name} is not a whole picture. Save it again.") from None
    raise SynthgenError(f"{name} is over {MAX_PICTURE_PX} pixels a side. Shrink it.")
