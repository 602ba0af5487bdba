"""Builds the skin's material and everything on the head that is not worn."""

from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.head.eyes import build_eyes
from synthgen.people.head.facial_hair import build_beard, build_brows
from synthgen.people.head.hair import build_hair
from synthgen.people.head.looks import Looks
from synthgen.people.head.mouth import build_mouth
from synthgen.people.head.skin import skin_material

__all__ = ["build_head", "skin_material"]


def build_head(
    body: Body, looks: Looks, attire: Attire, hair: bool = True, brows: bool = True
) -> list[Piece]:
    """Turn off `hair` or `brows`, here and in `skin_material`, where others will be worn."""
    return [
        *build_eyes(body, looks),
        *build_mouth(body, looks),
        *(build_brows(body, looks) if brows else []),
        *build_beard(body, looks, attire),
        *(build_hair(body, looks, attire) if hair else []),
    ]
