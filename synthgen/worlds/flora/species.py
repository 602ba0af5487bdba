"""What sets one kind of tree apart from another. Sizes and colours were chosen by eye."""

from dataclasses import dataclass, replace

from synthgen.config.values import Range
from synthgen.surfaces.colour import Colour


@dataclass(frozen=True)
class Fruit:
    diameter: float
    count: int  # in a full crop
    colours: tuple[Colour, ...]  # one for each variety
    unripe: Colour
    shares: dict[str, tuple[float, float]]  # by season: of a full crop, and how ripe it is


@dataclass(frozen=True)
class Species:
    height: Range
    spread: Range  # the crown's width over the tree's height
    stem: Range  # the share of the height that is bare trunk
    outline: tuple[float, ...]  # the crown's width at even steps from its base to its top
    leader: float  # the share of the crown's height that the trunk carries on through
    girth: float  # the trunk's radius over the tree's height
    rise: float  # of the main limbs, for each metre outwards
    branches: tuple[int, int, int]  # limbs, boughs and shoots
    shoot_length: float  # over the tree's height
    shoot_lift: float  # 1 reaches for the sky and -1 weeps
    leaves: int
    leaf_length: float  # over the tree's height; on a tall tree one leaf stands for a spray
    green: Colour
    bark: Colour
    autumn: tuple[Colour, Colour] | None = None  # None is evergreen
    blossom: Colour | None = None
    fruit: Fruit | None = None
    leaf_width: float = 0.6  # over its length
    hollow: float = 0.35  # the share of the crown's radius inside which no branch ends
    lumpiness: float = 0.16
    crookedness: float = 0.05
    is_seen_close: bool = False  # gives it rounder leaves and wood


_DOME, _EGG = (0.55, 0.95, 1.0, 0.85, 0.35), (0.5, 1.0, 0.9, 0.6, 0.15)
_YELLOW, _GOLD = (0.46, 0.36, 0.04), (0.42, 0.22, 0.03)
_RUSSET, _SCARLET = (0.2, 0.085, 0.025), (0.36, 0.05, 0.025)
_APPLES = Fruit(
    0.078,
    420,
    ((0.36, 0.03, 0.025), (0.45, 0.085, 0.035), (0.25, 0.015, 0.025), (0.55, 0.48, 0.09)),
    (0.25, 0.36, 0.06),
    {"summer": (0.8, 0.3), "autumn": (1.0, 1.0)},
)
_ORANGES = Fruit(
    0.078,
    520,
    ((0.78, 0.26, 0.015), (0.76, 0.33, 0.02)),
    (0.07, 0.15, 0.025),
    {"spring": (0.5, 1.0), "summer": (0.6, 0.0), "autumn": (0.9, 0.65), "winter": (1.0, 1.0)},
)

