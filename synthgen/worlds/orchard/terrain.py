"""The ground: its height, what grows on it, and its mesh. Points are (..., 2)."""

import numpy as np

from synthgen.geometry.curves import raised, xyz
from synthgen.geometry.shapes import loft
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Z, lerp, norm, smoothstep
from synthgen.geometry.waves import Waves
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Matte, Part
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.flora.grass import GRASS_GREEN, STRAW
from synthgen.worlds.orchard.layout import HALF_TRACK, ROW_LENGTH, Layout

MIDDLE = np.array([0, -ROW_LENGTH / 2])
_REACH = 300.0  # to each side of the middle, which keeps the corners within a depth map's range
_TEXTURE_MEAN = 0.4


class Terrain:
    def __init__(self, seed: Seed, layout: Layout) -> None:
        self.layout, self._seed = layout, seed
        rng = seed.stream("terrain")
        self._hills, self._roll, self._bumps, self._lumps, self._wander, self._ragged = (
            Waves.sample(rng, length) for length in (260, 90, 6, 2.2, (6, 16), 1.3)
        )
        self._worn, self._lush, self._parched, self._weedy, self._fields = (
            Waves.sample(rng, length) for length in ((2, 9), (4, 9), (4, 7), (3, 6), 130)
        )
        self._relief, self._hill_height = rng.uniform(0.1, 0.45), rng.uniform(5, 22)
        self._dip_at, self._dip_depth = rng.uniform(-ROW_LENGTH, -10), rng.uniform(0, 0.3)

    def height(self, points: Array) -> Array:
        layout, x, y = self.layout, points[..., 0], points[..., 1]
        far = smoothstep(95, _REACH, norm(points - MIDDLE))
        land = self._relief * self._roll(points)
        land = land + far * self._hill_height * (1 + 0.4 * self._hills(points))
        dip = self._dip_depth * np.exp(-(((y - self._dip_at - 0.3 * x) / 3.5) ** 2))
        from_swale = 2 * layout.off_centre((x - layout.swale_at) / 2)
        swale = layout.swale_depth * smoothstep(0.42 * layout.row_spacing, 0, from_swale)
        berm = 0.07 * smoothstep(1.0, 0, layout.row_spacing / 2 - layout.off_centre(x))
        ruts = (0.01 + 0.035 * layout.wear) * self._in_tracks(points)
        rough = 0.02 * self._bumps(points) + 0.005 * self._lumps(points)
        return land - dip + rough + self._planted(points) * (berm - swale - ruts)

    def standing(self, rng: np.random.Generator, points: Array, lean: float) -> list[Transform]:
        """For trees and posts at (N, 2) points: turned any way, and nearly upright."""
        ups = Z + rng.normal(0, lean, (len(points), 3))
        turns = basis(ups, rotation(Z, rng.uniform(0, 2 * np.pi, len(points))) @ X)
        return list(map(Transform, turns, raised(points, self.height(points))))

    def resting(self, points: Array, headings: Array, size: tuple[float, float]) -> list[Transform]:
        """For flat things of this width and length, at (N, 2) points."""
        turns = rotation(Z, headings)
        right, front = (turns[:, :2, axis] * size[axis] / 2 for axis in (0, 1))
        a, b, c, d = (
            raised(points + step, self.height(points + step))
            for step in (-right, right, -front, front)
        )
        tilted = basis(np.cross(b - a, d - c), turns @ X)
        return list(map(Transform, tilted, (a + b + c + d) / 4))

    def wear(self, points: Array) -> Array:
        """From 0 to 1: how bare a tyre track would be here."""
        return smoothstep(0, 1, 0.15 + 0.9 * self.layout.wear + 0.22 * self._worn(points))

    def grass_height(self, points: Array) -> Array:
        return self.layout.grass_height * np.exp(0.33 * self._lush(points))

    def dryness(self, points: Array) -> Array:
        return (self.layout.dryness + 0.13 * self._parched(points)).clip(0, 1)

    def weediness(self, points: Array) -> Array:
        """Positive where weeds have come up."""
        return self._weedy(points) - 1.5 + 1.7 * self.layout.weediness

    def tracks_shift(self, points: Array) -> Array:
        """How far along x the tyre tracks stray from their line."""
        return 0.045 * self._wander(points)

    def in_headland_tracks(self, points: Array) -> Array:
        off_lane = np.abs(points[..., 1] - self.layout.headland / 2 - 4 * self.tracks_shift(points))
        return smoothstep(0.5, 0.15, np.abs(off_lane - HALF_TRACK))

    def parts(self) -> tuple[Part, ...]:
        left, right = self.layout.seen_close
        across = _stations(left, right, 0.13, 0.0, 1.045)
        along = _stations(-ROW_LENGTH, self.layout.headland, 0.3, MIDDLE[1], 1.15)
        grid = xyz(across, along[:, None], 0)[..., :2]
        # Askew to the rows, the texture never repeats along one.
        uv = grid @ rotation(Z, 0.4)[:2, :2]
        mesh = loft(raised(grid, self.height(grid)), uv=uv)
        tint = self._colours(grid).reshape(-1, 3) / _TEXTURE_MEAN
        return (Part(mesh.tinted(tint), Matte(texture=_grit(self._seed.stream("grit")))),)

    def _planted(self, points: Array) -> Array:
        x, y, edge = np.abs(points[..., 0]), points[..., 1], self.layout.half_width
        ends = smoothstep(2.5, -0.5, y) * smoothstep(-2.5, 0.5, y + ROW_LENGTH)
        return ends * smoothstep(edge + 1, edge, x)

    def _is_sown(self, points: Array) -> Array:
        left, right = self.layout.seen_close
        x = points[..., 0]
        return (
            self._planted(points) * smoothstep(left - 1, left, x) * smoothstep(right + 1, right, x)
        )

    def _in_tracks(self, points: Array) -> Array:
        off_centre = self.layout.off_centre(points[..., 0] - self.tracks_shift(points))
        return smoothstep(0.36, 0.08, np.abs(off_centre - HALF_TRACK))

    def _colours(self, points: Array) -> Array:
        layout, ragged = self.layout, self._ragged(points)
        from_row = layout.row_spacing / 2 - layout.off_centre(points[..., 0]) + 0.11 * ragged
        strip = smoothstep(layout.strip + 0.2, layout.strip - 0.1, from_row)
        planted, wear = self._planted(points), self.wear(points)
        tracks = planted * self._in_tracks(points) + self.in_headland_tracks(points)
        bare = np.maximum(planted * strip, (tracks * wear * (1 + 0.15 * ragged)).clip(0, 1))
        fields = smoothstep(60, 120, norm(points - MIDDLE)) * smoothstep(
            0, 0.6, self._fields(points)
        )
        dry = (0.14 + 0.75 * self.dryness(points) + 0.4 * fields + 0.05 * ragged).clip(0, 1)
        # Where blades stand, the ground is the dark thatch between them.
        shade = lerp(0.62, 0.42, self._is_sown(points))
        sward = shade[..., None] * lerp(GRASS_GREEN, STRAW, dry[..., None])
        damp = np.exp(0.14 * self._lumps(points) + 0.12 * self._worn(points) + 0.07 * ragged)[
            ..., None
        ]
        # Herbicide leaves a mat of dead grass where the weeds were.
        thatch = 0.6 * strip * smoothstep(-1, 1, self._weedy(points) + 0.6 * ragged)
        soil = lerp(layout.soil * damp, 0.55 * STRAW, thatch[..., None])
        moss = 0.5 * smoothstep(0.2, 1.8, self._lush(points) - 0.5 * ragged)
        soil = lerp(soil, 0.5 * GRASS_GREEN, moss[..., None])
        return lerp(sward, soil, bare[..., None])


