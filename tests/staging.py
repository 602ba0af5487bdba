"""Small scenes for the label tests. The camera is at the origin, looking north."""

from functools import cache

import numpy as np

from synthgen.config.people import PeopleOptions
from synthgen.geometry.shapes import panel
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.labels.view import Labeller
from synthgen.light.lighting import Lighting, Sky
from synthgen.motion import angles
from synthgen.people.attire import Occasion
from synthgen.people.person import build_person
from synthgen.people.skeleton import SIDES, Pose
from synthgen.scene.scene import Instance, Performance, Scene
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Pinhole
from synthgen.surfaces.materials import Part, Plastic

LENS = Pinhole.from_fov((320, 240), np.radians(60))
NOON = Lighting(Sky(np.pi, 1.0))
NORTHWARDS = Transform.looking([0, 0, 0], Y)
PLAIN = Plastic()


def card(x, y, z, width, height, category=Category.WALL, material=PLAIN):
    """An upright rectangle that faces the camera."""
    place = Transform.at([x, y, z], rotation(X, np.pi / 2))
    return Instance(category, (Part(panel(width, height), material),), Track.constant(place))


@cache
def figure(season="winter", index=0):
    seed = Seed(5).child("person", index)
    return build_person(seed, seed, PeopleOptions(height=1.75), Occasion(season, "driver"))


def standing(who, arms_out=0.35):
    arms = {f"{side}_shoulder": angles.ball_joint(side, 0, arms_out) for side in SIDES}
    return Pose(who.skeleton.at("pelvis")).with_joints(arms)


def person(x=0.0, y=3.0, turn=0.0, poses=None, who=None):
    """Facing the camera, then turned to their left by `turn`. Poses are a second apart."""
    who = who or figure()
    poses = poses or [standing(who)]
    place = Track.constant(Transform.at([x, y, -1], rotation(Z, np.pi + turn)))
    performance = Performance(who, Track(tuple(map(float, range(len(poses)))), tuple(poses)))
    return Instance(Category.PERSON, who.parts, place, performance)


def scene_of(*instances, lens=LENS, world_from_camera=NORTHWARDS, lighting=NOON):
    return Scene(instances, (Camera("test", lens, Track.constant(world_from_camera)),), lighting)


def label(*instances, **options):
    scene = scene_of(*instances, **options)
    return Labeller(scene).label(scene.at(0), scene.cameras[0])
