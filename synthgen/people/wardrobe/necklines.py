"""Neck openings, and the bands, collars and hoods that finish them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.surgery import contour_rows, down_columns
from synthgen.geometry.vectors import Array, Y, Z, lerp, smoothstep, unit
from synthgen.people.wardrobe import folds
from synthgen.people.wardrobe.cloth import Cloth, Field
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.garments import Top
from synthgen.people.wardrobe.panel import Panel
from synthgen.people.wardrobe.tube import Rings, column_angles


@dataclass(frozen=True, eq=False)
class Yoke:
    """A top's uncut shoulders and neck, for a collar to be laid on."""

    top: Top
    rings: Rings
    below_neckline: Array  # (S, P)

    @property
    def bearing(self) -> Array:
        """(P,) of each column, from 0 at the front to 1 at the back."""
        return np.arccos(np.cos(column_angles(self.rings.points.shape[1]))) / np.pi

    def graded(self, bearings: ArrayLike, values: ArrayLike) -> Array:
        return np.interp(self.bearing, np.asarray(bearings), np.asarray(values))

    def _at(self, rows: Array, out: ArrayLike, up: ArrayLike) -> Rings:
        grids = self.rings.points, self.rings.weights, self.rings.anchors
        points, weights, anchors = (down_columns(grid, rows) for grid in grids)
        moved = np.asarray(out)[..., None] * unit(points - anchors) + np.asarray(up)[..., None] * Z
        return Rings(points + moved, weights, anchors)

    def loop(self, below: ArrayLike, out: ArrayLike = 0.0, up: ArrayLike = 0.0) -> Rings:
        """The ring that lies `below` the neckline on the cloth, moved `out` from it and `up`."""
        return self._at(contour_rows(self.below_neckline - below), out, up)

    def up_neck(self, rise: ArrayLike, out: ArrayLike = 0.0) -> Rings:
        """The ring that is higher than the neckline by `rise`."""
        heights = self.loop(0.0).points[:, 2] + rise
        return self._at(contour_rows(heights - self.rings.points[..., 2]), out, 0.0)

    def sewn(self, loops: list[Rings], shades: ArrayLike, parted: float | None = None) -> Cloth:
        """A strip through the loops. If `parted`, it leaves out the front up to that bearing."""
        columns = np.roll(np.arange(len(self.bearing)), -int(self.bearing.argmin()))
        columns = np.append(columns, columns[0])
        if parted is not None:
            columns = columns[self.bearing[columns] > parted]
        grids = zip(*((loop.points, loop.weights, loop.anchors) for loop in loops))
        strip = Rings(*(np.array(grid)[:, columns] for grid in grids))
        round_neck = arc_lengths(strip.points.swapaxes(0, 1)).T
        uv = np.dstack([round_neck - round_neck[:, -1:] / 2, -arc_lengths(strip.points)])
        return strip.cloth(uv, closed=False).shaded(np.repeat(shades, len(columns)))

    def parting(self, least: float) -> float:
        """The bearing at which a collar must stop to clear an open front."""
        edge = self.loop(0.0).points
        clear = (np.abs(edge[:, 0]) > self.top.gap - 0.004) & (self.bearing > least)
        return float(self.bearing[clear | (self.bearing > 0.4)].min()) - 1e-3


def _ribbed(yoke: Yoke, strip: Cloth) -> Cloth:
    panel = Panel(strip, yoke.top.textile, "collar")
    panel.ribbing(-1, 1)
    return panel.finish()


def _band(yoke: Yoke) -> Cloth:
    width = 0.006 + 1.2 * yoke.top.bulk
    steps = [(0, -0.006, 0), (0, -0.002, 0.004), (0.001, 0.002, 0.002), (width, 0.002, 0)]
    steps += [(width + 0.003, 0, 0)]
    return _ribbed(yoke, yoke.sewn([yoke.loop(*s) for s in steps], [0.4, 1, 1.05, 1, 0.55]))


def _roll_neck(yoke: Yoke) -> Cloth:
    rise = yoke.graded([0, 0.5, 1], [0.045, 0.034, 0.036])
    steps = [(1, -0.012), (1, -0.003), (0.85, 0.001), (0.35, 0.003)]
    loops = [yoke.up_neck(share * rise, out) for share, out in steps]
    loops += [yoke.loop(0.002, 0.005), yoke.loop(0.006)]
    return _ribbed(yoke, yoke.sewn(loops, [0.3, 1, 1.05, 1, 0.95, 0.4]))


def _standing(yoke: Yoke) -> Cloth:
    rise = yoke.graded([0, 0.2, 0.5], [0.02, 0.03, 0.032])
    loops = [
        yoke.loop(0.004, -0.008),
        yoke.loop(0, -0.009, rise - 0.004),
        yoke.loop(0, -0.005, rise),
        yoke.loop(0, -0.001, rise - 0.004),
        yoke.loop(0, 0.003, 0.3 * rise),
        yoke.loop(0.007, 0.001),
    ]
    strip = yoke.sewn(loops, [0.3, 0.8, 1.15, 1.05, 0.95, 0.6], yoke.parting(0.02))
    return Panel(strip, yoke.top.textile, "collar").finish().hemmed(0.004)


def _turned_down(yoke: Yoke, crest: Rings, edge: Rings, parted: float) -> Cloth:
    """A collar that rises from the neckline to its crest, and falls onto the shoulders."""
    outwards = unit(edge.points - edge.anchors)
    leaf = [
        Rings(
            lerp(crest.points, edge.points, share) + bulge * outwards,
            lerp(crest.weights, edge.weights, share),
            lerp(crest.anchors, edge.anchors, share),
        )
        for share, bulge in ((0.07, 0.003), (0.5, 0.003), (0.92, 0.001), (1.0, 0.0))
    ]
    loops = [yoke.loop(0.003, -0.002), crest, *leaf]
    strip = yoke.sewn(loops, [0.4, 1.0, 1.15, 1.08, 1.05, 0.8], yoke.parting(parted))
    return Panel(strip, yoke.top.textile, "collar").finish().hemmed(0.003)


