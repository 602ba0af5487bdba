"""The dashboard, with its instruments and controls. Sizes were chosen by eye."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import fillet, inset, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.shapes import fan, loft, panel
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, BLACK_GLOSS, RED, SATIN, Finishes
from synthgen.worlds.car.kit import Parts, moved, on_both_sides, placed, shaded_loft
from synthgen.worlds.car.screens import paint_centre_screen, paint_cluster
from synthgen.worlds.car.spec import CarSpec, Package
from synthgen.worlds.car.stations import DASHBOARD_TOP, FASCIA_LEAN, STACK_DEPTH, fascia_frame

_WAISTLINE = 0.322  # the height at which the lower colour ends and the accent begins


def build_dashboard(spec: CarSpec, finishes: Finishes) -> Parts:
    package = spec.package
    outer_vent = fittings.vent(spec.dashboard.vents, 0.095, 0.058)
    return [
        *_body(spec, finishes),
        *_binnacle(spec, finishes),
        *_stack(spec, finishes),
        *_screen(spec),
        *_glovebox(package, finishes),
        *on_both_sides(
            placed(outer_vent, fascia_frame(package, 0.1 - package.half_width, 0.39, 0.006))
        ),
        *placed(
            fittings.knob(0.018, finishes), fascia_frame(package, 0.11 - package.half_width, 0.29)
        ),
        *_demisters(package),
    ]


def _body(spec: CarSpec, finishes: Finishes) -> Parts:
    """Four bands from the firewall round to the windscreen, and a cap on each end."""
    package = spec.package
    half, driver = package.half_width + 0.02, -package.seat_offset
    round_cluster = driver + np.array([-0.165, -0.15, 0.15, 0.165])
    x = np.sort(np.append(np.linspace(-half, half, 25), round_cluster))[:, None]
    low, high = _WAISTLINE, _WAISTLINE + spec.dashboard.accent_height
    lower = _underside(package, x)
    strip = _band(
        package, x, [(-0.005, low), (0.005, low + 0.003), (0.006, high - 0.004), (-0.002, high)]
    )
    face = _band(package, x, [(-0.002, high), (0, high + 0.005), (0, 0.405), (-0.004, 0.43)])
    top = np.hstack([_top(package, x), lower[:, :1]])
    ends = np.hstack([lower, strip, face, top])[[0, -1]]
    return [
        Part(shaded_loft(lower, smoothstep(-0.05, 0.22, lower[..., 2])), finishes.lower),
        Part(loft(strip), finishes.accent),
        Part(shaded_loft(face, [0.4, 1, 0.9, 0.4]), finishes.upper),
        Part(loft(top), finishes.upper),
        *(Part(fan(end), finishes.upper) for end in ends),
    ]


def _band(package: Package, x: Array, profile: ArrayLike) -> Array:
    """Carries points, each how far out of the fascia and how high, across the car."""
    out, z = np.moveaxis(np.asarray(profile), -1, 0)
    y = package.fascia + (z - 0.35) * np.tan(FASCIA_LEAN) - out
    # The cluster is sunk into the face, to leave room for fingers behind the wheel.
    sunk = 0.06 * smoothstep(0.165, 0.15, np.abs(x + package.seat_offset))
    return xyz(x, y + sunk * (z > 0.41) * (out > -0.09), z)


def _underside(package: Package, x: Array) -> Array:
    """It hangs lower on the passenger's side, to hold the glovebox."""

    def profile(lip: float) -> Array:
        toes, depth = max(package.floor + 0.39, 0.1), package.fascia - package.firewall - 0.1
        corners = [
            (depth, toes),
            (-0.3, toes),
            (-0.13, (toes + lip) / 2 - 0.04),
            (0, lip),
            (0, _WAISTLINE - 0.004),
        ]
        return np.vstack([fillet(corners, [0, 0.06, 0.07, 0.025, 0]), (-0.005, _WAISTLINE)])

    beyond_driver = smoothstep(0.28, 0.4, x + package.seat_offset)[..., None]
    return _band(package, x, lerp(profile(0.245), profile(0.18), beyond_driver))


def _top(package: Package, x: Array) -> Array:
    brow = [(-0.004, 0.43), (0.024, 0.428), (0.016, DASHBOARD_TOP - 0.006), (-0.07, DASHBOARD_TOP)]
    pad = _band(package, x, [*fillet(brow, [0, 0.012, 0.04, 0]), (-0.16, DASHBOARD_TOP)])
    glass = stations.windscreen(package, x / x.max(), 0.0)
    foot = xyz(x, glass[..., 1] + 0.03, package.waist - 0.012)
    slope = lerp(pad[:, -1:], foot, [[0.35, 0.35, 0.12], [0.7, 0.7, 0.5], [1.0, 1.0, 1.0]])
    return np.hstack([pad, slope])


