"""Turning a head and eyes to a target, and naming what a gaze falls on."""

from collections.abc import Iterable

import numpy as np

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import rotation, swing
from synthgen.geometry.vectors import Array, X, Y, Z, norm, reject, unit
from synthgen.people.skeleton import SIDES, Joints
from synthgen.surfaces.materials import Glass, Part, triangles
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.car.fit import Landmarks

# How far eyes turn in comfort, up and to the left, and how much of a turn the head takes. By eye.
_EYE_RANGE = np.radians([[-32, -38], [22, 38]])
_HEAD_SHARE = (0.6, 0.85)
_LAP_PITCH = np.radians(-42)


def between_eyes(joints: Joints) -> Array:
    return (joints.position("left_eyeball") + joints.position("right_eyeball")) / 2


def line_of_sight(joints: Joints) -> Array:
    return unit((joints.orientation("left_eyeball") + joints.orientation("right_eyeball")) @ Y)


def pitch_and_yaw(direction: Array) -> Array:
    """Upwards and to the left, from +y."""
    x, y, z = direction
    return np.array([np.arctan2(z, np.hypot(x, y)), np.arctan2(-x, y)])


def direction_of(pitch: float, yaw: float) -> Array:
    return rotation(Z, yaw) @ rotation(X, pitch) @ Y


def head_towards(rng: np.random.Generator, joints: Joints, target: Array) -> Array:
    """The (flexion, lean, turn) to add to a head's, leaving the rest to the eyes."""
    pitch, yaw = pitch_and_yaw((target - between_eyes(joints)) @ joints.orientation("head"))
    return np.array([-0.7 * pitch, 0, yaw]) * rng.uniform(*_HEAD_SHARE)


def eyes_towards(joints: Joints, target: Array) -> dict[str, Array]:
    """Both eyes converge on the target, or as near to it as they turn."""
    head, middle = joints.orientation("head"), between_eyes(joints)
    way = (target - middle) @ head
    seen = middle + head @ direction_of(*np.clip(pitch_and_yaw(way), *_EYE_RANGE)) * norm(way)
    eyes = [f"{side}_eyeball" for side in SIDES]
    return {eye: swing(Y, (seen - joints.position(eye)) @ head) for eye in eyes}


def to_ball(eye: Array, sight: Array, centre: Array, radius: float) -> float:
    """About how far a ray goes before it meets a ball; infinite if it misses."""
    way = centre - eye
    meets = way @ sight > 0 and norm(reject(way, sight)) < radius
    return float(way @ sight) - radius if meets else np.inf


class Zones:
    """A gaze's zone is whatever its ray meets first, not what the person meant to look at."""

    def __init__(self, parts: Iterable[Part], marks: Landmarks) -> None:
        """`parts` are everything fixed in the car, glass included."""
        every = list(parts)
        panes = [part for part in every if isinstance(part.material, Glass)]
        self._opaque = Bvh(triangles(part for part in every if part not in panes))
        self._glass: tuple[Mesh, Bvh] | None = None
        if panes:
            self._glass = (mesh := triangles(panes)), Bvh(mesh)
        self._sights = marks.sights

    def name(self, eye: Array, sight: Array, car: Obstacles, met: list[tuple[float, str]]) -> str:
        """`met` holds the distance along the ray, and the zone, of each thing that moves."""
        rays = eye[None], sight[None]
        depth = float(self._opaque.cast(*rays).distance[0])
        met = [*met, (float(car.rim.cast(*car.at_rim(rays)).distance[0]), "steering_wheel")]
        if min(met)[0] < depth:
            return min(met)[1]
        if np.isfinite(depth):
            for name, box in self._sights.items():
                if box.holds(eye + depth * sight):
                    return name
        if window := self._window(eye, sight, depth):
            return window
        return "lap" if pitch_and_yaw(sight)[0] < _LAP_PITCH else "interior"

    def _window(self, eye: Array, sight: Array, depth: float) -> str | None:
        """The one that a ray leaves by, if it does so within `depth`."""
        facing = None if np.isfinite(depth) else sight
        if self._glass:
            mesh, panes = self._glass
            hit = panes.cast(eye, sight[None])
            if hit.distance[0] < depth:
                a, b, c = mesh.vertices[mesh.faces[hit.face[0]]]
                facing = unit(np.cross(b - a, c - a))
        if facing is None:
            return None
        if abs(facing[0]) > 0.7:
            return "right_window" if sight[0] > 0 else "left_window"
        if abs(facing[2]) > 0.98:
            return "sunroof"
        return "road" if sight[1] > 0 else "rear_window"
