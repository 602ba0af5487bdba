"""Forward-facing child seats: one with a harness, and a high-backed booster. Sizes are by eye.

Each is drawn from the side, with its origin in the crease between its seat and its back.
"""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.values import Range
from synthgen.geometry.curves import oval, spline, xyz
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import loft, pillow, revolve, rounded_box, sweep
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, unit
from synthgen.surfaces.colour import Colour, from_hex
from synthgen.surfaces.materials import Fabric, Part, Plastic
from synthgen.worlds.car.finishes import BLACK, CAVITY, RED, WEBBING
from synthgen.worlds.car.fit import BACKREST_DEPTH, CUSHION_DEPTH, CUSHION_RISE, Box, Seat
from synthgen.worlds.car.kit import Parts, merged, moved, on_both_sides, placed, rod, shaded_loft

_COVERS = ("#2b2b2e", "#3c3e44", "#2b2b2e", "#5b5d62", "#26324d")
_TRIMS = ("#a82a26", "#2f6cb0", "#8d9096", "#2c8a8c", "#c2698d", "#b8ab94", "#d07a22")
_STATIONS = 40
# From the middle, over the padding to the rim and round the shell: the share of the inner width,
# the distance beyond it, the share of the way to the rim, the depth under the padding, and a shade.
_SECTION = np.array([
    (0, 0, 0, -0.004, 1), (0.35, 0, 0, -0.003, 1), (0.62, 0, 0, 0, 0.9), (0.7, 0, 0, 0.007, 0.45),
    (0.8, 0, 0.04, 0, 0.8), (1, 0, 0.3, 0, 0.9), (1, 0.014, 0.75, 0, 1), (1, 0.026, 0.96, 0, 1),
    (1, 0.04, 1, 0, 1), (1, 0.054, 0.92, 0, 1), (1, 0.057, 0.7, 0, 0.7), (1, 0.05, 0.68, 0, 0.5),
    (1, 0.046, 0.15, 0.01, 1), (1, 0.02, 0, 0.048, 1), (0.6, 0, 0, 0.06, 1), (0, 0, 0, 0.06, 1),
])  # fmt: skip
_INSERT, _RIM, _SHELL = 3, 8, 11  # indices into it


@dataclass(frozen=True)
class _Size:
    ages: Range
    lift: float  # of its padding, above the car's cushion
    length: float  # of its seat
    height: float  # of its back
    half_width: float  # inside
    hip_wing: float


_SIZES = {
    "harness": _Size((2.5, 4.5), 0.125, 0.27, 0.62, 0.145, 0.115),
    "booster": _Size((4.5, 7.5), 0.09, 0.31, 0.71, 0.16, 0.085),
}
_THICKNESS = 0.065  # of its back


@dataclass(frozen=True, eq=False)
class ChildSeat:
    kind: str
    seat: Seat  # the place that it offers
    cover: Colour
    trim: Colour

    @property
    def ages(self) -> Range:
        return _SIZES[self.kind].ages


def cushion_and_back(seat: Seat) -> tuple[Array, Array]:
    """The normals of the two."""
    return rotation(X, CUSHION_RISE) @ Z, rotation(X, seat.back_angle) @ Y


def _offset(seat: Seat, above: float, ahead: float) -> Array:
    """The step that rises this far off the cushion, and stands this far off the backrest."""
    return np.linalg.solve([X, *cushion_and_back(seat)], [0, above, ahead])


def crease(seat: Seat) -> Array:
    return seat.hip - _offset(seat, CUSHION_DEPTH, BACKREST_DEPTH)


def sample_child_seat(rng: np.random.Generator, host: Seat) -> ChildSeat:
    kind = list(_SIZES)[rng.integers(len(_SIZES))]
    size = _SIZES[kind]
    seat = replace(host, hip=host.hip + _offset(host, size.lift, _THICKNESS))
    seat = replace(
        seat,
        cushion_length=float(size.length + crease(seat)[1] - seat.hip[1]),
        reach=Box(seat.hip + [0, 0.2, 0.25], np.array([0.2, 0.3, 0.2])),
    )
    cover, trim = (from_hex(codes[rng.integers(len(codes))]) for codes in (_COVERS, _TRIMS))
    return ChildSeat(kind, seat, cover, trim)


def build_child_seat(spec: ChildSeat, is_empty: bool) -> tuple[Part, ...]:
    size = _SIZES[spec.kind]
    on_seat = Transform(rotation(X, CUSHION_RISE))
    on_back = Transform(rotation(X, spec.seat.back_angle) @ basis(Y, -X))
    parts = [
        *_shell(spec, on_seat, on_back),
        *placed(_headrest(spec), on_back),
        *placed(_base(size), on_seat),
    ]
    if spec.kind == "harness" and is_empty:
        parts += _slack_harness(on_seat, on_back)
    return tuple(merged(moved(parts, *crease(spec.seat))))


