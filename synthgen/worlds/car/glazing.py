"""The windows, their frames and the pillars between them. Sizes were chosen by eye.

A wall above the waist is divided into bays. Each is a quadrilateral that is skinned inwards to
the rounded window in it, so that pillars flow into the roof and no gap can open between them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from synthgen.geometry.curves import densify, fillet, inset, oval, raised, spline, xyz
from synthgen.geometry.shapes import extrude, fan, loft, sweep
from synthgen.geometry.vectors import Array, X, lerp, smoothstep
from synthgen.surfaces.materials import Opaque, Part
from synthgen.worlds.car import stations
from synthgen.worlds.car.finishes import BLACK, GLASS, SEAL, Finishes
from synthgen.worlds.car.kit import Parts, on_both_sides, shaded_loft, warped
from synthgen.worlds.car.spec import CarSpec, Package

# Rings from a bay's edge to its glass: how far outside the glass, and how far into the cabin.
_TRIM = ((0.05, -0.012), (0.038, -0.015), (0.031, -0.026))
_SEAL = (
    (0.033, -0.022),
    (0.026, -0.019),
    (0.02, -0.026),
    (0.019, -0.04),
    (0.005, -0.044),
    (0, -0.058),
)
_B_POST = stations.B_PILLAR - np.array([0, 0.06])  # at the waist and at the roof


@dataclass(frozen=True)
class Glazing:
    frames: Parts
    panes: Parts


def build_glazing(spec: CarSpec, finishes: Finishes) -> Glazing:
    package = spec.package
    side, rear = _side(spec, finishes), _rear(spec, finishes)
    foot = _post(package, _B_POST, package.floor, package.waist - 0.01, finishes.lower)
    pillars = [_a_pillar(package, finishes), *warped([foot], partial(stations.onto_wall, package))]
    screen = _windscreen(package)
    return Glazing(
        on_both_sides(side.frames + pillars) + rear.frames + screen.frames,
        on_both_sides(side.panes) + rear.panes + screen.panes,
    )


def _bay(bay: Array, window: Array, radii: list[float], finishes: Finishes) -> Glazing:
    """Both have (4, 2) corners, anticlockwise."""
    outlines = np.hstack([fillet(bay, 0, 6, closed=True), fillet(window, radii, 6, closed=True)])
    edge, glass = np.hsplit(densify(outlines, 0.16, closed=True), 2)
    trim, seal = ([raised(inset(glass, -out), z) for out, z in rings] for rings in (_TRIM, _SEAL))
    surround = shaded_loft([raised(edge, -0.012), *trim], np.c_[[1, 1, 0.95, 0.6]], closed=True)
    frames = [Part(surround, finishes.pillar), Part(loft(seal, closed=True), SEAL)]
    return Glazing(frames, [Part(fan(seal[-1]), GLASS)])


def _blank_bay(bay: Array, finishes: Finishes) -> Glazing:
    rise = np.linspace(0, 1, 8)[:, None, None]
    return Glazing(
        [Part(loft(raised(lerp(bay[:2], bay[:1:-1], rise), -0.012)), finishes.pillar)], []
    )


def _bent(bays: list[Glazing], warp: Callable[[Array], Array]) -> Glazing:
    return Glazing(
        warped([part for bay in bays for part in bay.frames], warp),
        warped([part for bay in bays for part in bay.panes], warp),
    )


def _quad(package: Package, rear: Array, front: Array, low: float, high: float) -> Array:
    """Between two posts, each given by its place at the waist and at the roof."""
    shares = (np.array([low, high]) - package.waist) / (package.roof - package.waist)
    back, ahead = (lerp(post[0], post[1], shares) for post in (rear, front))
    return np.array([(back[0], low), (ahead[0], low), (ahead[1], high), (back[1], high)])


def _side(spec: CarSpec, finishes: Finishes) -> Glazing:
    package = spec.package
    a = np.array([package.cowl, package.header])
    b = _B_POST
    c = -package.row_spacing - np.array([0.31, 0.25])
    d = package.tail + np.array([0, package.tail_rake])
    bounds = partial(_quad, package, low=package.waist - 0.11, high=package.roof)
    window = partial(_quad, package, low=package.waist - 0.04, high=package.roof - 0.125)
    radii = [0.02, 0.02, 0.06, 0.06]
    bays = [_bay(bounds(b, a), window(b + 0.075, a - 0.115), [0.02, 0.02, 0.2, 0.055], finishes)]
    if spec.kind == "van":
        bays.append(_blank_bay(bounds(d, b), finishes))
    elif package.row_spacing and d[1] < c[1] - 0.4:
        bays.append(_bay(bounds(c, b), window(c + 0.07, b - 0.075), radii, finishes))
        bays.append(_bay(bounds(d, c), window(d + 0.16, c - 0.07), radii, finishes))
        bays.append(
            Glazing([_post(package, c, package.waist - 0.04, package.roof, finishes.pillar)], [])
        )
    else:
        rear = np.maximum(d + 0.2, c - 0.08 if package.row_spacing else d)
        bays.append(_bay(bounds(d, b), window(rear, b - 0.075), [0.02, 0.02, 0.06, 0.16], finishes))
    bays.append(
        Glazing(
            [
                _mirror_sail(package, a),
                _post(package, b, package.waist - 0.01, package.roof, finishes.pillar),
            ],
            [],
        )
    )
    # The frames end inside the top of the door cards.
    lowest = (-np.inf, package.waist - 0.045, -np.inf)
    return _bent(bays, lambda points: stations.onto_wall(package, np.maximum(points, lowest)))


def _mirror_sail(package: Package, a_pillar: Array) -> Part:
    """Fills the front corner of the door's window."""
    low, (base, tip) = package.waist - 0.02, lerp(a_pillar[0], a_pillar[1], [-0.04, 0.3]) - 0.08
    top = float(lerp(package.waist, package.roof, 0.3))
    outline = fillet([(tip - 0.025, low), (base, low), (tip, top)], 0.012, closed=True)
    return Part(extrude(outline, 0.03, 0.006).moved([0, 0, -0.056]), BLACK)


