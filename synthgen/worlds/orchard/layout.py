"""An orchard's dimensions. Spacings and colours were chosen by eye.

In the orchard's frame the rows run along y and end at y = 0, where the headland begins. An alley
is the way between two rows; the tractor sets out along the one at x = 0.
"""

from dataclasses import dataclass

import numpy as np

from synthgen.config.orchard import OrchardOptions
from synthgen.config.values import Range, draw, pick
from synthgen.geometry.vectors import Array, lerp
from synthgen.seeds import Seed
from synthgen.surfaces.colour import Colour, colour
from synthgen.worlds.flora.grass import DRYNESS

ROW_LENGTH = 72.0
ROWS_EACH_SIDE = 7
FREE_LANE = 1.0  # to each side of the middle of an alley, where nothing is left standing
HALF_TRACK = 0.6  # from the middle of the tractor to that of a tyre


@dataclass(frozen=True)
class Crop:
    row_spacing: Range
    tree_spacing: Range
    strip: Range  # how far to each side of a row herbicide keeps the soil bare
    soils: tuple[Colour, Colour]
    swale_depth: float  # of the drain that every other alley is
    alleys_in_turn: int


_LOAMS = (0.085, 0.064, 0.042), (0.19, 0.15, 0.095)
_CROPS = {
    "trellised_apple": Crop((3.8, 4.3), (1.0, 1.35), (0.5, 0.75), _LOAMS, 0.0, 2),
    "apple": Crop((5.8, 6.6), (3.2, 4.0), (0.9, 1.4), _LOAMS, 0.0, 2),
    "orange": Crop(
        (6.5, 7.4), (3.0, 3.8), (1.7, 2.1), ((0.17, 0.14, 0.095), (0.33, 0.285, 0.21)), 0.3, 1
    ),
}
# Which part of `grass_height` suits an occlusion band, so that open ground can meet it too.
_MOWING = {None: (0.0, 1.0), "clear": (0.0, 0.55), "partial": (0.7, 1.0), "heavy": (0.9, 1.0)}


@dataclass(frozen=True)
class Layout:
    crop: str
    season: str
    row_spacing: float
    tree_spacing: float
    strip: float
    headland: float  # its width
    turn_to: float  # the x of the alley that the tractor turns into
    soil: Colour
    swale_depth: float
    swale_at: float  # the x of one swale
    wear: float  # 0 has grassy tyre tracks, and 1 bare ruts
    grass_height: float
    dryness: float
    weediness: float  # 0 to 1

    @property
    def is_trellised(self) -> bool:
        return self.crop == "trellised_apple"

    @property
    def rows(self) -> Array:
        """The x of each."""
        return (np.arange(-ROWS_EACH_SIDE, ROWS_EACH_SIDE) + 0.5) * self.row_spacing

    @property
    def half_width(self) -> float:
        return ROWS_EACH_SIDE * self.row_spacing

    @property
    def seen_close(self) -> Range:
        """The span of x that is built in full detail."""
        reach = 1.6 * self.row_spacing
        return min(-reach, self.turn_to - reach / 2), max(reach, self.turn_to + reach / 2)

    def off_centre(self, x: Array) -> Array:
        """The distance to the middle of the nearest alley."""
        return np.abs((x + self.row_spacing / 2) % self.row_spacing - self.row_spacing / 2)


def sample_layout(seed: Seed, options: OrchardOptions, occlusion: str | None) -> Layout:
    name = pick(seed.stream("crop"), options.crop)
    season = pick(seed.stream("season"), options.season)
    crop, rng = _CROPS[name], seed.stream("layout")
    spacing = draw(rng, crop.row_spacing)
    turn = crop.alleys_in_turn * spacing
    return Layout(
        crop=name,
        season=season,
        row_spacing=spacing,
        tree_spacing=draw(rng, crop.tree_spacing),
        strip=draw(rng, crop.strip),
        headland=turn / 2 + rng.uniform(7, 10),
        turn_to=float(turn * rng.choice([-1, 1])),
        soil=colour(lerp(*crop.soils, rng.random())),
        swale_depth=crop.swale_depth * rng.uniform(0.6, 1.2),
        swale_at=float(spacing * rng.integers(2)),
        wear=rng.random(),
        grass_height=float(lerp(*options.grass_height, draw(rng, _MOWING[occlusion]) ** 2.5)),
        dryness=DRYNESS[season] * rng.uniform(0.6, 1.4),
        weediness=draw(rng, (_MOWING[occlusion][0], 1)),
    )
