"""A rigged file's contents, as Blender reads them: in the file's own bones, units and axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from synthgen.assets.importing import imported
from synthgen.geometry.vectors import Array
from synthgen.surfaces.imported import Surface

SUFFIXES = (".glb", ".gltf", ".vrm", ".fbx", ".blend")
MAX_TRIANGLES = 1_000_000


@dataclass(frozen=True, eq=False)
class SkinnedSurface(Surface):
    weights: Array  # (V, bones), not normalised
    shapes: Mapping[str, Array]  # (V, 3) offsets


@dataclass(frozen=True, eq=False)
class Rigged:
    bones: Sequence[str]
    parents: Sequence[int]  # -1 for a root
    heads: Array  # (bones, 3) where each starts
    roles: Mapping[str, str]  # a VRM file's own bone map
    surfaces: Sequence[SkinnedSurface]
    digest: str  # of the file and of those that it links to

    def lineage(self, bone: int) -> list[int]:
        """From the root down to this bone."""
        line = [bone]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]


def read_rigged(path: Path) -> Rigged:
    data, digest = imported(path, "import_rigged", SUFFIXES)
    surfaces = [SkinnedSurface(**surface) for surface in data.pop("surfaces")]
    return Rigged(**data, surfaces=surfaces, digest=digest)
