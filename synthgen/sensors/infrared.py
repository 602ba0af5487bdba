"""How things look at 850 to 940 nm, and the lamp that lights them."""

import zlib
from dataclasses import dataclass

import numpy as np

from synthgen.geometry.vectors import Array, Z
from synthgen.light.lighting import Lamp
from synthgen.sensors.lens import Lens
from synthgen.surfaces import materials
from synthgen.surfaces.colour import colour

# The band-pass filter dims daylight and lamps by this much. They are rendered as they are, and
# the illuminator brighter by as much, which is the same picture after metering.
FILTER_LOSS = 250.0
_LAMP_OFFSET = np.array([0.016, -0.004, 0.0])
_LAMP_RADIUS = 0.005
_WIDEST_SPOT = np.radians(165)


@dataclass(frozen=True)
class Reflectance:
    """Infrared albedo as a curve over red albedo, the nearest that a recipe has."""

    black: float
    white: float
    power: float = 0.5


# Melanin and most dyes are nearly clear here, carbon black is not, and leaves scatter half of the
# light. The figures were chosen by eye.
_MINERAL = Reflectance(0.01, 0.85, 0.8)
_CARBON = Reflectance(0.03, 0.7, 0.6)
_REFLECTANCES = {
    materials.Skin: Reflectance(0.2, 0.66, 0.35),
    materials.Hair: Reflectance(0.08, 0.6, 0.4),
    materials.Fabric: Reflectance(0.25, 0.68, 0.35),
    materials.Leather: Reflectance(0.04, 0.65),
    materials.Plastic: Reflectance(0.02, 0.7, 0.65),
    materials.Gloss: Reflectance(-0.03, 0.78),  # A brown iris pales, and the pupil stays black.
    materials.Leaf: Reflectance(0.3, 0.9),
    materials.Metal: Reflectance(0.0, 1.0, 0.9),
}
_CARBON_SHARE = 0.3  # of fabrics, which stay as dark as they look


def reflectance(recipe: materials.Opaque) -> Reflectance:
    if isinstance(recipe, materials.Fabric) and _dye_lot(recipe) < _CARBON_SHARE:
        return _CARBON
    return next((r for kind, r in _REFLECTANCES.items() if isinstance(recipe, kind)), _MINERAL)


def _dye_lot(recipe: materials.Opaque) -> float:
    """From 0 to 1, and always the same for one cloth."""
    swatch = recipe.texture.pixels[0].tobytes() if recipe.texture else b""
    return zlib.crc32(np.array(recipe.colour, "<f2").tobytes() + swatch) / 2**32


def infrared_band(radiance: Array) -> Array:
    """(H, W) of (H, W, 3). Red stands in for it: a low sun is strong there, and blue sky weak."""
    return radiance[..., 0]


def illuminator(lens: Lens, intensity: float) -> Lamp:
    """LEDs beside the lens, in the camera's frame, whose beam fades towards the picture's edge."""
    cone = min(1.7 * lens.horizontal_fov, np.pi)
    aim = Z if lens.horizontal_fov <= _WIDEST_SPOT else None
    return Lamp(_LAMP_OFFSET, colour(intensity), _LAMP_RADIUS, aim, cone)