def _binnacle(spec: CarSpec, finishes: Finishes) -> Parts:
    outline = oval(0.32, 0.125, 32, 3.2)
    outline[:, 0] *= 1 - 1.3 * outline[:, 1]
    peak = 0.022 * smoothstep(-0.04, 0.06, outline[:, 1])

    def ring(scale: tuple[float, float], drop: float, out: Array | float) -> Array:
        return raised(outline * scale - [0, drop], out)

    throat = [ring((0.93, 0.9), 0, -0.024), ring((1, 1), 0, 0.014 + peak)]
    hood = [
        throat[1],
        ring((1.025, 1.07), 0, 0.02 + peak),
        ring((1.06, 1.17), 0, 0.014 + peak),
        ring((1.09, 1.22), 0.008, -0.025),
        ring((1.07, 1.2), 0.034, -0.1),
        ring((0.95, 1.0), 0.075, -0.19),
        ring((0.7, 0.6), 0.135, -0.27),
    ]
    parts = [
        Part(loft(hood, closed=True), finishes.upper),
        Part(loft(throat, closed=True), BLACK),
        Part(fan(throat[0]), BLACK),
        Part(panel(0.262, 0.098).moved([0, 0, -0.022]), paint_cluster(spec)),
    ]
    if spec.dashboard.cluster == "dials":
        ring_of_dial = fittings.bezel(oval(0.086, 0.086, 24), 0.004, 0.01, SATIN)
        parts += on_both_sides(moved([ring_of_dial], 0.0737, -0.003, -0.022))
    return placed(parts, stations.cluster_frame(spec.package))


def _stack(spec: CarSpec, finishes: Finishes) -> Parts:
    """The panel in the middle, with whichever controls the screen leaves room for."""
    style, package = spec.dashboard.style, spec.package
    foot = max(package.console_half_width - 0.012, 0.108)
    head, top = {"radio": (0.135, 0.115), "inset_screen": (0.2, 0.108)}.get(style, (0.135, 0.06))
    head = min(max(head, foot), package.seat_offset - 0.17)
    corners = [(-foot, -0.105), (foot, -0.105), (head, top - 0.075), (head, top)]
    corners += [(-head, top), (-head, top - 0.075)]
    outline = fillet(corners, 0.026, closed=True)
    # The cheeks flare into the dashboard, so that the panel grows out of it.
    flare = ((0.002, 0), (0.007, -0.003), (0.012, -0.016), (0.024, -0.03), (0.024, -0.09))
    cheeks = loft([raised(inset(outline, -out), z) for out, z in flare], closed=True)
    face = BLACK if style == "radio" else BLACK_GLOSS
    parts = [
        Part(cheeks, finishes.upper),
        fittings.bezel(inset(outline, 0.004), 0.007, 0.003, finishes.accent),
        Part(fan(raised(outline, 0)), face),
        *_stack_controls(spec, finishes, head),
    ]
    return placed(parts, fascia_frame(package, 0, 0.345, STACK_DEPTH))


def _stack_controls(spec: CarSpec, finishes: Finishes, half_width: float) -> Parts:
    shape = spec.dashboard.vents
    hazard = Part(panel(0.014, 0.011).moved([0, 0, 0.002]), RED)
    vents = [*on_both_sides(moved(fittings.vent(shape, 0.092, 0.048), 0.066)), hazard]
    size = min(half_width - 0.118, 0.062)
    flanking = on_both_sides(moved(fittings.vent(shape, size, size), (half_width + 0.09) / 2))
    climate = [
        *on_both_sides(moved(fittings.knob(0.016, finishes), 0.078)),
        *moved(fittings.buttons(4, 0.1, 0.016, finishes), y=0.01),
        *moved(fittings.buttons(3, 0.1, 0.016, finishes), y=-0.01),
    ]
    volume = on_both_sides(moved(fittings.knob(0.01, finishes), 0.092))
    keys = fittings.buttons(7, 0.19, 0.013, finishes)
    rows = {
        "radio": [(vents, 0.072), (volume, 0.005), (keys, 0.03), (keys, -0.026), (climate, -0.068)],
        "inset_screen": [(flanking, 0.062), (keys, -0.026), (climate, -0.068)],
        "tablet": [(vents, 0.018), (keys, -0.028), (climate, -0.068)],
        "portrait_screen": [],
    }[spec.dashboard.style]
    return [part for row, height in rows for part in moved(row, y=height)]


def _screen(spec: CarSpec) -> Parts:
    width, height = stations.SCREEN_SIZES[spec.dashboard.style]
    depth = 0.024 if spec.dashboard.style in stations.TALL_SCREENS else 0.006
    case = fittings.plate(width + 0.018, height + 0.018, depth, BLACK_GLOSS, 0.008)
    picture = Part(panel(width, height), paint_centre_screen(spec, width, height))
    return placed([*moved([case], z=-depth - 0.0005), picture], stations.screen_frame(spec))


def _glovebox(package: Package, finishes: Finishes) -> Parts:
    lid = fittings.bezel(rounded_rectangle(0.38, 0.085, 0.012), 0.0025, 0.001, finishes.grille)
    latch = moved([fittings.plate(0.07, 0.018, 0.005, SATIN, 0.005)], -0.08, 0.018)
    return placed([lid, *latch], fascia_frame(package, package.seat_offset + 0.03, 0.265, 0.001))


def _demisters(package: Package) -> Parts:
    slot = fittings.recess(rounded_rectangle(0.09, 0.022, 0.008), BLACK, 0.002)
    corner = [0.13 - package.half_width, package.fascia + 0.14, DASHBOARD_TOP]
    return on_both_sides(placed(slot, Transform.at(corner)))
