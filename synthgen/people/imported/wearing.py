"""Dresses a body in a pack's garments, and in generated ones where those leave off."""

import numpy as np

from synthgen.people.attire import Attire
from synthgen.people.body import Body
from synthgen.people.imported.coverage import dummy
from synthgen.people.imported.fitting import fit, hat_line, hidden_skin, layered
from synthgen.people.imported.pack_assets import Garment
from synthgen.people.imported.picks import Picks
from synthgen.people.wardrobe.dress import dress
from synthgen.people.wardrobe.outfit import Outfit
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Fabric, Leather, Material
from synthgen.surfaces.texture import Texture

_WHITEST = 0.8  # Artists paint white cloth brighter than any is.


def wear(body: Body, outfit: Outfit, picks: Picks) -> Attire:
    garments = picks.garments
    if not garments:
        return dress(body, outfit)
    ours = Attire((), np.zeros(19158, bool)) if picks.clothes else dress(body, outfit)
    pieces = [fit(body, garment, _material(garment)) for garment in garments]
    line, hides_hair = ours.hat_line, ours.hides_hair
    if picks.hat:
        line = hat_line(body, picks.hat, pieces[-1].mesh)
        hides_hair = dummy().covers(picks.hat.covers, ("nape",), 0.5)
    return Attire(
        (*ours.pieces, *layered(body, garments, pieces)),
        np.any([ours.covered, *map(hidden_skin, garments)], axis=0),
        line,
        hides_hair,
        ours.hides_beard,
        ours.attributes,
    )


def _material(garment: Garment) -> Material:
    recipe = Leather if garment.kind == "shoes" else Fabric
    texture = None if garment.pixels is None else Texture(garment.pixels)
    return recipe(colour(_WHITEST * garment.tint), texture)
