"""Small but rich datasets, labelled and stored by the real code, without Blender.

A stereo rig with a LiDAR drives north and bears left. Pictures are one flat colour for each id.
"""

import atexit
import shutil
import tempfile
from dataclasses import replace
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from staging import NOON, PLAIN, figure

from synthgen.config.schema import Config
from synthgen.dataset.description import describe_shot
from synthgen.dataset.header import make_header, open_dataset
from synthgen.dataset.writer import ShotWriter
from synthgen.geometry.shapes import panel, revolve, rounded_box
from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.labels.view import Labeller
from synthgen.motion import angles
from synthgen.people.coarse import coarse_figure
from synthgen.people.skeleton import SIDES, Pose
from synthgen.scene.scene import Instance, Performance, Rig, Scene
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera, Stereo
from synthgen.sensors.lens import Pinhole
from synthgen.surfaces.materials import Part

FRAMES, FRAME_RATE, SPEED, YAW_RATE, BASELINE = 4, 5, 2.0, 0.05, 0.3
SPLITS = ("train", "test", "train")  # of each shot; the last is at night
LENS = Pinhole((320, 192), (260.0, 255.0), (163.2, 91.7))
# On the rig: x forward, y left, z up; then yaw, pitch (downwards) and roll.
CAMERA_POSITION, CAMERA_ANGLES = (0.5, 0.15, 1.4), (0.02, 0.06, -0.03)
CAR_SIZE, CAR_HEADING = (1.8, 4.2, 1.5), 0.5  # anticlockwise from north
PALETTE = np.random.default_rng(0).integers(30, 256, (256, 3), np.uint8)


class Id(IntEnum):
    """The panoptic ids of the things."""

    WALKER = 1  # near, and cut in two by the pole
    AT_THE_EDGE = 2  # standing, and cut off by the edge of the picture at first
    FAR = 3  # about 15 pixels tall
    PASSING_BEHIND = 4  # seen in the first and last frames, and hidden by the wall between them
    NEVER_SEEN = 5
    RIDER = 6
    BICYCLE = 7  # its wheels have holes
    CAR = 8
    PARKED_VAN = 9
    POLE = 10


def sample_dataset(video=True, lens=LENS, shots=3):
    """Shared by a process's tests: copy it before changing it. Stills have one camera, no LiDAR."""
    return _written(video, lens, shots)


@cache
def _written(video, lens, shots):
    scratch = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    sensing = {"frame_rate": FRAME_RATE, "labels": {"flow": True}}
    sensing["lidar"] = {"model": "vlp16", "step_deg": 0.6, "range_noise": 0}
    config = Config(frames=FRAMES, shots=shots, **(sensing if video else {}))
    dataset = open_dataset(scratch / "dataset", make_header(config, {}))
    for index, split in enumerate(SPLITS[:shots]):
        scene = sample_scene(index, video, lens)
        labeller, writer = Labeller(scene, config, Seed(index)), ShotWriter(scratch / "new", "jpg")
        for frame, time in enumerate(scene.times):
            snapshot = scene.at(time)
            for camera in scene.cameras:
                labels = labeller.label(snapshot, camera)
                writer.add_view(frame, PALETTE[labels.maps.ids], labels)
        writer.commit(describe_shot(index, split, "street", scene), dataset.shot(index))
    return dataset.root


def sample_scene(index, video=True, lens=LENS):
    clock = _Clock(video)
    rig = clock.moving([0.1 * index, 0, 0], [0, SPEED, 0], np.pi / 2, YAW_RATE)
    left = rig.map(lambda pose: pose @ _rig_from_camera())
    cameras = (Camera("front", lens, left),)
    if video and lens.is_rectilinear:
        right = left.map(lambda pose: pose @ Transform.at(BASELINE * X))
        cameras = (
            Camera("front_left", lens, left, Stereo("left", "front_right", BASELINE)),
            Camera("front_right", lens, right, Stereo("right", "front_left", BASELINE)),
        )
    return Scene(
        (*_things(clock, index), *_stuff(rig)),
        cameras,
        NOON,
        clock.keys[:FRAMES],
        FRAME_RATE if video else None,
        {"night": index == 2},
        rig=Rig(rig, np.array([0, 0, 1.7])),
    )


