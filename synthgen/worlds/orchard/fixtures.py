"""What stands still in the orchard."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import densify
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part

BALL_SPACING = 0.08


@dataclass(frozen=True, eq=False)
class Prototype:
    category: Category
    parts: tuple[Part, ...]
    # (N, 4) centres and radii of balls that fill what nobody can brush aside.
    core: Array = field(default_factory=lambda: np.empty((0, 4)))


@dataclass(frozen=True, eq=False)
class Fixture:
    prototype: Prototype
    orchard_from_object: Transform = IDENTITY


def balls_along(path: ArrayLike, radii: ArrayLike) -> Array:
    """A core for an (S, 3) polyline; `radii` broadcasts to (S,)."""
    line = np.asarray(path, float)
    return densify(np.column_stack([line, np.broadcast_to(radii, len(line))]), BALL_SPACING)
