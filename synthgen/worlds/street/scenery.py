"""Everything in the street that stands still."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.curves import raised
from synthgen.geometry.shapes import loft
from synthgen.light.lighting import Lamp
from synthgen.scene.scene import Instance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Matte, Part
from synthgen.worlds.street.centre_line import END, START
from synthgen.worlds.street.plan import StreetPlan


@dataclass(frozen=True, eq=False)
class Scenery:
    instances: tuple[Instance, ...]
    lamps: tuple[Lamp, ...]


def build_scenery(
    plan: StreetPlan, seed: Seed, season: str, wet: bool, dark: bool, focus: float = 0.0
) -> Scenery:
    """`focus` is how far along the camera starts."""
    along, instances = np.arange(START, END, 2.0)[:, None], []
    right, left = plan.roads.pavements[-1], plan.roads.pavements[1]
    for category, across, height, grey in (
        (Category.ROAD, [left.kerb, right.kerb], 0.0, 0.1),
        (Category.SIDEWALK, [left.back, left.kerb], 0.12, 0.25),
        (Category.SIDEWALK, [right.kerb, right.back], 0.12, 0.25),
    ):
        mesh = loft(raised(plan.line.to_world(along, across), height))
        instances.append(Instance(category, (Part(mesh, Matte((grey, grey, grey))),)))
    return Scenery(tuple(instances), ())
