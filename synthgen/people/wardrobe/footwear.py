"""Trainers, shoes and boots, built on a last that takes its size from the foot."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.shapes import loft
from synthgen.geometry.surgery import down_columns
from synthgen.geometry.vectors import Array, Z, lerp, smoothstep, unit
from synthgen.people.wardrobe.cloth import Cloth, above, following
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.garments import Accessory
from synthgen.people.wardrobe.panel import Panel
from synthgen.people.wardrobe.tube import Rings, column_angles, softened
from synthgen.surfaces.colour import Colour, colour
from synthgen.surfaces.materials import Fabric, Rubber

_GROUND = -0.01
# Down the upper: height, then how far its front and its back have spread from ankle to sole.
_LAST = np.array(
    [
        (0.088, 0.0, 0.0),
        (0.078, 0.09, 0.15),
        (0.067, 0.24, 0.4),
        (0.056, 0.44, 0.65),
        (0.048, 0.66, 0.82),
        (0.042, 0.85, 0.92),
        (0.033, 0.96, 1.0),
        (0.022, 1.0, 1.0),
        (0.0, 1.0, 0.98),
    ]
)
_SOLE_TOP = {"trainers": 0.015, "shoes": 0.002, "boots": 0.011}


@dataclass(frozen=True, eq=False)
class _Last:
    """Of the right foot."""

    form: Form

    def round_leg(self, heights: Array, room: float) -> Rings:
        leg = self.form.leg
        rows = np.interp(-heights, -leg.stations, np.arange(len(leg.stations)))
        rows = np.repeat(rows[:, None], leg.depths.shape[1], axis=1)
        rings = leg.rings(softened(leg.reach, 0.5) + room)
        return Rings(*(down_columns(g, rows) for g in (rings.points, rings.weights, rings.anchors)))

    @cached_property
    def forwardness(self) -> Array:
        """(P,) from 0 at the heel to 1 at the toe."""
        return (1 + np.cos(column_angles(self.form.leg.depths.shape[1]))) / 2

    @cached_property
    def footprint(self) -> Array:
        form = self.form
        forwards = unit((form.at("right_toes") - form.at("right_ankle")) * [1, 1, 0])
        axes = np.array([forwards, np.cross(forwards, Z)])
        skin = form.vertices[form.body.base.group("body")]
        foot = skin[(skin[:, 0] > 0) & (skin[:, 2] < 0.05)] @ axes.T
        (heel, inner), (toe, outer) = foot.min(axis=0), foot.max(axis=0)
        share, sines = self.forwardness, np.sin(column_angles(len(self.forwardness)))
        width = np.interp(share, [0, 0.35, 0.68, 1], [0.84, 0.84, 1.08, 0.92]) * (outer - inner) / 2
        across = (inner + outer) / 2 + width * np.sign(sines) * np.abs(sines) ** 0.7
        return np.column_stack([lerp(heel - 0.006, toe + 0.014, share), across]) @ axes

    @property
    def toe_spring(self) -> Array:
        return 0.009 * smoothstep(0.7, 1.1, self.forwardness)[:, None] * Z

    @property
    def weights(self) -> Array:
        bend = smoothstep(0.62, 0.85, self.forwardness)[:, None]
        return lerp(following("right_ankle"), following("right_toes"), bend)

    def upper(self, shaft: float) -> Rings:
        """With a `shaft` that reaches this height, if it is above the ankle."""
        collar = self.round_leg(np.append(np.arange(shaft, 0.1, -0.02), _LAST[0, 0]), 0.006)
        heights, front, back = _LAST[1:].T[..., None]
        spread = lerp(back, front, smoothstep(0.2, 0.9, self.forwardness))[..., None]
        points = lerp(collar.points[-1], self.footprint, spread) * [1, 1, 0]
        points += heights[..., None] * Z + 0.5 * spread * self.toe_spring
        weights = lerp(collar.weights[-1], self.weights, smoothstep(0, 1, spread))
        toes = weights @ following("right_toes") * (1 - spread[..., 0])
        weights += toes[..., None] * (following("right_ankle") - following("right_toes"))
        return Rings(
            np.concatenate([collar.points, points]),
            np.concatenate([collar.weights, weights]),
            np.concatenate([collar.anchors, points]),
        )

    def sole(self, top: float, shade: Colour) -> Cloth:
        outline = self.footprint
        outwards = unit(outline - outline.mean(axis=0))
        edge = [(-0.004, top), (0.003, top - 0.001), (0.005, _GROUND + 0.007)]
        edge += [(0.005, _GROUND + 0.005), (0.003, _GROUND)]
        rings = np.array([outline + out * outwards + z * Z + self.toe_spring for out, z in edge])
        # The tread closes on the line down the middle, where opposite columns meet.
        across = (len(outline) // 2 - np.arange(len(outline))) % len(outline)
        rings = np.concatenate([rings, [(rings[-1] + rings[-1, across]) / 2]])
        sole = Cloth.rigid(
            loft(rings, closed=True), np.tile(self.weights, (len(rings), 1)), Rubber(shade), True
        )
        return sole.shaded(np.repeat([0.6, 1, 1, 0.35, 0.3, 0.3], len(outline)))


def _sock_top(shoe: Accessory) -> float:
    return 0.105 + 0.05 * shoe.style**3


def footwear_top(shoe: Accessory) -> float:
    """How far up the leg a boot or a sock comes."""
    return 0.16 + 0.1 * shoe.style if shoe.kind == "boots" else _sock_top(shoe)


def footwear(form: Form, shoe: Accessory, clear_to: float) -> list[Cloth]:
    """A pair, with socks. Boots stop just above `clear_to`, where trousers hide them."""
    last = _Last(form)
    shaft = min(footwear_top(shoe), clear_to + 0.02) if shoe.kind == "boots" else 0.0
    rings = last.upper(shaft)
    uv = rings.flat(arc_lengths(rings.points[::-1])[::-1], 0.25)
    panel = Panel(rings.cloth(uv), shoe.textile, "upper")
    _stitch(panel, shoe, uv)
    pale = shoe.kind == "trainers" and shoe.style < 0.8
    sole = last.sole(_SOLE_TOP[shoe.kind], colour(0.65 if pale else (0.03, 0.025, 0.02)))
    socks = last.round_leg(np.linspace(_sock_top(shoe), 0.078, 3), 0.002).cloth()
    socks = replace(socks, material=Fabric(colour(0.6 if shoe.style < 0.4 and pale else 0.03)))
    soft = [part.hemmed(0.003, True, where=above(0.082)) for part in (panel.finish(), socks)]
    return [part.paired() for part in (*soft, sole)]


def _stitch(panel: Panel, shoe: Accessory, uv: Array) -> None:
    front, textile = (uv.shape[1] - 1) // 4, shoe.textile
    trainer = shoe.kind == "trainers"
    throat, top = uv[-6, front, 1] - 0.01, uv[0, front, 1]
    panel.seam(uv[1])
    panel.seam(uv[-4, : 2 * front + 1], 0.5)
    for column in (5 * front // 2, 7 * front // 2):
        panel.seam(uv[:, column])
    if trainer:
        for heel in (uv[-3:, : -front - 3 : -1], uv[-3:, 2 * front + 3 : -front]):
            panel.fill(np.vstack([heel[0], heel[-1, ::-1]]), textile.contrast)
    for side in (-1, 1):
        panel.seam([(side * 0.024, top), (side * 0.02, throat), (side * 0.07, throat - 0.05)], 0.8)
    panel.seam([(0, top), (0, throat)], 1.0)
    lace = (0.6, 0.6, 0.58) if trainer and shoe.style < 0.6 else np.multiply(textile.colour, 0.5)
    heights = np.arange(throat + 0.008, top - 0.005, 0.008)
    zigzag = np.column_stack([0.016 * (-1) ** np.arange(len(heights)), heights])
    panel.seam(zigzag - [0, 0.003], 0.7)
    panel.line(zigzag, lace, 0.003)