def _shell(spec: ChildSeat, on_seat: Transform, on_back: Transform) -> Parts:
    """One skin from the front lip to the top, between a spine and the rim of the side wings."""
    size = _SIZES[spec.kind]
    length, height, wing = size.length, size.height, size.hip_wing
    # Along the surface, and off it: first of the spine, then of the rim.
    seat = [
        (length + 0.012, -0.055, length + 0.02, -0.05), (length, -0.012, length + 0.012, 0.015),
        (length - 0.06, 0, length - 0.045, 0.8 * wing), (0.09, 0, 0.14, wing),
    ]  # fmt: skip
    back = [
        (0.015, 0.012, 0.135, 0.095), (0.12, 0, 0.2, 0.07),
        (0.42 * height, 0, 0.46 * height, 0.085),
        (0.62 * height, 0, 0.64 * height, 0.115), (0.85 * height, -0.004, 0.86 * height, 0.08),
        (height - 0.015, -0.012, height - 0.025, 0.03), (height, -0.05, height - 0.01, -0.04),
    ]  # fmt: skip
    knots = [
        frame.apply(xyz(0, *np.reshape(rows, (-1, 2, 2)).transpose(2, 0, 1))).reshape(-1, 6)
        for frame, rows in ((on_seat, seat), (on_back, back))
    ]
    spine, rim = np.split(spline(np.vstack(knots), _STATIONS)[:, None], 2, axis=-1)
    under = unit(np.cross(X, np.gradient(spine, axis=0)))
    share, beyond, rise, depth, shade = _SECTION.T
    taper = np.interp(np.arange(_STATIONS), [0, 4, 30, 36, 39], [0.9, 1, 1, 0.88, 0.68])[:, None]
    across = (taper * size.half_width * share + beyond)[..., None] * X
    grid = lerp(spine, rim, rise[:, None]) + depth[:, None] * under + across
    quilting = np.where(np.arange(_STATIONS) % 5 == 2, 0.6, 1)[:, None]
    inner, padding = slice(_INSERT + 1), slice(_INSERT, _SHELL + 1)
    return on_both_sides(
        [
            Part(shaded_loft(grid[:, inner], shade[inner] * quilting), Fabric(spec.trim)),
            Part(shaded_loft(grid[:, padding], shade[padding]), Fabric(spec.cover)),
            Part(rod(grid[:, _RIM], 0.005, X), Fabric(spec.trim)),
            Part(loft(grid[:, _SHELL:]), Plastic((0.035, 0.035, 0.038))),
        ]
    )


def _headrest(spec: ChildSeat) -> Parts:
    """A pad whose ends curl forward beside the head."""
    size = _SIZES[spec.kind]
    around = np.linspace(-1, 1, 15)
    x = (size.half_width - 0.005) * np.sin(1.45 * around)
    path = xyz(x, size.height - 0.115, 0.15 * np.abs(around) ** 3.2 - 0.004)
    swell = np.interp(np.abs(around), [0, 0.6, 0.86, 1], [1, 1, 0.85, 0.4])[:, None]
    pad = sweep(path, oval(0.19, 0.04, 14, 3), Y, swell, capped=True)
    slot = rounded_box([0.045, 0.012, 0.01], 0.004, 2).moved([0.05, size.height - 0.24, 0.002])
    guide = pillow(oval(0.06, 0.03, 10, 3), 0.03, steps=4).moved([0.13, size.height - 0.23, 0.05])
    fitting = Part(slot, CAVITY) if spec.kind == "harness" else Part(guide, RED)
    return [Part(pad.tinted(1.25), Fabric(spec.cover)), *on_both_sides([fitting])]


def _base(size: _Size) -> Parts:
    tall = size.lift - 0.035
    plinth = rounded_box([0.31, size.length + 0.06, tall], 0.025)
    lever = rounded_box([0.07, 0.02, 0.018], 0.006, 2)
    holder = revolve([(0, 0), (0.03, 0), (0.037, 0.06), (0.033, 0.06), (0.028, 0.006)], 14)
    return [
        Part(plinth.moved([0, size.length / 2 - 0.01, tall / 2 - size.lift]), Plastic((0.06,) * 3)),
        Part(lever.moved([0, size.length + 0.022, 0.03 - size.lift]), RED),
        Part(holder.moved([size.half_width + 0.03, size.length + 0.035, -0.05]), BLACK),
    ]


def _slack_harness(on_seat: Transform, on_back: Transform) -> Parts:
    buckle = on_seat.apply([0, 0.13, 0.035])
    on_the_way = on_back.apply([(0.05, 0.38, 0.004), (0.052, 0.33, 0.024), (0.045, 0.17, 0.035)])
    shoulder = spline([*on_the_way, buckle + 0.012 * X], 12)
    hip = spline([on_seat.apply([0.13, 0.05, 0.02]), buckle + [0.07, -0.02, 0.01], buckle], 6)
    straps = join(sweep(shoulder, oval(0.032, 0.003, 6), X), sweep(hip, oval(0.032, 0.003, 6), Y))
    pad = sweep(shoulder[1:6], oval(0.055, 0.018, 10, 3), X, capped=True)
    return [
        *on_both_sides([Part(join(straps, pad), WEBBING)]),
        Part(rounded_box([0.06, 0.065, 0.024], 0.01, 2).moved(buckle), BLACK),
        Part(rounded_box([0.028, 0.028, 0.008], 0.004, 2).moved(buckle + 0.011 * Z), RED),
    ]