def _stations(low: float, high: float, step: float, middle: float, growth: float) -> Array:
    """Even between `low` and `high`, and ever wider from there to the edge of the world."""
    beyond = (step * growth ** np.arange(1, 200)).clip(0, 16).cumsum()
    every = np.concatenate([low - beyond[::-1], np.arange(low, high, step), high + beyond])
    return every[np.abs(every - middle) < _REACH]


def _grit(rng: np.random.Generator) -> Texture:
    """Crumbs, clods and bits of straw, as light and shade."""
    shape = 768, 768
    crumbs, clods, crusts, stains = (noise(rng, shape, grain) for grain in (0.8, 2.0, 6, 20))
    straw = np.maximum(noise(rng, shape, (0.6, 4)), noise(rng, shape, (4, 0.6)))
    # Broken soil lies in patches between smooth crusts.
    broken = smoothstep(-1.2, 1, stains + 0.6 * crusts)
    shade = 0.17 * crumbs + 0.14 * crusts - 0.08 * stains + 0.55 * smoothstep(1.8, 2.5, straw)
    shade += (0.4 + broken) * (0.13 * clods - 0.6 * smoothstep(-0.9, -2, clods))
    return Texture.paint(_TEXTURE_MEAN * np.exp(shade), (6.1, 6.1))
