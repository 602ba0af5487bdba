"""The hair of the scalp."""

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.head.coiled import coiled_hair, cornrows
from synthgen.people.head.combed import combed_hair, roped_hair
from synthgen.people.head.growth import scalp_pigment
from synthgen.people.head.locks import coil_texture, strand_texture
from synthgen.people.head.looks import Looks
from synthgen.people.head.scalp import Scalp
from synthgen.people.head.styles import BEARDS, CUTS
from synthgen.people.head.tied import tied_hair
from synthgen.surfaces.materials import Hair

_TRIANGLES = 11_800
_LONG_TRIANGLES = 15_000


def build_hair(body: Body, looks: Looks, attire: Attire) -> list[Piece]:
    """Nothing for a shaved or covered head."""
    cut = CUTS[looks.hair_style]
    if attire.hides_hair or cut.kind == "shaved":
        return []
    rng, scalp = looks.seed.stream("hair"), Scalp(body, attire)
    triangles = _LONG_TRIANGLES if cut.hem and not BEARDS[looks.beard].length else _TRIANGLES
    if cut.kind == "coiled":
        mesh = coiled_hair(rng, scalp, looks, cut, triangles)
    elif cut.kind == "cornrows":
        mesh = cornrows(rng, scalp, looks)
    elif cut.kind == "roped":
        mesh = roped_hair(rng, scalp, looks, cut)
    elif cut.tie:
        mesh = tied_hair(rng, scalp, looks, cut, triangles)
    else:
        mesh = combed_hair(rng, scalp, looks, cut, triangles)
    if cut.kind == "combed":
        material = Hair(texture=strand_texture(rng, scalp_pigment(looks), looks.grey))
    else:
        texture = coil_texture(rng, scalp_pigment(looks), looks.grey)
        material = Hair(texture=texture, roughness=0.6, specular=0.1)
    points = scalp.under_hat(mesh.vertices)
    placed = mesh.with_vertices(scalp.to_body(points))
    return [Piece(placed, material, scalp.binding(points), solid=False)]
