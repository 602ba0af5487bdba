"""What is fixed to the lower body: lamps, grille, plates, shut lines, handles and mirrors.

Sizes and places were chosen by eye.
"""

import numpy as np

from synthgen.geometry.curves import fillet, oval, raised
from synthgen.geometry.decals import Elevation, Hull
from synthgen.geometry.shapes import fan, rounded_box
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, unit
from synthgen.surfaces.materials import Part
from synthgen.worlds.car.kit import Parts, moved, on_both_sides, rod
from synthgen.worlds.vehicles.finishes import (
    AMBER,
    CHROME,
    REFLECTOR,
    SHADOW,
    TRIM,
    Finishes,
    painted,
)
from synthgen.worlds.vehicles.kit import oblong, outlined
from synthgen.worlds.vehicles.shell import ARCH_GAP, arch_distance, deck_height
from synthgen.worlds.vehicles.spec import VehicleSpec

_GAP = 0.009  # a shut line, wider than life so that it survives the denoiser
_PLATE = (0.52, 0.115)


def _headlamp_height(spec: VehicleSpec) -> float:
    """Of its upper edge."""
    return min(spec.body.nose + 0.005, 0.85 if spec.kind in ("truck", "bus") else 1.2)


def _corner_view(hull: Hull, end: int) -> Elevation:
    """Of the right-hand corner at the front (1) or back (-1). Its x runs outwards."""
    outwards = unit([1, -0.75 * end, 0])
    return Elevation(hull, outwards, -end * Z, 0.04)


def _on_corner(hull: Hull, end: int, inner: float, outline: Array) -> tuple[Elevation, Array]:
    """An outline whose x is measured from `inner`, as that corner's view draws it."""
    view = _corner_view(hull, end)
    start = Elevation(hull, -end * X, Z).points([-end * inner, outline[:, 1].mean()])
    return view, outline * [1, -end] + [start @ view.right, 0]


def front_end(spec: VehicleSpec, hull: Hull, finishes: Finishes) -> Parts:
    body, style, view = spec.body, spec.styling, Elevation(hull, -X, Z)
    top, (half, height) = _headlamp_height(spec), style.grille
    half *= body.half_width / 0.9 * (1.25 if spec.kind in ("truck", "bus") else 1)
    grille_top = body.nose - (0.2 if spec.kind == "truck" else 0.035)
    right = np.array([(half * style.grille_taper, grille_top - height), (half, grille_top)])
    grille = fillet(np.vstack([right, right[::-1] * [-1, 1]]), 0.05, 3, closed=True)
    intake_z = body.sill + 0.115
    plate_z = min(intake_z + 0.11, grille_top - height - 0.04)
    badge = oval(0.1, 0.085, 10) + [0, grille_top - min(height / 2, 0.09)]
    parts = [
        Part(view.patch(oblong(0, intake_z, 1.15 * body.half_width, 0.13, 0.05)), finishes.grille),
        Part(view.patch(oblong(0, plate_z, *_PLATE), 4), finishes.plate),
        Part(view.patch(badge, 4), CHROME),
    ]
    if spec.kind != "bus":
        edging = CHROME if style.has_chrome else TRIM
        parts.append(Part(view.patch(grille), finishes.grille))
        parts.append(Part(outlined(view, grille, 0.016, 2), edging))
    reach, low = (body.half_width - half) * lerp(0.8, 1.2, body.roundness), top - style.lamp_height
    sweep = 0.04 * body.roundness
    lamp = np.array(
        [(0.04, low - 0.02), (0.8 * reach, low), (reach, top + sweep), (0, top - sweep)]
    )
    corner, outline = _on_corner(hull, 1, half + 0.025, fillet(lamp, 0.04, 3, closed=True))
    fog_at = 0.76 * body.half_width, intake_z + 0.02
    return parts + on_both_sides(
        [
            Part(corner.patch(outline), finishes.headlamp),
            Part(outlined(corner, outline, 0.012, 2), TRIM),
            Part(view.patch(oblong(*fog_at, 0.2, 0.1, 0.04), 1.5), TRIM),
            Part(view.patch(oval(0.06, 0.05, 8) + fog_at, 3), CHROME),
        ]
    )


def rear_end(spec: VehicleSpec, hull: Hull, finishes: Finishes) -> Parts:
    body, view = spec.body, Elevation(hull, X, Z)
    deck, (width, height) = float(deck_height(body, body.rear)), spec.styling.tail_lamp
    floor = body.sill + 0.09 * body.roundness
    ledge, top = float(lerp(floor, deck, 0.55)), deck - 0.06
    is_upright = height > width
    inner = body.half_width - width - 0.1 * body.roundness
    low = top - height
    lamp = [
        (0 if is_upright else 0.05, low + 0.02),
        (width + 0.03, low),
        (width + 0.08, top),
        (0, top),
    ]
    corner, outline = _on_corner(hull, -1, inner, fillet(lamp, 0.035, 3, closed=True))
    lid = inner - 0.02 if is_upright else body.half_width - 0.32
    foot = floor + 0.25 if spec.kind == "van" else ledge + 0.03
    shut = fillet([(-lid, deck), (-lid, foot), (lid, foot), (lid, deck)], 0.07, 3)
    plate_z = ledge + 0.13 if spec.seed % 3 else ledge - 0.1
    valance = 0.24 if spec.styling.has_cladding else 0.12
    skirt = oblong(0, floor + valance / 2, 1.76 * body.half_width, valance, 0.05)
    return [
        Part(view.line(shut, _GAP), SHADOW),
        Part(view.patch(skirt, 2), TRIM),
        Part(view.patch(oblong(0, plate_z + 0.008, 0.56, 0.15), 3), TRIM),
        Part(view.patch(oblong(0, plate_z, *_PLATE), 5), finishes.plate),
        Part(view.patch(oval(0.08, 0.07, 10) + [0, top - 0.03], 2), CHROME),
        *on_both_sides(
            [
                Part(corner.patch(outline, 2), finishes.tail_lamp),
                Part(outlined(corner, outline, 0.008, 3), TRIM),
                Part(view.patch(oblong(lid + 0.03, floor + 0.17, 0.17, 0.03), 4), REFLECTOR),
            ]
        ),
    ]


