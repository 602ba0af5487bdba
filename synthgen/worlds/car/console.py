"""The console between the front seats, and the gear lever on it. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import densify, fillet, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.shapes import loft, pillow, revolve, sweep
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import X, Y, lerp, smoothstep
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, BLACK_GLOSS, SATIN, Finishes
from synthgen.worlds.car.kit import Parts, block, moved, on_both_sides, placed, rod, shaded_loft
from synthgen.worlds.car.spec import CarSpec

_PLATE = 0.004  # the thickness of the trim on top


def build_console(spec: CarSpec, finishes: Finishes) -> Parts:
    parts = _body(spec, finishes) + _top(spec, finishes)
    if spec.has_armrest:
        parts += _armrest(spec, finishes)
    if spec.has_handbrake:
        parts += _handbrake(spec, finishes)
    return parts


def _deck(spec: CarSpec) -> float:
    return spec.gear_knob[1] - (0.16 if spec.gearbox == "manual" else 0.125)


def _rear(spec: CarSpec) -> float:
    """A van has a way through between its seats."""
    return 0.2 if spec.kind == "van" else -0.4


def _body(spec: CarSpec, finishes: Finishes) -> Parts:
    package, deck, rear = spec.package, _deck(spec), _rear(spec)
    half, floor = package.console_half_width, package.floor - 0.02
    foot = stations.fascia_frame(package, 0, 0.25, 0.012).translation[1:]
    corners = [
        (rear - 0.03, floor),
        (rear, deck),
        (foot[0] - 0.07, deck),
        foot,
        (package.firewall, 0.25),
    ]
    spine = densify(fillet(corners, [0, 0.04, 0.07, 0.005, 0], 5), 0.12)
    y, top = spine.T[..., None]
    # From the floor, up one side and over to the middle.
    inward = np.array([0.012, 0.01, 0.006, 0.008, 0, 0, 0.004, 0.014, 0.024, half])
    below = np.array([1, 0.14, 0.062, 0.058, 0.052, 0.016, 0.005, 0, 0, 0])
    sections = xyz(inward - half, y, np.maximum(top - below, floor))
    side = shaded_loft(sections[:, :4], [0.45, 0.95, 1, 0.3])
    ramp = placed(_cubby(half, finishes), _ramp_frame(corners[2], foot))
    return ramp + on_both_sides(
        [Part(side, finishes.lower), Part(loft(sections[:, 3:]), finishes.lower)]
    )


def _ramp_frame(low: tuple[float, float], high: tuple[float, float]) -> Transform:
    run, rise = np.subtract(high, low)
    return stations.facing_back([0, *lerp(low, high, 0.62)], np.arctan2(run, rise))


def _cubby(half: float, finishes: Finishes) -> Parts:
    width = min(2 * half - 0.045, 0.2)
    return [
        *moved(fittings.recess(rounded_rectangle(width, 0.055, 0.012), BLACK), y=-0.012),
        *moved(fittings.buttons(4, width, 0.016, finishes), y=0.04),
    ]


def _top(spec: CarSpec, finishes: Finishes) -> Parts:
    half, (lever_x, lever_y, _) = spec.package.console_half_width, stations.gear_knob(spec)
    start, end = max(_rear(spec) + 0.04, 0.02), lever_y + 0.09
    trim = fittings.plate(2 * half - 0.03, end - start, _PLATE, finishes.accent, 0.02)
    cup = fittings.recess(oval(0.068, 0.068, 20), BLACK, 0.005)
    if spec.kind == "van":
        cups = [(0.04, lever_y - 0.02), (0.13, lever_y - 0.02)]
    elif half > 0.125:
        cups = [(-0.045, 0.15), (0.045, 0.15)]
    else:
        cups = [(half / 2 - 0.03, 0.19), (half / 2 - 0.03, 0.105)]
    surround = fittings.recess(rounded_rectangle(0.085, 0.125, 0.025), SATIN, 0.006)
    parts = [
        *moved([trim], y=(start + end) / 2),
        *moved(surround, lever_x, lever_y + 0.01, _PLATE),
        *(part for x, y in cups for part in moved(cup, x, y, _PLATE)),
    ]
    return moved(parts, z=_deck(spec))


def _armrest(spec: CarSpec, finishes: Finishes) -> Parts:
    half = spec.package.console_half_width - 0.004
    box = block([0.004 - half, -0.385, _deck(spec) - 0.05], [half - 0.004, -0.03, 0.092], 0.02)
    lid = pillow(densify(rounded_rectangle(2 * half, 0.385, 0.045, 5), 0.1, True), 0.05, 5, 12)
    return [Part(box, finishes.lower), Part(lid.moved([0, -0.2, 0.108]), finishes.cover)]


def _handbrake(spec: CarSpec, finishes: Finishes) -> Parts:
    base = spec.package.floor + 0.12 if spec.kind == "van" else _deck(spec)
    x = 0.03 - spec.package.console_half_width
    along = np.array([0, 0.2, 0.45, 0.5, 0.75, 0.97, 1])[:, None]
    path = [x, -0.03, base - 0.01] + along * [0, 0.21, 0.06]
    heights = [(1.2, 2.2), (1.1, 1.7), (0.8, 0.9), (1, 1.05), (1.05, 1.15), (1, 1), (0.7, 0.7)]
    parts = [
        Part(sweep(path, oval(0.028, 0.028, 10, 2.6), X, heights, capped=True), finishes.hide),
        Part(rod([path[-1], path[-1] + [0, 0.01, 0.003]], 0.007), SATIN),
    ]
    if spec.kind == "van":
        mount = block(
            [x - 0.025, -0.12, spec.package.floor - 0.02], [x + 0.04, 0.08, base + 0.01], 0.02
        )
        parts.append(Part(mount, BLACK))
    return parts


def build_gear_lever(spec: CarSpec, finishes: Finishes) -> Parts:
    knob, radius = stations.gear_knob(spec), stations.KNOB_RADIUS
    drop = knob[2] - _deck(spec) - _PLATE
    arc = np.linspace(-0.7, 1.0, 7)
    ball = radius * np.column_stack([np.cos(arc), np.sin(arc)])
    collar = [(0.011, -0.062), (0.014, -0.058), (0.014, -0.05), (0.011, -0.046)]
    parts = [
        Part(revolve([(0.011, -0.05), (0.013, -0.032), *ball], 16), finishes.hide),
        Part(revolve([ball[-1], (0.008, radius - 0.001), (0, radius)], 16), SATIN),
        Part(revolve(collar, 12), SATIN),
        _gaiter(drop, finishes),
    ]
    if spec.gearbox == "automatic":
        release = pillow(oval(0.016, 0.026, 10), 0.01, steps=4)
        gate = placed(
            fittings.buttons(4, 0.085, 0.012, finishes),
            Transform.at([0.033, 0.01, 0.006 - drop], basis([0, 0, 1], Y)),
        )
        parts += [
            Part(release.placed(stations.facing_back([0, 0.021, -0.006], 0)), BLACK_GLOSS),
            *gate,
        ]
    return moved(parts, *knob)


def _gaiter(drop: float, finishes: Finishes) -> Part:
    up = np.linspace(0, 1, 11)[:, None]
    angle = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    folds = np.sin(11 * up + 2 * np.sin(2 * angle) + np.cos(5 * angle)) * smoothstep(
        0.5, 0.3, abs(up - 0.5)
    )
    base = oval(0.082, 0.12, 24, 3.5) + np.array([0, 0.01])
    rings = lerp(base, oval(0.022, 0.022, 24), up[..., None] ** 0.8) * (1 + 0.1 * folds[..., None])
    gaiter = shaded_loft(raised(rings, lerp(-drop, -0.058, up)), 0.8 + 0.3 * folds, closed=True)
    return Part(gaiter, finishes.hide)
