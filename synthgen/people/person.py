"""Builds one person: a user's model, or one who is generated and may wear a pack's assets."""

from synthgen.assets.baked import digest
from synthgen.config.people import PeopleOptions
from synthgen.people.assemble import assemble, bare_skin
from synthgen.people.attire import Occasion
from synthgen.people.body import Body, build_body
from synthgen.people.figure import Figure
from synthgen.people.head.expressions import FACE_UNITS
from synthgen.people.head.looks import sample_looks
from synthgen.people.imported.grooming import picked_head, picked_skin, restyled
from synthgen.people.imported.model import build_model, check_models
from synthgen.people.imported.packs import check_packs
from synthgen.people.imported.picks import sample_picks
from synthgen.people.imported.wearing import wear
from synthgen.people.traits import sample_traits
from synthgen.people.wardrobe.outfit import sample_outfit
from synthgen.seeds import Seed


def prepare(options: PeopleOptions) -> str:
    """Checks and bakes the user's packs and models. Gives a digest of them, or "" for none."""
    digests = [*check_packs(options.packs), *check_models(options.models)]
    return digest(digests) if digests else ""


def build_person(
    identity: Seed, clothes: Seed, options: PeopleOptions, occasion: Occasion
) -> Figure:
    """`identity` decides the body, face and hair; `clothes` decides what is worn this time.

    The end of `identity`'s path is the person's index in the pool, where the models come first.
    """
    if options.models and (index := int(identity.path[-1])) < len(options.models):
        return build_model(options.models[index])
    traits = sample_traits(identity, options)
    body = build_body(identity, traits)
    looks = sample_looks(identity, traits)
    picks = sample_picks(identity, clothes, options, traits, looks, occasion)
    looks = restyled(body, looks, picks)
    attire = wear(body, sample_outfit(clothes, traits, occasion), picks)
    pieces = [
        bare_skin(body, attire, picked_skin(body, looks, picks)),
        *attire.pieces,
        *picked_head(body, looks, picks, attire),
    ]
    attributes = {
        **_body_attributes(body),
        **looks.attributes,
        **attire.attributes,
        **picks.attributes,
    }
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
