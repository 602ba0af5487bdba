"""Bolstered seat pads, and the cover that is painted to fit them. All by eye.

On the cover, v runs along a pad from the crease between cushion and backrest, and u across it.
`side` is the distance from the middle of the cover, 0 to 1, so that seams lie at fixed values
of it however the pad tapers.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator

from synthgen.geometry.curves import xyz
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.car.kit import rounded_ends, stations_between
from synthgen.worlds.car.spec import CarSpec

_SIZE_PX = 448
_PANEL_SEAM, _OUTER_SEAM = 0.38, 0.66  # in side
_YOKE = 0.76  # the v at which the insert ends
# The seams in the middle panel: across it, in v, and along it, in side.
_PLEATS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "none": ((), ()),
    "across": ((0.3, 0.53, _YOKE), ()),
    "along": ((_YOKE,), (0.13,)),
    "panels": ((0.42, _YOKE), ()),
    "ladder": ((0.28, 0.4, 0.52, 0.64, _YOKE), ()),
}
# From the middle panel's seam round to the back: side, share of the bolster's width and of its
# height, and share of the pad's thickness.
_FLANK = np.array([
    [0.40, 0.05, 0.10, 0], [0.45, 0.2, 0.38, 0], [0.52, 0.42, 0.76, 0], [0.59, 0.63, 0.98, 0],
    [0.645, 0.8, 0.97, 0], [0.66, 0.85, 0.86, 0], [0.675, 0.9, 0.82, 0], [0.73, 0.99, 0.45, 0.08],
    [0.82, 1.02, 0, 0.4], [0.92, 0.95, 0, 0.82], [0.96, 0.6, 0, 1], [1, -0.5, 0, 1.04],
])  # fmt: skip


@dataclass(frozen=True)
class Pad:
    """Each tuple holds values at even steps along the pad."""

    start: float
    end: float
    half_width: tuple[float, ...]
    panel_half_width: tuple[float, ...]
    bolster: tuple[float, ...]
    face: tuple[float, ...]  # the height of the middle panel
    thickness: tuple[float, ...]


def build_pad(pad: Pad, pleats: str) -> Mesh:
    """With x across it, y along it and its face towards +z."""
    across, along = _PLEATS[pleats]
    v = _with_grooves(stations_between(0, 1, 0.075, 0.11), across, 0.022)
    inner = _with_grooves(np.array([0.0, 0.2, 0.3, 0.355, _PANEL_SEAM]), along, 0.03)
    width, panel, bolster, face, thickness = (
        PchipInterpolator(np.linspace(0, 1, len(values)), values)(v)[:, None]
        for values in (pad.half_width, pad.panel_half_width, pad.bolster, pad.face, pad.thickness)
    )
    flank_side, reach, rise, sink = _FLANK.T
    dents = np.maximum(
        _near(v, across, 0.02)[:, None], _near(inner, along, 0.028) * (v < _YOKE)[:, None]
    )
    puff = -0.005 * dents - 0.009 * smoothstep(0.3, 0.4, inner) ** 2
    x = np.hstack([panel * inner / _PANEL_SEAM, lerp(panel, width, reach)])
    z = np.hstack([puff, bolster * rise - thickness * sink - 0.003])
    roll = rounded_ends(v, 0.08, 0.11)[:, None]
    x, z = x * lerp(0.84, 1, roll), face + lerp(-0.45 * thickness, z, roll)
    side = np.concatenate([inner, flank_side])
    x, z, side = _whole(x, -1), _whole(z, 1), _whole(side, -1)
    u = 0.5 + np.append(side, side[-1]) / 2
    uv = np.stack(np.broadcast_arrays(u, 0.005 + 0.99 * v[:, None]), axis=-1)
    return loft(xyz(x, lerp(pad.start, pad.end, v)[:, None], z), closed=True, uv=uv)


def _whole(half: Array, sign: int) -> Array:
    return np.concatenate([sign * half[..., :0:-1], half], axis=-1)


def _with_grooves(samples: Array, grooves: tuple[float, ...], width: float) -> Array:
    clear = samples[_near(samples, grooves, 1.5 * width) == 0]
    return np.sort(np.append(clear, np.add.outer(grooves, [-width, 0, width])))


def _near(values: Array, lines: tuple[float, ...], width: float) -> Array:
    """1 on any of the lines, easing to 0 at `width` from them."""
    return smoothstep(width, 0, np.abs(np.subtract.outer(values, lines)).min(axis=-1, initial=1))


def paint_cover(spec: CarSpec) -> Texture:
    rng, scheme = np.random.default_rng(spec.seed), spec.scheme
    across, along = _PLEATS[spec.seat.pleats]
    v = np.linspace(1, 0, _SIZE_PX, dtype=np.float32)[:, None]
    side = np.abs(np.linspace(-1, 1, _SIZE_PX, dtype=np.float32))
    in_panel = side < _PANEL_SEAM
    in_insert = in_panel & (v < _YOKE)

    def seams(width: float, offset: float = 0.0) -> Array:
        def lines(values: Array, at: tuple[float, ...], scale: float) -> Array:
            pairs = tuple(line + sign * offset * scale for line in at for sign in (-1, 1))
            return _near(values, pairs, width * scale).astype(np.float32)

        pleats = np.maximum(lines(v, across, 1) * in_panel, lines(side, along, 1.7) * in_insert)
        return np.maximum(pleats, lines(side, (_PANEL_SEAM, _OUTER_SEAM), 1.7))

    shape = (_SIZE_PX, _SIZE_PX)
    puckers = noise(rng, shape, (2.2, 14)) * _near(side, (_PANEL_SEAM, _OUTER_SEAM), 0.13)
    shade = 0.95 + 0.05 * noise(rng, shape, 18) + 0.085 * puckers.astype(np.float32)
    if spec.seat.upholstery == "cloth":
        fleck = noise(rng, shape, 0.7)
        shade *= 1 + 0.06 * fleck + in_insert * (_weave(spec.seat.weave) + 0.08 * fleck)
    # Dust and shadow gather where cushion meets backrest, and on the flanks.
    shade *= lerp(0.55, 1, smoothstep(0.05, 0.26, v)) * lerp(1, 0.8, smoothstep(0.66, 0.8, side))
    shade *= (1 - 0.7 * seams(0.006)) * (1 - 0.25 * seams(0.03))
    cloth = np.array([scheme.seat, scheme.insert], np.float32)[in_insert.astype(int)]
    stitches = 0.6 * seams(0.003, offset=0.011)[..., None]
    return Texture.paint(
        lerp(cloth * shade[..., None], np.array(scheme.thread, np.float32), stitches)
    )


def _weave(kind: str) -> Array:
    wave = np.sin(np.arange(_SIZE_PX, dtype=np.float32) * 2 * np.pi / 9)
    return {
        "plain": 0 * wave,
        "ribbed": 0.22 * wave,
        "checked": 0.17 * (wave + wave[:, None]),
        "dotted": 0.75 * np.maximum(wave * wave[:, None], 0) ** 2 - 0.1,
    }[kind]
