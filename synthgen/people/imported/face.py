"""Finds the nose, eyes and ears on a head that we did not model.

Rays go from inside the skull outwards, so they meet skin before hair or a hat.
Proportions are means over MakeHuman's adults.
"""

from collections.abc import Mapping

import numpy as np

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shells import shell_labels
from synthgen.geometry.vectors import Array, X, Y, Z, norm
from synthgen.people.skeleton import SIDES

# In heights of the head, from chin to crown.
_NOSE_ABOVE_CHIN = 0.33
_EYE_FROM_NOSE = np.array([0.122, -0.135, 0.185])
_EYEBALL_RADIUS = 0.048
_EAR_BELOW_EYE = 0.08
_EAR_BEHIND_NOSE = 0.53  # of the way to the back of the skull


class Head:
    """Faces +y. `midline` is the x of its plane of symmetry."""

    def __init__(self, mesh: Mesh, midline: float) -> None:
        self._mesh, self._bvh = mesh, Bvh(mesh)
        self._low, self._high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
        self._midline = midline
        front = mesh.vertices[mesh.vertices[:, 1] > np.median(mesh.vertices[:, 1])]
        self._chin = front[np.abs(front[:, 0] - midline) < 0.03, 2].min(initial=self._high[2])
        if self._chin == self._high[2]:
            self._chin = self._low[2]
        level = self._chin + 0.6 * (self._high[2] - self._chin)
        near = np.argsort(np.abs(mesh.vertices[:, 2] - level))[: max(len(front) // 3, 8)]
        face = mesh.vertices[near, 1]
        # A ponytail or a brim must not pull the centre out of the skull.
        depth = min(np.ptp(face), 0.85 * (self._high[2] - self._chin))
        self.top = self._wall(np.array([midline, face.max() - depth / 2, level]), Z)
        self.height = float(self.top[2] - self._chin)

    def _wall(self, inside: Array, direction: Array) -> Array:
        """The first surface on the way out, or else the side of the bounding box."""
        limit = max((self._high - inside) @ direction, (self._low - inside) @ direction)
        return inside + direction * min(self._bvh.cast(inside, direction[None]).distance[0], limit)

    def _profile(self, across: float, heights: Array) -> Array:
        """How far forward the head reaches at each height; the back of it, for a miss."""
        starts = np.array([self._midline + across, self._high[1] + 0.01, 0]) + np.outer(heights, Z)
        distances = self._bvh.cast(starts, np.tile(-Y, (len(heights), 1))).distance
        return np.maximum(starts[:, 1] - distances, self._low[1])

    def nose(self, eye_level: float | None) -> Array:
        """The tip of what stands out from both cheeks. A smooth visor gets the usual height."""
        usual = self._chin + _NOSE_ABOVE_CHIN * self.height
        if eye_level is not None:
            usual = eye_level - _EYE_FROM_NOSE[2] * self.height
        heights = usual + np.linspace(-0.12, 0.12, 49) * self.height
        middle = self._profile(0, heights)
        cheeks = np.maximum(*(self._profile(s * 0.09 * self.height, heights) for s in (-1, 1)))
        tip = int(middle.argmax())
        stands_out = (middle - cheeks)[tip] > 0.045 * self.height
        if not stands_out or tip in (0, len(heights) - 1):
            prominence = np.where(cheeks > self._low[1], middle - cheeks, 0)
            tip = int(prominence.argmax()) if prominence.max() > 0.06 * self.height else 24
        return np.array([self._midline, middle[tip], heights[tip]])

    def eyeballs(self, nose: Array) -> dict[str, Array]:
        """The vertices of a pair of small loose shells that lie where eyes do, if there is one."""
        labels = shell_labels(self._mesh)
        found = {}
        for side, sign in SIDES.items():
            guess = nose + _EYE_FROM_NOSE * [sign, 1, 1] * self.height
            near = norm(self._mesh.vertices - guess) < 0.1 * self.height
            shells = [self._mesh.vertices[labels == label] for label in np.unique(labels[near])]
            if balls := [s for s in shells if _is_eyeball(np.ptp(s, axis=0) / self.height)]:
                found[side] = max(balls, key=len)
        return found if len(found) == len(SIDES) else {}

    def eye_near(self, guess: Array) -> Array:
        """The surface just in front of or behind a point, if there is one."""
        ahead, behind = self._bvh.cast(guess, np.array([Y, -Y])).distance
        step = ahead if ahead < behind else -behind
        return guess + Y * step if abs(step) < 0.15 * self.height else guess

    def ears(self, nose: Array, eye_level: float) -> dict[str, Array]:
        back = self._wall(np.array([self._midline, self.top[1], eye_level]), -Y)[1]
        between = np.array(
            [
                self._midline,
                nose[1] + _EAR_BEHIND_NOSE * (back - nose[1]),
                eye_level - _EAR_BELOW_EYE * self.height,
            ]
        )
        # Starting off the midline clears the back of the mouth.
        walls = {
            s: self._wall(between + X * x * 0.2 * self.height, X * x) for s, x in SIDES.items()
        }
        return {f"{side}_ear": wall for side, wall in walls.items()}


def _is_eyeball(size: Array) -> bool:
    return bool(0.06 < size[0] < 0.2 and 0.8 < size[2] / size[0] < 1.25 and size[1] > 0.3 * size[0])


def _pupil(eyeball: Array) -> Array:
    x, _, z = (eyeball.min(axis=0) + eyeball.max(axis=0)) / 2
    return np.array([x, eyeball[:, 1].max(), z])


def face_landmarks(
    head: Head, joints: Mapping[str, Array], eyeballs: Mapping[str, Array]
) -> dict[str, Array]:
    """The five face keypoints, the eyeballs' pivots and the top of the head.

    `eyeballs` holds the vertices that each side's eye bone moves. They are trusted before the
    bone, since cartoon eyes swing about a point deep in the head.
    """
    radius = _EYEBALL_RADIUS * head.height
    eyes = {}
    if all(len(eyeballs[side]) for side in SIDES):
        eyes = {side: _pupil(eyeballs[side]) for side in SIDES}
    elif all(f"{side}_eyeball" in joints for side in SIDES):
        eyes = {side: head.eye_near(joints[f"{side}_eyeball"] + Y * radius) for side in SIDES}
    nose = head.nose(eyes["left"][2] if eyes else None)
    eyes = eyes or {side: _pupil(ball) for side, ball in head.eyeballs(nose).items()}
    eyes = eyes or {
        side: head.eye_near(nose + _EYE_FROM_NOSE * [sign, 1, 1] * head.height)
        for side, sign in SIDES.items()
    }
    return {
        "nose": nose,
        "head_top": head.top,
        **head.ears(nose, eyes["left"][2]),
        **{f"{side}_eye": eye for side, eye in eyes.items()},
        **{f"{side}_eyeball": eye - Y * radius for side, eye in eyes.items()},
    }
