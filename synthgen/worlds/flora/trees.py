"""Trees and shrubs. Each stands at the origin; build a few and instance them."""

from dataclasses import dataclass

import numpy as np

from synthgen.config.values import draw
from synthgen.geometry.batches import along, tubes
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.vectors import Array, Z, lerp, smoothstep, unit
from synthgen.geometry.waves import Waves
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Part
from synthgen.worlds.flora.branching import Branches, Crown, grow
from synthgen.worlds.flora.foliage import LEAF, PEEL, WOOD, flowers, fruits, leaf_shape, leaves
from synthgen.worlds.flora.species import SPECIES, Species

_NEW_GROWTH = np.array([1.55, 1.35, 0.9])  # on a leaf's green
_SICKLY = (0.27, 0.25, 0.05)
_LICHEN = np.array([0.17, 0.19, 0.13])


@dataclass(frozen=True)
class TreeSpec:
    species: Species
    season: str
    crown: Crown
    leafiness: float  # the share of a summer's leaves that it has
    turned: float  # how far they are towards their autumn colours
    variety: int  # picks the fruit's colour
    hue: tuple[float, float, float]  # on the species' green
    seed: int

    @property
    def trunk_radius(self) -> float:
        return self.species.girth * self.crown.top

    @property
    def is_in_blossom(self) -> bool:
        return self.season == "spring" and self.species.blossom is not None


def sample_tree(
    rng: np.random.Generator, species: str, season: str, height: float | None = None
) -> TreeSpec:
    """One of `SPECIES`, in spring, summer, autumn or winter."""
    kind = SPECIES[species]
    usual = draw(rng, kind.height)
    top = height or usual
    crown = Crown(top * draw(rng, kind.stem), top, top * draw(rng, kind.spread) / 2, kind.outline)
    shed = {"spring": 0.5 if kind.blossom else 0.85, "summer": 1, "autumn": 0.8, "winter": 0}
    leafiness = (shed[season] if kind.autumn else 1) * rng.uniform(0.85, 1)
    turned = rng.uniform(0.25, 1) * (season == "autumn")
    red, green, blue = rng.lognormal(0, 0.07) * rng.lognormal(0, [0.08, 0.02, 0.08])
    variety, seed = rng.integers(2**31, size=2).tolist()
    return TreeSpec(kind, season, crown, leafiness, turned, variety, (red, green, blue), seed)


def wood_of(spec: TreeSpec) -> list[Branches]:
    """The centre lines of the trunk, the limbs, the boughs and the shoots."""
    return grow(Seed(spec.seed).stream("wood"), spec.species, spec.crown)


def build_tree(spec: TreeSpec) -> tuple[Part, ...]:
    """Its wood comes first."""
    rng, orders = Seed(spec.seed).stream("cover"), wood_of(spec)
    shoots = orders[-1].paths
    if not spec.leafiness:
        orders.append(_twigs(rng, orders[-1]))
    parts = [Part(_wood(rng, spec, orders), WOOD)]
    if spec.leafiness:
        parts.append(Part(_leaves(rng, spec, shoots), LEAF))
    if spec.is_in_blossom:
        parts.append(Part(_blossom(rng, spec, shoots), LEAF))
    return (*parts, *fruit_of(rng, spec, _spurs(rng, spec, shoots)))


def _sites(rng: np.random.Generator, shoots: Array, count: int) -> tuple[Array, Array, Array]:
    """Points on the shoots, which shoot each is on, and how far along it."""
    which, shares = rng.integers(len(shoots), size=count), rng.random(count)
    return along(shoots, which, shares)[0], which, shares


def _twigs(rng: np.random.Generator, shoots: Branches) -> Branches:
    """The spurs that leaves would hide."""
    starts, which, _ = _sites(rng, shoots.paths, 3 * len(shoots.paths))
    chords = (shoots.paths[:, -1] - shoots.paths[:, 0])[which]
    ends = starts + 0.4 * chords + rng.normal(0, 0.35 * chords.std(), starts.shape)
    return Branches(np.stack([starts, ends], axis=1), shoots.radii[which, 1:] * 0.9)


