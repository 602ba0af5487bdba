"""The headliner and what hangs from it. Sizes were chosen by eye."""

from functools import partial

import numpy as np

from synthgen.geometry.curves import densify, fillet, inset, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.shapes import fan, loft, pillow, sweep
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, X, Y, Z, lerp
from synthgen.surfaces.materials import Glass, Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import LENS, SEAL, Finishes
from synthgen.worlds.car.kit import Parts, moved, on_both_sides, placed, rod, warped
from synthgen.worlds.car.spec import CarSpec, Package

_SUNROOF_HALF_WIDTH = 0.34
_SUNROOF_REAR = -0.25


def build_headliner(spec: CarSpec, finishes: Finishes) -> Parts:
    package = spec.package
    hung = [*on_both_sides(_visor(package, finishes)), *_lamps(package, finishes)]
    if spec.has_sunroof:
        hung += _sunroof_frame(package, finishes)
    handles = [_grab_handle(package, finishes, 0.0)]
    if spec.doors == 2:
        handles.append(_grab_handle(package, finishes, 0.08 - package.row_spacing))
    return [
        _lining(spec, finishes),
        *warped(hung, partial(_onto_ceiling, package)),
        *on_both_sides([part for handle in handles for part in handle]),
    ]


def build_sunroof_glass(spec: CarSpec) -> Parts:
    if not spec.has_sunroof:
        return []
    glass = Part(fan(raised(_sunroof(spec.package), -0.05)), Glass((0.3, 0.33, 0.33)))
    return warped([glass], partial(_onto_ceiling, spec.package))


def _onto_ceiling(package: Package, points: Array) -> Array:
    """z becomes the distance below the lining."""
    x, y, drop = points.T
    return xyz(x, y, stations.ceiling(package, x, y) - drop)


def _sunroof_front(package: Package) -> float:
    return package.header - 0.24


def _lining(spec: CarSpec, finishes: Finishes) -> Part:
    """It curls down onto the side walls, and up to the windscreen."""
    package = spec.package
    edge, front = float(stations.side_wall(package, package.roof)), _sunroof_front(package)
    flat = np.append(np.linspace(0, _SUNROOF_HALF_WIDTH, 4), np.linspace(0.4, edge - 0.06, 4))
    cove = np.array([(-0.025, 0.003), (0.005, 0.012), (0.03, 0.028), (0.048, 0.05), (0.09, 0.055)])
    half = np.append(flat, edge + cove[:, 0])
    x, sag = np.append(-half[:0:-1], half), np.append(0 * flat, cove[:, 1])
    stops = [[package.tail + package.tail_rake - 0.12], [_SUNROOF_REAR], [front], [package.header]]
    y = densify(stops, 0.09)
    bow = stations.ROOF_BOW * (1 - np.minimum(np.abs(x) / edge, 1) ** 2)
    y = np.vstack([y + 0 * x, package.header + bow + [[0.02], [0.045], [0.055]]])
    lip = np.append(np.zeros(len(y) - 2), [0.008, 0.045])[:, None]
    z = stations.ceiling(package, np.clip(x, -edge, edge), y) - np.append(sag[:0:-1], sag) + lip
    lining = loft(xyz(x, y, z))
    if spec.has_sunroof:
        across, along, _ = lining.vertices[lining.faces].mean(axis=1).T
        is_open = (abs(across) < _SUNROOF_HALF_WIDTH) & (along > _SUNROOF_REAR) & (along < front)
        lining = lining.subset(~is_open)[0]
    return Part(lining, finishes.lining)


def _sunroof(package: Package) -> Array:
    front = _sunroof_front(package)
    outline = rounded_rectangle(2 * _SUNROOF_HALF_WIDTH - 0.02, front - _SUNROOF_REAR - 0.02, 0.06)
    return densify(outline + np.array([0, (front + _SUNROOF_REAR) / 2]), 0.12, closed=True)


def _sunroof_frame(package: Package, finishes: Finishes) -> Parts:
    opening = _sunroof(package)
    rings = ((0.055, -0.002), (0.04, 0.003), (0.01, 0.003), (0, -0.006), (0, -0.03))
    return [
        Part(loft([raised(inset(opening, -out), z) for out, z in rings], True), finishes.lining),
        Part(loft([raised(opening, -0.03), raised(opening, -0.05)], True), SEAL),
    ]


def _visor(package: Package, finishes: Finishes) -> Parts:
    outer = 0.075 - float(stations.side_wall(package, package.roof))
    inner, front = max(outer + 0.36, -0.2), package.header + 0.015
    corners = [(outer, front - 0.15), (inner, front - 0.14), (inner, front + 0.025), (outer, front)]
    outline = densify(fillet(corners, 0.035, closed=True), 0.07, closed=True)
    hinge = rod(
        xyz(
            np.linspace(outer + 0.01, inner - 0.03, 4),
            np.linspace(front + 0.004, front + 0.03, 4),
            0.01,
        ),
        0.005,
    )
    mount = fittings.plate(0.04, 0.035, 0.02, finishes.pillar)
    return [
        Part(pillow(outline, 0.022, 5).moved([0, 0, 0.015]).tinted(0.94), finishes.lining),
        Part(fan(raised(inset(outline, -0.004), 0.003)).tinted(0.45), finishes.lining),
        Part(hinge, finishes.pillar),
        *moved([mount], outer + 0.015, front + 0.008),
        *moved([mount], inner - 0.04, front + 0.03),
    ]


def _lamps(package: Package, finishes: Finishes) -> Parts:
    parts = [
        fittings.plate(0.17, 0.13, 0.016, finishes.pillar, 0.03),
        *on_both_sides(moved([fittings.plate(0.058, 0.05, 0.003, LENS)], 0.038, -0.022, 0.016)),
        *moved(fittings.buttons(3, 0.1, 0.02, finishes), y=0.03, z=0.016),
    ]
    return moved(parts, y=stations.dome_lamp(package)[1])


def _grab_handle(package: Package, finishes: Finishes, y: float) -> Parts:
    edge = float(stations.side_wall(package, package.roof))
    bar = fillet(
        [(-0.1, 0, -0.005), (-0.085, -0.018, 0.026), (0.085, -0.018, 0.026), (0.1, 0, -0.005)],
        0.025,
    )
    foot = fittings.plate(0.04, 0.032, 0.012, finishes.pillar)
    parts = [
        Part(sweep(bar, oval(0.02, 0.013, 8, 3), Y).tinted(0.85), finishes.pillar),
        Part(fan(raised(oval(0.25, 0.05, 16, 4) - [0, 0.006], 0.003)).tinted(0.6), finishes.lining),
        *on_both_sides(moved([foot], 0.098)),
    ]
    height = float(stations.ceiling(package, edge, y)) - 0.008
    return placed(parts, Transform.at([0.008 - edge, y, height], basis(lerp(X, -Z, 0.62), Y)))
