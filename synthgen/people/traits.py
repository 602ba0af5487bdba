"""Who someone is: the traits that their body is shaped from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from synthgen.config.people import ANCESTRIES, PeopleOptions
from synthgen.config.values import draw, pick
from synthgen.seeds import Seed

# Median stature in metres by age, rounded from growth charts and adult surveys.
_AGES = (2, 5, 8, 11, 13, 15, 18, 45, 90)
_STATURE = {
    "female": (0.86, 1.09, 1.27, 1.45, 1.56, 1.62, 1.63, 1.63, 1.56),
    "male": (0.87, 1.10, 1.27, 1.43, 1.56, 1.69, 1.76, 1.76, 1.69),
}
_STATURE_DEVIATION = 0.04  # of the median


@dataclass(frozen=True)
class Traits:
    age: float  # years
    sex: str
    ancestry: Mapping[str, float]  # shares that sum to 1
    height: float
    weight: float  # 0 to 1, as are the next two
    muscle: float
    face: float


def median_height(age: float, sex: str) -> float:
    return float(np.interp(age, _AGES, _STATURE[sex]))


def sample_traits(seed: Seed, options: PeopleOptions) -> Traits:
    age, sex = draw(seed.stream("age"), options.age), pick(seed.stream("sex"), options.sex)
    if options.height:
        height = draw(seed.stream("height"), options.height)
    else:
        deviations = np.clip(seed.stream("height").normal(), -2.3, 2.3)
        height = median_height(age, sex) * float(1 + _STATURE_DEVIATION * deviations)
    return Traits(
        age,
        sex,
        _sample_ancestry(seed.stream("ancestry"), options),
        height,
        draw(seed.stream("weight"), options.weight),
        draw(seed.stream("muscle"), options.muscle),
        draw(seed.stream("face"), options.face),
    )


def _sample_ancestry(rng: np.random.Generator, options: PeopleOptions) -> dict[str, float]:
    main = pick(rng, options.ancestry)
    shares = rng.dirichlet([3.0 if name == main else 0.3 for name in options.ancestry])
    return dict.fromkeys(ANCESTRIES, 0.0) | dict(zip(options.ancestry, shares.tolist()))
