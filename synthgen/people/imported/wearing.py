"""Dresses a body in a pack's garments, and in generated ones where those leave off."""

from dataclasses import replace

import numpy as np

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.imported.coverage import dummy
from synthgen.people.imported.fitting import beneath, fit, hat_line, hidden_skin
from synthgen.people.imported.pack_assets import Garment
from synthgen.people.imported.picks import Picks
from synthgen.people.wardrobe.dress import dress
from synthgen.people.wardrobe.outfit import Outfit
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Fabric, Leather, Material
from synthgen.surfaces.texture import Texture

_WHITEST = 0.8  # Artists paint white cloth brighter than any is.
_SLOTS = {
    "outfit": ("top", "bottom"),
    "top": ("top",),
    "bottom": ("bottom",),
    "shoes": ("footwear",),
    "hat": ("headwear",),
}


def wear(body: Body, outfit: Outfit, picks: Picks) -> Attire:
    if not picks.garments:
        return dress(body, outfit)
    ours = _generated(body, _making_room(outfit, picks), picks)
    pieces, line, hides_hair = list(ours.pieces), ours.hat_line, ours.hides_hair
    for garment in picks.garments:
        piece = fit(body, garment, _material(garment))
        outer = [other for other in picks.garments if other.proxy.z_depth > garment.proxy.z_depth]
        hidden = [hidden_skin(other) & other.covers for other in outer]
        pieces += beneath(body, piece, [*hidden, ours.covered & (garment.kind == "shoes")])
        if dummy().hides_crown(garment.covers):
            hides_hair = dummy().covers(garment.covers, ("nape",), 0.5)
            line = None if hides_hair else hat_line(body, garment, piece.mesh)
    covered = np.any([ours.covered, *map(hidden_skin, picks.garments)], axis=0)
    slots = [slot for garment in picks.garments for slot in _SLOTS[garment.kind]]
    attributes = {
        name: "pack" if name.partition("_")[0] in slots else value
        for name, value in ours.attributes.items()
    }
    return Attire(tuple(pieces), covered, line, hides_hair, ours.hides_beard, attributes)


def _making_room(outfit: Outfit, picks: Picks) -> Outfit:
    """Without what the pack replaces, or what would have to be cut to fit over its clothes."""
    is_scarf = outfit.headwear and outfit.headwear.kind == "headscarf"
    if picks.is_hatted or (picks.clothes and is_scarf):
        outfit = replace(outfit, headwear=None)
    return replace(outfit, outerwear=None, gloves=None, luggage=None) if picks.clothes else outfit


def _generated(body: Body, outfit: Outfit, picks: Picks) -> Attire:
    """The wardrobe makes only whole outfits, so the parts that are not wanted are taken off."""
    heights, knee = body.vertices[:, 2], body.skeleton.at("left_knee")[2]
    if picks.clothes and picks.is_shod and not (outfit.headwear or outfit.eyewear or outfit.mask):
        return Attire((), np.zeros(len(heights), bool), attributes=outfit.attributes)
    if picks.clothes:  # Short legs leave the footwear whole.
        outfit = replace(outfit, bottom=replace(outfit.bottom, kind="shorts", length=0.3))
    attire = dress(body, outfit)
    footwear = [piece for piece in attire.pieces if piece.mesh.vertices[:, 2].max() < knee]
    pieces, covered = [piece for piece in attire.pieces if piece not in footwear], attire.covered
    if picks.clothes:
        pieces, covered = [p for p in pieces if _is_on_head(body, p)], covered & (heights < knee)
    if picks.is_shod:
        hem = min([knee, *(piece.mesh.vertices[:, 2].min() for piece in pieces)])
        covered = covered & (heights > hem + 0.02)
    else:
        hidden = [hidden_skin(garment) & garment.covers for garment in picks.clothes]
        pieces += [kept for piece in footwear for kept in beneath(body, piece, hidden)]
    return replace(attire, pieces=tuple(pieces), covered=covered)


def _is_on_head(body: Body, piece: Piece) -> bool:
    heights, at = piece.mesh.vertices[:, 2], body.skeleton.at
    return bool(heights.max() > at("head")[2] and heights.min() > at("left_shoulder")[2])


def _material(garment: Garment) -> Material:
    recipe = Leather if garment.kind == "shoes" else Fabric
    texture = None if garment.pixels is None else Texture(garment.pixels)
    return recipe(colour(_WHITEST * garment.tint), texture)
