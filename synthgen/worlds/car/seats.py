"""The front seats and the rear bench. Sizes were chosen by eye.

Each seat is built about its own hip point, as a left-hand seat.
"""

from dataclasses import replace

from synthgen.geometry.curves import fillet, oval, raised, spline
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import extrude, loft, pillow, revolve
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import X, Y
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import stations
from synthgen.worlds.car.finishes import BLACK, BUTTON, SATIN, Finishes
from synthgen.worlds.car.fit import CUSHION_RISE, Adjustment
from synthgen.worlds.car.kit import Parts, block, mirrored, moved, on_both_sides, placed, rod
from synthgen.worlds.car.spec import CarSpec, SeatSpec
from synthgen.worlds.car.upholstery import Pad, build_pad

_HIP_FROM_CUSHION = Transform.at([0, 0, 0], rotation(X, CUSHION_RISE))
_BENCH_BACK_HEIGHT = 0.5


def build_seats(
    spec: CarSpec, finishes: Finishes, driver: Adjustment, passenger: Adjustment
) -> Parts:
    front = _front_seat(spec, finishes, driver) + mirrored(_front_seat(spec, finishes, passenger))
    return front + (_bench(spec, finishes) if spec.package.row_spacing else [])


def _front_seat(spec: CarSpec, finishes: Finishes, adjustment: Adjustment) -> Parts:
    seat, package = spec.seat, spec.package
    hip = stations.hip_point(package, adjustment)
    back = [
        Part(build_pad(_backrest(seat), seat.pleats), finishes.seat),
        *_headrest(seat.headrest_size, finishes, seat.back_height, 0.03 + adjustment.headrest_up),
        _map_pocket(finishes),
    ]
    cushion = build_pad(_cushion(seat), seat.pleats).placed(_HIP_FROM_CUSHION)
    parts = [
        *placed(back, stations.hip_from_back(package.back_angle + adjustment.recline)),
        Part(cushion, finishes.seat),
        *_shields(finishes),
        *_base(package.seat_floor - hip[2]),
    ]
    return moved(parts, *hip)


def _cushion(seat: SeatSpec) -> Pad:
    panel, bolster = seat.panel_half_width, seat.bolster
    return Pad(
        start=-0.17,
        end=0.36,
        half_width=(0.215, 0.24, 0.255, 0.245),
        panel_half_width=(panel - 0.01, panel, panel + 0.015, panel + 0.025),
        bolster=(0.3 * bolster, 0.75 * bolster, bolster, 0.9 * bolster, 0.35 * bolster),
        face=(-0.08, -0.083, -0.083, -0.084, -0.094),
        thickness=(0.08, 0.1, 0.12),
    )


def _backrest(seat: SeatSpec) -> Pad:
    panel, bolster = seat.panel_half_width, seat.bolster
    return Pad(
        start=-0.13,
        end=seat.back_height,
        half_width=(0.225, 0.255, 0.26, 0.243, 0.228, 0.185),
        panel_half_width=(panel - 0.02, panel - 0.01, panel + 0.01, panel - 0.025),
        bolster=(0.5 * bolster, 1.35 * bolster, 1.45 * bolster, 0.9 * bolster, 0.4 * bolster, 0.01),
        face=(-0.122, -0.113, -0.108, -0.115, -0.118, -0.13),
        thickness=(0.07, 0.085, 0.095, 0.09),
    )


def _headrest(size: tuple[float, float], finishes: Finishes, seat_top: float, gap: float) -> Parts:
    width, height = size
    outline = oval(width, height, 24, 3.6)
    outline[:, 0] *= 1 - 0.9 * outline[:, 1]
    seam = ((0.975, 0.027), (0.993, 0.024), (0.99, 0.02))
    welt = loft([raised(outline * scale, z) for scale, z in seam], closed=True).tinted(0.5)
    pad = join(pillow(outline, 0.115, 3, 10), welt)
    centre = [0, seat_top + gap + height / 2 - 0.01, -0.208]
    post = rod([[0.06, seat_top - 0.03, -0.178], [0.06, centre[1], -0.215]], 0.006)
    guide = revolve([(0.017, -0.03), (0.017, 0.003), (0.013, 0.007), (0, 0.007)], 10)
    guide = guide.placed(Transform.at([0.06, seat_top - 0.003, -0.185], basis(Y, X)))
    return [
        Part(pad.placed(Transform.at(centre, rotation(X, 0.17))), finishes.cover),
        *on_both_sides([Part(post, SATIN), Part(guide, BLACK)]),
    ]


