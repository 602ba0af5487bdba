"""Repeating textures of worn surfaces, all by eye. Each averages about 1, to be tinted."""

import cv2
import numpy as np

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.surfaces.texture import Texture, noise

HEADROOM = 2.5  # A texture is stored this much darker, so that it has room for highlights.
_SIZE = 512


class Wear:
    """Paints from a few fields of noise, which it shifts about so as not to make more."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._fields = {grain: noise(rng, (_SIZE, _SIZE), grain) for grain in (0.5, 1.5, 5, 14, 40)}
        self._streaks = noise(rng, (_SIZE, _SIZE), (45, 2))

    def asphalt(self) -> Texture:
        """With stones, cracks and drips of oil."""
        size = 2 * _SIZE
        broad = cv2.resize(self._mottle({1.5: 0.035, 5: 0.035, 14: 0.04, 40: 0.04}), (size, size))
        marks = np.zeros((size, size), np.uint8)
        for _ in range(9):
            self._crack(marks)
        for x, y, radius, level in self._rng.integers(0, [size, size, 7, 90], (70, 4)).tolist():
            cv2.circle(marks, (x, y), radius, level, -1, cv2.LINE_AA)
        stones = np.exp(0.17 * noise(self._rng, (size, size), 0.55))
        return _stored(broad * stones * (1 - cv2.blur(marks, (2, 2)) / 330), 8.0)

    def paint(self) -> Texture:
        """Road paint, flaked down to the asphalt."""
        worn = smoothstep(0.25, 1.3, np.log(self._mottle({0.5: 0.4, 1.5: 0.4, 5: 0.3, 40: 0.45})))
        return _stored(lerp(self._mottle({1.5: 0.05, 14: 0.06}), 0.25, worn), 4.0)

    def paving(self, columns: int, rows: int, span: float, spread: float) -> Texture:
        """Slabs or setts, with dirt in the joints and spots of gum."""
        units, joint = self._courses(columns, rows, 0.5, 1.1)
        odd = smoothstep(1.6, 2.2, np.abs(units)) * np.sign(units)
        stone = np.exp(spread * (units + odd)) * self._mottle({0.5: 0.07, 5: 0.04, 40: 0.06})
        gum = 1 - 0.4 * smoothstep(3.0, 3.4, self._field(1.5))
        dirt = joint * (0.5 + 0.13 * self._field(14))
        warmth = 1 + 0.3 * spread * np.sin(9 * units)[..., None] * [1, 0, -1]
        return _stored((stone * gum * (1 - dirt))[..., None] * warmth, span)

    def brick(self) -> Texture:
        units, joint = self._courses(14, 42, 0.5, 1.1)
        clay = np.exp(0.16 * units[..., None] * [1.0, 1.1, 0.9])
        wall = lerp(clay, np.array([1.05, 1.45, 1.6]), 0.8 * joint[..., None])
        return _stored(wall * self._weathered(0.05)[..., None], 3.15)

    def blocks(self, columns: int, rows: int, stagger: float, span: float) -> Texture:
        """Dressed stone, cladding, boards or kerbstones."""
        units, joint = self._courses(columns, rows, stagger, 1.0)
        return _stored(np.exp(0.07 * units) * (1 - 0.5 * joint) * self._weathered(0.05), span)

    def tiles(self) -> Texture:
        units, joint = self._courses(20, 16, 0.5, 1.5)
        lap = 1.2 - 0.55 * (1 - np.arange(_SIZE)[:, None] * 16 / _SIZE % 1) ** 2
        return _stored(np.exp(0.11 * units) * (1 - 0.3 * joint) * lap * self._weathered(0.09), 4.8)

    def plaster(self) -> Texture:
        return _stored(self._weathered(0.05), 9.0)

    def lawn(self) -> Texture:
        parched = smoothstep(0.2, 1.8, 0.7 * self._field(14) + 0.6 * self._field(5))[..., None]
        blades = self._mottle({0.5: 0.25, 1.5: 0.15, 5: 0.08})[..., None]
        return _stored(blades * lerp(1, np.array([1.45, 1.08, 1.3]), parched), 7.0)

    def _field(self, grain: float) -> Array:
        return np.roll(self._fields[grain], self._rng.integers(_SIZE, size=2), (0, 1))

    def _mottle(self, strengths: dict[float, float]) -> Array:
        return np.exp(sum(strength * self._field(grain) for grain, strength in strengths.items()))

    def _weathered(self, strength: float) -> Array:
        """Blotched, and streaked where rain runs down."""
        runs = smoothstep(-0.6, 1.4, self._field(40)) * (self._streaks - 0.8)
        blotches = self._mottle({0.5: 0.025, 5: strength / 3, 14: strength / 2, 40: strength})
        return blotches * np.exp(1.5 * strength * runs)

    def _courses(self, columns: int, rows: int, stagger: float, gap: float) -> tuple[Array, Array]:
        """A normal draw for each unit of a bond, and a mask of its joints, `gap` pixels wide."""
        pixels = (np.arange(_SIZE, dtype=np.float32) + 0.5) / _SIZE
        row, down = np.divmod(pixels[:, None] * rows, 1)
        column, over = np.divmod(pixels * columns + stagger * row, 1)
        draws = self._rng.standard_normal((rows, columns), np.float32)
        edge = np.minimum(np.minimum(down, 1 - down) / rows, np.minimum(over, 1 - over) / columns)
        joint = np.clip(gap + 0.4 - edge * _SIZE, 0, 1)
        return draws[row.astype(int), column.astype(int) % columns], joint

    def _crack(self, marks: Array) -> None:
        rng, size = self._rng, len(marks)
        angles = (
            rng.integers(4) * np.pi / 2 + rng.normal(0, 0.7, 50) + rng.normal(0, 0.15, 50).cumsum()
        )
        path = 7 * np.column_stack([np.cos(angles), np.sin(angles)]).cumsum(axis=0)
        points = (path + rng.uniform(0.15, 0.85, 2) * size).astype(np.int32)
        cv2.polylines(marks, [points], False, [int(rng.integers(110, 230))], 1, cv2.LINE_AA)


def _stored(values: Array, span: float) -> Texture:
    return Texture.paint(values / HEADROOM, (span, span))
