"""The worn seat belt. A taut strap follows the convex hull of what lies in its plane."""

import numpy as np
from scipy.spatial import ConvexHull

from synthgen.geometry.curves import resample
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, Y, Z, lerp, reject, smoothstep, unit
from synthgen.people.skeleton import Joints
from synthgen.worlds.car.fit import Landmarks

_WIDTH = 0.047
_LIFT = 0.005  # off the clothes
_LAP = 0.16  # of the thighs, ahead of the hips, that the straps may lie on
_STATIONS = 48


def belt_mesh(marks: Landmarks, joints: Joints, torso: Array, thighs: Array) -> Mesh:
    """Both straps, over the (N, 3) posed points of a driver. Its faces never vary."""
    trunk = np.vstack([torso, thighs[thighs[:, 1] < joints.position("pelvis")[1] + _LAP]])
    side = "left" if marks.hip[0] < 0 else "right"
    collarbone = lerp(
        joints.position(f"{side}_clavicle"), joints.position(f"{side}_shoulder"), 0.55
    )
    forward = joints.orientation("chest") @ Y
    breastbone = joints.position("chest") + 0.14 * forward
    on_shoulder = _highest_above(trunk, collarbone)
    belly = joints.position("pelvis") + 0.08 * Y + 0.14 * Z
    sash = _strap(on_shoulder, marks.belt_buckle, breastbone, trunk)
    across = np.linspace(-0.5, 0.5, 3)[:, None] * _WIDTH
    at_loop = marks.belt_shoulder + across * unit(np.cross(on_shoulder - marks.belt_shoulder, Z))
    if (at_loop[2] - at_loop[0]) @ (sash[0, 2] - sash[0, 0]) < 0:
        at_loop = at_loop[::-1]
    lap = _strap(marks.belt_floor, marks.belt_buckle, belly, trunk)
    return join(loft([at_loop, *sash]), loft(lap))


def _highest_above(trunk: Array, point: Array) -> Array:
    offsets = trunk - point
    near = (np.hypot(offsets[:, 0] / 1.3, offsets[:, 1]) < 0.025) & (offsets[:, 2] < 0.12)
    return point + (offsets[near, 2].max(initial=0.02) + _LIFT) * Z


def _strap(start: Array, end: Array, over: Array, trunk: Array) -> Array:
    """(S, 3, 3): the two edges and the middle, in the plane through `over`."""
    along = unit(end - start)
    out = unit(reject(over - start, along))
    across = np.cross(along, out)
    local = (trunk - start) @ np.column_stack([along, out, across])
    length = float((end - start) @ along)
    lines = []
    for offset in np.linspace(-0.5, 0.5, 3) * _WIDTH:
        under = local[(np.abs(local[:, 2] - offset) < 0.017) & (local[:, 1] > 0), :2]
        outline = resample(_taut(under, length), _STATIONS)
        normals = unit(np.gradient(outline, axis=0)) @ [[0, 1], [-1, 0]]
        outline += _LIFT * normals * smoothstep(0, 3, np.arange(_STATIONS)[::-1])[:, None]
        lines.append(start + outline @ np.array([along, out]) + offset * across)
    return np.stack(lines, axis=1)


def _taut(points: Array, length: float) -> Array:
    """The way from (0, 0) to (length, 0) round 2D points that lie above that line."""
    corners = np.vstack([[0, 0], [length, 0], [length / 2, 1e-3], points])
    hull = ConvexHull(corners).vertices[::-1]
    return corners[np.roll(hull, -int(np.argmax(hull == 0)))]
