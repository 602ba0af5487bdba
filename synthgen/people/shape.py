"""From traits to the strengths of MakeHuman's targets."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from synthgen.people.traits import Traits, median_height

_AGE_KNOTS = {"baby": 1, "child": 10, "young": 25, "old": 90}
_RACES = {"african": "african", "asian": "asian", "european": "caucasian"}

# Features that vary between people, with the endings of their two extremes and a gain by eye.
_LESS_MORE, _DOWN_UP = ("decr", "incr"), ("down", "up")
_FEATURES = (
    ("head/head", "fat scale-horiz scale-vert scale-depth", _LESS_MORE, 0.45),
    ("forehead/forehead", "scale-vert temple nubian", _LESS_MORE, 0.5),
    ("eyebrows/eyebrows", "angle trans", _DOWN_UP, 0.45),
    ("eyes/?-eye", "scale height2 bag", _LESS_MORE, 0.6),
    ("eyes/?-eye", "corner1 corner2 eyefold", _DOWN_UP, 0.5),
    ("eyes/?-eye", "trans epicanthus", ("in", "out"), 0.4),
    ("nose/nose", "scale-horiz scale-vert scale-depth hump flaring", _LESS_MORE, 0.7),
    ("nose/nose", "point-width volume width1 greek", _LESS_MORE, 0.7),
    ("nose/nose", "point base", _DOWN_UP, 0.6),
    ("mouth/mouth", "scale-horiz scale-vert lowerlip-volume upperlip-volume", _LESS_MORE, 0.7),
    ("mouth/mouth", "angles trans", _DOWN_UP, 0.4),
    ("chin/chin", "bones height prominent width prognathism", _LESS_MORE, 0.6),
    ("cheek/?-cheek", "bones volume inner", _LESS_MORE, 0.7),
    ("ears/?-ear", "scale lobe flap wing", _LESS_MORE, 0.6),
)
# MakeHuman's women and men are nearly alike in the face; these set them further apart, by eye.
_BY_SEX = {
    "female": {
        "head/head-oval": 0.3,
        "chin/chin-width-decr": 0.3,
        "chin/chin-bones-decr": 0.4,
        "chin/chin-height-decr": 0.2,
        "nose/nose-scale-depth-decr": 0.15,
        "nose/nose-scale-horiz-decr": 0.12,
        "nose/nose-scale-vert-decr": 0.12,
        "eyebrows/eyebrows-trans-up": 0.2,
        "eyes/?-eye-scale-incr": 0.3,
        "eyes/?-eye-height2-incr": 0.1,
        "mouth/mouth-upperlip-volume-incr": 0.3,
        "mouth/mouth-lowerlip-volume-incr": 0.25,
        "mouth/mouth-scale-horiz-incr": 0.15,
        "ears/?-ear-scale-decr": 0.2,
        "neck/measure-neck-circ-decr": 0.35,
    },
    "male": {
        "chin/chin-prominent-incr": 0.15,
        "eyes/?-eye-scale-incr": 0.15,
        "eyes/?-eye-height2-incr": 0.2,
        "mouth/mouth-scale-horiz-incr": 0.25,
    },
}
_BUILD = (
    ("torso/torso", "vshape", _LESS_MORE, 0.3),
    ("hip/hip", "scale-horiz", _LESS_MORE, 0.2),
    ("buttocks/buttocks", "volume", _LESS_MORE, 0.4),
    ("neck/measure-neck", "circ height", _LESS_MORE, 0.4),
)
# MakeHuman's heaviest body is only stout; these carry it on to obese.
_FAT = {
    "stomach/stomach-pregnant-incr": 0.3,
    "torso/measure-waist-circ-incr": 1.0,
    "torso/measure-underbust-circ-incr": 0.5,
    "torso/measure-hips-circ-incr": 0.4,
    "torso/torso-scale-depth-incr": 0.3,
    "arms/?-upperarm-fat-incr": 0.8,
    "legs/?-upperleg-fat-incr": 0.6,
    "neck/neck-double-incr": 0.9,
    "neck/measure-neck-circ-incr": 0.5,
    "head/head-fat-incr": 0.7,
}


def sample_shape(rng: np.random.Generator, traits: Traits) -> dict[str, float]:
    """Target strengths. The result's height is near the traits', and is then scaled to it."""
    strengths = _macro_targets(traits)
    obesity = max(2 * traits.weight - 1, 0)
    details = [(name, share * obesity) for name, share in _FAT.items()]
    details.append(("head/head-age-incr", float(np.interp(traits.age, [30, 85], [0, 0.8]))))
    maturity = float(np.interp(traits.age, [8, 17], [0, 1]))
    details += [(name, share * maturity) for name, share in _BY_SEX[traits.sex].items()]
    for features, spread in ((_FEATURES, traits.face), (_BUILD, 1.0)):
        for prefix, names, endings, gain in features:
            for name in names.split():
                amount = float(np.clip(rng.normal(0, 0.6), -1, 1)) * gain * spread
                details.append((f"{prefix}-{name}-{endings[amount > 0]}", abs(amount)))
    for pattern, strength in details:
        for name in dict.fromkeys(pattern.replace("?", side) for side in "lr"):
            strengths[name] = strengths.get(name, 0) + strength
    return {name: strength for name, strength in strengths.items() if strength > 0.002}


def _blend(value: float, knots: Mapping[str, float]) -> dict[str, float]:
    """The shares of the two knots that a value lies between."""
    places = list(knots.values())
    return {
        name: float(np.interp(value, places, row)) for name, row in zip(knots, np.eye(len(knots)))
    }


def _macro_targets(traits: Traits) -> dict[str, float]:
    # Growth is over by 18, where MakeHuman's slider still has half a child.
    ages = _blend(
        float(np.interp(traits.age, [10, 18, 25, 90], [10, 23, 25, 90], left=traits.age)),
        _AGE_KNOTS,
    )
    muscles = _blend(traits.muscle, {"minmuscle": 0, "averagemuscle": 0.5, "maxmuscle": 1})
    weights = _blend(traits.weight, {"minweight": 0, "averageweight": 0.45, "maxweight": 0.9})
    tallness = float(
        np.clip(1.5 * (traits.height / median_height(traits.age, traits.sex) - 1), -0.3, 0.3)
    )
    strengths = {}
    for age, of_age in ages.items():
        for ancestry, share in traits.ancestry.items():
            strengths[f"macrodetails/{_RACES[ancestry]}-{traits.sex}-{age}"] = of_age * share
        for muscle, weight in product(muscles, weights):
            body, share = (
                f"{traits.sex}-{age}-{muscle}-{weight}",
                of_age * muscles[muscle] * weights[weight],
            )
            strengths[f"macrodetails/universal-{body}"] = share
            height = "maxheight" if tallness > 0 else "minheight"
            strengths[f"macrodetails/height/{body}-{height}"] = share * abs(tallness)
    return strengths
