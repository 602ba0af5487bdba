"""Someone's colouring and grooming."""

from dataclasses import dataclass

from synthgen.people.traits import Traits
from synthgen.seeds import Seed


@dataclass(frozen=True)
class Looks:
    skin_tone: float

    @property
    def attributes(self) -> dict[str, float | str]:
        return {"skin_tone": round(self.skin_tone)}


def sample_looks(seed: Seed, traits: Traits) -> Looks:
    return Looks(2 + 6 * traits.ancestry["african"] + seed.stream("skin").uniform(-1, 1))
