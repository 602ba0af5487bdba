"""The materials of one cabin. All were set by eye."""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.surfaces.colour import WHITE, colour
from synthgen.surfaces.materials import (
    Display,
    Fabric,
    Glass,
    Gloss,
    Leather,
    Metal,
    Opaque,
    Plastic,
    Rubber,
)
from synthgen.surfaces.texture import Texture, noise
from synthgen.worlds.car.spec import CarSpec

BLACK = Plastic((0.018, 0.018, 0.019), roughness=0.45)
BUTTON = Plastic((0.04, 0.04, 0.043), roughness=0.4)
# Below a roughness of about 0.39, the denoiser keeps a dark surface's noise as if it were detail.
BLACK_GLOSS = Plastic((0.008, 0.008, 0.009), roughness=0.39, specular=0.22)
CAVITY = Fabric((0.004, 0.004, 0.004))
SEAL = Rubber((0.014, 0.014, 0.015), roughness=0.6)
# Only partly metal, since the pure kind is noisy at a few samples a pixel.
SATIN = Metal((0.55, 0.55, 0.56), roughness=0.39, metallic=0.7)
LOOKING_GLASS = Metal((0.6, 0.62, 0.64), roughness=0.03)
RED = Plastic((0.45, 0.02, 0.015))
LENS = Gloss((0.6, 0.6, 0.57), roughness=0.3)
WEBBING = Fabric((0.03, 0.03, 0.032), specular=0.15, roughness=0.6)
GLASS = Glass()


@dataclass(frozen=True)
class Finishes:
    upper: Opaque
    lower: Opaque
    lining: Opaque
    pillar: Opaque
    carpet: Opaque
    mat: Opaque
    hide: Opaque  # on the wheel and the lever
    cover: Opaque  # plain upholstery
    insert: Opaque
    seat: Opaque  # upholstery with its seams, for UVs as in upholstery.py
    thread: Opaque
    accent: Opaque
    grille: Opaque
    legend: Display
    paint: Opaque


def mix_finishes(spec: CarSpec, seat_pattern: Texture) -> Finishes:
    rng, scheme = np.random.default_rng(spec.seed), spec.scheme
    mottle = 0.6 * noise(rng, (128, 128), 0.7) + 0.4 * noise(rng, (128, 128), 7)
    grain = Texture.paint(0.9 + 0.045 * mottle, (0.25, 0.25))
    nap = Texture.paint(0.86 + 0.07 * mottle, (0.22, 0.22))
    pile = Texture.paint(0.72 + 0.17 * mottle, (0.4, 0.4))
    is_leather = spec.seat.upholstery == "leather"
    cover = (
        Leather(scheme.seat, grain, roughness=0.42, specular=0.33)
        if is_leather
        else Fabric(scheme.seat, nap, roughness=0.75, specular=0.12)
    )
    return Finishes(
        upper=Plastic(scheme.upper, grain, roughness=0.5, specular=0.3),
        lower=Plastic(scheme.lower, grain, roughness=0.48, specular=0.28),
        lining=Fabric(scheme.lining, grain),
        pillar=Plastic(colour(np.multiply(scheme.lining, 0.92)), grain, specular=0.25),
        carpet=Fabric(scheme.carpet, pile),
        mat=Fabric(colour(np.multiply(scheme.carpet, 0.65)), pile),
        hide=Leather(colour(np.multiply(scheme.upper, 0.75)), grain, roughness=0.4),
        cover=cover,
        insert=replace(cover, colour=scheme.insert),
        seat=replace(cover, colour=WHITE, texture=seat_pattern),
        thread=Fabric(colour(lerp(scheme.seat, scheme.thread, 0.6))),
        accent=_accent(rng, spec.dashboard.accent),
        grille=Plastic(
            colour(np.multiply(scheme.lower, 0.7)), Texture.paint(_holes(), (0.007,) * 2)
        ),
        legend=Display(colour(lerp(spec.dashboard.backlight, WHITE, 0.5)), radiance=0.04),
        paint=Gloss(spec.paint),
    )


def _accent(rng: np.random.Generator, kind: str) -> Opaque:
    if kind == "wood":
        figure = smoothstep(-2, 2, noise(rng, (128, 128), (9, 0.9)))[..., None]
        veneer = lerp((0.035, 0.012, 0.005), (0.13, 0.05, 0.02), figure)
        return Gloss(texture=Texture.paint(veneer, (0.15, 0.5)), roughness=0.39, specular=0.25)
    return {
        "silver": replace(SATIN, colour=(0.3, 0.3, 0.305), roughness=0.42),
        "graphite": replace(SATIN, colour=(0.09, 0.09, 0.095), roughness=0.42),
        "black_gloss": BLACK_GLOSS,
    }[kind]


def _holes() -> Array:
    ramp = np.linspace(-1, 1, 8)
    return lerp(0.35, 1.0, smoothstep(0.5, 0.9, np.hypot(ramp, ramp[:, None])))
