"""What people on foot hold, in the frames that their hands carry. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import oval, raised, spline
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import loft, rounded_box
from synthgen.geometry.vectors import X
from synthgen.motion.script import Hands
from synthgen.surfaces.colour import from_hex
from synthgen.surfaces.materials import Fabric, Matte, Part, Plastic
from synthgen.worlds.car.kit import rod

_BAGS = ("#d8d4c8", "#a9835a", "#1e1e20", "#27406e", "#8c2226", "#e2e2e0", "#2f5d3c", "#4a3324")


def held_object(rng: np.random.Generator, hands: Hands) -> tuple[Part, ...]:
    if hands == "bag":
        return _bag(rng)
    if hands == "crate":
        tape = Part(rounded_box([0.402, 0.05, 0.222], 0.004, 1), Plastic(from_hex("#8a6a3e")))
        return Part(rounded_box([0.4, 0.3, 0.22], 0.004, 1), Matte(from_hex("#a9865c"))), tape
    return (Part(rounded_box([0.072, 0.148, 0.009], 0.004, 2), Plastic((0.015, 0.015, 0.017))),)


def _bag(rng: np.random.Generator) -> tuple[Part, ...]:
    """A shopping bag that bulges round what is in it."""
    width, depth, height = rng.uniform([0.26, 0.08, 0.26], [0.38, 0.13, 0.36])
    drops, girths = np.array([1, 0.95, 0.7, 0.35, 0]), np.array([0.7, 1, 1.05, 0.8, 0.3])
    rings = np.array(
        [
            raised(
                oval(depth * girth, width * (0.85 + 0.15 * girth), 14, 3.5), -0.1 - height * drop
            )
            for drop, girth in zip(drops, girths)
        ]
    )
    sack = loft(rings + rng.normal(0, 0.004, rings.shape), closed=True, capped=True)
    straps = [
        rod(
            spline([(x, -0.07, -0.11), (0, -0.03, -0.01), (0, 0.03, -0.01), (x, 0.07, -0.11)], 8),
            0.005,
            X,
        )
        for x in (-0.015, 0.015)
    ]
    return (Part(join(sack, *straps), Fabric(from_hex(_BAGS[rng.integers(len(_BAGS))]))),)
