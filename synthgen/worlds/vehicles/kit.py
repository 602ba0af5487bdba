"""Shapes that are drawn on more than one part of a vehicle."""

import numpy as np

from synthgen.geometry.curves import rounded_rectangle
from synthgen.geometry.decals import Elevation
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array


def oblong(x: float, y: float, width: float, height: float, radius: float = 0.015) -> Array:
    return rounded_rectangle(width, height, radius, 3) + np.array([x, y])


def outlined(view: Elevation, outline: Array, width: float, layer: float = 1) -> Mesh:
    return view.line(np.vstack([outline, outline[:1]]), width, layer)
