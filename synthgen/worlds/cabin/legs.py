"""Seated legs: on the pedals, on the floor, dangling from a cushion, or up on the dashboard.

Each way gives the rotations of both legs, or None if this draw is beyond their range.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp
from synthgen.motion import angles
from synthgen.motion.ik import step
from synthgen.people.skeleton import SIDES, Joints, Skeleton
from synthgen.worlds.car.fit import Landmarks, Seat, Spot

LEG_JOINTS = tuple(f"{side}_{joint}" for side in SIDES for joint in ("hip", "knee", "ankle"))
_MAT = 0.012
_SOLE = 0.025  # a shoe's thickness, and a little air
# Heights off the floor, and how far a shod leg reaches ahead of its ball there, in thigh lengths.
_SHOE_PROFILE = np.array([(0.1, 0.2), (0.17, 0.2), (0.25, 0.1), (0.35, -0.08), (0.5, -0.18)])


def foot_on(
    skeleton: Skeleton, side: str, spot: Spot, floor: float, toe_out: float
) -> tuple[Array, Array]:
    """The ankle's position and the foot's orientation, with the ball of the foot on a spot."""
    foot = basis(spot.normal, X) @ rotation(-SIDES[side] * Z, toe_out)
    ankle, toes = skeleton.at(f"{side}_ankle"), skeleton.at(f"{side}_toes")
    ball = np.array([0, toes[1] - ankle[1], -ankle[2] - _SOLE])
    heel = np.array([0, -0.62 * ball[1], ball[2]])
    place = spot.point - foot @ ball
    # A long foot rides up the pedal rather than sinking its heel into the carpet.
    sunk = max(floor + _MAT - (place + foot @ heel)[2], 0)
    return place + foot @ Y * sunk / max((foot @ Y)[2], 0.3), foot


@dataclass(frozen=True, eq=False)
class Legs:
    """Of someone whose pelvis is already posed."""

    skeleton: Skeleton
    joints: Joints
    seat: Seat
    knees_apart: float

    def on_pedals(self, rng: np.random.Generator, marks: Landmarks) -> dict[str, Array] | None:
        """The right foot on the accelerator; the left on its rest, or drawn back onto the floor."""
        x, y = self.seat.hip[0], marks.footrest.point[1]
        drawn_back = self._floor(x - rng.uniform(0.1, 0.15), y - rng.uniform(0.14, 0.26))
        left = drawn_back if rng.random() < 0.35 else marks.footrest
        return self._on(rng, {"right": marks.accelerator, "left": left})

    def at_rest(
        self, rng: np.random.Generator, marks: Landmarks, seats: Bvh
    ) -> dict[str, Array] | None:
        """In the footwell, as far forward as any seat in front allows; or off the floor."""
        thigh, pelvis = self.skeleton.length("left_knee"), self.joints.position("pelvis")
        short = self.seat.hip[1] + self.seat.cushion_length - pelvis[1] - thigh
        if short > 0.04 or thigh + 0.05 < pelvis[2] - self.seat.floor_height:
            return self._dangling(rng, short)
        footwell = np.sign(pelvis[0].round(3)) * abs(marks.driver.hip[0])
        middle = float(lerp(pelvis[0], footwell, 0.8))
        # In the middle seat, the feet go either side of the tunnel.
        apart = rng.uniform(0.075, 0.125) if footwell else rng.uniform(0.17, 0.22)
        # The lower the seat, the further the legs stretch out.
        lowness = max(0.9 - (pelvis[2] - self.seat.floor_height) / thigh, 0)
        ahead, spots = thigh * rng.uniform(1.4 + lowness, 2.1 + 0.4 * lowness), {}
        for side, sign in SIDES.items():
            x, y = middle + sign * apart, pelvis[1] + ahead + rng.uniform(-0.04, 0.04)
            spots[side] = self._floor(x, min(y, self._furthest(x, seats) - rng.uniform(0, 0.04)))
        return self._on(rng, spots)

    def on_dashboard(self, rng: np.random.Generator, trim: Bvh) -> dict[str, Array] | None:
        """The soles rest on its upper edge, which is found with rays."""
        normal, spots = rotation(X, rng.uniform(0.8, 1.25)) @ Z, {}
        along, middle = np.cross(normal, X), self.seat.hip + [rng.uniform(-0.08, 0.03), 0, 0]
        for side, sign in SIDES.items():
            centre = middle + [sign * rng.uniform(0.06, 0.1), 0.5, 0.52]
            starts = centre + np.outer(np.linspace(-0.1, 0.14, 13), along)
            gaps = trim.cast(starts, np.tile(-normal, (len(starts), 1))).distance
            if not np.isfinite(gaps.min()):
                return None
            edge = starts[gaps.argmin()] - gaps.min() * normal
            spots[side] = Spot(edge + rng.uniform(-0.03, 0.1) * along, normal)
        return self._on(rng, spots)

    def _furthest(self, x: float, seats: Bvh) -> float:
        """The y of the ball of a foot whose toes, instep or shin meet the seat in front."""
        if not self.seat.is_rear:
            return np.inf
        y = self.seat.hip[1] + self.seat.cushion_length + 0.03
        height, lead = _SHOE_PROFILE.T * self.skeleton.length("left_knee")
        starts = xyz(x + np.array([[-0.045], [0], [0.045]]), y, self.seat.floor_height + height)
        room = seats.cast(starts.reshape(-1, 3), np.tile(Y, (starts.size // 3, 1))).distance
        return y + float((room.reshape(3, -1) - lead).min())

    def _floor(self, x: float, y: float) -> Spot:
        return Spot(np.array([x, y, self.seat.floor_height + _MAT]), Z)

    def _on(self, rng: np.random.Generator, spots: Mapping[str, Spot]) -> dict[str, Array] | None:
        turns: dict[str, Array] = {}
        for side, spot in spots.items():
            toe_out = rng.uniform(-0.08, 0.12)
            ankle, foot = foot_on(self.skeleton, side, spot, self.seat.floor_height, toe_out)
            apart = SIDES[side] * (self.knees_apart + rng.uniform(-0.12, 0.12))
            leg = step(self.skeleton, self.joints, side, ankle, foot, Z + apart * X)
            if leg is None:
                return None
            turns |= leg
        return turns

    def _dangling(self, rng: np.random.Generator, short: float) -> dict[str, Array]:
        """The shorter the thighs are of the cushion's edge, the straighter the knees stay."""
        roll = np.arcsin((self.joints.orientation("pelvis") @ Y)[2])
        turns: dict[str, Array] = {}
        bend = min(np.arctan2(0.06, short + 0.03), 1.5) * rng.uniform(0.45, 1)
        for side in SIDES:
            flexion = np.radians(rng.uniform(96, 106)) - roll
            turns |= {
                f"{side}_hip": angles.ball_joint(side, flexion, rng.uniform(0.04, 0.14)),
                f"{side}_knee": angles.knee(bend * rng.uniform(0.85, 1.15)),
                f"{side}_ankle": rotation(X, rng.uniform(-0.45, -0.1)),
            }
        return turns
