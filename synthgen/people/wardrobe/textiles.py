"""Fabrics: their colours, patterns and grain. Every figure was chosen by eye."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from synthgen.config.values import pick
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.seeds import Seed
from synthgen.surfaces.colour import Colour, colour, from_hex, luminance
from synthgen.surfaces.texture import noise

DYES = {
    "black": "#2a2a2d",
    "charcoal": "#434549",
    "grey": "#85878a",
    "silver": "#b4b6b8",
    "white": "#e0dfdb",
    "cream": "#d6ccb6",
    "beige": "#b3a183",
    "tan": "#94734d",
    "brown": "#56402f",
    "olive": "#585942",
    "forest": "#30493b",
    "navy": "#2b3347",
    "blue": "#436089",
    "sky": "#9db6d3",
    "teal": "#346e74",
    "burgundy": "#642a35",
    "red": "#9c3434",
    "pink": "#d3a0a8",
    "purple": "#604a78",
    "mustard": "#bf9738",
    "rust": "#a95b35",
    "green": "#4c8356",
    "indigo": "#323c50",
    "stonewash": "#50627b",
    "bleached": "#8097b0",
    "signal_yellow": "#cfe22c",
    "signal_orange": "#f2701e",
}
_COMMON = {"black": 14, "navy": 12, "charcoal": 8, "grey": 7, "olive": 5, "beige": 4}
_BRIGHT = dict.fromkeys(("red", "pink", "teal", "purple", "mustard", "rust", "green"), 2)
PALETTES: Mapping[str, Mapping[str, float]] = {
    "casual": _COMMON
    | _BRIGHT
    | {"white": 10, "silver": 4, "cream": 3, "blue": 6, "sky": 4, "burgundy": 5, "forest": 3},
    "shirting": {"white": 10, "sky": 10, "blue": 5, "navy": 5, "silver": 3, "pink": 2, "black": 3}
    | {"burgundy": 2, "olive": 2, "cream": 2, "red": 2, "forest": 2},
    "outer": _COMMON | {"brown": 4, "tan": 4, "forest": 3, "burgundy": 3, "blue": 3, "red": 2},
    "sober": _COMMON | {"brown": 3, "tan": 3, "beige": 8},
    "denim": {"indigo": 5, "stonewash": 5, "bleached": 2, "charcoal": 1.5, "black": 1.5},
    "dark": {"black": 6, "charcoal": 2, "navy": 2, "burgundy": 0.5},
    "leather": {"black": 6, "brown": 4, "tan": 1.5},
    "trainers": {"white": 7, "black": 6, "grey": 3, "navy": 3, "silver": 2, "red": 1, "blue": 1},
    "bright": {"red": 3, "white": 3, "mustard": 2, "pink": 2, "sky": 2, "signal_orange": 1},
    "signal": {"signal_yellow": 3, "signal_orange": 2},
    "medical": {"sky": 5, "white": 3, "black": 2},
}
_CONTRASTS = {
    "dark": {"navy": 5, "black": 3, "blue": 2, "burgundy": 2, "forest": 1, "grey": 2},
    "light": {"white": 5, "cream": 3, "silver": 3, "sky": 2, "beige": 2, "red": 1},
}


@dataclass(frozen=True)
class Textile:
    weave: str  # a key of WEAVES
    dye: str
    colour: Colour
    contrast: Colour  # of a pattern or a print
    repeat: float  # the pattern's size, around 1
    seed: Seed  # for all the noise in a garment, its folds included


def sample_textile(seed: Seed, weaves: Mapping[str, float], palette: str) -> Textile:
    rng = seed.stream("textile")
    weave = pick(rng, weaves)
    own = {"denim": "denim", "leather": "leather"}.get(weave, palette)
    dye = pick(rng, {"olive": 3, "beige": 1, "grey": 1} if weave == "camouflage" else PALETTES[own])
    shade = rng.uniform(0.8, 1.08) * rng.uniform(0.96, 1.04, 3) * from_hex(DYES[dye])
    contrast = pick(rng, _CONTRASTS["dark" if luminance(shade) > 0.2 else "light"])
    repeat = float(np.exp(rng.uniform(-0.6, 0.6)))
    return Textile(weave, dye, colour(shade), from_hex(DYES[contrast]), repeat, seed)


@dataclass(frozen=True, eq=False)
class Bolt:
    """A stretch of textile, at pixels whose positions are in metres."""

    textile: Textile
    u: Array  # (1, W)
    v: Array  # (H, 1)
    rng: np.random.Generator

    def mottle(self, down: float, across: float | None = None) -> Array:
        """(H, W) noise of deviation about 1, with blots of about this size."""
        extent, blot = np.array([np.ptp(self.v), np.ptp(self.u)]), [down, across or down]
        cells = np.clip(extent / blot, 2, None).astype(int)
        field = self.rng.standard_normal(cells, np.float32)
        return cv2.resize(field, (self.u.size, self.v.size), interpolation=cv2.INTER_CUBIC)

    def blots(self, size: float) -> Array:
        """Like `mottle`, but without a trace of its grid, so that it can be thresholded."""
        pitch = float(np.ptp(self.u)) / self.u.size
        small = noise(self.rng, (self.v.size // 3 + 1, self.u.size // 3 + 1), size / pitch / 3)
        return cv2.resize(small, (self.u.size, self.v.size), interpolation=cv2.INTER_CUBIC)

    def bands(self, along: Array, period: float, share: float) -> Array:
        """1 on `share` of each period, with edges as soft as a pixel."""
        period *= self.textile.repeat
        offset = np.abs((along / period + 0.5) % 1 - 0.5) * period
        return np.clip((share * period / 2 - offset) / 0.003 + 0.5, 0, 1)


# Each weave gives how much of the contrast colour shows, and a factor on brightness.
def _plain(bolt: Bolt) -> tuple[Array, Array]:
    return np.zeros((1, 1)), 1 + 0.025 * bolt.mottle(0.004)


def _heather(bolt: Bolt) -> tuple[Array, Array]:
    return np.zeros((1, 1)), 1.05 + 0.09 * bolt.mottle(0.003, 0.009)


def _denim(bolt: Bolt) -> tuple[Array, Array]:
    slubs = 0.08 * bolt.mottle(0.022, 0.003) + 0.07 * bolt.mottle(0.003)
    return np.zeros((1, 1)), 1 + slubs + 0.05 * bolt.mottle(0.06, 0.03)


def _knit(bolt: Bolt) -> tuple[Array, Array]:
    ribs = 0.9 + 0.16 * bolt.bands(bolt.u, 0.013, 0.6)
    return np.zeros((1, 1)), ribs + 0.075 * bolt.mottle(0.005, 0.004)


def _plaid(bolt: Bolt) -> tuple[Array, Array]:
    half = 0.03 * bolt.textile.repeat
    lines = sum(0.2 * bolt.bands(along + half, 0.06, 0.13) for along in (bolt.u, bolt.v))
    warp, weft = (1 - 0.45 * bolt.bands(along, 0.06, 0.42) for along in (bolt.u, bolt.v))
    return np.asarray(lines), 1.15 * warp * weft


def _gingham(bolt: Bolt) -> tuple[Array, Array]:
    checks = bolt.bands(bolt.u, 0.02, 0.45) + bolt.bands(bolt.v, 0.02, 0.45)
    return 0.4 * checks, _plain(bolt)[1]


def _stripes(bolt: Bolt) -> tuple[Array, Array]:
    share = bolt.textile.seed.stream("stripes").uniform(0.2, 0.5)
    return 0.85 * bolt.bands(bolt.v, 0.034, share), _plain(bolt)[1]


def _pinstripes(bolt: Bolt) -> tuple[Array, Array]:
    return 0.4 * bolt.bands(bolt.u, 0.016, 0.3), _plain(bolt)[1]


def _print(bolt: Bolt) -> tuple[Array, Array]:
    size = 0.005 * bolt.textile.repeat
    flowers, leaves = bolt.blots(size), bolt.blots(0.8 * size)
    return 0.75 * smoothstep(1.0, 1.35, flowers), 1 - 0.45 * smoothstep(0.8, 1.1, leaves)


def _camouflage(bolt: Bolt) -> tuple[Array, Array]:
    pale, dark = (smoothstep(0.45, 0.6, bolt.blots(0.014)) for _ in range(2))
    return np.zeros((1, 1)), (1 + 0.7 * pale) * (1 - 0.65 * dark)


def _leather(bolt: Bolt) -> tuple[Array, Array]:
    return np.zeros((1, 1)), 1 + 0.08 * bolt.mottle(0.03)


WEAVES: Mapping[str, Callable[[Bolt], tuple[Array, Array]]] = {
    "plain": _plain,
    "heather": _heather,
    "denim": _denim,
    "knit": _knit,
    "plaid": _plaid,
    "gingham": _gingham,
    "stripes": _stripes,
    "pinstripes": _pinstripes,
    "print": _print,
    "camouflage": _camouflage,
    "leather": _leather,
    "nylon": _plain,
    "quilted": _plain,
}


def woven(bolt: Bolt) -> tuple[Array, Array]:
    """Linear colour that broadcasts to (H, W, 3), and (H, W) factors on it."""
    share, grain = WEAVES[bolt.textile.weave](bolt)
    ground, contrast = np.array([bolt.textile.colour, bolt.textile.contrast], np.float32)
    return lerp(ground, contrast, share[..., None].astype(np.float32)), grain
