"""Patches of grass and weeds on level ground. Their edges thin out, so they overlap unseen."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.batches import along, arcs, ribbons, tubes
from synthgen.geometry.curves import raised, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.vectors import Array, Z, lerp, smoothstep, unit
from synthgen.geometry.waves import Waves
from synthgen.surfaces.materials import Part
from synthgen.worlds.flora.foliage import LEAF, flowers, leaf_shape, leaves

# By eye.
GRASS_GREEN = np.array([0.13, 0.195, 0.042])
STRAW = np.array([0.4, 0.33, 0.16])
DRYNESS = {"spring": 0.08, "summer": 0.22, "autumn": 0.32, "winter": 0.6}
_WEED_GREEN = np.array([0.105, 0.18, 0.05])
_PETALS = np.array([(0.8, 0.62, 0.03), (0.8, 0.8, 0.72), (0.8, 0.62, 0.03), (0.42, 0.25, 0.55)])
_BLADES_IN_TUFT = 9


@dataclass(frozen=True)
class GrassSpec:
    size: tuple[float, float]  # along x and y, centred on the origin
    height: float  # 0.06 is a lawn, and 1 reaches the waist
    dryness: float  # the share of it that is straw; `DRYNESS` has one for each season
    seed: int
    cover: float = 1.0  # 0.1 leaves scattered tufts
    weeds: float = 1.0  # broad-leaved plants to a square metre
    is_flowering: bool = False


def build_grass(spec: GrassSpec) -> tuple[Part, ...]:
    rng = np.random.default_rng(spec.seed)
    meshes = [_blades(rng, spec), _rosettes(rng, spec)]
    if spec.height > 0.25:
        meshes += [_seed_heads(rng, spec), _tall_weeds(rng, spec)]
    if spec.is_flowering:
        places = _roots(rng, spec, 2.5 * spec.weeds)
        places[:, 2] = spec.height * rng.uniform(0.6, 1, len(places))
        meshes.append(flowers(rng, places, 0.032, _PETALS[spec.seed % len(_PETALS)]))
    return (Part(join(*meshes), LEAF),)


def _roots(rng: np.random.Generator, spec: GrassSpec, per_m2: float) -> Array:
    count = rng.poisson(per_m2 * spec.size[0] * spec.size[1])
    places = rng.uniform(-0.5, 0.5, (count, 2)) + rng.normal(0, 0.06, (count, 2))
    return raised(places * spec.size, -0.015)


def _bent(rng: np.random.Generator, roots: Array, lengths: Array, lean: float, steps: int) -> Array:
    """Stems that start upright and bow over, each its own way."""
    aside = rng.normal(0, lean, roots.shape) * [1, 1, 0]
    tips = roots + unit(Z + aside) * lengths[:, None]
    return arcs(roots, roots + (0.7 * Z + 0.15 * aside) * lengths[:, None], tips, steps)


def _blades(rng: np.random.Generator, spec: GrassSpec) -> Mesh:
    tufts = _roots(rng, spec, spec.cover * float(np.interp(spec.height, [0.1, 0.9], [150, 48])))
    vigour = 0.22 * Waves.sample(rng, 0.7)(tufts[:, :2]) + rng.normal(0, 0.2, len(tufts))
    parched = spec.dryness - 0.45 * vigour + rng.normal(0, 0.1, len(tufts))
    roots, vigour, parched = (v.repeat(_BLADES_IN_TUFT, axis=0) for v in (tufts, vigour, parched))
    count, steps = len(roots), 3 if spec.height < 0.25 else 4
    roots[:, :2] += rng.normal(0, 0.035, (count, 2))
    lengths = 0.02 + spec.height * np.exp(vigour).clip(0, 1.3) * rng.uniform(0.45, 0.95, count)
    paths = _bent(rng, roots, lengths, 0.7, steps)
    across = unit(np.cross(paths[:, -1] - roots, Z))[:, None]
    taper = np.interp(np.linspace(0, 1, steps), [0, 0.55, 1], [0.8, 1, 0.15])[:, None]
    dead = smoothstep(0.2, 0.9, parched + rng.normal(0, 0.22, count))[:, None]
    colours = lerp(GRASS_GREEN * rng.lognormal(0, [0.14, 0.08, 0.15], (count, 3)), STRAW, dead)
    colours *= rng.lognormal(0.05, 0.16, (len(tufts), 1)).repeat(_BLADES_IN_TUFT, axis=0)
    shade = np.linspace(0.75, 1.2, steps)[:, None, None]
    half_width = 0.0036 + 0.003 * spec.height
    return ribbons(paths, across * taper * half_width, colours[:, None, None] * shade)


def _rosettes(rng: np.random.Generator, spec: GrassSpec) -> Mesh:
    """Dandelion, plantain and clover."""
    stalks = _roots(rng, spec, 2 * spec.weeds).repeat(14, axis=0)
    stalks += rng.normal(0, 0.03, stalks.shape) + Z * (0.035 + min(0.3 * spec.height, 0.08))
    green = lerp(_WEED_GREEN, STRAW, 0.5 * spec.dryness**2)
    return leaves(rng, leaf_shape(0.45, False), stalks, Z, 0.085, green, 0.35)


def _seed_heads(rng: np.random.Generator, spec: GrassSpec) -> Mesh:
    roots = _roots(rng, spec, 26 * spec.cover)
    paths = _bent(rng, roots, spec.height * rng.uniform(0.8, 1.2, len(roots)), 0.22, 7)
    angles = rng.uniform(0, np.pi, (len(roots), 1))
    widths = np.array([2, 2, 1.5, 1.5, 1.5, 7, 1])[:, None] / 1000
    ripe = np.linspace(0.1, 0.6, 7)[:, None, None] + 0.6 * spec.dryness
    colours = lerp(GRASS_GREEN, STRAW, ripe.clip(0, 1))
    return ribbons(paths, xyz(np.cos(angles), np.sin(angles), 0) * widths, colours)


def _tall_weeds(rng: np.random.Generator, spec: GrassSpec) -> Mesh:
    """Dock, nettle and fat hen."""
    roots = _roots(rng, spec, 2 * spec.weeds)
    stems = _bent(rng, roots, spec.height * rng.uniform(0.6, 1.15, len(roots)), 0.2, 4)
    which = np.arange(len(stems)).repeat(26)
    shares = rng.uniform(0.2, 1, len(which))
    stalks = along(stems, which, shares)[0] + rng.normal(0, 0.025, (len(which), 3))
    withered = smoothstep(0.35, 0.8, spec.dryness + rng.normal(0, 0.15, (len(stems), 1)))
    colours = lerp(_WEED_GREEN, STRAW * [0.55, 0.42, 0.4], withered)
    blades = leaves(rng, leaf_shape(0.42, False), stalks, Z, 0.15 - 0.1 * shares, colours[which])
    return join(tubes(stems, 0.004, 3, colours[:, None, None]), blades)
