"""Windows, their seals and the pillars between them. Margins were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import fillet
from synthgen.geometry.decals import Elevation, Hull
from synthgen.geometry.vectors import Array, X, Y, Z, lerp
from synthgen.surfaces.materials import Part
from synthgen.worlds.car.kit import Parts, on_both_sides, rod
from synthgen.worlds.vehicles.finishes import CHROME, REFLECTOR, TRIM, WINDOW, Finishes
from synthgen.worlds.vehicles.kit import oblong, outlined
from synthgen.worlds.vehicles.shell import Greenhouse, deck_height
from synthgen.worlds.vehicles.spec import VehicleSpec


def build_glazing(spec: VehicleSpec, house: Greenhouse, finishes: Finishes) -> Parts:
    hull = Hull(house.mesh)
    side = Elevation(hull, Y, Z, 0.12 if spec.kind != "bus" else 0.4)
    return [
        *_windscreen(spec, house, Elevation(hull, -X, Z, 0.085), finishes),
        *_rear_window(spec, house, Elevation(hull, X, Z, 0.085), finishes),
        *on_both_sides(_side_windows(spec, house, side) + _roof_rail(spec, house, hull)),
    ]


def _glass_top(spec: VehicleSpec) -> float:
    """A tall roof has metal above its windows."""
    return spec.body.waist + {"van": 0.6, "bus": 1.36}.get(spec.kind, 1.0)


def _screen(edge: Array, low: float, high: float) -> Array:
    """The outline of a window that spans the body, inside a (L, 3) line up its right edge."""
    heights = np.linspace(low, high, 4)
    right = np.column_stack([np.interp(heights, edge[:, 2], edge[:, 0]) - 0.012, heights])
    return fillet(np.vstack([right, right[::-1] * [-1, 1]]), 0.05, 3, closed=True)


def _windscreen(spec: VehicleSpec, house: Greenhouse, view: Elevation, finishes: Finishes) -> Parts:
    edge, is_bus = house.screen_edge, spec.kind == "bus"
    low, high = edge[0, 2] + 0.01, min(edge[-1, 2] - 0.025, _glass_top(spec) + 0.04 + is_bus)
    outline, foot = _screen(edge, low, high), low + 0.075 * spec.body.roundness
    wipers = [[(x, foot + 0.005), (x + 0.52, foot + 0.045)] for x in (-0.55, 0.02)]
    parts = [
        Part(view.patch(outline, 1.5), finishes.windscreen),
        Part(outlined(view, outline, 0.016, 2.5), TRIM),
        *(Part(view.line(wiper, 0.014, 6), TRIM) for wiper in wipers),
    ]
    if is_bus:
        parts.append(Part(view.patch(oblong(0, high - 0.19, 1.7, 0.26), 3), finishes.destination))
    return parts


def _rear_window(
    spec: VehicleSpec, house: Greenhouse, view: Elevation, finishes: Finishes
) -> Parts:
    edge = house.rear_screen_edge
    if spec.kind == "truck":
        return []
    low = edge[0, 2] + (0.7 if spec.kind == "bus" else 0.085)
    high = min(edge[-1, 2] - 0.03, _glass_top(spec))
    outline = _screen(edge - [0.03, 0, 0], low, high)
    parts = [Part(view.patch(oblong(0, high + 0.012, 0.3, 0.02), 3), REFLECTOR)]
    if spec.kind == "van" and spec.seed % 2:
        return parts
    return [
        *parts,
        Part(view.patch(outline, 1.5), finishes.windscreen),
        Part(outlined(view, outline, 0.018, 2.5), TRIM),
    ]


def _rail_height(house: Greenhouse, y: float) -> float:
    return float(np.interp(y, house.cant_rail[::-1, 1], house.cant_rail[::-1, 2]))


def _side_windows(spec: VehicleSpec, house: Greenhouse, view: Elevation) -> Parts:
    body, top = spec.body, _glass_top(spec)
    front = house.front_pillar[1:-1, 1:] - [0.035, 0]
    front[0] = lerp(house.front_pillar[0, 1:] - [0.035, 0], front[0], 0.55)
    lean = 0.0 if body.glass_end > body.back + 1 else 0.8 * (body.roof_end - body.back)
    rail = house.cant_rail[:, 1:]
    rail = rail[(rail[:, 0] < front[-1, 0] - 0.1) & (rail[:, 0] > body.glass_end + lean + 0.1)]
    rear_top = body.glass_end + lean, _rail_height(house, body.glass_end + lean)
    rear_foot = body.glass_end, float(deck_height(body, body.glass_end)) + 0.045 * body.roundness
    corners = np.vstack([front[front[:, 1] < top][[0, -3, -1]], rail[::3], rear_top, rear_foot])
    corners[2:-1, 1] = np.minimum(corners[2:-1, 1], top)
    if spec.kind in ("van", "bus"):
        corners[2] = np.interp(top, *front.T[::-1]), top
    outline = fillet(corners, 0.09, 3, closed=True)
    parts = [
        Part(view.patch(outline, 1), WINDOW),
        Part(outlined(view, outline, 0.022, 3), CHROME if spec.styling.has_chrome else TRIM),
    ]
    for y in (edge for edge in body.door_edges if edge > body.glass_end + 0.6 * lean + 0.1):
        head = min(_rail_height(house, y - 0.07), top)
        pillar = [(y, float(deck_height(body, y)) + 0.03), (y - 0.07 * body.roundness**2, head)]
        parts.append(Part(view.line(pillar, 0.09, 2), TRIM))
    return parts


def _roof_rail(spec: VehicleSpec, house: Greenhouse, hull: Hull) -> Parts:
    if not spec.styling.has_roof_rails:
        return []
    line = house.cant_rail[[1, 2, 4, 7, 10, 12, 13], :2] - [0.09, 0]
    path = Elevation(hull, X, Y).points(line) + np.outer([0, 1, 1, 1, 1, 1, 0], 0.04 * Z)
    return [Part(rod(path, 0.016), CHROME if spec.styling.has_chrome else TRIM)]
