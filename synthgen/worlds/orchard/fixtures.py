"""What stands still in the orchard."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import densify, xyz
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part

_BALL_SPACING = 0.08


@dataclass(frozen=True, eq=False)
class Prototype:
    category: Category
    parts: tuple[Part, ...]
    # (N, 4) centres and radii of balls that fill what nobody can brush aside.
    core: Array = field(default_factory=lambda: np.empty((0, 4)))
    attributes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Fixture:
    prototype: Prototype
    orchard_from_object: Transform = IDENTITY


def balls_along(path: ArrayLike, radii: ArrayLike) -> Array:
    """A core for an (S, 3) polyline; `radii` broadcasts to (S,)."""
    line = np.asarray(path, float)
    return densify(np.column_stack([line, np.broadcast_to(radii, len(line))]), _BALL_SPACING)


def balls_filling(size: Array) -> Array:
    """A core for a box that stands on the origin, as far up as a person reaches."""
    high = size.clip(None, [np.inf, np.inf, 2.4])
    x, y, z = (np.linspace(0, side, int(side / 0.14) + 2) for side in high)
    centres = xyz(x[:, None, None], y[:, None], z).reshape(-1, 3) - high * [0.5, 0.5, 0]
    return np.column_stack([centres, np.full(len(centres), 0.06)])
