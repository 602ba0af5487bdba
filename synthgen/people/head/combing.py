"""Combs locks from their roots over the head. Everything is in head space and set by eye."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm, reject, smoothstep, unit
from synthgen.people.head.chart import Spots, bearing, head_faces
from synthgen.people.head.growth import on_top, scalp_depth
from synthgen.people.head.looks import Looks
from synthgen.people.head.scalp import Envelope, Scalp, at_bearing, outward
from synthgen.people.head.styles import Cut

_CROWN = np.array([8.0, 5, 835])
_BROW = np.array([0.0, 170, 745])
_FRINGE_HEM = 753
# By z, the least bearing that hanging hair keeps to: beside the face, or behind the ear.
_FRAMING = ((640, 700, 745, 770, 790, 806), (76, 68, 57, 43, 22, 0))
_TUCKED = ((640, 715, 738, 752, 772, 790, 806), (112, 112, 94, 66, 45, 22, 0))


@dataclass(frozen=True, eq=False)
class Roots:
    points: Array  # (N, 3)
    depths: Array  # (N,) inside the hairline
    leaders: Array  # (N,) the root that each one's clump follows

    def by_clump(self, values: Array) -> Array:
        return values[self.leaders]


def plant(rng: np.random.Generator, scalp: Scalp, looks: Looks, count: int, clump: int) -> Roots:
    """Up to `count` roots, closer together along the hairline, in clumps of about `clump`."""
    spots = Spots.scattered(rng, head_faces(), 5 * count)
    points = spots.points
    depths = scalp_depth(looks, points)
    seen = np.maximum(smoothstep(16, 4, depths), smoothstep(770, 830, points[:, 2]))
    odds = smoothstep(-1, 4, depths) * lerp(0.4, 1, seen)
    kept = np.flatnonzero(rng.random(len(spots)) < odds)[:count]
    points = spots[kept].of(scalp.vertices)
    # No clump straddles the parting.
    places = np.column_stack([points, 100 * (points[:, 0] > looks.parting)])
    leaders = cKDTree(places[: len(places) // clump]).query(places)[1]
    return Roots(points, depths[kept], leaders)


def comb(
    rng: np.random.Generator,
    scalp: Scalp,
    looks: Looks,
    cut: Cut,
    roots: Roots,
    steps: int,
    tie: Array | None = None,
) -> Array:
    """(N, steps, 3) paths that lie on the head. With a `tie`, they all run to that point."""
    count, hangs = len(roots.points), cut.hem is not None
    surface = scalp.drape if hangs else scalp.skull
    lengths = lerp(cut.sides, cut.top, on_top(roots.points)) * rng.uniform(0.75, 1.15, count)
    if not hangs and tie is None:
        lengths *= lerp(lerp(0.45, 1, on_top(roots.points)), 1, smoothstep(0, 25, roots.depths))
    stray = cut.mess * (roots.by_clump(rng.normal(size=count)) + 0.4 * rng.normal(size=count))
    fringe = cut.fringe & (roots.points[:, 1] > 88 + 0.25 * np.abs(roots.points[:, 0]))
    lengths[fringe] = 130
    hems = _hems(rng, scalp, cut, roots, fringe)
    framing = _TUCKED if hangs and not cut.fringe and rng.random() < 0.5 else _FRAMING
    margins = rng.uniform(0, 1, count) ** 2 * 16

    fine = 30 if hangs else 2 * steps
    trail, reached = [roots.points], np.zeros(count)
    is_growing = np.ones(count, bool)
    for _ in range(fine):
        here = trail[-1]
        flow = _flow(cut, looks, roots.points, here) if tie is None else tie - here
        flow[fringe] = (here - _CROWN)[fringe] * [0.6, 1, 1]
        out = outward(here)
        flow = unit(reject(flow, out))
        turn = stray * (smoothstep(700, 790, here[:, 2]) if hangs else 1)
        flow = flow * np.cos(turn)[:, None] + np.cross(out, flow) * np.sin(turn)[:, None]
        ahead = here + flow * (lengths / fine)[:, None]
        if hangs:
            least = np.interp(ahead[:, 2], *framing)
            least = (least + margins * smoothstep(0, 50, least)) * ~fringe
            side = np.where(ahead[:, 2] < 785, np.sign(ahead[:, 0]), np.sign(bearing(ahead)))
            ahead = at_bearing(ahead, side * np.maximum(np.abs(bearing(ahead)), least))
        ahead = scalp.skull.lay(ahead) if not hangs else _hang(surface, ahead)
        floor = hems if hangs else np.interp(np.abs(bearing(ahead)), *_SHORT_HEM) + hems
        share = np.clip((here[:, 2] - floor) / np.maximum(here[:, 2] - ahead[:, 2], 1e-6), 0, 1)
        reached += is_growing * share
        is_growing &= share == 1
        if tie is not None:
            is_growing &= norm(ahead - tie) > 12
        trail.append(ahead)
    paths = _trimmed(np.stack(trail, axis=1), np.maximum(reached, 0.3), steps, 1.25 if hangs else 1)
    return _past_shoulders(rng, scalp, paths) if hangs else paths


# By bearing, the z that short hair is trimmed at, clear of the eyes and round the ears.
_SHORT_HEM = (
    (0, 45, 58, 66, 74, 80, 100, 112, 135, 180),
    (762, 756, 738, 704, 704, 729, 729, 698, 660, 655),
)


def _hang(surface: Envelope, points: Array) -> Array:
    """Below the ears the surface is left for later, so that the shoulders do not turn the hair."""
    level = np.maximum(points, [-np.inf, -np.inf, 700])
    return surface.lay(level) + (points - level)


def _hems(rng: np.random.Generator, scalp: Scalp, cut: Cut, roots: Roots, fringe: Array) -> Array:
    ragged = roots.by_clump(rng.random(len(fringe))) * rng.random(len(fringe))
    if cut.hem is None:
        return 8 * ragged
    hem = cut.hem + rng.uniform(-15, 15) + (scalp.shoulders - 589) * (cut.hem < 620)
    return np.where(fringe, _FRINGE_HEM + 12 * ragged, hem + 0.3 * (760 - cut.hem) * ragged)


def _flow(cut: Cut, looks: Looks, roots: Array, points: Array) -> Array:
    radial = unit(points - _CROWN)
    sideways = np.sign(roots[:, :1] - looks.parting) * X
    parted = lerp(radial, sideways, smoothstep(-5, 45, points[:, 1:2]))
    swept = unit(points - _BROW) * [0.3, 1, 1] - 0.3 * Y
    flow = unit(cut.radial * radial + cut.parted * parted + cut.swept * swept)
    low = smoothstep(815, 745, points[:, 2:])
    if cut.hem is not None:
        return lerp(flow, -Z, low)
    # At the sides, short hair lies down and back.
    return lerp(flow, -Z - (0.45 + cut.swept) * Y * (points[:, 1:2] > 0), 0.85 * low)


def _trimmed(trails: Array, reached: Array, steps: int, crowding: float) -> Array:
    """`steps` points of each trail, up to a fractional index; closer near the root if crowded."""
    places = np.outer(reached, np.linspace(0, 1, steps) ** crowding)[..., None]
    before, after = (
        np.take_along_axis(trails, nearest(places).astype(int), axis=1)
        for nearest in (np.floor, np.ceil)
    )
    return lerp(before, after, places % 1)


def _past_shoulders(rng: np.random.Generator, scalp: Scalp, paths: Array) -> Array:
    """Long hair divides, most of it behind the shoulders and on some heads a little in front."""
    bearings = bearing(paths)
    around = np.abs(bearings)
    in_front = around[:, -1:] < rng.choice([0, 88])
    goal = np.where(in_front, 0.55 * around, 180 - 0.42 * (180 - around))
    share = smoothstep(scalp.shoulders + 95, scalp.shoulders - 15, paths[..., 2])
    share *= smoothstep(scalp.shoulders + 45, scalp.shoulders, paths[..., 2].min())
    return at_bearing(paths, np.sign(bearings) * lerp(around, goal, share))
