"""Builds one of the generated people."""

from synthgen.config.people import PeopleOptions
from synthgen.people.assemble import assemble, bare_skin
from synthgen.people.attire import Occasion
from synthgen.people.body import Body, build_body
from synthgen.people.figure import Figure
from synthgen.people.head.build import build_head, skin_material
from synthgen.people.head.expressions import FACE_UNITS
from synthgen.people.head.looks import sample_looks
from synthgen.people.traits import sample_traits
from synthgen.people.wardrobe.dress import dress
from synthgen.people.wardrobe.outfit import sample_outfit
from synthgen.seeds import Seed


def build_person(
    identity: Seed, clothes: Seed, options: PeopleOptions, occasion: Occasion
) -> Figure:
    """`identity` decides the body, face and hair; `clothes` decides what is worn this time."""
    traits = sample_traits(identity, options)
    body = build_body(identity, traits)
    looks = sample_looks(identity, traits)
    attire = dress(body, sample_outfit(clothes, traits, occasion))
    pieces = [
        bare_skin(body, attire, skin_material(body, looks)),
        *attire.pieces,
        *build_head(body, looks, attire),
    ]
    attributes = {**_body_attributes(body), **looks.attributes, **attire.attributes}
    return assemble(body, pieces, FACE_UNITS, attributes)


def _body_attributes(body: Body) -> dict[str, float | str]:
    traits = body.traits
    return {
        "age": traits.age,
        "sex": traits.sex,
        "ancestry": max(traits.ancestry, key=traits.ancestry.__getitem__),
        **{f"ancestry_{name}": share for name, share in traits.ancestry.items()},
        "height": traits.height,
        "weight": traits.weight,
        "muscle": traits.muscle,
        "face": traits.face,
        "mass_kg": body.mass_kg,
    }
