"""Fits an outfit to a body."""

from dataclasses import replace

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.people.attire import Attire
from synthgen.people.body import Body
from synthgen.people.wardrobe import extras
from synthgen.people.wardrobe.bottoms import hem_height, skirt, trousers
from synthgen.people.wardrobe.cloth import Cloth, Field, above, outside, overlap
from synthgen.people.wardrobe.facewear import eyewear, face_mask
from synthgen.people.wardrobe.footwear import footwear, footwear_top
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.headform import HeadForm
from synthgen.people.wardrobe.headwear import HATS, Hat, face_opening, headscarf
from synthgen.people.wardrobe.outfit import Outfit
from synthgen.people.wardrobe.sleeves import sleeve_end
from synthgen.people.wardrobe.tops import FittedTop

_SKIN_MARGIN = 0.018  # how far skin runs on under an edge


def dress(body: Body, outfit: Outfit) -> Attire:
    """Whatever an outer layer hides, of the skin or of an inner layer, is left out."""
    form = Form(body)
    head, seated = HeadForm(form), outfit.occasion.job == "driver"
    layers = [FittedTop(form, outfit.top, seated)]
    if outfit.outerwear:
        layers.append(FittedTop(form, outfit.outerwear, seated, beneath=layers[0]))
    hat = Hat(head, outfit.headwear) if outfit.headwear and outfit.headwear.kind in HATS else None
    scarf = None if hat else outfit.headwear

    cloths = [*_upper_half(layers, collared=not scarf), *_lower_half(outfit, layers)]
    covered = _covered(outfit, layers)
    if hat:
        cloths += HATS[hat.spec.kind](hat)
    if scarf:
        cloths.append(headscarf(head, scarf, layers[-1].top.bulk))
        on_neck = (layers[0].neckline(form.vertices) < _SKIN_MARGIN) & (form.armness < 0.5)
        covered |= on_neck & (face_opening(head)(form.vertices) < -0.04 * head.size)
    if outfit.eyewear:
        cloths += eyewear(head, outfit.eyewear)
    if outfit.luggage:
        carry = extras.backpack if outfit.luggage.kind == "backpack" else extras.bag
        cloths += carry(layers[-1], outfit.luggage)

    pieces = [cloth.piece(body, form.scale) for cloth in cloths if len(cloth.mesh.faces)]
    if outfit.mask:
        pieces.append(face_mask(head, outfit.mask))
    if outfit.gloves:
        gloves, hands = extras.gloves(form, outfit.gloves)
        pieces.append(gloves)
        covered |= hands
    return Attire(
        tuple(pieces),
        covered,
        hat_line=hat.line if hat else None,
        hides_hair=bool(scarf),
        hides_beard=bool(scarf or outfit.mask),
        attributes=outfit.attributes,
    )


def _sleeved(layers: list[FittedTop]) -> FittedTop:
    return next(layer for layer in reversed(layers) if layer.top.sleeve)


def _upper_half(layers: list[FittedTop], collared: bool) -> list[Cloth]:
    cloths: list[Cloth] = []
    for layer in layers:
        cloths = [cloth.under(layer.cover) for cloth in cloths] + layer.bodice()
        if collared:
            cloths.append(layer.collar())
    return [*cloths, _sleeved(layers).sleeves()]


def _lower_half(outfit: Outfit, layers: list[FittedTop]) -> list[Cloth]:
    form, bottom = layers[0].form, outfit.bottom
    legs = trousers(form, outfit.legwear, layers[0].seated)
    cloths = [legs]
    if bottom.is_skirt:
        hips, drape = above(form.crotch - 0.06), skirt(form, bottom, layers[0].seated)
        cloths = [
            legs.under(above(form.crotch - 0.02)),
            drape.cut(hips).hemmed(0.004, sealed=True),
            replace(drape.cut(outside(hips)), solid=False),
        ]
    for layer in layers:
        if not layer.top.tucked:
            cloths = [cloth.under(_over_hips(layer)) for cloth in cloths]
    if bottom.kind == "overalls":
        cloths += extras.bib(layers[0], bottom.textile)
    return cloths + footwear(form, outfit.footwear, hem_height(form, outfit.legwear))


def _over_hips(layer: FittedTop) -> Field:
    """Legs swing out from under a long hem, so they are kept whole."""
    return overlap(layer.cover, above(layer.form.crotch + 0.02))


def _covered(outfit: Outfit, layers: list[FittedTop]) -> Array:
    form, legwear = layers[0].form, outfit.legwear
    points = form.vertices
    heights = points[:, 2]
    trunk = np.minimum(layers[0].neckline(points), heights - hem_height(form, legwear))
    arms = sleeve_end(form, _sleeved(layers).top) - form.down_arm(points)
    depth = np.where(
        form.armness > 0.5, arms, np.maximum(trunk, footwear_top(outfit.footwear) - heights)
    )
    return depth > _SKIN_MARGIN
