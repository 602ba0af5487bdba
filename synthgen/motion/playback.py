"""A person performing a user's clip, in the room that a world allows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from synthgen.geometry.curves import raised
from synthgen.geometry.transform import rotation, slerp
from synthgen.geometry.vectors import Array, Z, norm, unit
from synthgen.motion.acting import SLOWEST_WALK, Acting, bring_face_to_life, is_upright, states_of
from synthgen.motion.clip import Clip
from synthgen.motion.footsteps import running
from synthgen.motion.physique import Physique
from synthgen.motion.planting import Planted, plant
from synthgen.motion.posture import facing
from synthgen.motion.recording import RATE
from synthgen.motion.resting import lay_down
from synthgen.motion.route import sampled
from synthgen.motion.script import Ground
from synthgen.motion.solve import Poses, curled
from synthgen.motion.style import Style
from synthgen.people.skeleton import SIDES

Room: TypeAlias = Callable[[Array], Array]  # whether each of (N, 2) points may be trodden on

_ATTEMPTS = 24
_ATTEMPTS_PER_CLIP = 8
# A placement is judged over the same time however long the shot is, so that the shot's first
# frame does not depend on its length.
_HORIZON = 30 * RATE
_LEAST_ROOM = 3 * RATE
_CONTEXT = 2 * RATE  # samples after the last one shown, which smoothing draws on
_STRIDE = 6  # between the samples that are checked against the room
_EXTREMES = ("pelvis", "head", *(f"{s}_{j}" for j in ("knee", "ankle", "wrist") for s in SIDES))
_LIVELY = 0.1  # m/s, their mean speed in an adult; by eye, above swaying and small gestures


@dataclass(frozen=True, eq=False)
class Placement:
    clip: Clip
    first: int  # the sample that is shown at time 0
    turn: float
    point: Array  # (2,) where the pelvis is then

    def placed(self, physique: Physique, points: Array) -> Array:
        """The clip's (..., 3) points, in the world."""
        origin = self.clip.footprint(np.array([self.first]))[0, 0] * [1, 1, 0]
        return raised(self.point, 0) + physique.leg * facing(self.turn, points - origin)

    def samples_inside(self, physique: Physique, room: Room, most: int) -> int:
        """How long it is until some part of the person leaves the room; `most` if none does."""
        samples = np.arange(0, most, _STRIDE)
        points = self.placed(physique, self.clip.footprint(self.first + samples))[..., :2]
        inside = room(points.reshape(-1, 2)).reshape(len(samples), -1).all(axis=1)
        return most if inside.all() else int(samples[inside.argmin()]) - _STRIDE


def place(
    rng: np.random.Generator,
    physique: Physique,
    clips: Callable[[], Clip],
    point: Array,
    heading: float,
    room: Room,
    still: bool,
) -> tuple[Placement | None, int]:
    """The attempt that stays in the room longest, if any will do, and how many were turned down."""
    horizon, least = (1, 1) if still else (_HORIZON, _LEAST_ROOM)
    best, longest, clip = None, least - 1, clips()
    for attempt in range(_ATTEMPTS):
        if attempt and attempt % _ATTEMPTS_PER_CLIP == 0:
            clip = clips()
        latest = len(clip) if still else clip.loop[1] if clip.loop else len(clip) - 2 * _LEAST_ROOM
        first = int(rng.integers(max(latest, 1)))
        astray = rng.uniform(-np.pi, np.pi) * min(attempt % _ATTEMPTS_PER_CLIP / 4, 1)
        tried = Placement(clip, first, heading + astray - clip.headings[first], point)
        if (lasts := tried.samples_inside(physique, room, horizon)) > longest:
            best, longest = tried, lasts
        if longest == horizon:
            return best, attempt
    return best, _ATTEMPTS - (best is not None)


