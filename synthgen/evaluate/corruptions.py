"""Ways to degrade a finished picture, of the kinds in Pezzementi and others' "Putting Image
Manipulations in Context". The formulas and default strengths are our own choice."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError, suggest
from synthgen.geometry.vectors import Array
from synthgen.light.lighting import Haze
from synthgen.sensors.defocus import defocused
from synthgen.sensors.sensor import Sensor
from synthgen.surfaces.colour import decode_srgb, encode_srgb

Rng = np.random.Generator
Strength = float | str

_AIRLIGHT = (205, 208, 211)
_READ_NOISE = 5.0  # levels
_FOCUS = 1.0  # metres
_RGB, _YCRCB = ("r", "g", "b"), ("y", "cr", "cb")


def _blur(view: View, sigma_px: float, rng: Rng) -> Array:
    return cv2.GaussianBlur(view.image, (0, 0), sigma_px)


def _brightness(view: View, gain: float, rng: Rng) -> Array:
    return cv2.convertScaleAbs(view.image, alpha=gain)


def _blend(view: View, alpha: float, rng: Rng) -> Array:
    return cv2.addWeighted(view.image, 1 - alpha, _veil(view), alpha, 0)


def _jpeg(view: View, quality: float, rng: Rng) -> Array:
    bgr = cv2.cvtColor(view.image, cv2.COLOR_RGB2BGR)
    encoded = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, round(quality)))[1]
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)


def _salt_and_pepper(view: View, share: float, rng: Rng) -> Array:
    picture, draws = view.image.copy(), rng.random(view.image.shape[:2], np.float32)
    picture[draws < share] = 255
    picture[draws < share / 2] = 0
    return picture


def _noise(view: View, gain: float, rng: Rng) -> Array:
    """Shot noise, which grows as the root of the level, above a floor."""
    sigmas = np.sqrt(gain**2 * np.arange(256) + _READ_NOISE**2).astype(np.float32)
    noise = rng.standard_normal(view.image.shape, np.float32) * cv2.LUT(view.image, sigmas)
    return cv2.add(view.image, noise, dtype=cv2.CV_8U)


def _dropout(view: View, channel: str, rng: Rng) -> Array:
    if channel in _RGB:
        return view.image * np.array([name != channel for name in _RGB], np.uint8)
    picture = cv2.cvtColor(view.image, cv2.COLOR_RGB2YCrCb)
    picture[..., _YCRCB.index(channel)] = 0
    return cv2.cvtColor(picture, cv2.COLOR_YCrCb2RGB)


def _haze(view: View, visibility: float, rng: Rng) -> Array:
    clear = np.exp(np.float32(-Haze(visibility).extinction) * view.depth) * (view.depth > 0)
    return cv2.blendLinear(view.image, _veil(view), clear, 1 - clear)


def _defocus(view: View, aperture_mm: float, rng: Rng) -> Array:
    depth = np.where(view.depth > 0, view.depth, np.float32(np.inf))
    light = cv2.LUT(view.image, decode_srgb(np.arange(256)))
    sensor = Sensor(aperture_mm=aperture_mm, focus=_FOCUS)
    return encode_srgb(defocused(light, depth, view.camera.lens, sensor))


def _veil(view: View) -> Array:
    row = np.tile(np.array(_AIRLIGHT, np.uint8), (1, view.width, 1))
    return row.repeat(view.height, axis=0)


@dataclass(frozen=True)
class Kind:
    apply: Callable[..., Array]
    strengths: tuple[Strength, ...]  # by default
    meaning: str  # of a strength
    limits: tuple[float, float] | None  # None for channels


KINDS = {
    "blur": Kind(_blur, (1, 2, 3), "a Gaussian's sigma in pixels", (0.1, 50)),
    "brightness": Kind(_brightness, (0.25, 0.5, 2), "a gain", (0, 100)),
    "blend": Kind(_blend, (0.25, 0.5, 0.75), "the share of grey", (0, 1)),
    "jpeg": Kind(_jpeg, (40, 20, 10), "a quality", (1, 100)),
    "salt_pepper": Kind(_salt_and_pepper, (0.01, 0.02, 0.05), "a share of the pixels", (0, 1)),
    "noise": Kind(_noise, (0.5, 1.5, 2.5), "sigma over the root of the level", (0, 100)),
    "dropout": Kind(_dropout, ("r", "g", "b", "cb", "cr"), "r, g, b, y, cb or cr", None),
    "haze": Kind(_haze, (326, 97.8, 30), "a visibility in metres", (0.1, 100_000)),
    "defocus": Kind(_defocus, (5, 10, 20), "an aperture in millimetres", (0.1, 200)),
}


@dataclass(frozen=True)
class Corruption:
    kind: str
    strength: Strength

    @property
    def name(self) -> str:
        """Of its folder."""
        strength = self.strength if isinstance(self.strength, str) else f"{self.strength:g}"
        return f"{self.kind}-{strength}"

    def apply(self, view: View, rng: Rng) -> Array:
        """(H, W, 3) uint8 RGB."""
        return KINDS[self.kind].apply(view, self.strength, rng)


def corruptions_named(texts: Iterable[str]) -> list[Corruption]:
    """Each is a kind, alone or with its strengths, as in haze=50,100. None means every kind."""
    chosen = []
    for text in list(texts) or KINDS:
        name, _, listed = (part.strip() for part in text.lower().partition("="))
        if name not in KINDS:
            raise SynthgenError(f"{name!r} is not a corruption. {suggest(name, KINDS)}")
        strengths = listed.split(",") if listed else map(str, KINDS[name].strengths)
        chosen += [Corruption(name, _strength(name, each.strip())) for each in strengths]
    return list(dict.fromkeys(chosen))


def _strength(name: str, text: str) -> Strength:
    kind = KINDS[name]
    if not kind.limits and text in (*_RGB, *_YCRCB):
        return text
    if kind.limits:
        with suppress(ValueError):
            if kind.limits[0] <= float(text) <= kind.limits[1]:
                return float(f"{float(text):g}")  # as its folder's name has it
    span = " from {:g} to {:g}".format(*kind.limits) if kind.limits else ""
    raise SynthgenError(f"The strength of {name} is {kind.meaning}{span}, not {text!r}.")
