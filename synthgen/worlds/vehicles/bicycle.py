"""Bicycles, sized to their riders. Tubes and angles are those usual for town bicycles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.batches import tubes
from synthgen.geometry.curves import oval, spline, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import pillow, revolve, rounded_box, sweep
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp
from synthgen.motion.cycling import Bicycle
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.colour import Colour, from_hex, to_hex
from synthgen.surfaces.materials import Gloss, Metal, Part, triangles
from synthgen.worlds.vehicles.finishes import REFLECTOR, TRIM, TYRE

_WHEEL = 0.345
_REAR, _FRONT, _CRANK = np.array([[0, -0.54, _WHEEL], [0, 0.54, _WHEEL], [0, -0.1, 0.285]])
_SEAT_TUBE, _HEAD_TUBE = np.array([[0, -0.292, 0.956], [0, -0.326, 0.946]])  # 73° and 71°
_STEEL = Metal((0.5, 0.5, 0.52), roughness=0.42, metallic=0.6)
_PAINTS = ("#17181a", "#17181a", "#9a1a1c", "#1f4a8c", "#d9d9d4", "#7d8388", "#24594a", "#58a3b4")
_ON_ITS_SIDE = Transform(rotation(Y, np.pi / 2))


@dataclass(frozen=True)
class BicycleSpec:
    saddle_distance: float  # from the cranks' axle
    bar_rise: float  # above the saddle
    paint: Colour
    tyre_width: float
    is_step_through: bool
    has_mudguards: bool  # and a carrier

    category: ClassVar[Category] = Category.BICYCLE
    length: ClassVar[float] = 1.8
    width: ClassVar[float] = 0.62

    @property
    def fit(self) -> Bicycle:
        saddle = _CRANK + self.saddle_distance * _SEAT_TUBE
        reach = 0.8 * self.saddle_distance - 0.5 * self.bar_rise
        return Bicycle(saddle, saddle + [0.25, reach, self.bar_rise], _CRANK)

    @property
    def attributes(self) -> dict[str, str]:
        return {"vehicle_type": "bicycle", "paint_colour": to_hex(self.paint)}


def sample_bicycle(rng: np.random.Generator, saddle_distance: float = 0.68) -> BicycleSpec:
    is_town = rng.random() < 0.6
    return BicycleSpec(
        saddle_distance,
        bar_rise=rng.uniform(0.08, 0.17) if is_town else rng.uniform(0, 0.07),
        paint=from_hex(_PAINTS[rng.integers(len(_PAINTS))]),
        tyre_width=rng.uniform(0.034, 0.052),
        is_step_through=is_town and rng.random() < 0.5,
        has_mudguards=is_town,
    )


def build_bicycle(spec: BicycleSpec) -> tuple[Part, ...]:
    """The last part is the cranks and pedals, with the right pedal at the top."""
    fit = spec.fit
    stem = np.array([0, fit.grip[1] + 0.04, fit.grip[2] - 0.02])
    crown = _FRONT - 0.04 * Y + 0.4 * _HEAD_TUBE
    head = crown + np.clip(stem[2] - crown[2] - 0.1, 0.08, 0.2) * _HEAD_TUBE
    cluster = _CRANK + (spec.saddle_distance - 0.2) * _SEAT_TUBE
    half_bar = np.array([fit.grip + [0.05, -0.012, 0], fit.grip, stem + [0.1, 0, 0]])
    bars = spline(np.vstack([half_bar, half_bar[::-1] * [-1, 1, 1]]), 14)
    posts = _struts([(cluster, fit.saddle - 0.04 * Z), (head, stem)], 0.013)
    outline = oval(0.15, 0.27, 14, 2.6)
    outline[:, 0] *= 0.75 - 3.2 * outline[:, 1]
    saddle = pillow(outline, 0.05, steps=4).moved(fit.saddle + [0, 0.02, -0.025])
    return (
        Part(_frame(spec, cluster, crown, head), Gloss(spec.paint, roughness=0.39)),
        Part(_at_hubs(_ring(_WHEEL - spec.tyre_width / 2, spec.tyre_width)), TYRE),
        Part(
            join(_at_hubs(join(_ring(_WHEEL - spec.tyre_width, 0.022), _spokes())), posts), _STEEL
        ),
        Part(join(tubes(bars[None], 0.013, 6), saddle, _chain(), *_guards(spec)), TRIM),
        Part(
            rounded_box([0.06, 0.02, 0.04], 0.008, 1).moved(cluster + [0, -0.07, 0.06]), REFLECTOR
        ),
        Part(_cranks(fit, 0.0), TRIM),
    )


def pedalled(spec: BicycleSpec, parts: tuple[Part, ...], angles: Array) -> Iterator[Array]:
    """The vertices of all parts at each angle of the cranks, which rises as they turn forwards."""
    fixed = triangles(parts[:-1]).vertices
    for angle in angles:
        yield np.vstack([fixed, _cranks(spec.fit, angle).vertices]).astype(np.float32)


def _struts(ends: ArrayLike, radius: float, sides: int = 6) -> Mesh:
    return tubes(np.asarray(ends, float), radius, sides)


def _frame(spec: BicycleSpec, cluster: Array, crown: Array, head: Array) -> Mesh:
    top = lerp(_CRANK, cluster, 0.35 if spec.is_step_through else 0.93)
    main = [(_CRANK, cluster), (_CRANK, lerp(crown, head, 0.2)), (top, head), (crown, head)]
    stays = [
        (start + 0.4 * aside, hub + aside)
        for aside in (-0.055 * X, 0.055 * X)
        for start, hub in ((_CRANK, _REAR), (cluster, _REAR), (crown + aside, _FRONT))
    ]
    return join(_struts(main, 0.02, 8), _struts(stays, 0.011))


def _at_hubs(wheel: Mesh) -> Mesh:
    return join(*(wheel.placed(_ON_ITS_SIDE).moved(hub) for hub in (_REAR, _FRONT)))


def _ring(radius: float, thickness: float) -> Mesh:
    section = oval(thickness, thickness, 6)
    return revolve(np.vstack([section, section[:1]]) + [radius, 0], 28)


def _spokes() -> Mesh:
    turn, side = np.linspace(0, 2 * np.pi, 20, endpoint=False), np.resize([-1, 1], 20)
    hubs = xyz(0.03 * np.cos(turn + side), 0.03 * np.sin(turn + side), 0.03 * side)
    rims = xyz(0.3 * np.cos(turn), 0.3 * np.sin(turn), 0)
    hub = _struts([[-0.05 * Z, 0.05 * Z]], 0.025)
    return join(_struts(np.stack([hubs, rims], axis=1), 0.0016, 3), hub)


def _chain() -> Mesh:
    cogs = [(_CRANK + 0.05 * X, 0.095), (_REAR + 0.045 * X, 0.045)]
    runs = [[centre + way * radius * Z for centre, radius in cogs] for way in (-1, 1)]
    discs = [
        revolve([(0, 0), (radius, 0)], 14).placed(_ON_ITS_SIDE).moved(at) for at, radius in cogs
    ]
    return join(_struts(runs, 0.005, 4), *discs)


def _guards(spec: BicycleSpec) -> list[Mesh]:
    if not spec.has_mudguards:
        return []
    guards = []
    for hub, span in ((_REAR, (0.3, 3.2)), (_FRONT, (1.2, 3.3))):
        turn = np.linspace(*span, 12)
        arc = hub + (_WHEEL + 0.018) * xyz(0, np.cos(turn), np.sin(turn))
        guards.append(sweep(arc, oval(0.055, 0.014, 4), X))
    deck = _REAR + [0, -0.03, _WHEEL + 0.06]
    legs = [(deck + [x, y, 0], _REAR + x * X) for x in (-0.06, 0.06) for y in (-0.14, 0.06)]
    return [
        *guards,
        rounded_box([0.13, 0.36, 0.014], 0.005, 1).moved(deck),
        _struts(legs, 0.005, 4),
    ]


_PEDAL = rounded_box([0.095, 0.08, 0.02], 0.005, 1)
_ARM = rounded_box([0.014, 0.028, 1.0], 0.005, 1)


def _cranks(fit: Bicycle, angle: float) -> Mesh:
    """The pedals stay level."""
    pieces = []
    for side, turn in zip((1, -1), rotation(-X, [angle, angle + np.pi])):
        arm = _ARM.with_vertices((_ARM.vertices + Z / 2) * [1, 1, fit.crank])
        pieces.append(arm.placed(Transform(turn, fit.axle + side * 0.072 * X)))
        pieces.append(_PEDAL.moved(fit.axle + side * fit.pedal_x * X + fit.crank * turn @ Z))
    return join(*pieces)
