"""What trucks, buses and traders' vans have that cars lack. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.decals import Elevation, Hull
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.vectors import X, Y, Z
from synthgen.surfaces.materials import Gloss, Metal, Part
from synthgen.worlds.car.kit import Parts, block, on_both_sides, rod
from synthgen.worlds.vehicles.finishes import SHADOW, TRIM, WINDOW, Finishes
from synthgen.worlds.vehicles.kit import oblong, outlined
from synthgen.worlds.vehicles.spec import VehicleSpec

_PANEL = Gloss((0.72, 0.72, 0.7), roughness=0.4)
_ALUMINIUM = Metal((0.45, 0.45, 0.46), roughness=0.45, metallic=0.6)
_BED = 1.0  # the height of a truck's floor


def working_parts(spec: VehicleSpec, shell: Mesh, finishes: Finishes) -> Parts:
    if spec.kind == "truck":
        return _cargo_box(spec, finishes) + _chassis(spec, finishes)
    if spec.kind == "bus":
        return _bus_fittings(spec, Hull(shell), finishes)
    return _van_panels(spec, Hull(shell), finishes) if spec.kind == "van" else []


def _van_panels(spec: VehicleSpec, hull: Hull, finishes: Finishes) -> Parts:
    """The gap between the back doors, rubbing strips, and a trader's name or a pressed panel."""
    body, side = spec.body, Elevation(hull, Y, Z, 0.15)
    gap = Elevation(hull, X, Z).line([(0, body.sill + 0.3), (0, body.roof - 0.15)], 0.014, 2)
    strip = side.line([(y, 0.86) for y in (body.rear + 0.45, body.cowl - 0.3)], 0.06, 2)
    parts = [Part(gap, SHADOW), *on_both_sides([Part(strip, TRIM)])]
    middle, level = (body.glass_end + body.rear) / 2, body.waist + 0.29
    if spec.seed % 3 and min(spec.paint) > 0.5:
        return parts + _lettering(hull, middle, level, 1.7, finishes)
    panel = oblong(middle + 0.05, level, body.glass_end - body.rear - 0.6, 0.38, 0.08)
    return parts + on_both_sides([Part(outlined(side, panel, 0.008), SHADOW)])


def _lettering(hull: Hull, y: float, z: float, width: float, finishes: Finishes) -> Parts:
    return [
        Part(
            Elevation(hull, side * Y, Z, 0.2).patch(oblong(side * y, z, width, width / 5), 1.5),
            finishes.lettering,
        )
        for side in (1, -1)
    ]


def _cargo_box(spec: VehicleSpec, finishes: Finishes) -> Parts:
    body = spec.body
    half, rear, front, top = body.half_width + 0.08, -body.front, body.rear - 0.08, body.roof + 0.7
    box = block([-half, rear + 0.04, _BED], [half, front, top], 0.02)
    rails = [
        *(
            block([half - 0.05, rear, z], [half + 0.012, front, z + 0.1], 0.01)
            for z in (_BED, top - 0.09)
        ),
        *(
            block([half - 0.08, y, _BED], [half + 0.012, y + 0.09, top], 0.01)
            for y in (rear, front - 0.08)
        ),
        rod([(0.3, rear + 0.02, _BED), (0.3, rear + 0.02, top)], 0.016, X),
    ]
    hull = Hull(box)
    seam = Elevation(hull, X, Z, 1).line([(0, _BED), (0, top)], 0.025)
    return [
        Part(box, _PANEL),
        Part(seam, SHADOW),
        *on_both_sides([Part(join(*rails), _ALUMINIUM)]),
        *_lettering(hull, (front + rear) / 2, _BED + 1.3, 0.75 * (front - rear), finishes),
    ]


def _chassis(spec: VehicleSpec, finishes: Finishes) -> Parts:
    body = spec.body
    half, rear, axle = body.half_width, -body.front, body.axles[1]
    guards = [
        block([half - 0.04, axle + 0.7, z], [half, body.rear - 0.2, z + 0.08], 0.01)
        for z in (0.42, 0.68)
    ]
    dark = [
        block([0, rear + 0.2, 0.5], [0.5, body.rear + 0.2, _BED], 0.02),
        block([0.4, body.rear - 1.4, 0.42], [half - 0.08, body.rear - 0.3, 0.9], 0.08),
        block([0.5, axle - 0.56, 0.25], [half, axle - 0.53, _BED], 0.01),
        block([0, rear + 0.06, 0.45], [half, rear + 0.16, 0.57], 0.01),
        block([0, axle - 0.1, 0.3], [half - 0.2, axle + 0.1, 0.55], 0.05),
    ]
    board = block([-half, rear + 0.08, 0.68], [half, rear + 0.14, 0.9], 0.01)
    view = Elevation(Hull(board), X, Z, 0.5)
    lamp = Part(view.patch(oblong(half - 0.24, 0.79, 0.36, 0.13)), finishes.tail_lamp)
    return [
        Part(board, TRIM),
        Part(view.patch(oblong(0, 0.79, 0.52, 0.115)), finishes.plate),
        *on_both_sides([Part(join(*guards), _ALUMINIUM), Part(join(*dark), TRIM), lamp]),
    ]


def _bus_fittings(spec: VehicleSpec, hull: Hull, finishes: Finishes) -> Parts:
    """Doors on the right, a stripe above the windows, a poster, and the air conditioner."""
    body, side = spec.body, Elevation(hull, Y, Z, 0.2)
    parts = []
    for y in (body.front - 1.15, body.axles[1] + 1.7):
        parts.append(Part(side.patch(oblong(y, 1.47, 1.3, 2.2), 5), TRIM))
        leaves = (side.patch(oblong(y + by, 1.5, 0.52, 2.0, 0.05), 8) for by in (-0.31, 0.31))
        parts.append(Part(join(*leaves), WINDOW))
    ends = np.array([body.rear + 0.3, body.front - 0.7])
    stripes = [
        Elevation(hull, Y, Z, 0.5).line([(y, z) for y in ends], 0.14, 1.5)
        for z in (body.waist - 0.09, body.waist + 1.48)
    ]
    cooler = block([-0.85, -1.0, body.roof - 0.05], [0.85, 1.6, body.roof + 0.22], 0.1)
    back = Elevation(hull, X, Z, 0.15)
    return [
        *parts,
        Part(back.patch(oblong(0, body.waist + 0.33, 1.7, 0.4), 2), finishes.grille),
        Part(back.patch(oblong(0, body.roof - 0.27, 1.0, 0.2), 2), finishes.destination),
        *on_both_sides([Part(join(*stripes), finishes.livery)]),
        *_lettering(hull, body.axles[0] - 1.9, 0.78, 2.0, finishes),
        Part(cooler, _PANEL),
    ]