def _map_pocket(finishes: Finishes) -> Part:
    pocket = pillow(oval(0.34, 0.24, 20, 8), 0.03, steps=4).moved([0, 0.17, -0.195])
    return Part(pocket.tinted(0.85), finishes.cover)


def _shields(finishes: Finishes) -> Parts:
    """The plastic covers over the frame, and the levers on the outer one."""
    corners = [(-0.22, -0.215), (0.27, -0.16), (0.29, -0.085), (-0.22, -0.125)]
    shield = extrude(fillet(corners, 0.04, closed=True), 0.04, 0.012)
    hinge = extrude(oval(0.14, 0.16, 16, 2.4), 0.042, 0.012).moved([-0.16, -0.115, 0])
    levers = [
        Part(pillow(oval(0.15, 0.028, 12, 3), 0.02, steps=4).moved([0.12, -0.13, 0.048]), BUTTON),
        Part(extrude(oval(0.065, 0.065), 0.02, 0.006).moved([-0.16, -0.11, 0.036]), BUTTON),
    ]
    seat_from_side = Transform.at([0.224, 0, 0], basis(X, Y))
    return [
        *on_both_sides(placed([Part(join(shield, hinge), finishes.lower)], seat_from_side)),
        *mirrored(placed(levers, seat_from_side)),
    ]


def _base(floor: float) -> Parts:
    """It is open at the rear, for the toes of whoever sits behind."""
    top = -0.17
    rail = block([0.18, -0.3, floor - 0.01], [0.215, 0.3, floor + 0.03], 0.005)
    bar = spline(
        [(-0.17, 0.2, top - 0.02), (-0.14, 0.31, top), (0.14, 0.31, top), (0.17, 0.2, top - 0.02)],
        12,
    )
    return [
        Part(block([-0.205, -0.06, floor - 0.02], [0.205, 0.22, top + 0.02], 0.02), BLACK),
        Part(rod(bar, 0.006), BLACK),
        *on_both_sides([Part(rail, BUTTON)]),
    ]


def _bench(spec: CarSpec, finishes: Finishes) -> Parts:
    package = spec.package
    outer, half = stations.bench_offset(package), package.half_width
    places = on_both_sides(moved(_bench_place(spec, finishes, 0.29, 0.024), -outer))
    middle = _bench_place(spec, finishes, outer - 0.26, 0.004)
    riser = block(
        [-half, -0.3, package.floor - 0.1], [half, stations.BENCH_CUSHION - 0.07, -0.12], 0.03
    )
    return placed([*places, *middle, Part(riser, finishes.carpet)], stations.bench_frame(package))


def _bench_place(spec: CarSpec, finishes: Finishes, half_width: float, bolster: float) -> Parts:
    seat = replace(spec.seat, bolster=bolster, back_height=_BENCH_BACK_HEIGHT)
    outer, inner = (half_width,) * 2, (0.58 * half_width,) * 2
    # The pleats are only painted on, which saves triangles.
    cushion, back = (
        build_pad(replace(pad, half_width=outer, panel_half_width=inner), "none")
        for pad in (replace(_cushion(seat), end=stations.BENCH_CUSHION), _backrest(seat))
    )
    headrest = _headrest((min(0.23, 1.3 * half_width), 0.13), finishes, _BENCH_BACK_HEIGHT, 0.015)
    return [
        Part(cushion.placed(_HIP_FROM_CUSHION), finishes.seat),
        *placed(
            [Part(back, finishes.seat), *headrest],
            stations.hip_from_back(stations.BENCH_BACK_ANGLE),
        ),
    ]
