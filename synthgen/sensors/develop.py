"""From scene radiance to an 8-bit picture: metering and the tone curve."""

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import encode_srgb, luminance

WHITE_POINT = 6.0  # exposed radiance that reaches full white
MIDDLE_GREY = 0.13


def meter(radiance: Array, weights: Array) -> float:
    """The gain that brings an (H, W, 3) picture's weighted mean brightness to middle grey."""
    # A cube root, unlike a logarithm, lets neither black trim nor a sunlit patch take over.
    level = np.average(np.cbrt(np.maximum(luminance(radiance), 0)), weights=weights) ** 3
    return float(MIDDLE_GREY / max(level, 1e-9))


def tone_curve(exposed: Array) -> Array:
    """Linear in the shadows, with a shoulder that ends at the white point, as in a camera."""
    return exposed * (1 + exposed / WHITE_POINT**2) / (1 + exposed)


def develop(exposed: Array) -> Array:
    """8-bit sRGB of radiance that has been multiplied by the gain."""
    return encode_srgb(tone_curve(np.maximum(exposed, 0)))
