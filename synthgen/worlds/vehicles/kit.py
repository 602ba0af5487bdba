"""Small helpers that the parts of vehicles share."""

from collections import defaultdict

import numpy as np

from synthgen.geometry.curves import rounded_rectangle
from synthgen.geometry.decals import Elevation
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.vectors import Array
from synthgen.surfaces.materials import Material, Part
from synthgen.worlds.car.kit import Parts


def oblong(x: float, y: float, width: float, height: float, radius: float = 0.015) -> Array:
    return rounded_rectangle(width, height, radius, 3) + np.array([x, y])


def outlined(view: Elevation, outline: Array, width: float, layer: float = 1) -> Mesh:
    return view.line(np.vstack([outline, outline[:1]]), width, layer)


def merged(parts: Parts) -> tuple[Part, ...]:
    """One part for each material."""
    meshes: dict[Material, list[Mesh]] = defaultdict(list)
    for part in parts:
        meshes[part.material].append(part.mesh)
    return tuple(Part(join(*group), material) for material, group in meshes.items())
