"""A world of your own: people among occluders, before a panorama.

synthgen render --config examples/occluders.yaml
"""

from typing import Annotated

import numpy as np

from synthgen.config.values import Range, WorldOptions, count, within
from synthgen.geometry.shapes import panel, rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Z
from synthgen.motion.script import Script, Stand
from synthgen.motion.stills import ACTIONS, moment_of
from synthgen.scene.scene import Instance, Scene
from synthgen.scene.taxonomy import Category
from synthgen.sensors.lens import Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.surfaces.materials import Matte, Part
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.flora.trees import build_tree, sample_tree
from synthgen.worlds.on_foot import on_foot

# Far enough apart that nobody touches anything, and all in the camera's view.
SPOTS = np.array(
    [
        [x * 2.4, y]
        for y, xs in ((5, [-0.5, 0.5]), (7.6, [-1, 0, 1]), (10.2, [-1.5, -0.5, 0.5, 1.5]))
        for x in xs
    ]
)


class Options(WorldOptions):
    """The keys of the config's `world` section."""

    people: Annotated[Range, within(0, 5)] = (2, 5)
    occluders: Annotated[Range, within(0, 4)] = (2, 4)


def build(options, seed, supplies):
    spots = iter(seed.stream("spots").permutation(SPOTS))
    people = [
        person(seed.child("person", n), supplies, n, next(spots))
        for n in range(count(seed.stream("people"), options.people))
    ]
    occluders = [
        occluder(seed.stream("occluder", n), next(spots))
        for n in range(count(seed.stream("occluders"), options.occluders))
    ]
    ground = Instance(Category.TERRAIN, (Part(panel(40, 40), mottled(seed.stream("ground"))),))
    eye = Transform.looking([0, 0, seed.stream("camera").uniform(1, 2)], [0, 7, 0.9])
    optics = Optics("main", Pinhole.from_fov((640, 480), np.radians(55)))
    return Scene(
        (*people, *occluders, ground),
        supplies.cameras(optics, Track.constant(eye @ supplies.deviation())),
        supplies.backdrop_lighting(eye, lamps=()),
        supplies.times,
        supplies.frame_rate,
    )


def person(seed, supplies, number, spot):
    """A video takes a script, and stills take a moment for each frame."""
    if supplies.frame_rate:
        script = Script(spot, seed.stream("heading").uniform(0, 7), (Stand(),))
    else:
        streams = [seed.stream("frame", frame) for frame in range(supplies.frames)]
        actions = [action for action in ACTIONS if action not in ("fall", "lie", "get_up")]
        script = [moment_of(rng, rng.choice(actions), spot, rng.uniform(0, 7)) for rng in streams]
    return on_foot(supplies, supplies.person("pedestrian", number), seed, script).instance


def occluder(rng, spot):
    place = Track.constant(Transform.at([*spot, 0], rotation(Z, rng.uniform(0, 7))))
    if rng.random() < 0.5:
        return Instance(Category.VEGETATION, build_tree(sample_tree(rng, "shrub", "summer")), place)
    size = rng.uniform([0.3, 0.3, 0.6], [1.2, 1.2, 1.5])
    block = rounded_box(size, 0.03).moved(size * Z / 2)
    return Instance(Category.OBSTACLE, (Part(block, mottled(rng)),), place)


def mottled(rng):
    pattern = 0.7 + 0.1 * noise(rng, (256, 256), 1) + 0.1 * noise(rng, (256, 256), 12)
    colour = rng.uniform(0.08, 0.35) * rng.uniform(0.7, 1, 3)
    return Matte(tuple(colour), Texture.paint(pattern, span=(4, 4)))