def _wood(rng: np.random.Generator, spec: TreeSpec, orders: list[Branches]) -> Mesh:
    bark, width = np.array(spec.species.bark), spec.trunk_radius
    young = np.minimum(bark, 0.14) * [1.0, 0.8, 0.7]
    meshes = []
    for order, sides in zip(orders, (12, 6, 4, 3, 3)):
        tints = lerp(young, bark, smoothstep(0.08 * width, 0.4 * width, order.radii)[..., None])
        meshes.append(tubes(order.paths, order.radii, sides, tints[:, :, None]))
    wood = join(*meshes)
    furrows = Waves.sample(rng, np.array([1, 1, 5]) * width, 3)(wood.vertices)[:, None]
    lichen = smoothstep(0.3, 2, Waves.sample(rng, 6 * width, 3)(wood.vertices))[:, None]
    mottled = lerp(np.asarray(wood.tint), _LICHEN, 0.6 * lichen) * np.exp(0.3 * furrows)
    return wood.tinted(mottled.clip(0, 0.7))


def _leaves(rng: np.random.Generator, spec: TreeSpec, shoots: Array) -> Mesh:
    species, crown = spec.species, spec.crown
    stalks, which, shares = _sites(rng, shoots, int(species.leaves * spec.leafiness))
    length = species.leaf_length * np.sqrt(crown.top * np.mean(species.height))
    stalks += rng.normal(0, 0.22 * length, stalks.shape)
    exposure = crown.exposure(stalks)
    patches = Waves.sample(rng, crown.radius, 3)(stalks)
    flush = shares**2 * (1.8 * rng.random(len(shoots)) ** 3)[which] + 0.6 * (
        spec.season == "spring"
    )
    colours = np.multiply(species.green, spec.hue) * lerp(1, _NEW_GROWTH, flush[:, None])
    colours[rng.random(len(colours)) < 0.012] = _SICKLY
    if species.autumn and spec.turned:
        own = 0.16 * patches + rng.normal(0, 0.17, len(stalks)) + 0.3 * exposure
        stage = (1.1 * spec.turned + own - 0.2)[:, None]
        turning = lerp(*species.autumn, smoothstep(0.6, 1.3, stage))
        colours = lerp(colours, turning, smoothstep(0.15, 0.7, stage))
    # Three bounces leave the heart of a crown too flat without some painted shade.
    colours *= (lerp(0.55, 1.1, exposure**2) * np.exp(0.12 * patches))[:, None]
    facing = unit(0.7 * unit(stalks * [1, 1, 0]) + 0.8 * Z)
    shape = leaf_shape(species.leaf_width, species.is_seen_close)
    return leaves(rng, shape, stalks, facing, length * (1.1 - 0.3 * shares**3), colours)


def _blossom(rng: np.random.Generator, spec: TreeSpec, shoots: Array) -> Mesh:
    size = 0.55 * spec.species.leaf_length * spec.crown.top
    trusses = _sites(rng, shoots, spec.species.leaves // 9)[0]
    places = trusses.repeat(5, axis=0) + rng.normal(0, 0.5 * size, (5 * len(trusses), 3))
    buds = lerp(1, np.array([0.95, 0.6, 0.68]), rng.random((len(places), 1)) ** 4)
    return flowers(rng, places, size, buds * spec.species.blossom)


def _spurs(rng: np.random.Generator, spec: TreeSpec, shoots: Array) -> Array:
    """Where fruit hangs: mostly in twos and threes, and in the light."""
    count = int(spec.species.fruit.count * rng.uniform(0.5, 1)) if spec.species.fruit else 0
    spurs = _sites(rng, shoots, count)[0]
    spurs = spurs[np.argsort(-spec.crown.exposure(spurs), kind="stable")[: 2 * count // 3]]
    return rng.choice(spurs, count) + rng.normal([0, 0, -0.07], 0.04, (count, 3))


def fruit_of(rng: np.random.Generator, spec: TreeSpec, centres: Array) -> list[Part]:
    """At as many of the (N, 3) centres as the season fills."""
    fruit = spec.species.fruit
    if fruit is None or spec.season not in fruit.shares:
        return []
    share, ripeness = fruit.shares[spec.season]
    colours = fruit.unripe, fruit.colours[spec.variety % len(fruit.colours)]
    size = float(fruit.diameter * lerp(0.72, 1, ripeness))
    return [Part(fruits(rng, centres[: int(share * len(centres))], size, colours, ripeness), PEEL)]
