"""An occupant over time: rest, reach, hold and return, with blinks and small restless movements.

Times and sizes were chosen by eye.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from synthgen.config.values import draw
from synthgen.geometry.vectors import Array, lerp, norm, smoothstep, unit
from synthgen.motion import angles
from synthgen.people.skeleton import INDEX, SIDES, Joints, Pose
from synthgen.seeds import Seed
from synthgen.worlds.cabin import gaze
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.movement import Movement
from synthgen.worlds.cabin.posed import Moment, Posed
from synthgen.worlds.cabin.posing import Occupant

_REST_TIME = (0.8, 2.0)
_SACCADE_TIME = 0.12
_STROKE_TIME = 0.9
_BLINK_PERIOD, _BLINK_TIME = 3.4, 0.3
_HEAD_SWAY, _WHEEL_SWAY = np.radians([1.3, 0.8, 1.8]), np.radians(2.2)
_LID_PER_RADIAN = 0.42  # the upper lid follows a downward gaze


@dataclass(frozen=True, eq=False)
class _Beat:
    movement: Movement
    phase: str  # rest, reach, hold or return
    start: float
    length: float

    def share(self, time: float) -> float:
        """Of the way along the movement, with the least jerk."""
        t = (time - self.start) / self.length
        eased = t**3 * (10 - 15 * t + 6 * t**2)
        return {"rest": 0.0, "reach": eased, "hold": 1.0, "return": 1 - eased}[self.phase]

    def eyes_share(self, time: float) -> float:
        """The eyes arrive first."""
        there = float(smoothstep(0, _SACCADE_TIME, time - self.start))
        return {"rest": 0.0, "reach": there, "hold": 1.0, "return": 1 - there}[self.phase]

    def stroke(self, time: float) -> float:
        """A whole number of them fills a hold."""
        strokes = max(round(self.length / _STROKE_TIME), 1) * (self.phase == "hold")
        return float(np.sin(np.pi * strokes * (time - self.start) / self.length) ** 2)


def held_still(occupant: Occupant, posed: Posed, car: Obstacles) -> Moment:
    joints = occupant.figure.skeleton.joints(posed.pose)
    pose = _looking(posed.pose, joints, posed.looked_at.at(joints, car).translation)
    places = {side: hold.place for side, hold in posed.holds.items()}
    return Moment(posed, posed, pose, "hold", places, posed.steering, posed.belt)


def perform(
    seed: Seed, movements: Sequence[Movement], car: Obstacles, times: Sequence[float]
) -> list[Moment]:
    """At rising times. All the movements start from one resting pose."""
    beats, moments = _beats(seed.stream("beats"), movements), []
    beat = next(beats)
    for time in times:
        while time >= beat.start + beat.length:
            beat = next(beats)
        moments.append(_moment(seed, beat, car, time))
    return moments


def _beats(rng: np.random.Generator, movements: Sequence[Movement]) -> Iterator[_Beat]:
    time, first = 0.0, int(rng.integers(len(movements)))
    for number in count():
        movement = movements[(first + number) % len(movements)]
        activity = movement.end.intent.activity
        spans = _REST_TIME, activity.move_time, activity.hold_time, activity.move_time
        lengths = [draw(rng, span) for span in spans]
        if number == 0:  # The shot opens anywhere up to early in the first hold.
            time = -rng.uniform(0, lengths[0] + lengths[1] + min(lengths[2], 2))
        for phase, length in zip(("rest", "reach", "hold", "return"), lengths):
            yield _Beat(movement, phase, time, length)
            time += length


def _moment(seed: Seed, beat: _Beat, car: Obstacles, time: float) -> Moment:
    movement, share = beat.movement, beat.share(time)
    occupant, keys = movement.occupant, (movement.start, movement.end)
    skeleton, drift = occupant.figure.skeleton, _drift(seed.stream("drift"), time)
    steers = [any(hold.place == "wheel" for hold in key.holds.values()) for key in keys]
    wobble = _WHEEL_SWAY * drift[3] * lerp(float(steers[0]), float(steers[1]), share)
    car = replace(car, steering=float(movement.steering(share) + wobble))
    pose = movement.blended(share)
    sway = angles.neck(*(_HEAD_SWAY * drift[:3]))
    pose = pose.with_joints({name: pose.rotations[INDEX[name]] @ sway[name] for name in sway})
    for side in SIDES:
        pose = movement.with_arm(pose, side, share, car, beat.stroke(time))
    joints = skeleton.joints(pose)
    ends = (key.looked_at.at(joints, car).translation for key in keys)
    target = _glance(gaze.between_eyes(joints), *ends, share=beat.eyes_share(time))
    jaw_hz = movement.end.intent.activity.jaw_hz
    pose = replace(pose, face=_alive(seed, pose, time, jaw_hz, share))
    is_resting = beat.phase == "rest" or movement.start is movement.end
    return Moment(
        key=keys[not is_resting],
        nearer=keys[share >= 0.5],
        pose=_looking(pose, joints, target),
        phase="hold" if is_resting else beat.phase,
        places={side: movement.place(side, share) for side in SIDES},
        steering=car.steering,
        belt=occupant.belt.mesh(joints, skeleton.skinning(pose)) if occupant.belt else None,
    )


def _drift(rng: np.random.Generator, time: float) -> Array:
    """Four smooth signals between -1 and 1."""
    hertz, phase = rng.uniform(0.1, 0.55, (4, 3)), rng.random((4, 3))
    return np.sin(2 * np.pi * (hertz * time + phase)).mean(axis=1)


def _glance(eye: Array, start: Array, end: Array, *, share: float) -> Array:
    """Part of the way between two targets, by angle."""
    first, last = start - eye, end - eye
    nearness = lerp(1 / norm(first), 1 / norm(last), share)
    return eye + unit(lerp(unit(first), unit(last), share)) / nearness


def _alive(seed: Seed, pose: Pose, time: float, jaw_hz: float, share: float) -> dict[str, float]:
    """The face, blinking, and talking or chewing."""
    face, number = dict(pose.face), int(time // _BLINK_PERIOD)
    due = _BLINK_PERIOD * number + seed.stream("blink", number).uniform(
        0, _BLINK_PERIOD - _BLINK_TIME
    )
    shut = float(np.interp((time - due) / _BLINK_TIME, [0, 0.28, 0.42, 1], [0, 1, 1, 0]))
    for lid in ("eyeBlinkLeft", "eyeBlinkRight"):
        face[lid] = float(lerp(face.get(lid, 0), 1, shut))
    if jaw_hz:
        beat = np.sin(2 * np.pi * jaw_hz * time) * (0.7 + 0.3 * np.sin(2.3 * jaw_hz * time))
        face["jawOpen"] = float(face.get("jawOpen", 0) * (1 + share * (0.7 * beat - 0.2)))
    return face


def _looking(pose: Pose, joints: Joints, target: Array) -> Pose:
    eyes = gaze.eyes_towards(joints, target)
    droop = _LID_PER_RADIAN * max(-float(gaze.pitch_and_yaw(eyes["left_eyeball"][:, 1])[0]), 0)
    lids = {
        lid: float(lerp(pose.face.get(lid, 0), 1, droop))
        for lid in ("eyeBlinkLeft", "eyeBlinkRight")
    }
    return replace(pose.with_joints(eyes), face={**pose.face, **lids})
