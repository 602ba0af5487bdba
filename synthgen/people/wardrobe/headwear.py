"""Caps, beanies, brimmed hats and headscarves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synthgen.geometry.curves import arc_lengths
from synthgen.geometry.surgery import contour_rows, down_columns
from synthgen.geometry.vectors import Array, Y, Z, dot, smoothstep, unit
from synthgen.people.attire import HatLine
from synthgen.people.wardrobe import folds
from synthgen.people.wardrobe.cloth import Cloth, Field, following, outside
from synthgen.people.wardrobe.garments import Accessory
from synthgen.people.wardrobe.headform import HeadForm
from synthgen.people.wardrobe.panel import Panel, shield
from synthgen.people.wardrobe.tube import Rings, bridged, column_angles, hanging, softened

_HAIR_ROOM = 0.006
# How far above the eyes the edge crosses the brow, and how steeply it falls to the back.
_SEATS = {"cap": (0.039, 0.19), "beanie": (0.037, 0.38), "brimmed_hat": (0.044, 0.12)}
_ROWS = 14


@dataclass(frozen=True, eq=False)
class Hat:
    head: HeadForm
    spec: Accessory

    @cached_property
    def _plane(self) -> tuple[Array, Array]:
        rise, tilt = _SEATS[self.spec.kind]
        return self.head.eye * [0, 1, 1] + rise * self.head.size * Z, unit(Z - tilt * Y)

    @property
    def line(self) -> HatLine:
        point, normal = self._plane
        scale = self.head.form.scale
        return HatLine(point * scale, normal, _HAIR_ROOM * scale)

    @cached_property
    def _scalp(self) -> Array:
        """(_ROWS, P, 3) from the crown to the hat's edge."""
        skull, (point, normal) = self.head.skull, self._plane
        grid = skull.surface(bridged(softened(skull.reach, 0.3), 1.5))
        edge = contour_rows(dot(point - grid, normal))
        scalp = down_columns(grid, np.linspace(0, 1, _ROWS)[:, None] * edge)
        scalp[0] = scalp[0].mean(axis=0)
        return scalp

    @property
    def _frontness(self) -> Array:
        return np.cos(column_angles(self._scalp.shape[1]))

    def _dome(self, room: Array) -> Array:
        outwards = unit(self._scalp - self._scalp[-1].mean(axis=0))
        return self._scalp + (_HAIR_ROOM + 0.003 + room)[..., None] * outwards

    def _panel(self, points: Array, anchors: Array, name: str) -> tuple[Panel, Array]:
        rings = Rings(points, np.tile(following("head"), (*points.shape[:2], 1)), anchors)
        uv = rings.flat(arc_lengths(points[::-1])[::-1].mean(axis=1, keepdims=True), 0.25)
        uv[..., 0] = uv[-1, :, 0]
        return Panel(replace(rings.cloth(uv), solid=False), self.spec.textile, name), uv

    def _brim(self, root: Array, jut: Array, sag: Array) -> Cloth:
        """Both faces of a brim that sticks out from `root` by (P, 3) `jut` and drops by `sag`."""
        steps = [(-0.1, 0.003), (0.35, 0.002), (0.7, 0.002), (0.97, 0.002), (1, 0), (0.97, -0.002)]
        steps += [(0.5, -0.002), (-0.1, -0.002)]
        points = np.array([root + s * jut + (up - s * s * sag)[:, None] * Z for s, up in steps])
        shades = np.repeat([0.7, 1, 1, 1, 1, 0.7, 0.6, 0.5], len(root))
        return self._panel(points, points, "brim")[0].finish().shaded(shades)

    def cap(self) -> list[Cloth]:
        down = np.linspace(0, 1, _ROWS)[:, None]
        peak = 0.016 * smoothstep(0.2, 1, self._frontness) * np.sin(np.pi * down**1.6)
        dome = self._dome(peak + 0.004 * (1 - down))
        panel, uv = self._panel(dome, self._scalp, "crown")
        for column in range(4, uv.shape[1], uv.shape[1] // 6):
            panel.seam(uv[:, column], 0.6)
        folds.crumple(panel, 0.001)
        if self.spec.style < 0.65:
            panel.fill(shield(0, 0.062, 0.045, 0.036), self.spec.textile.contrast)
        front, size = np.maximum(self._frontness, 0), self.head.size
        jut = 0.07 * size * smoothstep(0.2, 0.8, front) * (0.75 + 0.25 * front)
        sag = jut * (0.14 + 0.3 * (1 - front**2))
        visor = self._brim(dome[-1], jut[:, None] * Y, sag)
        return [panel.finish().hemmed(0.003, sealed=True), visor]

    def beanie(self) -> list[Cloth]:
        down = np.linspace(0, 1, _ROWS)[:, None] + 0 * self._frontness
        slouch = (0.008 + 0.018 * self.spec.style) * (1 - down) ** 2
        dome = self._dome(slouch + 0.002 + 0.005 * (down > 0.74) * (down < 1))
        panel, uv = self._panel(dome, self._scalp, "crown")
        folds.scatter(panel, 9, (0.14, 0.14), (0.28, 0.01), folds.UPRIGHT, (0.1, 0.014, 0.003))
        panel.ribbing(-1, uv[10, 0, 1] + 0.004)
        return [panel.finish().hemmed(0.006, sealed=True)]

    def brimmed_hat(self) -> list[Cloth]:
        """From a bucket hat, at style 0, to a flat sun hat."""
        style, down = self.spec.style, np.linspace(0, 1, _ROWS)[:, None]
        # Extra room halfway up squares the crown off.
        crown = self._dome(0.003 + (0.016 + 0.012 * style) * np.sin(np.pi * down**0.85) ** 3)
        edge, middle = crown[-1], crown[-1].mean(axis=0)
        panel, _ = self._panel(crown, self._scalp, "crown")
        panel.band(0, 0.028, np.multiply(self.spec.textile.colour, 0.8 - 0.7 * style))
        width = (0.042 + 0.022 * style) * self.head.size
        sag = width * (0.65 - 0.5 * style + 0.12 * np.cos(2 * np.arccos(self._frontness)))
        brim = self._brim(edge, width * unit(edge - middle), sag)
        return [panel.finish().hemmed(0.003, sealed=True), brim]


HATS = {"cap": Hat.cap, "beanie": Hat.beanie, "brimmed_hat": Hat.brimmed_hat}


def face_opening(head: HeadForm) -> Field:
    top, bottom = head.eye[2] + 0.048 * head.size, head.chin - 0.004
    half = np.array([0.86 * head.ear[0], (top - bottom) / 2])

    def inside(points: Array) -> Array:
        offsets = np.abs(points[..., ::2] - [0, (top + bottom) / 2]) / half
        oval = (1 - (offsets**2.3).sum(axis=-1) ** (1 / 2.3)) * half[0]
        return np.minimum(oval, points[..., 1] - head.ear[1])

    return inside


def headscarf(head: HeadForm, spec: Accessory, bulk: float) -> Cloth:
    """Wrapped round the head and neck, and spread over shoulders that are padded by `bulk`."""
    skull, neck = head.skull, head.form.at("neck")
    reach = hanging(skull, softened(skull.reach, 0.4), 0.35)
    rings = skull.rings(bridged(reach + skull.drift, 1.5) - skull.drift)
    rings.points[0] = rings.points[0].mean(axis=0)
    # Folds cross under the chin and climb towards the back of the head.
    uv = rings.flat(-arc_lengths(rings.points).mean(axis=1, keepdims=True), 0.25)
    uv[..., 0] = uv[len(uv) // 2, :, 0]
    cloth = rings.cloth(uv)
    cloth = cloth.lifted(0.005 + (bulk + 0.005) * smoothstep(0.05, 0, cloth.points[:, 2] - neck[2]))
    panel = Panel(replace(cloth, solid=False), spec.textile, "scarf")
    throat = uv[np.argmax(skull.stations < head.chin), 0, 1]
    for u, slope in ((0.3, 0.1), (-0.09, -0.45), (0.09, 0.45)):
        folds.scatter(panel, 8, (u, throat + 0.01), (0.03, 0.11), slope, (0.3, 0.013, 0.006), 0.12)

    def within_hem(points: Array) -> Array:
        x, y, z = (points - neck).T
        return 0.125 + bulk - np.hypot(np.hypot(x, 0.55 * y), np.minimum(z, 0)) + 4 * z.clip(0)

    opening = face_opening(head)
    scarf = panel.finish().cut(outside(opening), within_hem)
    return scarf.shaded(1 - 0.3 * smoothstep(-0.012, 0, opening(scarf.points))).hemmed(0.004, True)