def right_side(spec: VehicleSpec, view: Elevation, finishes: Finishes) -> Parts:
    body = spec.body
    front_door = min(body.cowl - 0.08, body.axles[0] - body.wheel_radius - 0.14)
    foot = body.sill + 0.09
    if spec.kind == "truck":
        front_door = body.cowl - 0.15
    edges = () if spec.kind == "bus" else (front_door, *body.door_edges)
    if spec.kind == "van":
        edges = (*edges, edges[-1] - 1.25)
    parts = [Part(view.line(_shut_line(spec, y, foot), _GAP), SHADOW) for y in edges]
    parts += [part for y in edges[1:] for part in _handle(spec, view, y + 0.19, finishes)]
    clear = body.wheel_radius + ARCH_GAP + 0.01
    between = body.axles[0] - clear, max(body.axles[1] + clear, body.rear)
    if spec.styling.has_cladding:
        parts.append(Part(view.line([(y, foot - 0.02) for y in between], 0.12, 2), TRIM))
    else:
        parts.append(Part(view.line([(y, foot) for y in between], _GAP), SHADOW))
    repeater = oblong(front_door + 0.1, body.waist - 0.16, 0.06, 0.022, 0.008)
    return [*parts, Part(view.patch(repeater), AMBER), *_mirror(spec, finishes)]


def _shut_line(spec: VehicleSpec, y: float, foot: float) -> Array:
    """Down from the waist, and round the front of the rear wheel if that is in its way."""
    body = spec.body
    z = np.linspace(deck_height(body, y), foot, 10)
    reach = (body.wheel_radius + ARCH_GAP + 0.07) ** 2 - np.maximum(z - body.wheel_radius, 0) ** 2
    arch = np.where(reach > 0, body.axles[1] + np.sqrt(reach.clip(0)), -np.inf)
    line = np.column_stack([np.maximum(y, arch), z])
    return line[arch_distance(body, raised(line, 0)[:, [2, 0, 1]]) > 0]


def _handle(spec: VehicleSpec, view: Elevation, y: float, finishes: Finishes) -> Parts:
    z = float(deck_height(spec.body, y)) - 0.13
    bar = rounded_box([0.035, 0.19, 0.03], 0.012, 1).moved(view.points([y, z], 5))
    recess = Part(view.patch(oblong(y, z - 0.012, 0.12, 0.05, 0.02)), TRIM)
    if spec.styling.has_chrome or spec.styling.has_cladding:
        return [recess, Part(bar, CHROME if spec.styling.has_chrome else TRIM)]
    return [recess, Part(painted(bar, spec), finishes.paint)]


def _mirror(spec: VehicleSpec, finishes: Finishes) -> Parts:
    body = spec.body
    is_working = spec.kind in ("van", "truck", "bus")
    width, height = (0.15, 0.3) if is_working else (0.19, 0.125)
    head = rounded_box([width, 0.1, height], 0.045, 2)
    glass = fan(raised(oval(width - 0.03, height - 0.03, 12, 4), 0.052))
    arm = rod([(-0.2, 0.04, -height / 2 - 0.02), (0, 0, 0.02 - height / 2)], 0.022)
    parts = [
        Part(head, TRIM) if is_working else Part(head.tinted(spec.paint), finishes.paint),
        Part(glass.placed(Transform(rotation(X, np.pi / 2))), CHROME),
        Part(arm, TRIM),
    ]
    lift = 0.9 if spec.kind == "bus" else 0.05
    x = spec.width / 2 - width / 2
    return moved(parts, x, body.cowl - 0.3 * body.roundness, body.waist + lift + height / 2)


def lids(spec: VehicleSpec, hull: Hull) -> Parts:
    """The bonnet's shut lines, the scuttle below the windscreen, and a pickup's covered bed."""
    body, view = spec.body, Elevation(hull, X, Y, 0.1)
    if body.front - body.cowl < 0.4:
        return []
    edge, nose = body.half_width - 0.16, body.front - 0.2 * body.roundness
    right = np.array([(edge, body.cowl), (edge - 0.08, nose - 0.25), (0.35, nose - 0.02)])
    bonnet = fillet(np.vstack([right, right[::-1] * [-1, 1]]), 0.2)
    across = np.linspace(-1, 1, 9)
    scuttle = np.column_stack([edge * across, body.cowl + 0.24 * body.roundness * (1 - across**2)])
    parts = [Part(view.line(bonnet, _GAP), SHADOW), Part(view.line(scuttle, 0.13, 1.5), TRIM)]
    if spec.kind == "pickup":
        length = body.back - body.rear - 0.2
        bed = oblong(0, body.rear + 0.14 + length / 2, 2 * edge, length, 0.05)
        parts.append(Part(view.patch(bed, 3), TRIM))
    return parts
