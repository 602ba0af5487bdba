"""From the surfaces of a user's file to parts with our materials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shells import shell_labels
from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import colour, decode_srgb
from synthgen.surfaces.materials import Glass, Hair, Material, Opaque, Part, Skin
from synthgen.surfaces.texture import Texture

_CLEAR = (0.02, 0.85)  # the alphas between which a surface is a pane, by eye


@dataclass(frozen=True, eq=False)
class Surface:
    """The triangles of one mesh that have one material."""

    name: str  # the mesh's and the material's
    vertices: Array
    faces: Array
    uv: Array | None
    tint: Array | None
    colour: Sequence[float]
    alpha: float
    pixels: Array | None  # (H, W, 4), which `colour` and `alpha` multiply
    roughness: float
    metallic: float


def split_surface(surface: Surface) -> Iterator[tuple[Part, Array]]:
    """Its opaque part and its see-through part, each with the indices of its vertices."""
    mesh = Mesh(surface.vertices, surface.faces, surface.uv, surface.tint)
    texels = _face_texels(surface)
    alpha = texels[:, 3] / 255 * surface.alpha
    is_pane = np.zeros(len(alpha), bool) if _is_hair(surface) else _panes(mesh, alpha)
    if not is_pane.all() and surface.alpha > _CLEAR[0]:
        solid, used = mesh.subset(~is_pane)
        yield Part(solid, _opaque(surface)), used
    if is_pane.any():
        pane, used = mesh.subset(is_pane)
        tint = decode_srgb(texels[is_pane, :3]).mean(axis=0) * surface.colour
        yield Part(pane, Glass(colour(1 - alpha[is_pane].mean() * (1 - tint)))), used


def _is_hair(surface: Surface) -> bool:
    return any(word in surface.name.lower() for word in ("hair", "beard", "lash"))


def _face_texels(surface: Surface) -> Array:
    """(F, 4) at the middle of each face."""
    if surface.pixels is None or surface.uv is None:
        return np.full((len(surface.faces), 4), 255, np.uint8)
    height, width = surface.pixels.shape[:2]
    u, v = surface.uv.mean(axis=1).T
    return surface.pixels[((1 - v) * height).astype(int) % height, (u * width).astype(int) % width]


def _panes(mesh: Mesh, alpha: Array) -> Array:
    """(F,): shells that are see-through all over, unlike a card with a soft outline."""
    shells = shell_labels(mesh)[mesh.faces[:, 0]]
    is_clear = (alpha > _CLEAR[0]) & (alpha < _CLEAR[1])
    return ndimage.mean(is_clear, shells, shells) > 0.9


def _opaque(surface: Surface) -> Material:
    texture = None
    if surface.pixels is not None:
        alpha = np.clip(surface.pixels[..., 3] * surface.alpha, 0, 255).astype(np.uint8)
        texture = Texture(np.dstack([surface.pixels[..., :3], alpha]))
    if _is_hair(surface):
        return Hair(colour(surface.colour), texture)
    if "skin" in surface.name.lower():
        return Skin(colour(surface.colour), texture)
    # Exporters that know nothing of roughness write 0, which would make a mirror of a person.
    roughness = max(surface.roughness, 0.3)
    return Opaque(colour(surface.colour), texture, roughness, 0.3, surface.metallic)
