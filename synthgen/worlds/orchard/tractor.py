"""A narrow orchard tractor, by eye. Its origin is on the ground under the rear axle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.batches import copies, tubes
from synthgen.geometry.curves import densify, fillet, spline, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import loft, revolve, rounded_box
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, smoothstep, unit
from synthgen.light.lighting import Lamp
from synthgen.surfaces.colour import Colour, colour
from synthgen.surfaces.materials import Gloss, Matte, Part, Plastic
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.orchard.layout import HALF_TRACK

WHEELBASE, NOSE = 2.1, 3.35  # the latter is the front of the ballast weights
CAB_FRONT = 0.95

_PAINTS = ((0.012, 0.075, 0.016), (0.19, 0.01, 0.008), (0.008, 0.04, 0.16), (0.36, 0.06, 0.006))
_TRIM, _TYRE = Plastic((0.02, 0.019, 0.018), specular=0.12), Matte((0.06, 0.053, 0.045))
_ROOF_HEIGHT = 2.25
# Along the bonnet: y, half its width, and the height of its top.
_BONNET = np.array(
    [
        (1.0, 0.41, 1.42),
        (1.7, 0.4, 1.4),
        (2.3, 0.38, 1.33),
        (2.68, 0.35, 1.24),
        (2.82, 0.3, 1.16),
        (2.88, 0.23, 1.02),
    ]
)


@dataclass(frozen=True)
class TractorSpec:
    paint: Colour
    dustiness: float
    seed: int


def sample_tractor(rng: np.random.Generator) -> TractorSpec:
    paint = _PAINTS[rng.integers(len(_PAINTS))]
    return TractorSpec(paint, rng.uniform(0.06, 0.35), int(rng.integers(2**31)))


def build_tractor(spec: TractorSpec, soil: Colour, mount: Array) -> tuple[Part, ...]:
    """With a mast that ends just behind the (3,) place of the cameras."""
    roof = _box((1.25, 1.3, 0.14), (0, 0.15, _ROOF_HEIGHT - 0.07), 0.06)
    wheels = [
        _wheel(radius, width).moved((side * HALF_TRACK, y, radius))
        for side in (-1, 1)
        for y, radius, width in ((0, 0.62, 0.36), (WHEELBASE, 0.4, 0.27))
    ]
    trim = join(_louvres(), _filler_cap(), _chassis(), _cab(), _mudguards(), _mast(mount))
    return (
        Part(
            join(_bonnet(), roof),
            Gloss(texture=_paintwork(spec, soil), roughness=0.25, specular=0.22),
        ),
        Part(trim, _TRIM),
        Part(join(*wheels), _TYRE),
    )


def work_lights(rng: np.random.Generator) -> tuple[Lamp, ...]:
    """Two floodlights on the roof and two headlights: halogen, or LED."""
    tint = np.array([(1, 0.8, 0.55), (0.92, 0.96, 1)][rng.integers(2)]) * rng.uniform(0.7, 1.4)
    lamps = []
    for side in (-1, 1):
        flood, dipped = unit([0.3 * side, 1, -0.02]), unit([0.05 * side, 1, -0.04])
        lamps += [
            Lamp(xyz(0.52 * side, CAB_FRONT, _ROOF_HEIGHT), colour(20 * tint), 0.05, flood, 1.35),
            Lamp(xyz(0.2 * side, NOSE, 1.05), colour(5 * tint), 0.05, dipped, 2.1),
        ]
    return tuple(lamps)


def _box(size: ArrayLike, centre: ArrayLike, radius: float = 0.02) -> Mesh:
    return rounded_box(size, radius, 2).moved(centre)


def _on_bonnet(across: Array, y: Array) -> Array:
    """Points of its top, `across` running from -1 to 1: crowned, with a raised spine."""
    stations = spline(_BONNET, 80)
    half_width, top = (np.interp(y, stations[:, 0], stations[:, axis]) for axis in (1, 2))
    out = np.abs(across)
    spine = 0.018 * smoothstep(0.42, 0.3, out)
    shoulder = 0.13 * (1 - (1 - out**5) ** 0.4)
    return xyz(across * half_width, y, top + spine - 0.03 * out**2 - shoulder)


def _bonnet() -> Mesh:
    across = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 61))
    top = _on_bonnet(across, spline(_BONNET, 60)[:, :1].clip(*_BONNET[[0, -1], 0]))
    skirts = top[:, [0, -1]] * [1, 1, 0] + 0.78 * Z
    return loft(np.concatenate([skirts[:, :1], top, skirts[:, 1:]], axis=1), capped=True)


def _paintwork(spec: TractorSpec, soil: Colour) -> Texture:
    """Under dust and splashes of mud, and scored along its length by branches."""
    rng, shape = np.random.default_rng(spec.seed), (384, 384)
    patches, runs, specks, scores = (noise(rng, shape, g) for g in (16, (14, 2), 1.1, (22, 0.5)))
    dust = spec.dustiness * np.exp(0.45 * patches + 0.25 * runs + 0.2 * specks)
    dust += 0.8 * smoothstep(2.3, 2.9, specks + 0.4 * patches) + 0.4 * smoothstep(2.2, 3, scores)
    return Texture.paint(lerp(spec.paint, soil, dust.clip(0, 1)[..., None]), (1.6, 1.6))


def _louvres() -> Mesh:
    """A bank of slots to each side of the spine, and the seam of the nose."""
    ys = np.arange(1.9, 2.3, 0.035)[:, None]
    slots = [_on_bonnet(side * np.linspace(0.52, 0.76, 5), ys) for side in (-1, 1)]
    seam = _on_bonnet(np.linspace(-1, 1, 41), np.array([[2.6]]))
    return join(tubes(np.vstack(slots), 0.008, 4), tubes(seam, 0.004, 4))


def _filler_cap() -> Mesh:
    cap = revolve([(0.05, -0.01), (0.05, 0.02), (0.042, 0.028), (0, 0.03)], 14)
    return cap.moved(_on_bonnet(np.array(0.0), np.array(2.42)))


def _chassis() -> Mesh:
    weights = [_box((0.05, 0.42, 0.3), (x, NOSE - 0.21, 0.76)) for x in np.arange(-4, 5) * 0.062]
    return join(
        _box((0.55, 3.4, 0.45), (0, 1.3, 0.6)),
        _box((2 * HALF_TRACK, 0.14, 0.14), (0, WHEELBASE, 0.4)),
        *weights,
    )


def _cab() -> Mesh:
    pillars = [
        [(0.55 * side, y, 1.2), (0.56 * side, 0.9 * y, _ROOF_HEIGHT - 0.1)]
        for side in (-1, 1)
        for y in (-0.45, 0.8)
    ]
    exhaust = tubes(np.array([[(0.5, 1.0, 0.9), (0.5, 0.86, 2.2)]]), 0.04, 8)
    return join(
        _box((1.15, 1.45, 0.65), (0, 0.25, 1.0), 0.1), tubes(np.array(pillars), 0.035, 6), exhaust
    )


def _mudguards() -> Mesh:
    angle = np.linspace(0.55, 2.7, 12)[:, None]
    across, radius = np.array([-0.15, -0.13, 0.13, 0.15]), np.array([0.44, 0.47, 0.47, 0.44])
    guard = loft(xyz(across, WHEELBASE + radius * np.cos(angle), 0.4 + radius * np.sin(angle)))
    return join(guard.moved(HALF_TRACK * X), guard.moved(-HALF_TRACK * X))


def _mast(mount: Array) -> Mesh:
    # It keeps clear of cameras that `camera.shift` has moved.
    head = mount - 0.25 * Y
    foot = head * [1, 1, 0] + (_ROOF_HEIGHT - 0.05 if mount[1] <= CAB_FRONT else 0.7) * Z
    return join(tubes(np.array([[foot, head]]), 0.025, 6), _box((0.34, 0.1, 0.1), head))


def _wheel(radius: float, width: float) -> Mesh:
    """About the x axis, with slanting lugs."""
    corners = np.array([(0, -0.3), (0.6, -0.3), (0.62, -0.5), (0.94, -0.5), (0.94, 0)]) * [
        radius,
        width,
    ]
    half = densify(fillet(corners, 0.05, 3), 0.3)
    carcass = revolve(np.vstack([half, half[-2::-1] * [1, -1]]), 24)
    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    sides = (-1) ** np.arange(len(angles))
    turns = rotation(Z, angles) @ rotation(X, 0.7 * sides)
    places = xyz(
        0.95 * radius * np.cos(angles), 0.95 * radius * np.sin(angles), 0.22 * width * sides
    )
    lugs = copies(
        rounded_box((0.1 * radius, 0.03, 0.65 * width), 0.004, 1), turns, places, 1.0, 1.0
    )
    return join(carcass, lugs).placed(Transform(rotation(Y, np.pi / 2)))
