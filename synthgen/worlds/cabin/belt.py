"""The worn seat belt. A taut strap follows the convex hull of what lies in its plane."""

import numpy as np
from scipy.spatial import ConvexHull

from synthgen.geometry.curves import resample
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, Y, Z, dot, lerp, reject, unit
from synthgen.people.skeleton import Joints
from synthgen.worlds.car.belts import BELT_WIDTH
from synthgen.worlds.car.fit import Landmarks

_ACROSS = np.linspace(-0.5, 0.5, 3) * BELT_WIDTH
_LIFT = 0.005  # off the clothes
_LAP = 0.16  # of the thighs, ahead of the hips, that the lap strap may lie on
_STATIONS = 48


def belt_mesh(marks: Landmarks, joints: Joints, trunk: Array) -> Mesh:
    """Both straps, over the (N, 3) posed points of the torso and thighs. Its faces never vary."""
    _, ahead, above = (trunk - joints.position("pelvis")).T
    chest, hips = trunk[above > ahead + 0.04], trunk[(ahead < _LAP) | (above > ahead)]
    side = "left" if marks.hip[0] < 0 else "right"
    collarbone = lerp(joints.position(f"{side}_clavicle"), joints.position(f"{side}_shoulder"), 0.6)
    on_shoulder = _highest_above(chest, collarbone)
    sash = _strap(on_shoulder, marks.belt_buckle, Y + 0.55 * Z, chest)
    at_loop = marks.belt_shoulder + _ACROSS[:, None] * unit(
        np.cross(on_shoulder - marks.belt_shoulder, Z)
    )
    if (at_loop[2] - at_loop[0]) @ (sash[0, 2] - sash[0, 0]) < 0:
        at_loop = at_loop[::-1]
    lap = _strap(marks.belt_floor, marks.belt_buckle, 0.75 * Y + Z, hips)
    return join(loft([at_loop, *sash]), loft(lap))


def _highest_above(trunk: Array, point: Array) -> Array:
    offsets = trunk - point
    near = (np.hypot(offsets[:, 0] / 1.3, offsets[:, 1]) < 0.025) & (offsets[:, 2] < 0.12)
    return point + (offsets[near, 2].max(initial=0.02) + _LIFT) * Z


def _strap(start: Array, end: Array, towards: Array, trunk: Array) -> Array:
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
    whole = outline(0, 0.7 * BELT_WIDTH)
    normals = unit(np.gradient(whole, axis=0)) @ [[0, 1], [-1, 0]]
    lines = []
    for offset in _ACROSS:
        settle = np.clip(dot(outline(offset, 0.017) - whole, normals), -0.3 * BELT_WIDTH, 0)
        line = whole + (settle + _LIFT)[:, None] * normals
        lines.append(start + line @ np.array([along, out]) + offset * across)
    return np.stack(lines, axis=1)


def _taut(points: Array, length: float) -> Array:
    """The way from (0, 0) to (length, 0) round 2D points that lie above that line."""
    corners = np.vstack([[0, 0], [length, 0], [length / 2, 1e-3], points])
    hull = ConvexHull(corners).vertices[::-1]
    return corners[np.roll(hull, -int(np.argmax(hull == 0)))]
