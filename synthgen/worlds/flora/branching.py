"""A tree's wood. Each order of branches grows from the last towards points in the crown."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from synthgen.geometry.batches import along, arcs
from synthgen.geometry.curves import xyz
from synthgen.geometry.vectors import Array, Z, lerp, norm, unit
from synthgen.geometry.waves import Waves
from synthgen.worlds.flora.species import Species

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class Crown:
    base: float
    top: float
    radius: float
    outline: tuple[float, ...]

    def radius_at(self, heights: Array) -> Array:
        levels = np.linspace(self.base, self.top, len(self.outline))
        return self.radius * np.interp(heights, levels, self.outline)

    def exposure(self, points: Array) -> Array:
        """From 0 in the heart of the crown to 1 at its sides and top."""
        outwards = norm(points[..., :2]) / self.radius_at(points[..., 2])
        upwards = (points[..., 2] - self.base) / (self.top - self.base)
        return np.clip(np.maximum(outwards, upwards), 0, 1)


@dataclass(frozen=True, eq=False)
class Branches:
    paths: Array  # (N, S, 3)
    radii: Array  # (N, S)


def grow(rng: np.random.Generator, species: Species, crown: Crown) -> list[Branches]:
    """The trunk, the limbs, the boughs and the shoots."""
    lumps = Waves.sample(rng, 1.6 * crown.radius, 3)
    limbs, boughs, shoots = species.branches
    orders = [_trunk(rng, species, crown)]
    for count, hollow, steps in ((limbs, 0.8, 8), (boughs, species.hollow, 5)):
        tips = _tips(rng, crown, count, hollow)
        tips[:, :2] *= (0.88 + species.lumpiness * lumps(tips).clip(-2, 1.3))[:, None]
        orders.append(_reaching(rng, species, orders, tips, steps))
    return [*orders, _shoots(rng, species, crown, orders[1:], shoots)]


def _trunk(rng: np.random.Generator, species: Species, crown: Crown) -> Branches:
    share = np.linspace(0, 1, 16) ** 1.5
    # It starts below the ground, so that a slope shows no gap.
    heights = lerp(-0.15, lerp(crown.base, crown.top, species.leader), share)
    wander = rng.normal(0, species.crookedness, (16, 2)) + rng.normal(0, 0.02, 2)
    drift = (wander * np.gradient(heights)[:, None] * (heights > 0)[:, None]).cumsum(axis=0) * 1.6
    taper = np.interp(heights, [0, crown.base, heights[-1]], [1, 0.88, 0.5 - 0.4 * species.leader])
    flare = 1 + 0.45 * np.exp(-heights.clip(0) / (0.04 * crown.top))
    radii = species.girth * crown.top * taper * flare
    radii[-1] *= 0.3
    return Branches(xyz(drift[:, 0], drift[:, 1], heights)[None], radii[None])


def _tips(rng: np.random.Generator, crown: Crown, count: int, hollow: float) -> Array:
    """Points spread evenly round the crown, more of them where it is wide."""
    levels = np.linspace(crown.base, lerp(crown.base, crown.top, 0.95), 32)
    wider = np.cumsum(crown.radius_at(levels) + 0.25 * crown.radius)
    shares = (np.arange(count) + rng.random(count)) / count
    heights = np.interp(shares, (wider - wider[0]) / (wider[-1] - wider[0]), levels)
    angles = _GOLDEN_ANGLE * np.arange(count) + rng.normal(rng.uniform(0, 7), 0.35, count)
    # Near the top they fill the middle too, which closes the crown.
    inner = hollow * np.interp(shares, [0.75, 0.95], [1, 0])
    reach = crown.radius_at(heights) * np.sqrt(rng.uniform(inner**2, 1))
    return xyz(reach * np.cos(angles), reach * np.sin(angles), heights)


def _reaching(
    rng: np.random.Generator, species: Species, parents: list[Branches], tips: Array, steps: int
) -> Branches:
    """Each forks off the wood that is nearest to a point below and inside its tip."""
    points = np.vstack([order.paths.reshape(-1, 3) for order in parents])
    radii = np.concatenate([order.radii.ravel() for order in parents])
    may_fork = points[:, 2] >= min(species.stem[0] * tips[:, 2].max(), points[:, 2].max())
    points, radii = points[may_fork], radii[may_fork]
    inwards = 1.0 if len(parents) == 1 else 0.4
    below = tips * [1 - inwards, 1 - inwards, 1]
    below[:, 2] -= inwards * species.rise * norm(tips[:, :2])
    fork = KDTree(points).query(below)[1]
    starts, chords = points[fork], tips - points[fork]
    lengths = norm(chords)[:, None]
    # A steep branch sets out level and turns up; a level one arches under its load.
    bow = np.interp(chords[:, 2:] / lengths.clip(1e-6), [0.2, 0.8], [0.22, -0.2])
    paths = arcs(
        starts, starts + chords / 2 + Z * bow * lengths * np.sign(species.rise), tips, steps
    )
    kinks = rng.normal(0, 0.4 * species.crookedness, paths.shape) * lengths[..., None]
    paths[:, 1:] += kinks[:, 1:]
    thickest = np.minimum(0.68 * radii[fork, None], 0.7 * species.girth * lengths + 0.007)
    return Branches(paths, thickest * np.linspace(1, 0.22, steps))


def _shoots(
    rng: np.random.Generator, species: Species, crown: Crown, parents: list[Branches], count: int
) -> Branches:
    """They crowd towards the ends of the branches, so that leaves come in clumps."""
    sites = []
    branches = sum(len(order.paths) for order in parents)
    for order in parents:
        own = count * len(order.paths) // branches
        which = rng.integers(len(order.paths), size=own)
        sites.append(along(order.paths, which, 1 - 0.8 * rng.random(own) ** 1.6))
    starts, forwards = (np.vstack(column) for column in zip(*sites))
    outwards = unit(starts * [1, 1, 0])
    heading = 0.5 * unit(forwards) + 0.3 * outwards + rng.normal(0, 0.6, starts.shape)
    lengths = (
        species.shoot_length * crown.top * rng.lognormal(-0.1, 0.35, (len(starts), 1)).clip(0, 1.9)
    )
    lift = species.shoot_lift * Z * (0.4 + starts[:, 2:] / crown.top)
    ends = starts + unit(heading + lift) * lengths
    ends[:, 2] = ends[:, 2].clip(0.6 * crown.base)
    paths = arcs(starts, starts + unit(heading) * lengths / 2, ends, 3)
    return Branches(paths, (0.0012 + 0.009 * lengths) * np.linspace(1, 0.4, 3))