def perform(
    physique: Physique, style: Style, placement: Placement, ground: Ground, room: Room, times: Array
) -> Acting:
    """`times` are from 0. Someone who comes to the edge of the room slows to a halt before it."""
    lead, count = min(placement.first, RATE), int(times.max() * RATE) + _CONTEXT
    clip = placement.clip.played(placement.first + np.arange(-lead, count + _CONTEXT))
    poses = Poses(physique.skeleton, placement.placed(physique, clip.pelvis), clip.rotations)
    poses.turn({"pelvis": rotation(Z, placement.turn) @ clip.rotations[:, 0]})
    headings = clip.headings + placement.turn
    planted = plant(physique, poses, ground)
    at = lead + times * RATE
    inside = placement.samples_inside(physique, room, count)
    halted = np.zeros(len(times), bool)
    if inside < count and len(times) > 1:
        at, halted = _halting(at, lead + inside, planted.down)
    shown, known = _between(poses, at), np.arange(len(clip))
    for side, curl in zip(SIDES, sampled(at, known, clip.curls).T):
        shown.turn(curled(physique.hands[side], curl))
    floor = sampled(at, known, planted.floor)
    lay_down(physique, shown, ground, floor)
    faces = bring_face_to_life(style, shown, times)
    actions, moving = (tags[at.round().astype(int)] for tags in _tags(physique, poses, planted))
    actions = np.where(halted & np.isin(actions, ["walk", "run"]), "stand", actions).tolist()
    doings = states_of(physique, shown, floor, zip(actions, moving & ~halted))
    states = [state | {"motion_file": clip.name} for state in doings]
    return Acting(shown, floor, sampled(at, known, headings), faces, states)


def _halting(at: Array, limit: int, down: Array) -> tuple[Array, Array]:
    """Samples that ease to a stop shortly before `limit`, with as many feet down as can be."""
    near = np.arange(limit - RATE, limit)
    stop, braking = near[np.argmax(down[near].sum(axis=1) + near / limit)], RATE / 3
    into = np.clip(at - (stop - braking), 0, 2 * braking)
    return np.minimum(at, stop - braking) + into - into**2 / (4 * braking), into == 2 * braking


def _between(poses: Poses, at: Array) -> Poses:
    before, joints = at.astype(int), poses.rotations.shape[1]
    start, end = (poses.rotations[before + n].reshape(-1, 3, 3) for n in (0, 1))
    rotations = slerp(start, end, np.repeat(at - before, joints)[:, None])
    pelvis = sampled(at, np.arange(len(poses.pelvis)), poses.pelvis)
    return Poses(poses.skeleton, pelvis, rotations.reshape(-1, joints, 3, 3))


def _tags(physique: Physique, poses: Poses, planted: Planted) -> tuple[Array, Array]:
    """Each sample's action, as far as the pose shows it, and whether the body is on the move."""
    velocity = gaussian_filter1d(np.gradient(poses.pelvis, 1 / RATE, axis=0), 0.2 * RATE, axis=0)
    speed, rising = norm(velocity[:, :2]), velocity[:, 2] / physique.size
    height = (poses.pelvis[:, 2] - planted.floor) / physique.leg
    spine = unit(poses.bone("head")[0] - poses.pelvis)[:, 2]
    ankles = (poses.bone("left_ankle")[0] + poses.bone("right_ankle")[0]) / 2
    off_the_feet = norm((ankles - poses.pelvis)[:, :2]) > 0.36 * physique.leg
    knees = np.minimum(*(poses.bone(f"{side}_knee")[0][:, 2] for side in SIDES))
    kneeling = knees - planted.floor < 0.2 * physique.leg
    upright = is_upright(physique, poses, planted.floor)
    flying = ~maximum_filter1d(planted.down.any(axis=1), 7) & (height > 1)
    rules = {
        "run": upright & (running(physique, speed) > 0.5),
        "jump": flying,
        "walk": (height > 0.8) & (speed > 2 * SLOWEST_WALK),
        "stand": upright,
        "fall": rising < -0.9,
        "get_up": rising > 0.2,
        "get_down": rising < -0.2,
        "lie": (height < 0.3) & (spine < 0.5),
        "sit": (height < 0.24) | ((height < 0.8) & off_the_feet & (spine > 0.75) & ~kneeling),
    }
    actions = np.select(list(rules.values()), list(rules), "crouch")
    is_posture = np.isin(actions, ["stand", "lie", "sit", "crouch"])
    return actions, ~is_posture | (_body_speed(poses) > _LIVELY * physique.size)


def _body_speed(poses: Poses) -> Array:
    """(T,) smoothed first against a recording's jitter, then over the pauses between gestures."""
    points = np.stack([poses.bone(joint)[0] for joint in _EXTREMES], axis=1)
    velocity = RATE * gaussian_filter1d(points, 0.05 * RATE, axis=0, order=1)
    return gaussian_filter1d(norm(velocity).mean(axis=1), 0.2 * RATE)
