"""What someone has chosen to wear."""

from dataclasses import dataclass

from synthgen.people.attire import Occasion
from synthgen.people.traits import Traits
from synthgen.seeds import Seed
from synthgen.surfaces.colour import Colour, colour


@dataclass(frozen=True)
class Outfit:
    season: str
    top: Colour
    bottom: Colour


def sample_outfit(seed: Seed, traits: Traits, occasion: Occasion) -> Outfit:
    top, bottom = seed.stream("colours").uniform(0.1, 0.6, (2, 3)) ** 2
    return Outfit(occasion.season, colour(top), colour(bottom / 3))
