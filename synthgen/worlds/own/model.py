"""A user's rigid model, in the file's own units and axes as Blender shows them (z up)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from synthgen.assets.importing import imported
from synthgen.config.props import MAX_PROPS
from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.surfaces.imported import Surface, split_surface
from synthgen.surfaces.materials import Part

SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".blend")
MAX_TRIANGLES = 5_000_000


@dataclass(frozen=True, eq=False)
class Model:
    objects: Mapping[str, tuple[Part, ...]]  # by name
    empties: Mapping[str, Array]  # their positions
    digest: str  # of the file and of those that it links to

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for parts in self.objects.values() for part in parts)

    @property
    def bounds(self) -> Array:
        """(2, 3): the lowest and the highest corner."""
        vertices = np.concatenate([part.mesh.vertices for part in self.parts])
        return np.array([vertices.min(axis=0), vertices.max(axis=0)])

    def moved(self, linear: Array, offset: Array) -> "Model":
        """Turned and scaled by a (3, 3) matrix, then shifted."""

        def move(part: Part) -> Part:
            return Part(
                part.mesh.with_vertices(part.mesh.vertices @ linear.T + offset), part.material
            )

        return Model(
            {name: tuple(map(move, parts)) for name, parts in self.objects.items()},
            {name: linear @ at + offset for name, at in self.empties.items()},
            self.digest,
        )


def load_model(path: Path) -> Model:
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=MAX_PROPS)
def _load(path: Path, _modified: int) -> Model:
    try:
        data, digest = imported(path, "import_model", SUFFIXES)
    except SynthgenError as error:
        raise SynthgenError(f"Cannot use {path}: {error}") from None
    objects = {
        name: tuple(part for fields in surfaces for part, _ in split_surface(Surface(**fields)))
        for name, surfaces in data["objects"].items()
    }
    if not any(objects.values()):
        raise SynthgenError(f"Cannot use {path}: all its materials are wholly transparent.")
    empties = {name: np.array(at) for name, at in data["empties"].items()}
    return Model({name: parts for name, parts in objects.items() if parts}, empties, digest)
