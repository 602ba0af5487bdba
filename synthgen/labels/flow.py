"""Forward optical flow: where the point seen at each pixel is in the next frame."""

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.labels.caster import Caster
from synthgen.labels.tracer import Trace, grouped
from synthgen.labels.viewpoint import Viewpoint
from synthgen.scene.scene import SOON, Placed, Snapshot


def forward_flow(trace: Trace, snapshot: Snapshot, caster: Caster, later: float) -> Array:
    """(H, W, 2) pixels, whether or not the point is then hidden. NaN if the lens loses it."""
    view, struck = trace.viewpoint, trace.struck
    points = view.points(struck.distance).reshape(-1, 3)
    speeds = np.zeros_like(points)
    for index, cells in grouped(struck.instance, np.isin(struck.instance, caster.movers)):
        placed = snapshot.placed[index]
        mesh, then = caster.solid(placed).mesh, placed.instance.at(later)
        corners = mesh.faces[struck.face.flat[cells]]
        shares = struck.barycentric.reshape(-1, 2)[cells]
        points[cells] = _on_surface(then, mesh.vertices, corners, shares)
        if view.rolls:
            soon = _on_surface(then.soon, mesh.vertices, corners, shares)
            speeds[cells] = (soon - points[cells]) / SOON
    next_view = Viewpoint(view.camera, later, view.rolls)
    pixels = view.camera.lens.project(next_view.captured(points, speeds)[0])
    height, width = struck.distance.shape
    return pixels.reshape(height, width, 2) - np.dstack(np.meshgrid(range(width), range(height)))


def _on_surface(placed: Placed, rigid: Array, corners: Array, shares: Array) -> Array:
    a, b, c = (rigid if placed.vertices is None else placed.vertices)[corners.T]
    return placed.world_from_object.apply(a + shares[:, :1] * (b - a) + shares[:, 1:] * (c - a))
