"""The steering wheel and the pedals. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import fillet, oval, raised, spline, xyz
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import loft, panel, pillow, sweep
from synthgen.geometry.vectors import Array, X, Z, smoothstep
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, BLACK_GLOSS, BUTTON, SATIN, SEAL, Finishes
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.kit import Parts, moved, on_both_sides, placed, rod, warped
from synthgen.worlds.car.spec import CarSpec, WheelSpec

_DISH = 0.022  # how far the spokes' roots lie behind the rim
_KNEE_ROOM = (-np.inf, -np.inf, 0.245)  # the column is pared away below this


def build_wheel(spec: CarSpec, finishes: Finishes, adjustment: Adjustment) -> Parts:
    wheel = spec.wheel

    def dished(points: Array) -> Array:
        radius = np.hypot(points[:, 0], points[:, 1])
        return points - np.outer(_DISH * smoothstep(wheel.radius + 0.03, 0.03, radius), Z)

    parts = [
        _rim(wheel, finishes),
        *_hub(wheel, finishes),
        *warped(_side_spokes(wheel, finishes) + _lower_spokes(wheel, finishes), dished),
    ]
    return placed(parts, stations.wheel_frame(spec.package, adjustment))


def build_column(spec: CarSpec, finishes: Finishes, adjustment: Adjustment) -> Parts:
    column = placed(_column(finishes), stations.wheel_frame(spec.package, adjustment))
    return warped(column, lambda points: np.maximum(points, _KNEE_ROOM))


def _rim(wheel: WheelSpec, finishes: Finishes) -> Part:
    circle = raised(oval(2 * wheel.radius, 2 * wheel.radius, 56), 0)
    return Part(sweep(circle, oval(2, 2, 12), scale=wheel.grip_radius, looped=True), finishes.hide)


def _hub(wheel: WheelSpec, finishes: Finishes) -> Parts:
    outline = oval(0.14, 0.128, 28, wheel.hub_squareness)
    outline[:, 0] *= 1 + 1.1 * (wheel.hub_squareness - 2) * outline[:, 1]
    boss = [
        raised(outline * scale, z) for scale, z in ((1.07, -0.012), (1.05, -0.045), (0.7, -0.085))
    ]
    badge = oval(0.03, 0.022, 16)
    parts = [
        Part(pillow(outline, 0.05, 3.4, 12).moved([0, 0, -0.014]), finishes.upper),
        Part(loft(boss, closed=True, capped=True), BLACK),
        *moved([fittings.bezel(badge, 0.004, 0.003, SATIN)], z=0.011),
        Part(pillow(0.6 * badge, 0.004, steps=4).moved([0, 0, 0.011]), SATIN),
    ]
    return moved(parts, y=-0.012)


def _side_spokes(wheel: WheelSpec, finishes: Finishes) -> Parts:
    """They meet the rim just below the horizontal, which leaves its upper half to the hands."""
    x = np.array([0.05, 0.09, 0.125, wheel.radius - 0.024, wheel.radius - 0.005])
    path = xyz(x, [-0.006, -0.012, -0.02, -0.026, -0.03], -0.003)
    widths = [(1, width) for width in (0.075, 0.06, 0.046, 0.036, 0.05)]
    parts = [Part(sweep(path, oval(0.022, 1, 12, 4), scale=widths), finishes.hide)]
    trim = spline([(0.145, -0.042, 0.006), (0.1, -0.042, 0.008), (0.06, -0.056, 0.008)], 6)
    parts.append(Part(rod(trim, 0.004), finishes.accent))
    if wheel.has_buttons:
        for y in (-0.005, -0.023):
            parts += moved(fittings.buttons(2, 0.042, 0.015, finishes), 0.101, y, 0.008)
    return on_both_sides(parts)


def _lower_spokes(wheel: WheelSpec, finishes: Finishes) -> Parts:
    angle, root = (0.07, 0.024) if wheel.spokes == 3 else (0.62, 0.035)
    tip = wheel.radius * np.array([np.sin(angle), -np.cos(angle), 0])
    path = np.linspace([root, -0.055, -0.003], tip, 5)
    spoke = sweep(path, oval(0.02, 0.03, 12, 4), scale=[(1, w) for w in (1.5, 1.15, 1, 0.95, 1.3)])
    inlay = sweep(path[:4] + 0.009 * Z, oval(0.005, 0.014, 8, 4), capped=True)
    return on_both_sides([Part(spoke, finishes.hide), Part(inlay, finishes.accent)])


def _column(finishes: Finishes) -> Parts:
    outline = oval(0.125, 0.11, 20, 3.5) - [0, 0.004]
    rings = ((0.6, -0.075), (0.92, -0.082), (1, -0.1), (1.04, -0.15), (1.06, -0.2), (1.06, -0.38))
    shroud = loft([raised(outline * scale, z) for scale, z in rings], closed=True, capped=True)
    along = np.array([0, 0.15, 0.55, 0.62, 0.95, 1])[:, None]
    path = [0.055, 0, -0.125] + along * [0.125, 0.014, 0.025]
    stalk = rod(path, [0.014, 0.007, 0.007, 0.011, 0.012, 0.008])
    band = rod(path[3] + np.outer([0.25, 0.33], path[4] - path[3]), 0.0122)
    return [Part(shroud, finishes.upper), *on_both_sides([Part(stalk, BLACK), Part(band, SATIN)])]


def build_pedals(spec: CarSpec) -> Parts:
    is_manual = spec.gearbox == "manual"
    brake = _pedal(0.06 if is_manual else 0.095, 0.055)
    rest = fittings.plate(0.085, 0.22, 0.06, BLACK, 0.014)
    parts = [
        *placed(_pedal(0.045, 0.11), stations.accelerator_frame(spec)),
        *placed(brake, stations.pedal_frame(spec, 0.03)),
        *placed([*moved([rest], z=-0.061), _tread(0.06, 0.18)], stations.footrest_frame(spec)),
    ]
    return parts + (placed(brake, stations.pedal_frame(spec, -0.09)) if is_manual else [])


def _pedal(width: float, height: float) -> Parts:
    arm = fillet([(0, 0, -0.012), (0, 0.03, -0.07), (0, 0.26, -0.17)], 0.05)
    return [
        *moved([fittings.plate(width, height, 0.014, SEAL)], z=-0.015),
        _tread(width - 0.014, height - 0.02),
        Part(sweep(arm, oval(0.01, 0.024, 8, 4), X), BLACK_GLOSS),
    ]


def _tread(width: float, height: float) -> Part:
    levels = np.linspace(-height / 2, height / 2, 2 * round(height / 0.036) + 1)
    return Part(join(*(panel(width, 0.006).moved([0, y, 0]) for y in levels)), BUTTON)
