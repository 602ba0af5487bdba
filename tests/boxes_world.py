"""A world of a few boxes on a floor, which renders in a fraction of a second."""

import numpy as np

from synthgen.config.values import WorldOptions
from synthgen.geometry.shapes import panel, rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.light.lighting import Lighting
from synthgen.scene.scene import Instance, Scene
from synthgen.scene.taxonomy import Category
from synthgen.sensors.lens import Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.surfaces.materials import Matte, Part


class Options(WorldOptions):
    boxes: int = 3


def build(options, seed, supplies):
    box = (Part(rounded_box((1, 1, 1), 0.05), Matte((0.5, 0.2, 0.1))),)
    instances = [Instance(Category.ROAD, (Part(panel(30, 30), Matte((0.2, 0.2, 0.2))),))]
    for number in range(options.boxes):
        start, pace = seed.stream("box", number).uniform(-2, 2, (2, 3)) * [1, 1, 0]
        places = [Transform.at(start + pace * time + [0, 0, 0.5]) for time in supplies.key_times]
        instances.append(Instance(Category.BAG, box, supplies.track(places, Transform.mixed)))
    optics = Optics("main", Pinhole.from_fov((64, 48), np.radians(60)))
    return Scene(
        tuple(instances),
        supplies.cameras(optics, Track.constant(Transform.looking([0, -8, 3], [0, 0, 0]))),
        Lighting(supplies.daylight.sky),
        supplies.times,
        supplies.frame_rate,
    )
