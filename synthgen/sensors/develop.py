"""From scene radiance to an 8-bit picture: metering and the tone curve."""

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.light.lighting import Lighting
from synthgen.surfaces.colour import encode_srgb, luminance

WHITE_POINT = 5.0  # exposed radiance that reaches full white
_SHOULDER = 1.3  # higher gives more contrast
_MIDDLE_GREY = 0.13
_NIGHT_STOPS = -0.9  # A camera runs out of gain, so night looks like night.
_INFRARED_STOPS = 0.4  # at any hour, since the camera brings its own light
_PEOPLE_SHARE = 0.5  # of the meter's attention


def meter(radiance: Array, people: Array, lighting: Lighting, infrared: bool = False) -> float:
    """The gain for an (H, W, 3) picture, favouring the pixels where `people` is not 0."""
    # A square root, unlike a logarithm, lets neither black trim nor a sunlit patch take over.
    roots = np.sqrt(np.maximum(luminance(radiance), 0))
    on_people = roots[people > 0] if people.any() else roots
    overall = roots.sum() / max(np.count_nonzero(roots), 1)  # less a fisheye's black corners
    level = (_PEOPLE_SHARE * on_people.mean() + (1 - _PEOPLE_SHARE) * overall) ** 2
    night_stops = np.interp(lighting.sky.sun_elevation, [-0.1, 0], [_NIGHT_STOPS, 0])
    stops = lighting.exposure_bias_stops + (_INFRARED_STOPS if infrared else night_stops)
    return float(_MIDDLE_GREY * 2**stops / max(level, 1e-9))


def tone_curve(exposed: Array) -> Array:
    """Linear in the shadows, with a shoulder that ends at the white point, as in a camera."""
    return exposed / (1 + exposed**_SHOULDER * (1 - WHITE_POINT**-_SHOULDER)) ** (1 / _SHOULDER)


def develop(exposed: Array) -> Array:
    """8-bit sRGB of radiance that has been multiplied by the gain."""
    return encode_srgb(tone_curve(np.maximum(exposed, 0)))
