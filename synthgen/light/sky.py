"""Sunlight and the radiance of the sky.

The clear sky is that of Preetham, Shirley and Smits, "A Practical Analytic Model for Daylight"
(1999). The overcast sky is the CIE's. Twilight and night levels were chosen by eye, far closer
to daylight than real ones are, since every picture is metered anyway.
"""

import numpy as np

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.light.lighting import Haze, Sky, compass_direction
from synthgen.surfaces.colour import luminance

_SUN_IRRADIANCE = 4.0  # above the air
_PER_KILOCANDELA = _SUN_IRRADIANCE / 128  # the sun gives 128 klx there
_NIGHT_SKY = np.array([0.0005, 0.0007, 0.0013])

# Perez coefficients A to E as (slope, intercept) in turbidity, for Y, x and y.
_PEREZ = np.array([
    [[0.1787, -1.4630], [-0.3554, 0.4275], [-0.0227, 5.3251],
     [0.1206, -2.5771], [-0.0670, 0.3703]],
    [[-0.0193, -0.2592], [-0.0665, 0.0008], [-0.0004, 0.2125],
     [-0.0641, -0.8989], [-0.0033, 0.0452]],
    [[-0.0167, -0.2608], [-0.0950, 0.0092], [-0.0079, 0.2102],
     [-0.0441, -1.6537], [-0.0109, 0.0529]],
])  # fmt: skip
# The zenith's x and y, as polynomials in turbidity (rows) and the sun's zenith angle (columns).
_ZENITH = np.array([
    [[0.00166, -0.00375, 0.00209, 0], [-0.02903, 0.06377, -0.03202, 0.00394],
     [0.11693, -0.21196, 0.06052, 0.25886]],
    [[0.00275, -0.00610, 0.00317, 0], [-0.04214, 0.08970, -0.04153, 0.00516],
     [0.15346, -0.26756, 0.06670, 0.26688]],
])  # fmt: skip
_RGB_FROM_XYZ = np.array(
    [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]]
)


def sunlight(sky: Sky) -> Array:
    """RGB irradiance on a surface that faces the sun."""
    if sky.sun_elevation <= 0:
        return np.zeros(3)
    elevation_deg = np.degrees(sky.sun_elevation)
    # Kasten and Young (1989).
    air_mass = 1 / (np.sin(sky.sun_elevation) + 0.50572 * (elevation_deg + 6.07995) ** -1.6364)
    depth = np.array([0.06, 0.10, 0.19]) + (sky.turbidity - 1) * np.array([0.036, 0.042, 0.05])
    return _SUN_IRRADIANCE * np.exp(-depth * air_mass) * (1 - sky.overcast) ** 2


def skylight(sky: Sky, directions: Array) -> Array:
    """(..., 3) RGB radiance from unit directions. The horizon's continues below it."""
    height = np.clip(directions[..., 2:], 0.02, 1)
    clear = _clear_sky(sky, height, np.clip(directions @ sky.sun_direction, -1, 1)[..., None])
    cloud = luminance(clear).mean() * 1.6 * (1 + 2 * height) / 3 * np.array([0.98, 1.0, 1.05])
    daylight = smoothstep(np.radians(-7), np.radians(3), sky.sun_elevation) ** 2
    return lerp(clear, cloud, sky.overcast) * daylight + _NIGHT_SKY * (2 - height)


def airlight(sky: Sky, haze: Haze) -> Array:
    """RGB radiance of endless haze: that of the low sky, with less of its blue."""
    low = skylight(sky, compass_direction(np.arange(8) * np.pi / 4, 0.15)).mean(axis=0)
    return lerp(luminance(low), low, 0.6) * haze.tint


def _clear_sky(sky: Sky, height: Array, cos_to_sun: Array) -> Array:
    turbidity, zenith = sky.turbidity, np.pi / 2 - max(sky.sun_elevation, 0.02)
    a, b, c, d, e = (_PEREZ @ [turbidity, 1]).T

    def perez(up: Array | float, cosine: Array | float) -> Array:
        return (1 + a * np.exp(b / up)) * (1 + c * np.exp(d * np.arccos(cosine)) + e * cosine**2)

    chi = (4 / 9 - turbidity / 120) * (np.pi - 2 * zenith)
    kilocandelas = (4.0453 * turbidity - 4.9710) * np.tan(chi) - 0.2155 * turbidity + 2.4192
    chroma = turbidity ** np.array([2, 1, 0]) @ _ZENITH @ zenith ** np.array([3, 2, 1, 0])
    at_zenith = np.array([kilocandelas * _PER_KILOCANDELA, *chroma])
    level, x, y = np.moveaxis(
        at_zenith * perez(height, cos_to_sun) / perez(1.0, np.cos(zenith)), -1, 0
    )
    xyz = np.stack([x, y, 1 - x - y], axis=-1) * (level / y)[..., None]
    return np.maximum(xyz @ _RGB_FROM_XYZ.T, 0)
