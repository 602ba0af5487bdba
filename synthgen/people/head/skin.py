"""Paints one person's skin. All colours and strengths were set by eye."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.people.body import Body
from synthgen.people.head.chart import blob
from synthgen.people.head.growth import (
    beard_cover,
    brow_cover,
    face_pigment,
    greyed,
    on_top,
    scalp_depth,
    scalp_pigment,
)
from synthgen.people.head.looks import Looks
from synthgen.people.head.skin_layers import SIZE, SkinLayers, skin_layers
from synthgen.people.head.styles import BEARDS, CUTS
from synthgen.surfaces.colour import encode_srgb
from synthgen.surfaces.materials import Material, Skin
from synthgen.surfaces.texture import Texture

_TONES = {
    1: (0.60, 0.415, 0.335),
    3: (0.51, 0.32, 0.22),
    5: (0.37, 0.205, 0.122),
    7: (0.205, 0.102, 0.057),
    9: (0.095, 0.048, 0.03),
    10: (0.058, 0.031, 0.022),
}
# What more blood, more melanin and plain shade each do to the logarithm of skin's albedo.
_BLOOD = np.array([-0.1, -1, -0.85], np.float32)
_MELANIN = np.array([-0.75, -1, -1.15], np.float32)
_SHADE = np.array([-0.8, -1.05, -1.05], np.float32)


def skin_albedo(looks: Looks) -> Array:
    logs = [np.interp(looks.skin_tone, list(_TONES), row) for row in np.log([*_TONES.values()]).T]
    return np.exp(logs + looks.undertone * np.array([-0.02, 0.03, -0.06]))


def skin_material(body: Body, looks: Looks, hair: bool = True, brows: bool = True) -> Material:
    """For `body.skin`. Turn off `hair` or `brows` where other hair or brows will be worn."""
    layers, rng = skin_layers(), looks.seed.stream("skin")
    grains = [np.roll(grain, rng.integers(grain.size))[layers.texels] for grain in layers.grains]
    pigments = _pigments(looks, body.traits.age)
    logs = layers.masks @ np.array([pigments[name] for name in layers.names], np.float32)
    logs += _mottling(looks, layers, body.traits.age, *grains)
    albedo = np.exp(logs) * skin_albedo(looks).astype(np.float32)
    count = len(layers.head)
    _paint_hair(albedo[:count], layers.head, grains[0][:count], looks, hair, brows)
    pixels = np.tile(encode_srgb(skin_albedo(looks)), (SIZE * SIZE, 1))
    pixels[layers.texels] = encode_srgb(albedo)
    return Skin(texture=Texture(pixels.reshape(SIZE, SIZE, 3)))


def _pigments(looks: Looks, age: float) -> dict[str, Array]:
    """What each layer, at full strength, adds to the logarithm of the albedo."""
    albedo, wear = skin_albedo(looks), looks.wear
    dark, grown = (looks.skin_tone - 1) / 9, float(smoothstep(8, 28, age))

    def towards(target: ArrayLike, share: float) -> Array:
        return share * np.log(np.asarray(target) / albedo)

    lips = (0.5 - 0.2 * dark - 0.15 * wear) * _BLOOD + [-0.16, -0.1, 0.03 + 0.1 * dark]
    if looks.lipstick:
        lips = lerp(lips, np.log(looks.lipstick), 0.5 + 0.4 * looks.make_up)
    return {
        "flush": _BLOOD * (0.1 + 0.2 * looks.flush) * (1 - 0.6 * dark),
        "blusher": _BLOOD * 0.16 * looks.make_up,
        "hollows": 0.6 * _SHADE + 0.25 * _BLOOD,
        "sockets": np.array([-1, -1.1, -0.95]) * (0.1 + 0.1 * grown + 0.14 * wear + 0.1 * dark),
        "eye_shadow": _SHADE * 0.6 * looks.make_up,
        "lids": 0.2 * _BLOOD + 0.15 * _SHADE,
        "lash_line": -np.ones(3) * (0.9 + 1.5 * looks.make_up),
        "lid_crease": 0.35 * _SHADE,
        "lips": lips,
        "upper_lip": _SHADE * (0.15 + 0.3 * dark),
        "lip_line": 0.7 * _SHADE,
        "nostrils": 1.1 * _SHADE,
        "mouth": towards((0.16, 0.03, 0.03), 1),
        "highlights": -_MELANIN * (0.04 + 0.16 * dark),
        "muzzle": _MELANIN * 0.16 * dark * grown,
        "folds": _SHADE * (0.07 * grown + 0.33 * wear),
        "wrinkles": _SHADE * 0.42 * wear,
        "hands": 0.08 * _MELANIN,
        "palms": towards((0.56, 0.33, 0.25), 0.62),
        "knuckles": 0.15 * _BLOOD * (1 - dark) + _MELANIN * (0.08 + 0.3 * dark),
        "creases": 0.25 * _SHADE,
        "veins": np.array([-1.2, -0.9, -0.6]) * (0.04 * grown + 0.13 * wear),
        "nails": towards(np.multiply(looks.lipstick or 1, (0.62, 0.4, 0.36)), 0.7),
    }


def _mottling(
    looks: Looks, layers: SkinLayers, age: float, fine: Array, medium: Array, coarse: Array
) -> Array:
    uneven = float(np.interp(age, [5, 25, 85], [0.5, 1, 1.7])) * (1 - 0.3 * looks.make_up)
    sunned = np.full(len(fine), 0.3, np.float32)
    sunned[: len(layers.head)] += blob(layers.head, (0, 150, 708), (60, 60, 28))
    freckles = np.clip(fine - 0.9, 0, 1) * sunned * (0.4 * looks.freckles)
    # Moles are the rare peaks of the noise, and age spots its lesser ones.
    spots = np.clip(medium - 3.55, 0, 0.3) * 3 + np.clip(medium - 2, 0, 0.6) * (0.4 * looks.wear)
    melanin = uneven * (0.018 * fine + 0.018 * np.roll(coarse, 9999)) + freckles + spots
    blood = uneven * (0.016 * coarse - 0.014 * medium)
    return np.column_stack([melanin, blood]) @ np.array([_MELANIN, _BLOOD])


def _paint_hair(
    albedo: Array, points: Array, grain: Array, looks: Looks, hair: bool, brows: bool
) -> None:
    def paint(where: Array, pigment: Array, cover: Array) -> None:
        # Blending logarithms, since hairs also shade the skin between them.
        speckled = np.clip(cover + 0.38 * grain[where] * cover * (1 - cover), 0, 1)
        albedo[where] *= (pigment.astype(np.float32) / albedo[where]) ** speckled[:, None].astype(
            np.float32
        )

    _, y, z = points.T
    if hair:
        where = np.flatnonzero(z > 650 + 0.8 * np.maximum(y - 20, 0))
        paint(
            where,
            0.75 * greyed(scalp_pigment(looks), looks.grey),
            _scalp_cover(looks, points[where]),
        )
    if (beard := BEARDS[looks.beard]).shade:
        where = np.flatnonzero((z < 730) & (y > 45))
        # Stubble shows through the skin, which turns it blue.
        pigment = greyed(face_pigment(looks), 0.85 * looks.grey) * (
            1 if beard.length else np.array([1, 1.15, 1.3])
        )
        paint(where, pigment, beard.shade * beard_cover(beard, points[where]))
    if brows:
        where = np.flatnonzero((z > 728) & (z < 762) & (y > 100))
        pigment = greyed(face_pigment(looks), 0.55 * looks.grey)
        paint(where, pigment, 0.75 * brow_cover(looks.brows, points[where]))


def _scalp_cover(looks: Looks, points: Array) -> Array:
    cut = CUTS[looks.hair_style]
    cover = cut.shade * smoothstep(-5, 7, scalp_depth(looks, points))
    if cut.sides < 14:  # The skin shows through a clipper cut.
        cover *= lerp(0.72, 1, np.maximum(on_top(points), smoothstep(710, 780, points[:, 2])))
    if cut.parted >= 1 and not cut.radial:
        cover *= 1 - 0.7 * blob(points, (looks.parting, 105, 830), (1.8, 75, 80))
    return cover
