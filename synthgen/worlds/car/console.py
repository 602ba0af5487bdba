"""The console between the front seats, and the gear lever on it. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import densify, fillet, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.shapes import box_mapped, fan, loft, pillow, revolve, sweep
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, smoothstep
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, BLACK_GLOSS, BUTTON, SATIN, Finishes
from synthgen.worlds.car.kit import (
    Parts,
    block,
    moved,
    on_both_sides,
    placed,
    rod,
    shaded_loft,
    warped,
)
from synthgen.worlds.car.spec import CarSpec

_RAMP_RUN = 0.085
_GAITER_BASE = oval(0.078, 0.112, 24, 3.5) + np.array([0, 0.008])
# From the floor, up a side wall and over it: inwards, below the deck, and a shade.
_WALL = np.array([
    (0.012, 1, 0.45), (0.01, 0.14, 0.95), (0.006, 0.062, 1), (0.008, 0.056, 0.3),
    (0.001, 0.05, 0.9), (0, 0.012, 1), (0.003, -0.003, 1), (0.01, -0.009, 1),
    (0.018, -0.009, 0.8), (0.022, -0.008, 1), (0.025, 0.001, 0.7),
])  # fmt: skip


def build_console(spec: CarSpec, finishes: Finishes) -> Parts:
    parts = (
        _body(spec, finishes) + _between_the_walls(spec, finishes) + _lever_surround(spec, finishes)
    )
    if spec.has_armrest:
        parts += _armrest(spec, finishes)
    if spec.has_handbrake:
        parts += _handbrake(spec, finishes)
    return parts


def _deck(spec: CarSpec) -> float:
    return spec.gear_knob[1] - (0.16 if spec.gearbox == "manual" else 0.125)


def _rear(spec: CarSpec) -> float:
    """A van has a way through between its seats."""
    return 0.08 if spec.kind == "van" else -0.4


def _body(spec: CarSpec, finishes: Finishes) -> Parts:
    """Two walls, whose rounded tops sweep up to the dashboard."""
    package, spine = spec.package, _spine(spec)
    y, top = spine.T[..., None]
    inward, below, shade = _WALL.T
    wall = xyz(
        inward - package.console_half_width, y, np.maximum(top - below, package.seat_floor - 0.02)
    )
    return on_both_sides(
        [
            Part(shaded_loft(wall[:, :4], shade[:4]), finishes.lower),
            Part(
                shaded_loft(wall[:, 3:-2], shade[3:-2]),
                finishes.cover if spec.has_armrest else finishes.lower,
            ),
            Part(shaded_loft(wall[:, -3:], shade[-3:]), finishes.accent),
        ]
    )


def _foot_of_stack(spec: CarSpec) -> Array:
    return stations.fascia_frame(spec.package, 0, 0.245, 0.018).translation[1:]


def _spine(spec: CarSpec) -> Array:
    """(S, 2) y and z, from the floor at the rear, along the top and on to the firewall."""
    package, deck, rear, foot = spec.package, _deck(spec), _rear(spec), _foot_of_stack(spec)
    corners = [
        (rear - 0.03, package.seat_floor - 0.02),
        (rear, deck),
        (foot[0] - _RAMP_RUN, deck),
        tuple(foot),
        (package.firewall, 0.25),
    ]
    return fillet(corners, [0, 0.04, 0.07, 0.005, 0], 6)


def _between_the_walls(spec: CarSpec, finishes: Finishes) -> Parts:
    half, spine = spec.package.console_half_width - _WALL[-1, 0] + 0.001, _spine(spec)
    x, (rear, front) = np.array([[-half], [half]]), _well_ends(spec)
    behind = np.vstack([spine[spine[:, 0] < rear], (rear, _deck(spec))])
    ahead = np.vstack([(front, _deck(spec)), spine[spine[:, 0] > front]])
    return [
        Part(loft(xyz(x, behind[:, 0], behind[:, 1])), finishes.upper),
        Part(loft(xyz(x, ahead[:, 0], ahead[:, 1])), finishes.upper),
        *moved(_cup_holders(half, front - rear, finishes), y=(rear + front) / 2, z=_deck(spec)),
        *_cubby(spec, half, finishes),
    ]


def _well_ends(spec: CarSpec) -> tuple[float, float]:
    front = spec.gear_knob[0] - 0.065
    return max(front - 0.21, _rear(spec) + 0.045), front


def _cup_holders(half_width: float, length: float, finishes: Finishes) -> Parts:
    """A piece of the deck, with a well in it that is two overlapping circles."""
    corner = np.arctan2(length / 2, half_width)
    corners = [corner, np.pi - corner, np.pi + corner, 2 * np.pi - corner]
    angle = np.sort(np.append(np.linspace(0, 2 * np.pi, 32, endpoint=False), corners))
    rays = np.column_stack([np.cos(angle), np.sin(angle)])
    edge = rays / np.abs(rays / [half_width, length / 2]).max(axis=1, keepdims=True)
    along, across = np.abs(rays.T if half_width > 0.1 else rays.T[::-1])
    radius = min(0.04, half_width - 0.008, length / 2 - 0.008)
    offset = 0.9 * radius
    well = rays * (offset * along + np.sqrt(radius**2 - (offset * across) ** 2))[:, None]
    walls = [raised(well, 0.002), raised(well * 0.96, -0.004), raised(well * 0.9, -0.06)]
    return [
        Part(box_mapped(loft([raised(edge, 0), raised(well, 0)], closed=True)), finishes.upper),
        Part(shaded_loft(walls, np.c_[[1, 1, 0.4]], closed=True), BUTTON),
        Part(fan(walls[-1]), BLACK),
        fittings.bezel(well, 0.004, 0.003, finishes.accent),
    ]


def _cubby(spec: CarSpec, half_width: float, finishes: Finishes) -> Parts:
    foot, width = _foot_of_stack(spec), min(2 * half_width - 0.02, 0.19)
    climb = np.array([_RAMP_RUN, foot[1] - _deck(spec)])
    frame = stations.facing_back([0, *(foot - 0.42 * climb)], np.arctan2(*climb))
    socket = fittings.recess(oval(0.018, 0.018, 10), SATIN)
    parts = [
        *moved(fittings.recess(rounded_rectangle(width, 0.06, 0.014), BUTTON, 0.008), y=-0.018),
        *moved(socket, 0.25 * width, -0.014, 0.001),
        *moved(fittings.buttons(4, width, 0.016, finishes), y=0.036),
    ]
    return placed(parts, frame)


def _lever_surround(spec: CarSpec, finishes: Finishes) -> Parts:
    """A wide console has keys beside the lever, and the widest a tray as well."""
    (x, y, _), half = stations.gear_knob(spec), spec.package.console_half_width - _WALL[-1, 0]
    reach = min(half - 0.003, 0.095)
    parts = [
        *moved([fittings.plate(2 * reach, 0.135, 0.002, BLACK_GLOSS)], y=0.008),
        *moved([fittings.bezel(_GAITER_BASE, 0.005, 0.007, SATIN)], z=0.002),
    ]
    if reach > 0.08:
        keys = fittings.buttons(4, 0.1, 0.02, finishes)
        parts += on_both_sides(placed(keys, Transform.at([0.064, 0.01, 0.002], basis(Z, Y))))
    if half - x > 0.19:
        tray = rounded_rectangle(half - x - 0.13, 0.12, 0.02)
        parts += moved(fittings.recess(tray, BUTTON, 0.008), (half - x + 0.095) / 2, 0.008)
    return moved(parts, x, y, _deck(spec))


def _armrest(spec: CarSpec, finishes: Finishes) -> Parts:
    half = min(spec.package.console_half_width - 0.004, 0.125)
    box = block([0.004 - half, -0.385, _deck(spec) - 0.05], [half - 0.004, -0.05, 0.082], 0.025)
    outline = densify(rounded_rectangle(2 * half, 0.36, 0.06, 5), 0.1, closed=True)
    lid = [
        Part(pillow(outline, 0.056, 4, 12), finishes.cover),
        Part(
            loft([raised(outline * 0.925, 0.0208), raised(outline * 0.94, 0.0196)], True),
            finishes.thread,
        ),
    ]
    return [Part(box, finishes.lower), *moved(lid, y=-0.21, z=0.1)]


def _handbrake(spec: CarSpec, finishes: Finishes) -> Parts:
    x = 0.016 - spec.package.console_half_width
    pivot = (
        [x, -0.2, spec.package.floor + 0.16]
        if spec.kind == "van"
        else [x + 0.004, -0.05, _deck(spec)]
    )
    along = np.array([0, 0.2, 0.45, 0.5, 0.75, 0.97, 1])[:, None]
    path = pivot + along * [0, 0.2, 0.05]
    heights = [(1.2, 2.2), (1.15, 1.9), (0.8, 0.9), (1, 1.05), (1.05, 1.15), (1, 1), (0.7, 0.7)]
    parts = [
        Part(sweep(path, oval(0.028, 0.028, 10, 2.6), X, heights, capped=True), finishes.hide),
        Part(rod([path[-1], path[-1] + [0, 0.01, 0.003]], 0.007), SATIN),
    ]
    if spec.kind == "van":
        mount = block([-0.025, -0.08, -0.18], [0.04, 0.1, 0.01], 0.02)
        parts.append(Part(mount.moved(pivot), BLACK))
    return parts


def build_gear_lever(spec: CarSpec, finishes: Finishes) -> Parts:
    knob, radius = stations.gear_knob(spec), stations.KNOB_RADIUS
    arc = np.linspace(-0.7, 1.0, 7)
    ball: Array = radius * np.column_stack([np.cos(arc), np.sin(arc)])
    collar = [(0.011, -0.062), (0.014, -0.058), (0.014, -0.05), (0.011, -0.046)]
    head = [
        Part(revolve([(0.011, -0.05), (0.013, -0.032), *ball], 16), finishes.hide),
        Part(revolve([ball[-1], (0.008, radius - 0.001), (0, radius)], 16), SATIN),
    ]
    if spec.gearbox == "automatic":
        head = warped(head, _selector)
    stem = [Part(revolve(collar, 12), SATIN), _gaiter(knob[2] - _deck(spec), finishes)]
    return moved(head + stem, *knob)


def _selector(points: Array) -> Array:
    """An automatic's grip is narrower than a ball, and slopes to the rear."""
    x, y, z = points.T
    return xyz(0.88 * x, 1.1 * y, z + 0.25 * y * smoothstep(-0.03, 0.02, z))


def _gaiter(drop: float, finishes: Finishes) -> Part:
    up = np.linspace(0, 1, 11)[:, None]
    angle = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    folds = np.sin(11 * up + 2 * np.sin(2 * angle) + np.cos(5 * angle)) * smoothstep(
        0.5, 0.3, abs(up - 0.5)
    )
    rings = lerp(_GAITER_BASE, oval(0.022, 0.022, 24), up[..., None] ** 0.8) * (
        1 + 0.1 * folds[..., None]
    )
    gaiter = shaded_loft(raised(rings, lerp(-drop, -0.058, up)), 0.8 + 0.3 * folds, closed=True)
    return Part(gaiter, finishes.hide)