def _shirt_collar(yoke: Yoke) -> Cloth:
    neckline = yoke.loop(0.0).points[:, 2]
    # On an open neck, the collar stops short of the bottom of the V.
    parted = yoke.bearing[neckline > neckline.max() - 0.072].min() + 0.01
    along = np.array([0, 0.12, 0.3, 0.5]) + parted
    crest = yoke.up_neck(yoke.graded(along, [0.004, 0.018, 0.023, 0.025]), 0.001)
    edge = yoke.loop(yoke.graded(along, [0.034, 0.026, 0.018, 0.012]), 0.006)
    swing = yoke.graded(along, [0.024, 0.016, 0.004, 0]) * np.sign(edge.points[:, 0])
    edge = replace(edge, points=edge.points + swing[:, None] * [1, 0, 0.1])
    return _turned_down(yoke, crest, edge, parted)


def _lapels(yoke: Yoke) -> Cloth:
    bearings = [0, 0.06, 0.19, 0.22, 0.25, 0.5, 1]
    fall = yoke.graded(bearings, [0.002, 0.022, 0.05, 0.02, 0.042, 0.022, 0.02])
    crest = yoke.loop(0, 0.0, yoke.graded([0.2, 0.6], [0.002, 0.018]))
    return _turned_down(yoke, crest, yoke.loop(fall, 0.007), 0.0)


def _hood(yoke: Yoke) -> Cloth:
    """Thrown back: a thick roll round the neck that slumps between the shoulder blades."""
    fall = yoke.graded([0, 0.15, 0.5, 0.7, 0.88, 1], [0.012, 0.03, 0.05, 0.1, 0.17, 0.19])
    rise = yoke.graded([0, 0.15, 0.5, 1], [0.006, 0.02, 0.03, 0.03])
    swell = yoke.graded([0, 0.3, 0.6, 1], [0.006, 0.012, 0.02, 0.036])
    steps = [(0, -0.2, 0), (0.02, 0, 0.7), (0.12, 0.35, 1), (0.28, 0.8, 0.85), (0.45, 1, 0.5)]
    steps += [(0.62, 1, 0.25), (0.8, 0.85, 0.08), (0.96, 0.5, 0), (1, 0, 0)]
    loops = [yoke.loop(a * fall, b * swell, c * rise) for a, b, c in steps]
    shades = [0.3, 0.7, 1.1, 1.05, 1, 1, 1, 0.85, 0.4]
    strip = yoke.sewn(loops, shades, yoke.parting(0.0) if yoke.top.gap else None)
    panel = Panel(strip, yoke.top.textile, "hood")
    folds.scatter(panel, 12, (0, -0.1), (0.28, 0.05), 0, (0.18, 0.013, 0.006), 0.35)
    panel.seam_across(-0.065)
    panel.seam([(0, 0), (0, -0.4)])
    return replace(panel.finish(), solid=False)


@dataclass(frozen=True)
class Neckline:
    trim: Callable[[Yoke], Cloth]
    clearance: float  # at each side of the neck
    drop: float  # at the front
    roundness: float  # 1 is a V and 2 an ellipse
    shadow: float = 0.0  # how far below the opening the trim darkens the cloth

    def field(self, form: Form, bulk: float) -> Field:
        """Positive on the cloth."""
        torso, neck = form.torso, form.at("neck")
        widths = np.maximum.accumulate(torso.surface(torso.reach)[..., 0].max(axis=1))
        half_width = widths[0] + self.clearance
        level = np.interp(half_width, widths + 1e-6 * np.arange(len(widths)), torso.stations)
        level += 0.9 * bulk - 0.004

        def below(points: Array) -> Array:
            x = np.abs(points[..., 0])
            # Some shoulders are as high as the base of the neck.
            down = level - points[..., 2] + np.maximum(x - half_width - bulk - 0.015, 0)
            front = smoothstep(-0.02, 0.035, (points - neck) @ Y)
            power, drop = lerp(2, self.roundness, front), lerp(0.012, self.drop, front)
            halves = np.stack(np.broadcast_arrays(half_width + 0.7 * bulk, drop))
            shares = np.maximum([x, down], 1e-5) / halves
            size = (shares**power).sum(axis=0) ** (1 / power)
            # Size over its gradient is close to the true distance from the edge.
            slope = np.hypot(*(shares ** (power - 1) / halves)) / size ** (power - 1)
            return np.minimum((size - 1) / slope, 3 * down)

        return below


NECKLINES: Mapping[str, Neckline] = {
    "crew": Neckline(_band, 0.01, 0.055, 2.0),
    "scoop": Neckline(_band, 0.022, 0.09, 2.2),
    "vee": Neckline(_band, 0.016, 0.115, 1.15),
    "deep_vee": Neckline(_band, 0.022, 0.22, 1.1),
    "roll": Neckline(_roll_neck, 0.008, 0.05, 2.0),
    "collar": Neckline(_shirt_collar, 0.008, 0.055, 1.7, 0.05),
    "open_collar": Neckline(_shirt_collar, 0.009, 0.1, 1.25, 0.05),
    "stand": Neckline(_standing, 0.01, 0.07, 1.7),
    "lapels": Neckline(_lapels, 0.01, 0.29, 1.4, 0.06),
    "hood": Neckline(_hood, 0.012, 0.075, 1.6, 0.06),
}
