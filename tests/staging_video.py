"""A small video for the label tests: a stereo rig drives north past a box and a runner."""

from dataclasses import replace

import numpy as np
from staging import LENS, NOON, PLAIN, card, figure, standing

from synthgen.geometry.shapes import panel, rounded_box
from synthgen.geometry.track import keyed
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Z
from synthgen.motion import angles
from synthgen.people.skeleton import Pose
from synthgen.scene.scene import Instance, Performance, Rig, Scene
from synthgen.scene.taxonomy import Category
from synthgen.sensors.camera import Camera, Stereo
from synthgen.surfaces.materials import Part

RATE, SPEED, YAW_RATE, BASELINE = 10, 4.0, 0.2, 0.3
TIMES = np.arange(4) / RATE
BOX = (Part(rounded_box((1.0, 2.0, 1.2), 0.05), PLAIN),)
_RIG_FROM_CAMERA = Transform.looking([0, 0, 1.5], [1, 0, 1.5])


def glide(place):
    return keyed(TIMES, map(place, TIMES), Transform.mixed)


def rig_pose(time):
    """On a circle that turns left."""
    turn, radius = YAW_RATE * time, SPEED / YAW_RATE
    at = [radius * (np.cos(turn) - 1), radius * np.sin(turn), 0]
    return Transform.at(at, rotation(Z, np.pi / 2 + turn))


def runner(x=-1.0, y=6.0, speed=7.0):
    who = figure()
    poses = [
        standing(who).with_joints({"left_hip": angles.ball_joint("left", 3 * time, 0)})
        for time in TIMES
    ]
    place = glide(lambda time: Transform.at([x + speed * time, y, 0], rotation(Z, np.pi)))
    return Instance(
        Category.PERSON, who.parts, place, Performance(who, keyed(TIMES, poses, Pose.mixed))
    )


def video(*extra, lens=LENS, **shutter):
    """Ids: 1 the runner, 2 the car, 3 the road, 4 a wall."""
    car = glide(lambda time: Transform.at([-3, 11 - 5 * time, 0.6], rotation(Z, time)))
    instances = (
        runner(),
        Instance(Category.CAR, BOX, car),
        Instance(Category.ROAD, (Part(panel(60, 60), PLAIN),)),
        card(0, 20, 2, 14, 4),
        *extra,
    )
    left = glide(lambda time: rig_pose(time) @ _RIG_FROM_CAMERA)
    right = left.map(lambda pose: pose @ Transform.at(BASELINE * X))
    eyes = (
        Camera("left", lens, left, Stereo("left", "right", BASELINE)),
        Camera("right", lens, right, Stereo("right", "left", BASELINE)),
    )
    return Scene(
        instances,
        tuple(replace(eye, **shutter) for eye in eyes),
        NOON,
        tuple(TIMES[:-1].tolist()),
        RATE,
        rig=Rig(glide(rig_pose), np.array([0, 0, 1.7])),
        origin_deg=(45.0, 10.0),
    )