# fmt: off
_APPLE = Species(
    height=(3.2, 4.3), spread=(0.9, 1.1), stem=(0.15, 0.21), outline=(0.8, 1.0, 0.9, 0.7, 0.35),
    leader=0.55, girth=0.026, rise=0.55, branches=(10, 75, 760), shoot_length=0.115,
    shoot_lift=0.4, leaves=14000, leaf_length=0.026, green=(0.11, 0.165, 0.042),
    bark=(0.13, 0.105, 0.085), autumn=((0.17, 0.2, 0.04), (0.36, 0.29, 0.045)),
    blossom=(0.85, 0.74, 0.75), fruit=_APPLES, lumpiness=0.2, crookedness=0.075,
    is_seen_close=True,
)
_MAPLE = Species(
    height=(7, 11), spread=(0.72, 0.92), stem=(0.25, 0.32), outline=_DOME, leader=0.65, girth=0.017,
    rise=0.9, branches=(12, 110, 880), shoot_length=0.085, shoot_lift=0.2, leaves=19000,
    leaf_length=0.024, green=(0.085, 0.155, 0.035), bark=(0.11, 0.095, 0.08),
    autumn=(_GOLD, _SCARLET), leaf_width=0.8,
)
SPECIES = {
    "apple": _APPLE,
    "trellised_apple": replace(
        _APPLE, height=(2.9, 3.5), spread=(0.42, 0.52), stem=(0.2, 0.25),
        outline=(1.0, 0.95, 0.75, 0.55, 0.25), leader=0.97, girth=0.011, rise=0.05,
        branches=(26, 40, 290), shoot_length=0.085, leaves=4400, leaf_length=0.027,
        fruit=replace(_APPLES, count=130), crookedness=0.03,
    ),
    "orange": Species(
        height=(3.3, 4.4), spread=(0.95, 1.12), stem=(0.07, 0.11), outline=(0.85, 1, 1, 0.85, 0.45),
        leader=0.3, girth=0.025, rise=0.9, branches=(9, 110, 1150), shoot_length=0.085,
        shoot_lift=0.15, leaves=21000, leaf_length=0.031, green=(0.068, 0.112, 0.028),
        bark=(0.13, 0.115, 0.085), fruit=_ORANGES, leaf_width=0.5, hollow=0.7, lumpiness=0.11,
        is_seen_close=True,
    ),
    "maple": _MAPLE,
    "linden": replace(
        _MAPLE, height=(8, 13), spread=(0.6, 0.72), stem=(0.22, 0.28), outline=_EGG, leader=0.85,
        branches=(18, 110, 880), green=(0.1, 0.175, 0.04), autumn=((0.25, 0.26, 0.04), _YELLOW),
    ),
    "plane": replace(
        _MAPLE, height=(11, 16), spread=(0.8, 0.95), stem=(0.27, 0.33), leader=0.4, girth=0.021,
        green=(0.1, 0.16, 0.045), bark=(0.27, 0.25, 0.19), autumn=(_GOLD, _RUSSET), lumpiness=0.22,
    ),
    "oak": replace(
        _MAPLE, height=(11, 17), spread=(0.85, 1.05), stem=(0.2, 0.26), leader=0.45, girth=0.028,
        rise=0.55, green=(0.07, 0.125, 0.03), bark=(0.085, 0.07, 0.055), autumn=(_GOLD, _RUSSET),
        lumpiness=0.24, crookedness=0.085,
    ),
    "birch": replace(
        _MAPLE, height=(8, 13), spread=(0.4, 0.5), outline=_EGG, leader=0.95, girth=0.011, rise=1.3,
        branches=(18, 60, 600), shoot_length=0.11, shoot_lift=-0.9, leaves=11000, leaf_length=0.018,
        green=(0.125, 0.195, 0.045), bark=(0.55, 0.53, 0.48), autumn=(_YELLOW, _GOLD),
    ),
    "cherry": replace(
        _MAPLE, height=(5, 7), spread=(0.85, 1.05), stem=(0.33, 0.4), leader=0.25, girth=0.022,
        leaves=12000, bark=(0.09, 0.055, 0.045), blossom=(0.85, 0.58, 0.66), leaf_width=0.6,
    ),
    "poplar": replace(
        _MAPLE, height=(13, 19), spread=(0.2, 0.26), stem=(0.05, 0.09), outline=_EGG, leader=0.95,
        rise=2.5, branches=(24, 60, 500), shoot_length=0.06, shoot_lift=1.3, leaves=9000,
        leaf_length=0.02, autumn=((0.25, 0.26, 0.04), _YELLOW),
    ),
    "conifer": Species(
        height=(8, 15), spread=(0.4, 0.5), stem=(0.08, 0.16), outline=(1, 0.8, 0.55, 0.3, 0.02),
        leader=1.0, girth=0.015, rise=-0.2, branches=(70, 90, 900), shoot_length=0.05,
        shoot_lift=-0.35, leaves=13000, leaf_length=0.032, green=(0.04, 0.08, 0.035),
        bark=(0.09, 0.06, 0.045), leaf_width=0.3, lumpiness=0.08, crookedness=0.01,
    ),
    "far": replace(
        _MAPLE, height=(9, 16), spread=(0.7, 1.0), stem=(0.08, 0.16), branches=(9, 70, 300),
        shoot_length=0.1, leaves=5000, leaf_length=0.046, green=(0.075, 0.13, 0.035),
        autumn=((0.17, 0.17, 0.035), (0.3, 0.17, 0.035)), lumpiness=0.22,
    ),
    "shrub": replace(
        _MAPLE, height=(0.9, 2.0), spread=(1.0, 1.4), stem=(0.03, 0.05), leader=0.15, girth=0.014,
        outline=(0.8, 1, 1, 0.8, 0.4), branches=(8, 40, 280), shoot_length=0.17, shoot_lift=0.5,
        leaves=4200, leaf_length=0.062, green=(0.075, 0.14, 0.035), autumn=None, leaf_width=0.6,
        hollow=0.55,
    ),
}
# fmt: on
