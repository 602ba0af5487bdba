"""T-shirts, shirts, sweaters, hoodies, jackets, coats and vests: one block, cut many ways."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synthgen.geometry.surgery import border_vertices
from synthgen.geometry.vectors import Array, lerp, norm, smoothstep
from synthgen.people.wardrobe import fronts
from synthgen.people.wardrobe.cloth import Cloth, Field, above, outside, overlap
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.garments import Top
from synthgen.people.wardrobe.necklines import NECKLINES, Yoke
from synthgen.people.wardrobe.panel import Panel
from synthgen.people.wardrobe.sleeves import sleeves
from synthgen.people.wardrobe.tube import FRONT, Rings, bridged, hanging, softened

_OVER_TROUSERS = 0.009
_RIDES_UP_BELOW = 0.15  # the length of hem that gathers above the lap of someone seated


@dataclass(frozen=True, eq=False)
class FittedTop:
    form: Form
    top: Top
    seated: bool
    beneath: "FittedTop | None" = None

    @property
    def hem(self) -> float:
        if self.top.tucked:
            return self.form.waist - 0.03
        length = self.top.length
        if self.seated and length < _RIDES_UP_BELOW:
            length = 0.4 * length - 0.025
        return self.form.height("pelvis") - length

    @cached_property
    def reach(self) -> Array:
        form, top, torso = self.form, self.top, self.form.torso
        z = torso.stations[:, None]
        free = smoothstep(form.armpit[2] + 0.12, form.armpit[2], z)
        tautness = float(np.interp(top.cling, [0.03, 0.3], [3, 1]))
        snug = lerp(torso.reach, bridged(torso.reach + torso.drift, tautness) - torso.drift, free)
        on_lap = np.maximum(self.seated, FRONT) * (z < form.height("pelvis"))
        reach = hanging(torso, snug + top.ease * free, top.cling + 0.25 * on_lap)
        hips = 0 if top.tucked else _OVER_TROUSERS * smoothstep(0.1, 0.02, z - form.waist)
        flare = 0.07 * np.maximum(form.crotch - z, 0) * (not self.seated) * (1 - FRONT)
        reach = np.maximum(reach, snug + hips) + flare
        if self.beneath:
            reach = np.maximum(reach, self.beneath.reach)
        reach = softened(reach, 0.8)
        if top.tucked:
            return lerp(reach, torso.reach - top.bulk, smoothstep(0.09, 0.0, z - form.waist))
        if top.cuffs == "ribbed":
            drawn_in = smoothstep(0.03, -0.005, z - self.hem - fronts.RIBBING)
            return lerp(reach, softened(snug) + hips - 0.3 * top.bulk, drawn_in)
        return reach

    @cached_property
    def _rings(self) -> Rings:
        rings = self.form.torso.rings(self.reach)
        rows = np.count_nonzero(self.form.torso.stations > self.hem) + 2
        rings = Rings(rings.points[:rows], rings.weights[:rows], rings.anchors[:rows])
        lifted = rings.cloth().lifted(self.top.bulk).points
        return replace(rings, points=lifted.reshape(rings.points.shape))

    @cached_property
    def neckline(self) -> Field:
        return NECKLINES[self.top.neck].field(self.form, self.top.bulk)

    @cached_property
    def _armholes(self) -> Field:
        """A ball through the shoulder's tip and the underarm bites out each armhole."""
        form, top = self.form, self.top
        inset, drop = (0.012, 0.02 + top.ease) if top.sleeve else (0.045, 0.09)
        side = self._rings.points[:, self._rings.points.shape[1] // 2]
        shoulder = side[side[:, 2] > form.armpit[2] + 0.1]
        tip_x = form.at("right_shoulder")[0] - inset + 0.5 * top.bulk
        tip = np.array(
            [tip_x, np.interp(tip_x, np.maximum.accumulate(shoulder[:, 0]), shoulder[:, 2])]
        )
        low_z = form.armpit[2] - drop
        low = np.array([np.interp(-low_z, -side[:, 2], side[:, 0]), low_z])
        x, z = (tip + low) / 2 + 0.6 * (tip - low)[::-1] * [1, -1]
        centre = np.array([x, (form.at("right_shoulder")[1] + form.armpit[1]) / 2, z])
        radius = norm(tip - [x, z])

        def clear(points: Array) -> Array:
            offsets = np.where(points[..., :1] < 0, points * [-1, 1, 1], points) - centre
            offsets[..., 0] = np.minimum(offsets[..., 0], 0)
            return norm(offsets * [1, 0.8, 1]) - radius

        return clear

    def _front(self, points: Array) -> Array:
        """Positive except in the gap of an open front."""
        x, y, z = np.moveaxis(points, -1, 0)
        half_gap = self.top.gap * (1 + 0.9 * np.clip(self.form.armpit[2] - z, 0, 0.4))
        return np.maximum(np.abs(x) - half_gap, self.form.at("neck")[1] - y)

    @property
    def _openings(self) -> list[Field]:
        return [self.neckline, above(self.hem), *[self._front] * bool(self.top.gap)]

    @property
    def cover(self) -> Field:
        """Where it hides the layer beneath."""
        return overlap(*self._openings, *[self._armholes] * (not self.top.sleeve))

    @cached_property
    def flat(self) -> tuple[Cloth, fronts.Marks]:
        """The bare block, laid out with its front and back side by side."""
        rings, form = self._rings, self.form
        _, y, z = np.moveaxis(rings.points, -1, 0)
        # Over the shoulders, cloth runs back as well as up.
        chest = np.count_nonzero(z[:, 0] > form.armpit[2] + 0.05)
        inward = np.maximum(np.abs(y - y[:, :1]).max(axis=1, keepdims=True), 1e-3)
        heights = z + 0.5 * np.maximum(inward[chest] - inward, 0) * (z > z[chest, 0])
        front, back = rings.flat(heights, 0.25), rings.flat(heights, 0.75)
        half = rings.points.shape[1] // 2
        back[..., 0] += front[:, half, 0].max() + back[:, -1, 0].max() + 0.02
        cloth, behind = rings.cloth(front), rings.cloth(back).mesh
        assert cloth.mesh.uv is not None and behind.uv is not None
        in_front = np.arange(len(behind.faces)) // 2 % (2 * half) < half
        uv = np.where(in_front[:, None, None], cloth.mesh.uv, behind.uv)
        throat = np.argmax(self.neckline(rings.points[:, half // 2]) > 0)
        marks = fronts.Marks(
            back=back[0, 3 * half // 2, 0],
            half_width=front[chest + 5, half, 0],
            neck=heights[throat, half // 2],
            armpit=form.armpit[2],
            waist=form.waist,
            hem=self.hem,
        )
        return replace(cloth, mesh=replace(cloth.mesh, uv=uv)), marks

    @cached_property
    def block(self) -> Cloth:
        """The body of the garment, creased and trimmed but not yet cut."""
        cloth, marks = self.flat
        panel = Panel(cloth, self.top.textile, "body")
        fronts.crease(panel, self.top, marks, self.seated)
        panel.relief *= 0.25 + 0.75 * smoothstep(0.2, 0.06, panel.v - marks.armpit)
        fronts.trim(panel, self.top, marks)
        sides = self._rings.flat(self._rings.points[..., 2], 0.25)
        for column in (0, sides.shape[1] // 2):
            panel.seam(sides[:, column] * [0.99, 1], 0.5)
        return panel.finish()

    @cached_property
    def _cut_out(self) -> Cloth:
        shadow = NECKLINES[self.top.neck].shadow + 1e-3
        points = self.block.points
        shade = 1 - 0.4 * smoothstep(shadow, 0.3 * shadow, self.neckline(points))
        underarm = smoothstep(0.06, 0.0, self._armholes(points))
        shade *= 1 - 0.3 * underarm * smoothstep(0.08, 0.0, points[:, 2] - self.form.armpit[2])
        return self.block.shaded(shade).cut(*self._openings)

    def bodice(self) -> list[Cloth]:
        """The body, with a coat's tails apart."""
        thickness, hips = 0.002 + 0.4 * self.top.bulk, above(self.form.crotch - 0.06)
        cloth = self._cut_out
        if not self.top.sleeve:
            return [cloth.cut(self._armholes).hemmed(thickness, sealed=True)]
        # It dives on a little way inside each sleeve, so that the seam cannot gape.
        cloth = cloth.lifted(0.4 * np.clip(self._armholes(cloth.points), -0.03, 0))
        cloth = cloth.cut(lambda points: self._armholes(points) + 0.016)
        if self.hem > self.form.crotch - 0.1:
            return [cloth.hemmed(thickness, sealed=True, where=self._armholes)]
        tails = replace(cloth.cut(outside(hips)).hemmed(thickness), solid=False)
        return [cloth.cut(hips).hemmed(thickness, sealed=True, where=self._armholes), tails]

    def collar(self) -> Cloth:
        rings = replace(self._rings, points=self.block.points.reshape(self._rings.points.shape))
        return NECKLINES[self.top.neck].trim(Yoke(self.top, rings, self.neckline(rings.points)))

    def sleeves(self) -> Cloth:
        cloth = self.block.cut(self._armholes)
        edge = border_vertices(cloth.mesh)
        edge = edge[(self._armholes(cloth.points[edge]) < 0.002) & (cloth.points[edge, 0] > 0)]
        return sleeves(self.form, self.top, cloth.points[edge], cloth.weights[edge], self.seated)