class _Clock:
    """Stills show what the video does, a nominal second apart."""

    def __init__(self, video):
        self._video = video
        self.keys = tuple(n / (FRAME_RATE if video else 1) for n in range(FRAMES + 1))

    def track(self, value_at, mix):
        values = [value_at(n / FRAME_RATE) for n in range(FRAMES + 1)]
        return keyed(self.keys, values, mix if self._video else None)

    def moving(self, start, velocity, heading, turning=0.0):
        def place(t):
            return Transform.at(start + t * np.array(velocity), rotation(Z, heading + turning * t))

        return self.track(place, Transform.mixed)


def _rig_from_camera():
    yaw, pitch, roll = rotation(np.array([Z, Y, X]), CAMERA_ANGLES)
    return Transform.at(CAMERA_POSITION, yaw @ pitch @ roll @ np.column_stack([-Y, -Z, X]))


def _things(clock, index):
    def person(number, start, velocity, heading, action="walk", category=Category.PERSON):
        who = _figure()
        poses = clock.track(lambda t: _stride(who, t * (action != "stand")), Pose.mixed)
        motion = "static" if action == "stand" else "moving"
        states = {"action": action, "pose": "typical", "motion": motion, "upright": True}
        return Instance(
            category,
            who.parts,
            clock.moving(start, velocity, heading),
            Performance(who, poses),
            {**who.attributes, "identity": 10 * index + number},
            Track.constant(states),
        )

    tyre = revolve([(0.27, -0.03), (0.35, -0.03), (0.35, 0.03), (0.27, 0.03), (0.27, -0.03)])
    wheels = [
        tyre.placed(Transform.at([0, y, 0.35], rotation(Y, np.pi / 2))) for y in (-0.55, 0.55)
    ]
    cycling, driving = ([1.9, 8, 0], [-0.5, 0, 0], np.pi / 2), 3 * rotation(Z, CAR_HEADING) @ Y
    rider = person(6, *cycling, "cycle", Category.RIDER)
    return [
        person(1, [-1, 6, 0], [0, -0.5, 0], np.pi),
        person(2, [2.7, 5.4, 0], [0, 0, 0], 2.5, "stand"),
        person(3, [-1.5, 30, 0], [1, 0, 0], -np.pi / 2),
        person(4, [-4.2, 13, 0], [-6, 0, 0], np.pi / 2),
        person(5, [9.5, 22, 0], [0, 0, 0], 0, "stand"),
        replace(
            rider, world_from_object=rider.world_from_object.map(Transform.at(0.2 * Z).__matmul__)
        ),
        Instance(Category.BICYCLE, tuple(Part(w, PLAIN) for w in wheels), clock.moving(*cycling)),
        Instance(Category.CAR, _block(CAR_SIZE), clock.moving([1.8, 15, 0], driving, CAR_HEADING)),
        _standing(Category.VAN, (2, 5, 2.6), 7, 16),
        _standing(Category.POLE, (0.08, 0.08, 4), -0.8, 4.9),
    ]


def _stuff(rig):
    bonnet = rounded_box((0.8, 1.6, 0.1), 0.03).placed(Transform.at([1.5, 0, 0.9]))
    return [
        Instance(Category.ROAD, (Part(panel(200, 200), PLAIN),)),
        _standing(Category.SIDEWALK, (3, 80, 0.02), -5, 20),
        _standing(Category.WALL, (2, 0.2, 2.5), -5.4, 12),
        _standing(Category.BUILDING, (30, 5, 9), -8, 45),
        Instance(Category.EGO_VEHICLE, (Part(bonnet, PLAIN),), rig),
    ]


@cache
def _figure():
    return coarse_figure(figure(), 0.03)


def _stride(who, time):
    turns = {}
    for side, sign in SIDES.items():
        swing = 0.4 * sign * np.sin(5 * time)
        turns[f"{side}_hip"] = angles.ball_joint(side, swing)
        turns[f"{side}_shoulder"] = angles.ball_joint(side, -swing, 0.25)
    return Pose(who.skeleton.at("pelvis")).with_joints(turns)


def _block(size):
    return (Part(rounded_box(size, 0.02).placed(Transform.at(size[2] / 2 * Z)), PLAIN),)


def _standing(category, size, x, y):
    return Instance(category, _block(size), Track.constant(Transform.at([x, y, 0])))
