"""A rigged file's contents, as Blender reads them: in the file's own bones, units and axes."""

import logging
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from synthgen.assets.cache import cached, sha256
from synthgen.errors import MISSING_LIBRARY, SynthgenError, explain_import_failure
from synthgen.geometry.vectors import Array
from synthgen.people.imported.baked import digest, load

log = logging.getLogger(__name__)

SUFFIXES = (".glb", ".gltf", ".vrm", ".fbx", ".blend")
MAX_BYTES = 2**30
MAX_TRIANGLES = 1_000_000
REFUSED = 3  # the importer's exit status when it has written down a reason
_PATIENCE_S = 600
_VERSION = 1  # Count up whenever the importer's output changes.


@dataclass(frozen=True, eq=False)
class Surface:
    """The triangles of one mesh that have one material."""

    name: str  # the mesh's and the material's
    vertices: Array
    faces: Array
    uv: Array | None
    tint: Array | None
    weights: Array  # (V, bones), not normalised
    shapes: Mapping[str, Array]  # (V, 3) offsets
    colour: Sequence[float]
    alpha: float
    pixels: Array | None  # (H, W, 4), which `colour` and `alpha` multiply
    roughness: float
    metallic: float


@dataclass(frozen=True, eq=False)
class Rigged:
    bones: Sequence[str]
    parents: Sequence[int]  # -1 for a root
    heads: Array  # (bones, 3) where each starts
    roles: Mapping[str, str]  # a VRM file's own bone map
    surfaces: Sequence[Surface]
    digest: str  # of the file and of those that it links to

    def lineage(self, bone: int) -> list[int]:
        """From the root down to this bone."""
        line = [bone]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]


def read_rigged(path: Path) -> Rigged:
    """Has Blender bake the file, unless the cache holds one with the same content."""
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        raise SynthgenError(f"it is not a model. Name a file that ends in {', '.join(SUFFIXES)}.")
    if path.stat().st_size > MAX_BYTES:
        raise SynthgenError(f"it is over {MAX_BYTES >> 30} GiB. Shrink its textures and meshes.")
    key = content = sha256(path)
    blender = version("bpy")
    while True:
        data = load(cached(f"model-{_VERSION}-{blender}-{key}.npz", partial(_bake, path)))
        # Which textures and buffers belong to the file is known only once it has been baked.
        linked = data.pop("linked")
        files = {name: path.parent / name for name in linked}
        now = {name: sha256(file) if file.is_file() else "" for name, file in files.items()}
        if now == linked:
            break
        key = digest([key, now])
    data["surfaces"] = [Surface(**surface) for surface in data["surfaces"]]
    return Rigged(**data, digest=digest([content, sorted(linked.values())]))


def _bake(source: Path, target: Path) -> None:
    log.info("Importing %s (once)", source.name)
    command = [sys.executable, "-P", "-m", "synthgen.blender_scripts.import_rigged", source, target]
    try:
        done = subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_S,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise SynthgenError(f"Blender took over {_PATIENCE_S} s to read it. Simplify it.") from None
    if done.returncode == REFUSED:
        raise SynthgenError(target.read_text("utf-8"))
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if MISSING_LIBRARY in cause:
            raise SynthgenError(explain_import_failure(cause))
        raise SynthgenError(
            f"Blender cannot read it ({cause or 'it crashed'}). It may be damaged: export it again."
        )