def _rear(spec: CarSpec, finishes: Finishes) -> Glazing:
    """A van's is a bulkhead."""
    package = spec.package
    half = np.full(2, package.half_width + 0.04)
    bounds = _quad(package, -half, half, package.waist - 0.11, package.roof)
    window = _quad(package, 0.2 - half, half - 0.2, package.waist + 0.05, package.roof - 0.11)
    is_solid = spec.kind == "van"
    bay = _blank_bay(bounds, finishes) if is_solid else _bay(bounds, window, [0.07] * 4, finishes)

    def onto_tail(points: Array) -> Array:
        x, z, depth = points.T
        y = package.tail + package.tail_rake * stations.rise(package, z)
        x = x * stations.side_wall(package, z) / package.half_width
        return xyz(x, y + depth + 0.02, stations.under_roof(package, y, z))

    return _bent([bay], onto_tail)


def _windscreen(package: Package) -> Glazing:
    across, up = np.linspace(-1, 1, 13), np.array([-0.04, 0.1, 0.3, 0.5, 0.7, 0.85, 1.0])[:, None]
    glass = stations.windscreen(package, across, up)
    frit = stations.windscreen(package, across, np.array([[0.9], [1.0]])) - [0, 0.002, 0.002]
    return Glazing([Part(loft(frit), SEAL)], [Part(loft(glass), GLASS)])


def _a_pillar(package: Package, finishes: Finishes) -> Part:
    """Its top bends back and sinks into the lining."""
    up = np.array([-0.15, 0.15, 0.45, 0.72])
    height = lerp(package.waist, package.roof, up)
    straight = xyz(lerp(package.cowl, package.header, up) - 0.03, height, -0.012)
    bend = [
        (package.header + 0.015, package.roof - 0.055, -0.004),
        (package.header - 0.2, package.roof - 0.035, -0.01),
    ]
    path = stations.onto_wall(package, spline([*straight, *bend], 18))
    girth = np.interp(np.linspace(0, 1, 18), [0, 0.3, 0.8, 1], [1.25, 1, 0.95, 0.6])[:, None]
    return Part(sweep(path, oval(0.075, 0.066, 14, 2.6), X, girth), finishes.pillar)


def _post(package: Package, place: Array, low: float, high: float, material: Opaque) -> Part:
    """A length of a pillar's trim, which flares into the lining and into the sill."""
    across = np.array([-1, -0.93, -0.7, -0.3, 0.3, 0.7, 0.93, 1])
    bulge, z = (1 - across**4) ** 0.6, np.linspace(low, high, 11)[:, None]
    flare = smoothstep(package.roof - 0.22, package.roof - 0.02, z) ** 2
    skirt = smoothstep(package.floor + 0.3, package.floor, z) ** 2
    half = 0.052 + 0.016 * smoothstep(0.6, 0.35, z) + 0.045 * flare + 0.07 * skirt
    middle = lerp(place[0], place[1], stations.rise(package, z).clip(0))
    trim = xyz(middle + half * across, z, bulge * (0.034 + 0.03 * skirt) - 0.02)
    return Part(shaded_loft(trim, lerp(0.55, 1, bulge)), material)
