"""A world of a few boxes. Its shots are so cheap that the farm can be tried on thousands."""

import numpy as np

from synthgen.geometry.shapes import panel, rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.scene.scene import Instance, Scene
from synthgen.scene.taxonomy import Category
from synthgen.sensors.lens import Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.surfaces.materials import Matte, Part

OPTICS = Optics("front", Pinhole.from_fov((64, 48), np.radians(60)))


def build(options, seed, supplies):
    rng = seed.stream("boxes")
    ground = Instance(Category.TERRAIN, (Part(panel(40, 40), Matte()),))
    boxes = [
        Instance(
            Category.OBSTACLE,
            (Part(rounded_box(rng.uniform(0.4, 1, 3), 0.05), Matte(tuple(rng.random(3)))),),
            Track.constant(Transform.at([x, rng.uniform(3, 6), 0.5])),
        )
        for x in (-1.2, 0, 1.2)
    ]
    cameras = supplies.cameras(OPTICS, Track.constant(Transform.looking([0, 0, 1.5], [0, 4, 0.5])))
    return Scene(
        (ground, *boxes), cameras, supplies.lighting(), supplies.times, supplies.frame_rate
    )
