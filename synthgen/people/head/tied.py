"""Ponytails and buns, in head space. All proportions were set by eye."""

import numpy as np

from synthgen.geometry.curves import spline
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, smoothstep, unit
from synthgen.people.head.chart import CENTRE
from synthgen.people.head.combed import combed_hair
from synthgen.people.head.locks import locks, taper
from synthgen.people.head.looks import Looks
from synthgen.people.head.scalp import Scalp, outward
from synthgen.people.head.styles import Cut

_LOCKS = 130
_STEPS = 12


def tied_hair(
    rng: np.random.Generator, scalp: Scalp, looks: Looks, cut: Cut, triangles: int
) -> Mesh:
    level = 680 if scalp.attire.hat_line else rng.choice([705, 740, 790, 830])
    tie = scalp.skull.lay(np.array([[0, CENTRE[1] - 80, level]]))[0]
    gathered = _ponytail(rng, scalp, tie) if cut.tie == "ponytail" else _bun(rng, tie)
    return join(combed_hair(rng, scalp, looks, cut, triangles - len(gathered.faces), tie), gathered)


def _ponytail(rng: np.random.Generator, scalp: Scalp, tie: Array) -> Mesh:
    out, length = outward(tie), rng.uniform(150, 250)
    bend = tie + 24 * out - 16 * Y - 8 * Z
    fall = [bend - 10 * Y - 45 * Z, bend - 0.6 * length * Z, bend + 8 * Y - length * Z]
    spine = spline([tie - 3 * out, tie + 15 * out, bend, *fall], 40)
    along = np.outer(rng.uniform(0.65, 1, _LOCKS), np.linspace(0, 1, _STEPS))
    girth = np.interp(along, [0, 0.12, 0.4, 0.7, 1], [14, 9, 22, 20, 9]) * rng.uniform(0.85, 1.2)
    # Past the tie, it hangs clear of the neck and the collar.
    clearance = np.interp(np.linspace(0, 1, len(spine)), [0, 0.33], [-20, 20])
    spine = scalp.drape.lay(spine, np.maximum(scalp.drape.height(spine), clearance))
    index = (along * (len(spine) - 1)).round().astype(int)
    frames = basis(np.gradient(spine, axis=0), X)[index]
    angle = rng.uniform(0, 2 * np.pi, (_LOCKS, 1)) + rng.normal(0.5, 0.5, (_LOCKS, 1)) * along
    facing = frames[..., 0] * np.cos(angle)[..., None] + frames[..., 1] * np.sin(angle)[..., None]
    layers = rng.uniform(0.1, 1, (_LOCKS, 1)) ** 0.5
    paths = spine[index] + facing * (girth * layers)[..., None]
    band = 1 - 0.8 * smoothstep(0.06, 0.02, np.abs(along - 0.12))
    shades = lerp(0.55, 1.15, layers) * rng.uniform(0.8, 1.2, (_LOCKS, 1)) * band
    return locks(paths, facing, lerp(0.9, 0.3, layers) * girth * taper(_STEPS, 0.3), shades)


def _bun(rng: np.random.Generator, tie: Array) -> Mesh:
    """Locks wound round a flattened ball, each in a slightly different plane."""
    radius, out = rng.uniform(28, 38), outward(tie)
    frames = basis(out + 0.35 * rng.normal(size=(_LOCKS, 3)), X)
    along = np.linspace(0, 1, _STEPS)
    angle = rng.uniform(0, 2 * np.pi, (_LOCKS, 1)) + 4 * along
    rise = np.arcsin(rng.uniform(-0.8, 0.95, (_LOCKS, 1))) + 0.4 * (along - 0.5)
    local = np.stack([np.cos(rise) * np.cos(angle), np.cos(rise) * np.sin(angle), np.sin(rise)], -1)
    facing = unit(np.einsum("nij,nkj->nki", frames, local))
    layers = rng.random((_LOCKS, 1))
    reach = radius * lerp(0.8, 1.08, layers * np.sin(np.pi * along) ** 0.5)
    offsets = facing * reach[..., None]
    paths = tie + 0.62 * radius * out + offsets - 0.2 * (offsets @ out)[..., None] * out
    shades = lerp(0.65, 1.2, layers) * rng.uniform(0.8, 1.2, (_LOCKS, 1))
    return locks(paths, facing, lerp(15, 5, layers) * taper(_STEPS, 0.3), shades)
