"""What someone has chosen to wear. The odds were all set by eye."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from synthgen.config.values import pick
from synthgen.people.attire import Occasion
from synthgen.people.traits import Traits
from synthgen.people.wardrobe.catalogue import BOTTOMS, TOPS, sample_accessory
from synthgen.people.wardrobe.garments import Accessory, Bottom, Top
from synthgen.people.wardrobe.textiles import sample_textile
from synthgen.seeds import Seed
from synthgen.surfaces.colour import to_hex

_UNDERSHORTS = 0.28  # their length, which reaches past the middle of the thigh

# Odds in summer, mild weather and winter.
_SEASONS = {"summer": 0, "mild": 1, "winter": 2}
_ODDS: Mapping[str, Mapping[str, tuple[float, float, float]]] = {
    "top": {
        "t_shirt": (50, 24, 8),
        "polo": (14, 7, 1),
        "shirt": (24, 28, 18),
        "sweater": (2, 22, 45),
        "hoodie": (3, 15, 18),
        "dress": (22, 10, 4),
    },
    "outerwear": {
        "none": (94, 62, 25),
        "jacket": (3, 22, 25),
        "blazer": (3, 9, 6),
        "puffer": (0, 4, 27),
        "long_coat": (0, 4, 17),
        "hi_vis_vest": (0.6, 0.8, 0.6),
    },
    "bottom": {
        "jeans": (32, 46, 48),
        "trousers": (22, 32, 34),
        "joggers": (4, 9, 9),
        "leggings": (8, 12, 10),
        "shorts": (32, 3, 0),
        "skirt": (22, 14, 7),
        "overalls": (0.6, 0.8, 0.6),
    },
    "footwear": {"trainers": (65, 52, 35), "shoes": (32, 33, 25), "boots": (3, 15, 40)},
    "headwear": {
        "none": (77, 82, 70),
        "cap": (14, 10, 6),
        "beanie": (0, 3, 19),
        "brimmed_hat": (6, 2, 2),
        "headscarf": (6, 6, 6),
    },
    "eyewear": {"none": (68, 76, 79), "glasses": (16, 17, 17), "sunglasses": (16, 7, 4)},
    "mask": {"none": (98, 97, 95), "face_mask": (2, 3, 5)},
    "gloves": {"none": (100, 99, 80), "gloves": (0, 1, 20)},
    "luggage": {"none": (62, 60, 60), "backpack": (20, 22, 22), "bag": (18, 18, 18)},
}
# What multiplies those odds, for people of each description.
_LEANINGS: Mapping[str, Mapping[str, float]] = {
    "male": {"dress": 0, "skirt": 0, "leggings": 0, "headscarf": 0, "bag": 0.3},
    "female": {"cap": 0.5, "polo": 0.4, "backpack": 0.7},
    "child": {
        **{"blazer": 0.1, "long_coat": 0.2, "shirt": 0.3, "shoes": 0.3, "joggers": 3},
        **{"overalls": 8, "glasses": 0.4, "sunglasses": 0.2, "headscarf": 0.2, "bag": 0.1},
    },
    "senior": {
        **{"hoodie": 0.15, "joggers": 0.4, "leggings": 0.2, "shorts": 0.4, "jeans": 0.4},
        **{"t_shirt": 0.5, "trainers": 0.5, "glasses": 2.2, "brimmed_hat": 2, "backpack": 0.3},
    },
    "driver": {"backpack": 0, "bag": 0, "brimmed_hat": 0, "gloves": 0.25, "long_coat": 0.4},
    "worker": {
        **{"hi_vis_vest": 80, "overalls": 25, "boots": 12, "gloves": 6, "cap": 3, "brimmed_hat": 4},
        **{"dress": 0, "skirt": 0, "blazer": 0, "long_coat": 0, "bag": 0, "backpack": 0.1},
    },
}
_PLAIN_CLOTHES = {"hi_vis_vest": 0}
_OUTFIT_LEANINGS: Mapping[str, Mapping[str, float]] = {
    "hi_vis": {"hoodie": 0, "dress": 0},
    "bright": _PLAIN_CLOTHES,
    "dark": _PLAIN_CLOTHES,
    "camouflage": _PLAIN_CLOTHES | {"blazer": 0, "dress": 0, "skirt": 0},
}
# The weave and the palette of outfits that are all of one stuff.
_STUFFS = {
    "bright": ("plain", "bright"),
    "dark": ("plain", "dark"),
    "camouflage": ("camouflage", "outer"),
}
# What cannot be worn with each kind.
_CLASHES: Mapping[str, tuple[str, ...]] = {
    "hoodie": ("jacket", "blazer", "puffer", "long_coat", "hi_vis_vest", "overalls", "headscarf"),
    "dress": ("hi_vis_vest", "long_coat"),
    "sweater": ("shorts",),
    "jacket": ("overalls",),
    "puffer": ("overalls", "shorts"),
    "hi_vis_vest": ("overalls", "skirt"),
    "blazer": ("overalls", "shorts", "joggers", "leggings", "cap", "beanie"),
    "long_coat": ("overalls", "shorts", "skirt", "joggers"),
    "shorts": ("headscarf",),
}


@dataclass(frozen=True)
class Outfit:
    occasion: Occasion
    top: Top
    bottom: Bottom
    underskirt: Bottom  # the shorts or tights that go under a skirt
    footwear: Accessory
    outerwear: Top | None = None
    headwear: Accessory | None = None
    eyewear: Accessory | None = None
    mask: Accessory | None = None
    gloves: Accessory | None = None
    luggage: Accessory | None = None

    @property
    def legwear(self) -> Bottom:
        return self.underskirt if self.bottom.is_skirt else self.bottom

    @property
    def attributes(self) -> dict[str, str]:
        slots = ("top", "outerwear", "bottom", "footwear", "headwear", "eyewear")
        worn = {slot: getattr(self, slot) for slot in slots}
        extras = [item.kind for item in (self.mask, self.gloves, self.luggage) if item]
        return {
            **{slot: item.kind if item else "none" for slot, item in worn.items()},
            "accessories": "+".join(extras) or "none",
            "top_fabric": self.top.textile.weave,
            "top_colour": to_hex(self.top.textile.colour),
            "bottom_fabric": self.bottom.textile.weave,
            "bottom_colour": to_hex(self.bottom.textile.colour),
            "season": self.occasion.season,
            "outfit": self.occasion.outfit,
        }


def sample_outfit(seed: Seed, traits: Traits, occasion: Occasion) -> Outfit:
    outfit = outfit_of(seed, traits, occasion, _sample_kinds(seed, traits, occasion))
    if occasion.outfit not in _STUFFS:
        return outfit
    weave, palette = _STUFFS[occasion.outfit]
    remade = {
        slot: replace(item, textile=sample_textile(seed.child(slot), {weave: 1}, palette))
        for slot in ("top", "outerwear", "bottom", "underskirt", "headwear", "luggage")
        if (item := getattr(outfit, slot))
    }
    return replace(outfit, **remade)


def _sample_kinds(seed: Seed, traits: Traits, occasion: Occasion) -> dict[str, str]:
    stage = "child" if traits.age < 13 else "senior" if traits.age > 62 else "adult"
    leanings = [_LEANINGS.get(name, {}) for name in (traits.sex, stage, occasion.job)]
    leanings.append(_OUTFIT_LEANINGS.get(occasion.outfit, {}))
    kinds: dict[str, str] = {}
    for slot, table in _ODDS.items():
        odds = {kind: seasons[_SEASONS[occasion.season]] for kind, seasons in table.items()}
        for leaning in leanings:
            odds = {kind: weight * leaning.get(kind, 1) for kind, weight in odds.items()}
        if slot == "outerwear" and occasion.outfit == "hi_vis":
            odds = {"hi_vis_vest": 1}
        kinds[slot] = pick(seed.stream(slot), odds)
        leanings.append(dict.fromkeys(_CLASHES.get(kinds[slot], ()), 0))
    return {slot: kind for slot, kind in kinds.items() if kind != "none"}


def outfit_of(seed: Seed, traits: Traits, occasion: Occasion, kinds: Mapping[str, str]) -> Outfit:
    """Samples the cut and stuff of given kinds, such as {"top": "shirt", "bottom": "jeans"...}."""
    covers_arms = kinds.get("headwear") == "headscarf" or occasion.season == "winter"
    tops = {
        slot: TOPS[kinds[slot]](seed.child(slot), traits, covers_arms)
        for slot in ("top", "outerwear")
        if slot in kinds
    }
    top, outerwear = tops["top"], tops.get("outerwear")
    bottom = BOTTOMS["skirt" if top.kind == "dress" else kinds["bottom"]](seed.child("bottom"))
    if top.kind == "dress":
        bottom = replace(bottom, kind="dress", textile=top.textile)
    if bottom.kind == "overalls":
        top = replace(top, tucked=True)
    if bottom.is_skirt and covers_arms:
        bottom = replace(bottom, length=max(bottom.length, 0.75))
    underskirt = BOTTOMS["leggings"](seed.child("underskirt"))
    if not covers_arms and traits.age >= 18:
        underskirt = replace(underskirt, length=_UNDERSHORTS)
    if outerwear and not top.tucked:
        top = replace(top, length=min(top.length, outerwear.length + 0.015))
    accessories = {
        slot: sample_accessory(seed.child(slot), kind)
        for slot, kind in kinds.items()
        if slot not in ("top", "outerwear", "bottom")
    }
    return Outfit(occasion, top, bottom, underskirt, outerwear=outerwear, **accessories)
