"""Bags left on seats. Each is built standing on z = 0, with its front to +y. All is by eye."""

import numpy as np

from synthgen.geometry.curves import oval, raised, spline, xyz
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft, pillow, rounded_box, sweep
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.surfaces.colour import from_hex
from synthgen.surfaces.materials import Fabric, Leather, Matte, Part, Plastic, triangles
from synthgen.worlds.cabin.child_seats import crease, cushion_and_back
from synthgen.worlds.car.finishes import BLACK, SATIN, WEBBING
from synthgen.worlds.car.fit import CUSHION_RISE, Seat
from synthgen.worlds.car.kit import Parts, merged, moved, on_both_sides, placed, rod

_CANVAS = ("#26354f", "#8f2a28", "#4b5a3c", "#34353a", "#b8862c", "#2c7480")
_HIDES = ("#6b3f24", "#232122", "#a8794a", "#7c2029", "#c9b9a2")
_STANDING = Transform(basis(Y, -X))


def sample_bag(rng: np.random.Generator, seat: Seat) -> tuple[str, tuple[Part, ...]]:
    """Its kind, and its parts: on the cushion and near the backrest, in the car's frame."""
    kind = list(_KINDS)[rng.integers(len(_KINDS))]
    turn = rotation(X, CUSHION_RISE) @ rotation(Z, rng.uniform(-0.4, 0.4))
    parts = placed(_KINDS[kind](rng), Transform(turn))
    along, (_, back) = rotation(X, CUSHION_RISE) @ Y, cushion_and_back(seat)
    gap = rng.uniform(0.02, 0.09) - (triangles(parts).vertices @ back).min()
    return kind, tuple(merged(moved(parts, *crease(seat) + along * gap / (along @ back))))


def _slumped(
    rng: np.random.Generator, rings: list[tuple[float, float, float]], square: float
) -> Mesh:
    """A soft body through rings of (width, depth, height), dented and darker in its dents."""
    outlines = [raised(oval(w, d, 28, square), z) for w, d, z in spline(rings, 14)]
    around, up = np.linspace(0, 2 * np.pi, 28, endpoint=False), np.linspace(0, 1, 14)[:, None]
    waves = rng.uniform([2, -7, 0], [7, 7, 6], (4, 3))
    dents = np.mean([np.sin(round(n) * around + k * up + phase) for n, k, phase in waves], axis=0)
    skin = loft(outlines * xyz(1 + 0.04 * dents, 1 + 0.12 * dents, 1), closed=True)
    return skin.tinted((0.85 + 0.25 * dents).reshape(-1, 1))


def _handle(half_width: float, y: float, foot: float, top: float, sag: float) -> Mesh:
    knots = [(-1, 0, 0), (-0.85, 0.4, 0.65), (0, 1, 1), (0.85, 0.4, 0.65), (1, 0, 0)]
    path = spline(knots, 14) * [half_width, sag, top - foot] + [0, y, foot]
    return sweep(path, oval(0.005, 0.016, 6), Y)


def _backpack(rng: np.random.Generator) -> Parts:
    canvas, height = Fabric(from_hex(_CANVAS[rng.integers(len(_CANVAS))])), rng.uniform(0.38, 0.46)
    rings = [(0.2, 0.1, 0), (0.29, 0.17, 0.04), (0.3, 0.17, 0.2), (0.26, 0.13, height - 0.07)]
    body = _slumped(rng, [*rings, (0.16, 0.07, height - 0.012), (0.005, 0.005, height)], 3)
    pocket = pillow(oval(0.22, 0.17, 20, 4), 0.075).placed(_STANDING).moved([0, 0.085, 0.125])
    arch = [(-0.146, 0.03, 0.16), (-0.122, 0.025, height - 0.08), (0, 0.02, height - 0.004)]
    strap = spline([(0.05, -0.03, height - 0.03), (0.13, -0.08, 0.27), (0.14, -0.06, 0.04)], 8)
    zip_ = rod(spline([(-0.095, 0.11, 0.175), (0, 0.12, 0.18), (0.095, 0.11, 0.175)], 6), 0.004)
    return [
        Part(body, canvas),
        Part(pocket.tinted(0.8), canvas),
        Part(zip_, BLACK),
        Part(
            rounded_box([0.045, 0.008, 0.03], 0.003, 2).moved([0, 0.078, 0.28]), Matte((0.5,) * 3)
        ),
        Part(_handle(0.035, -0.01, height - 0.015, height + 0.05, -0.01), WEBBING),
        *on_both_sides([Part(rod(spline(arch, 10), 0.004, Y), BLACK)]),
        *on_both_sides([Part(sweep(strap, oval(0.05, 0.012, 8, 3), X), WEBBING)]),
    ]


def _handbag(rng: np.random.Generator) -> Parts:
    hide, height = Leather(from_hex(_HIDES[rng.integers(len(_HIDES))])), rng.uniform(0.19, 0.26)
    rings = [(0.24, 0.1, 0), (0.3, 0.14, 0.025), (0.31, 0.12, 0.6 * height), (0.3, 0.045, height)]
    flap = pillow(oval(0.27, 0.11, 20, 5), 0.016).placed(Transform(rotation(X, 0.4)) @ _STANDING)
    clasp = rounded_box([0.035, 0.012, 0.025], 0.004, 2).moved([0, 0.07, height - 0.095])
    return [
        Part(_slumped(rng, [*rings, (0.28, 0.004, height + 0.004)], 4), hide),
        Part(flap.moved([0, 0.046, height - 0.05]).tinted(0.8), hide),
        Part(clasp, SATIN),
        *(
            Part(_handle(0.075, y, height - 0.03, height + 0.13, rng.uniform(-0.06, 0.06)), hide)
            for y in (-0.03, 0.035)
        ),
    ]


def _shopping(rng: np.random.Generator) -> Parts:
    """A paper bag, with a loaf, a carton and leeks showing."""
    paper, height = (
        Matte(from_hex(("#b08a5a", "#d9d5cc")[rng.integers(2)])),
        rng.uniform(0.28, 0.34),
    )
    rings = [(0.26, 0.15, 0), (0.28, 0.17, 0.1), (0.28, 0.15, 0.2), (0.29, 0.17, height)]
    loaf = rod(
        np.linspace([0.03, 0, 0.1], [0.11, -0.02, height + 0.17], 6), [0.03] * 4 + [0.027, 0.01], X
    )
    carton = rounded_box([0.07, 0.07, 0.2], 0.004, 2).moved([-0.02, 0.02, height - 0.05])
    leeks = [
        rod([[-0.08, -0.02, 0.2], [*(top - [0.1, 0.02]), height + 0.11]], [0.016, 0.008], X)
        for top in rng.uniform(-0.035, 0.035, (5, 2))
    ]
    return [
        Part(_slumped(rng, rings, 9), paper),
        Part(rounded_box([0.24, 0.12, 0.2], 0.02).moved([0, 0, 0.12]).tinted(0.2), paper),
        Part(loaf, Matte(from_hex("#bd8444"))),
        Part(carton, Plastic(from_hex("#5c8fc9"))),
        *(Part(leek, Matte(from_hex("#4a7d34"))) for leek in leeks),
        *(
            Part(_handle(0.05, y, height - 0.03, height + 0.07, 0.2 * y), paper)
            for y in (-0.087, 0.087)
        ),
    ]


_KINDS = {"backpack": _backpack, "handbag": _handbag, "shopping_bag": _shopping}
