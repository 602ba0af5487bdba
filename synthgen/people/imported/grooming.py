"""A pack's skin, hair and brows on one of our people.

They are brought into line with the person's looks, so that brows, beard and hair match and the
recorded attributes stay true.
"""

from dataclasses import replace

import numpy as np
from PIL import Image

from synthgen.geometry.vectors import Array
from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.head.build import build_head, skin_material
from synthgen.people.head.growth import face_pigment, greyed, scalp_pigment
from synthgen.people.head.looks import Looks
from synthgen.people.head.skin import skin_albedo
from synthgen.people.imported.fitting import fit, trimmed_to_hat, under_hat
from synthgen.people.imported.pack_assets import Asset
from synthgen.people.imported.picks import Picks
from synthgen.surfaces.colour import colour, decode_srgb, luminance
from synthgen.surfaces.materials import Hair, Material, Opaque, Skin
from synthgen.surfaces.texture import Texture

# A cut-out keeps what is over half opaque, which would leave little of fine, soft-edged hairs.
_ALPHA_GAIN = {"hair": 1.3, "brows": 1.7}


def restyled(body: Body, looks: Looks, picks: Picks) -> Looks:
    """With the tone of the pack's skin, and none of the make-up that it would paint over."""
    if not picks.skin:
        return looks
    tones = np.linspace(1, 10, 37)
    levels = np.array([luminance(skin_albedo(replace(looks, skin_tone=tone))) for tone in tones])
    tone = tones[np.abs(np.log(levels / _brightness(body, picks.skin))).argmin()]
    return replace(looks, skin_tone=float(tone), make_up=0.0, lipstick=None)


def _albedo(asset: Asset) -> Array:
    texels = np.ones((1, 1, 3)) if asset.pixels is None else decode_srgb(asset.pixels[..., :3])
    return texels * asset.tint


def _brightness(body: Body, skin: Asset) -> float:
    """Of the texels that the body uses, since the rest may be any colour."""
    assert body.skin.uv is not None
    albedo = _albedo(skin)
    u, v = body.skin.uv[:, 0].clip(0, 0.999).T
    texels = albedo[-1 - (v * albedo.shape[0]).astype(int), (u * albedo.shape[1]).astype(int)]
    return max(float(np.median(luminance(texels))), 0.001)


def picked_skin(body: Body, looks: Looks, picks: Picks) -> Material:
    ours = skin_material(body, looks, hair=not picks.hair, brows=not picks.brows)
    if not picks.skin:
        return ours
    # Our scalp, brows and stubble are partly painted on the skin. Dividing leaves that paint alone.
    hairless = skin_material(body, replace(looks, beard="none"), hair=False, brows=False)
    paint = _texels(ours) / np.maximum(_texels(hairless), 1e-4)
    assert picks.skin.pixels is not None
    pixels = Image.fromarray(picks.skin.pixels[..., :3]).resize(paint.shape[1::-1])
    gain = luminance(skin_albedo(looks)) / _brightness(body, picks.skin)
    return Skin(
        colour(picks.skin.tint * gain), Texture.paint(decode_srgb(np.asarray(pixels)) * paint)
    )


def _texels(material: Material) -> Array:
    assert isinstance(material, Opaque) and material.texture
    return decode_srgb(material.texture.pixels[..., :3])


def picked_head(body: Body, looks: Looks, picks: Picks, attire: Attire) -> list[Piece]:
    pieces = build_head(body, looks, attire, hair=not picks.hair, brows=not picks.brows)
    if picks.brows:
        brows = fit(body, picks.brows, _dyed(picks.brows, greyed(face_pigment(looks), looks.grey)))
        pieces.append(replace(brows, solid=False, expressive=True))
    if picks.hair and not attire.hides_hair:
        hair = fit(body, picks.hair, _dyed(picks.hair, greyed(scalp_pigment(looks), looks.grey)))
        pieces.append(replace(under_hat(body, hair, attire), solid=False))
    return trimmed_to_hat(body, pieces, attire) if picks.hair or picks.is_hatted else pieces


def _dyed(asset: Asset, pigment: Array) -> Hair:
    """Keeps the texture's light and shade, about a new mean colour."""
    if asset.pixels is None:
        return Hair(colour(pigment))
    alpha = asset.pixels[..., 3] * np.float32(_ALPHA_GAIN[asset.kind] / 255)
    shade = luminance(decode_srgb(asset.pixels[..., :3])) + 0.005
    shade /= np.average(shade, weights=alpha + 1e-6)
    headroom = min(3.0, 0.8 / pigment.max())
    return Hair(colour(pigment * headroom), Texture.paint(shade / headroom, alpha=alpha))
