"""Colours are linear RGB; textures and pictures are 8-bit sRGB."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array

Colour: TypeAlias = tuple[float, float, float]

WHITE: Colour = (1.0, 1.0, 1.0)


def colour(values: ArrayLike) -> Colour:
    red, green, blue = np.broadcast_to(values, 3).tolist()
    return red, green, blue


def from_hex(code: str) -> Colour:
    """The linear colour of an sRGB code such as "#3a4f6b"."""
    return colour(decode_srgb(np.frombuffer(bytes.fromhex(code.removeprefix("#")), np.uint8)))


def to_hex(linear: ArrayLike) -> str:
    return "#" + encode_srgb(linear).tobytes().hex()


def luminance(linear: ArrayLike) -> Array:
    return np.asarray(linear) @ np.array([0.2126, 0.7152, 0.0722], np.float32)


def decode_srgb(levels: Array) -> Array:
    """Linear values of 8-bit sRGB levels."""
    return _LINEAR[levels]


def encode_srgb(linear: ArrayLike) -> Array:
    """8-bit sRGB levels of linear values, clipped to 0..1."""
    return _LEVELS[(np.clip(np.asarray(linear), 0, 1) * (len(_LEVELS) - 1) + 0.5).astype(np.uint16)]


_ENCODED = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_ENCODED < 0.04045, _ENCODED / 12.92, ((_ENCODED + 0.055) / 1.055) ** 2.4)
_LEVELS = np.interp(np.linspace(0, 1, 2**16), _LINEAR, np.arange(256)).round().astype(np.uint8)
