"""Material recipes. A recipe's type says what the substance is; its defaults were set by eye."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from synthgen.geometry.mesh import Mesh, join
from synthgen.surfaces.colour import WHITE, Colour, luminance
from synthgen.surfaces.texture import Texture


@dataclass(frozen=True)
class Opaque:
    """Its albedo is colour x texture x the mesh's tint."""

    colour: Colour = WHITE
    texture: Texture | None = None
    roughness: float = 0.5
    specular: float = 0.5  # 0.5 reflects 4% head on
    metallic: float = 0.0
    sheen: float = 0.0


@dataclass(frozen=True)
class Skin(Opaque):
    roughness: float = 0.5
    specular: float = 0.27


@dataclass(frozen=True)
class Hair(Opaque):
    roughness: float = 0.4
    specular: float = 0.11


@dataclass(frozen=True)
class Fabric(Opaque):
    roughness: float = 0.9
    specular: float = 0.0


@dataclass(frozen=True)
class Leather(Opaque):
    roughness: float = 0.45
    specular: float = 0.4


@dataclass(frozen=True)
class Plastic(Opaque):
    roughness: float = 0.55
    specular: float = 0.35


@dataclass(frozen=True)
class Rubber(Opaque):
    roughness: float = 0.8
    specular: float = 0.2


@dataclass(frozen=True)
class Gloss(Opaque):
    """Paint, lacquer, enamel, or the wet surface of an eye."""

    roughness: float = 0.15


@dataclass(frozen=True)
class DarkLens(Gloss):
    """Of sunglasses, whose dye is clear in the near infrared."""


@dataclass(frozen=True)
class Metal(Opaque):
    roughness: float = 0.3
    metallic: float = 1.0


@dataclass(frozen=True)
class Matte(Opaque):
    """Soil, bark, stone, brick, plaster or dry asphalt. It is the quickest to shade."""

    roughness: float = 1.0
    specular: float = 0.0


@dataclass(frozen=True)
class Leaf(Opaque):
    """Thin enough to glow with the sun behind it."""

    roughness: float = 0.45
    specular: float = 0.0
    translucency: float = 0.3  # the share of its albedo that leaves by the far side


@dataclass(frozen=True)
class Display:
    """A screen or a backlit dial. A white wall in full sun has a radiance of about 1."""

    colour: Colour = WHITE
    texture: Texture | None = None
    radiance: float = 0.03


@dataclass(frozen=True)
class Glass:
    """A thin pane that casts no shadow. Label rays pass through it."""

    colour: Colour = (0.85, 0.9, 0.87)
    reflectance: float = 0.0  # leave it out where what lies behind is far brighter


Material: TypeAlias = Opaque | Display | Glass


@dataclass(frozen=True, eq=False)
class Part:
    mesh: Mesh
    material: Material


def mean_albedo(part: Part) -> float:
    """Its luminance. Glass and screens reflect next to nothing."""
    material, tint = part.material, part.mesh.tint
    if not isinstance(material, Opaque):
        return 0.04
    painted = material.texture.mean if material.texture else 1
    tinted = 1 if tint is None else tint.mean(axis=0)
    return float(luminance(np.multiply(material.colour, painted) * tinted))


def triangles(parts: Iterable[Part]) -> Mesh:
    """The parts as one mesh, without UVs or tints."""
    return join(*(Mesh(part.mesh.vertices, part.mesh.faces) for part in parts))
