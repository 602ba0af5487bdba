"""What hair is modelled with: many tapered ribbons or ropes at once, and their textures."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.curves import arc_lengths, oval
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import loft
from synthgen.geometry.vectors import Array, unit
from synthgen.people.head.growth import greyed
from synthgen.surfaces.texture import Texture, noise

_RIBBON = np.array([[0.5, 0], [-0.5, 0]])
_WARMTH = np.array([0.92, 1, 1.1])  # Darker hair is also redder.
_STRAND_SPAN = (110.0, 400.0)
_COIL_SPAN = (110.0, 110.0)


def locks(
    paths: Array, facing: Array, widths: ArrayLike, shades: ArrayLike, sides: int = 0
) -> Mesh:
    """Flat ribbons along (N, K, 3) paths, or ropes with this many `sides`.

    Ribbons turn their fronts to `facing`. `widths` and `shades` broadcast to (N, K). Each lock has
    the same number of vertices, in order.
    """
    count, steps = paths.shape[:2]
    profile = oval(1, 1, sides)[::-1] if sides else _RIBBON
    tangents = unit(np.gradient(paths, axis=1))
    across = unit(np.cross(facing, tangents))
    axes = np.stack([across, np.cross(tangents, across)], axis=-2)
    widths = np.broadcast_to(widths, (count, steps))
    sections = paths[:, :, None] + profile[::-1] @ axes * widths[..., None, None]
    # Each lock starts somewhere else in the texture.
    starts = 37.7 * np.arange(count)[:, None]
    u = starts[..., None] + widths[..., None] * np.linspace(-0.5, 0.5, (sides or 1) + 1)
    v = 3.1 * starts + arc_lengths(paths.swapaxes(0, 1)).T
    uv = np.stack(np.broadcast_arrays(u, v[..., None]), axis=-1).reshape(count * steps, -1, 2)
    chain = loft(sections.reshape(count * steps, -1, 3), closed=bool(sides), uv=uv)
    tint = np.broadcast_to(shades, (count, steps)).repeat(len(profile)).reshape(-1, 1)
    # One loft makes them all; the faces that link each tip to the next root are then dropped.
    is_lock = np.tile(np.arange(steps) < steps - 1, count)[:-1].repeat(2 * (sides or 1))
    return Mesh(chain.vertices, chain.faces[is_lock], np.asarray(chain.uv)[is_lock]).tinted(
        tint**_WARMTH
    )


def taper(steps: int, tip: float = 0.5) -> Array:
    """(steps,) widths that swell a little, then narrow over the last `tip` of the length."""
    return np.interp(
        np.linspace(0, 1, steps), [0, min(0.15, 1 - tip), 1 - tip, 1], [0.75, 1, 1, 0.06]
    )


def strand_texture(rng: np.random.Generator, pigment: Array, grey: float) -> Texture:
    """Streaks that run along v, for UVs in millimetres."""
    return _hair_texture(rng, pigment, grey, (14, 0.8), _STRAND_SPAN)


def coil_texture(rng: np.random.Generator, pigment: Array, grey: float) -> Texture:
    return _hair_texture(rng, pigment, grey, (1.2, 1.2), _COIL_SPAN)


def _hair_texture(
    rng: np.random.Generator,
    pigment: Array,
    grey: float,
    grain_px: tuple[float, float],
    span: tuple[float, float],
) -> Texture:
    light, white = (noise(rng, (192, 192), grain_px)[..., None] for _ in range(2))
    share = np.clip(grey + 0.55 * white * grey * (1 - grey), 0, 1)
    # Dark hair shows its strands by their glints, and fair hair by the shade between them.
    glints = 0.005 * np.maximum(light, 0) ** 2
    return Texture.paint(greyed(pigment, share) * np.exp(0.24 * light) + glints, span)
