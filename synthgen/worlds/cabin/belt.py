"""The worn seat belt. A taut strap follows the convex hull of what lies in its plane."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from synthgen.geometry.curves import resample, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import loft, rounded_box
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, dot, lerp, norm, reject, unit
from synthgen.people.anatomy import BodyPart
from synthgen.people.figure import Figure, Skinned
from synthgen.people.skeleton import SIDES, Joints
from synthgen.worlds.car.belts import BELT_WIDTH
from synthgen.worlds.car.fit import BACKREST_DEPTH, Seat

_ACROSS = np.linspace(-0.5, 0.5, 3)
_HARNESS_WIDTH = 0.032
_LIFT = 0.005  # off the clothes
_LAP = 0.38  # the share of the thighs that a lap strap may lie on
_STATIONS = 48


@dataclass(frozen=True, eq=False)
class Belt:
    """`state` is worn, under_arm, behind_back or harness. Its mesh's faces never vary."""

    state: str
    seat: Seat
    torso: Skinned
    thighs: Skinned

    @staticmethod
    def on(figure: Figure, seat: Seat, state: str) -> "Belt":
        skeleton, parts = figure.skeleton, figure.body_parts
        hem = skeleton.at("left_hip")[2] - _LAP * skeleton.length("left_knee")
        is_thigh = np.isin(parts, [BodyPart.LEFT_THIGH, BodyPart.RIGHT_THIGH])
        chosen = parts == BodyPart.TORSO, is_thigh & (figure.mesh.vertices[:, 2] > hem)
        return Belt(state, seat, *(figure.surface.subset(np.flatnonzero(c)) for c in chosen))

    def mesh(self, joints: Joints, skinning: Array) -> Mesh:
        seat, torso = self.seat, self.torso.posed(skinning)
        hips = np.vstack([torso, self.thighs.posed(skinning)])
        if self.state == "harness":
            return _harness(seat, joints, torso, hips)
        _, ahead, above = (torso - joints.position("pelvis")).T
        lap = _strap(seat.belt_floor, seat.belt_buckle, Y + 0.9 * Z, hips)
        return join(loft(self._sash(joints, torso[above > ahead + 0.04])), loft(lap))

    def _sash(self, joints: Joints, chest: Array) -> Array:
        seat, side = self.seat, "left" if self.seat.inward > 0 else "right"
        if self.state == "behind_back":
            on_backrest = xyz(
                seat.inward * np.array([-0.13, 0.17]), 0.025 - BACKREST_DEPTH, [0.47, 0.1]
            )
            middle = seat.hip + on_backrest @ rotation(X, seat.back_angle).T
            path = np.array([seat.belt_shoulder, *middle, seat.belt_buckle])
            across = unit(np.cross(np.gradient(path, axis=0), Y))
            return path[:, None] + BELT_WIDTH * _ACROSS[:, None] * across[:, None]
        if self.state == "under_arm":
            start, towards = _on_ribs(joints, side, chest), Y + 0.6 * Z
        else:
            start, towards = _on_shoulder(joints, side, 0.6, chest), Y + 0.55 * Z
        return _led_from(seat.belt_shoulder, _strap(start, seat.belt_buckle, towards, chest))


def _harness(seat: Seat, joints: Joints, torso: Array, hips: Array) -> Mesh:
    """Over both shoulders and both hips, to a buckle low on the belly."""
    pelvis, straps = joints.position("pelvis"), []
    out = unit(joints.orientation("pelvis") @ (Y + 0.25 * Z))
    near = norm(reject(torso - pelvis, out)) < 0.04
    buckle = pelvis + (dot(torso[near] - pelvis, out).max(initial=0.06) + 0.012) * out
    for side, sign in SIDES.items():
        shoulder, end = _on_shoulder(joints, side, 0.55, torso), buckle + 0.016 * sign * X
        over = _strap(shoulder, end, Y + 0.5 * Z, torso, _HARNESS_WIDTH)
        root = seat.hip + [0.13 * sign, -0.03, -0.07]
        straps += [
            loft(_led_from(shoulder - 0.12 * Y, over)),
            loft(_strap(root, end, Z + sign * X, hips, _HARNESS_WIDTH)),
        ]
    clasp = rounded_box([0.06, 0.06, 0.022], 0.01, 2).placed(Transform.at(buckle, basis(out, X)))
    return join(*straps, clasp)


def _led_from(loop: Array, strap: Array) -> Array:
    """The strap, with a straight run to it from a loop."""
    width = norm(strap[0, 2] - strap[0, 0])
    across = unit(np.cross(strap[0, 1] - loop, Z))
    across *= np.copysign(width, across @ (strap[0, 2] - strap[0, 0]))
    return np.array([loop + _ACROSS[:, None] * across, *strap])


def _on_shoulder(joints: Joints, side: str, share: float, chest: Array) -> Array:
    ends = joints.position(f"{side}_clavicle"), joints.position(f"{side}_shoulder")
    return _highest_above(chest, lerp(*ends, share))


def _on_ribs(joints: Joints, side: str, chest: Array) -> Array:
    """On the side of the chest, below and behind the armpit."""
    outward = SIDES[side] * joints.orientation("chest") @ X
    spine = lerp(joints.position("spine3"), joints.position("neck"), 0.55)
    near = norm(reject(chest - spine, outward)) < 0.06
    return spine + (dot(chest[near] - spine, outward).max(initial=0.1) + _LIFT) * outward


def _highest_above(trunk: Array, point: Array) -> Array:
    offsets = trunk - point
    near = (np.hypot(offsets[:, 0] / 1.3, offsets[:, 1]) < 0.025) & (offsets[:, 2] < 0.12)
    return point + (offsets[near, 2].max(initial=0.02) + _LIFT) * Z


def _strap(
    start: Array, end: Array, towards: Array, trunk: Array, width: float = BELT_WIDTH
) -> Array:
    """(S, 3, 3): the two edges and the middle, lifted `towards` one side by what is under it."""
    along = unit(end - start)
    out = unit(reject(towards, along))
    across = np.cross(along, out)
    local = (trunk - start) @ np.column_stack([along, out, across])
    length = float((end - start) @ along)

    def outline(offset: float, reach: float) -> Array:
        under = local[(np.abs(local[:, 2] - offset) < reach) & (local[:, 1] > 0), :2]
        return resample(_taut(under, length), _STATIONS)

    # Each edge settles from the hull of the whole width onto its own, as far as webbing twists.
    whole = outline(0, 0.7 * width)
    normals = unit(np.gradient(whole, axis=0)) @ [[0, 1], [-1, 0]]
    lines = []
    for offset in width * _ACROSS:
        settle = np.clip(dot(outline(offset, 0.017) - whole, normals), -0.3 * width, 0)
        line = whole + (settle + _LIFT)[:, None] * normals
        lines.append(start + line @ np.array([along, out]) + offset * across)
    return np.stack(lines, axis=1)


def _taut(points: Array, length: float) -> Array:
    """The way from (0, 0) to (length, 0) round 2D points that lie above that line."""
    corners = np.vstack([[0, 0], [length, 0], [length / 2, 1e-3], points])
    hull = ConvexHull(corners).vertices[::-1]
    return corners[np.roll(hull, -int(np.argmax(hull == 0)))]
