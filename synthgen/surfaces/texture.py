"""Textures are painted with numpy, so that shading costs one image lookup."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft, ndimage

from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import decode_srgb, encode_srgb


@dataclass(frozen=True, eq=False)
class Texture:
    """A repeating image. Where its alpha is below a half, the surface has a hole."""

    pixels: Array  # (H, W, 3 or 4) 8-bit sRGB; row 0 is the top, where v is greatest
    span: tuple[float, float] = (1.0, 1.0)  # the u and v that one repeat covers

    @staticmethod
    def paint(
        linear: Array, span: tuple[float, float] = (1.0, 1.0), alpha: Array | None = None
    ) -> "Texture":
        """From (H, W) grey or (H, W, 3) linear colour, and (H, W) alpha from 0 to 1."""
        pixels = np.broadcast_to(encode_srgb(np.atleast_3d(linear)), (*linear.shape[:2], 3))
        if alpha is not None:
            pixels = np.dstack([pixels, (np.clip(alpha, 0, 1) * 255).round().astype(np.uint8)])
        return Texture(pixels, span)

    @cached_property
    def has_holes(self) -> bool:
        return self.pixels.shape[2] == 4 and bool(self.pixels[..., 3].min() < 128)

    @cached_property
    def mean(self) -> Array:
        """Linear RGB."""
        return decode_srgb(self.pixels[::4, ::4, :3]).mean(axis=(0, 1))

    def is_hole(self, uv: Array) -> Array:
        """(N,) for (N, 2) coordinates, interpolated as the renderer does."""
        height, width = self.pixels.shape[:2]
        u, v = (uv / self.span).T
        at = [(1 - v) * height - 0.5, u * width - 0.5]
        return ndimage.map_coordinates(self.pixels[..., 3], at, float, 1, "grid-wrap") < 127.5


def noise(
    rng: np.random.Generator, shape: tuple[int, int], grain_px: float | tuple[float, float]
) -> Array:
    """Seamless noise of mean 0 and deviation 1, blurred by `grain_px`, or by (down, across)."""
    spectrum = fft.rfft2(rng.standard_normal(shape, np.float32))
    field = fft.irfft2(ndimage.fourier_gaussian(spectrum, grain_px, n=shape[1]), shape)
    return (field - field.mean()) / field.std()
