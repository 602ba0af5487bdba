"""The range of cuts and stuffs that each kind of garment comes in, all chosen by eye."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from synthgen.config.values import pick
from synthgen.people.traits import Traits
from synthgen.people.wardrobe.garments import Accessory, Bottom, Top
from synthgen.people.wardrobe.textiles import sample_textile
from synthgen.seeds import Seed

_JERSEY = {"plain": 12, "heather": 5, "stripes": 3, "print": 0.6, "camouflage": 0.4}


def _top(seed: Seed, traits: Traits, kind: str, weaves: Mapping[str, float], palette: str) -> Top:
    """Plain, and somewhere between fitted and baggy."""
    rng = seed.stream("fit")
    loose = rng.beta(1.5, 2.5) if traits.sex == "female" else rng.beta(2.2, 2)
    return Top(
        kind,
        sample_textile(seed, weaves, palette),
        length=rng.uniform(-0.01, 0.05),
        ease=0.002 + 0.016 * loose,
        cling=0.03 + 0.4 * (1 - loose) ** 2,
    )


def _t_shirt(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    rng, top = seed.stream("cut"), _top(seed, traits, "t_shirt", _JERSEY, "casual")
    plain = top.textile.weave in ("plain", "heather")
    return replace(
        top,
        neck=pick(rng, {"crew": 6, "vee": 1.5, "scoop": 4 * (traits.sex == "female")}),
        sleeve=1.0 if covers_arms or rng.random() < 0.15 else rng.uniform(0.32, 0.4),
        motif=pick(rng, {"none": 5, "badge": 1.5 * plain, "graphic": 3 * plain}),
        tucked=rng.random() < 0.08,
    )


def _polo(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    top = _t_shirt(seed, traits, covers_arms)
    motif = "none" if top.motif == "none" else "badge"
    return replace(top, kind="polo", neck="collar", fastening="placket", motif=motif)


def _shirt(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    weaves = {"plain": 9, "plaid": 5, "gingham": 2, "pinstripes": 2, "denim": 1.2, "print": 1}
    rng, top = seed.stream("cut"), _top(seed, traits, "shirt", weaves, "shirting")
    cuffs = "buttoned" if covers_arms else pick(rng, {"buttoned": 5, "rolled": 3, "hemmed": 2})
    return replace(
        top,
        neck=pick(rng, {"open_collar": 3, "collar": 1}),
        sleeve={"buttoned": 1.0, "rolled": 0.7, "hemmed": 0.39}[cuffs],
        cuffs=cuffs,
        fastening="buttons",
        pockets=pick(rng, {"none": 1, "chest": 1}),
        tucked=rng.random() < 0.45,
    )


def _sweater(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    weaves = {"knit": 6, "heather": 3, "plain": 2, "stripes": 1.5}
    return replace(
        _top(seed, traits, "sweater", weaves, "casual"),
        neck=pick(seed.stream("cut"), {"crew": 6, "vee": 2, "roll": 2}),
        bulk=0.008,
        cuffs="ribbed",
    )


def _hoodie(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    weaves = {"plain": 6, "heather": 4, "camouflage": 0.4}
    rng, top = seed.stream("cut"), _top(seed, traits, "hoodie", weaves, "casual")
    zipped = rng.random() < 0.4
    return replace(
        top,
        neck="hood",
        ease=top.ease + 0.005,
        bulk=0.01,
        cuffs="ribbed",
        fastening="zip" if zipped else "none",
        pockets="pouch",
        motif=pick(rng, {"none": 4, "badge": 2, "graphic": 2 * (not zipped)}),
    )


def _dress(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    weaves = {"plain": 5, "print": 5, "stripes": 1, "gingham": 1}
    textile = sample_textile(seed, weaves, "casual")
    bodice = _t_shirt(seed, traits, covers_arms)
    return replace(
        bodice, kind="dress", textile=textile, motif="none", tucked=True, ease=0.003, cling=0.35
    )


def _jacket(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    weaves = {"nylon": 5, "plain": 4, "denim": 2, "leather": 2, "camouflage": 0.4, "plaid": 0.5}
    rng, top = seed.stream("cut"), _top(seed, traits, "jacket", weaves, "outer")
    sporty = top.textile.weave in ("nylon", "leather", "camouflage") or rng.random() < 0.3
    top = replace(top, bulk=0.015, gap=rng.uniform(0.03, 0.06) * (rng.random() < 0.55))
    if not sporty:
        return replace(top, neck="collar", cuffs="buttoned", fastening="buttons", pockets="flaps")
    return replace(
        top,
        neck=pick(rng, {"stand": 3, "hood": top.textile.weave != "leather"}),
        cuffs=pick(rng, {"ribbed": 1, "hemmed": 1}),
        fastening="zip",
        pockets="welts",
        motif=pick(rng, {"none": 2, "badge": top.textile.weave == "nylon"}),
    )


def _puffer(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    rng, top = seed.stream("cut"), _top(seed, traits, "puffer", {"quilted": 1}, "outer")
    return replace(
        top,
        neck=pick(rng, {"stand": 1, "hood": 1}),
        length=top.length + 0.03,
        bulk=0.019,
        fastening="zip",
        gap=0.04 * (rng.random() < 0.3),
    )


def _blazer(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    return replace(
        _top(seed, traits, "blazer", {"plain": 3, "heather": 1}, "sober"),
        neck="lapels",
        length=0.08,
        ease=0.01,
        bulk=0.015,
        fastening="buttons",
        pockets="welts",
        gap=0.035 * (seed.stream("cut").random() < 0.5),
    )


def _long_coat(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    rng = seed.stream("length")
    return replace(
        _blazer(seed, traits, covers_arms),
        kind="long_coat",
        neck=pick(rng, {"lapels": 2, "collar": 1, "stand": 1}),
        length=rng.uniform(0.24, 0.36),
        ease=0.016,
        cling=0.04,
        bulk=0.017,
    )


def _hi_vis_vest(seed: Seed, traits: Traits, covers_arms: bool) -> Top:
    top = _top(seed, traits, "hi_vis_vest", {"plain": 1}, "signal")
    return replace(top, neck="deep_vee", sleeve=0, bulk=0.014, fastening="zip", motif="bands")


TOPS: Mapping[str, Callable[[Seed, Traits, bool], Top]] = {
    "t_shirt": _t_shirt,
    "polo": _polo,
    "shirt": _shirt,
    "sweater": _sweater,
    "hoodie": _hoodie,
    "dress": _dress,
    "jacket": _jacket,
    "puffer": _puffer,
    "blazer": _blazer,
    "long_coat": _long_coat,
    "hi_vis_vest": _hi_vis_vest,
}


def _jeans(seed: Seed) -> Bottom:
    rng = seed.stream("cut")
    loose = rng.random()
    return Bottom(
        "jeans",
        sample_textile(seed, {"denim": 1}, "denim"),
        length=0.965 + 0.035 * loose,
        ease=0.006 + 0.011 * loose,
        flare=0.013 + 0.02 * loose,
        pockets="jeans",
        belted=rng.random() < 0.55,
    )


def _trousers(seed: Seed) -> Bottom:
    textile = sample_textile(seed, {"plain": 10, "heather": 2, "camouflage": 0.4}, "sober")
    cargo = textile.weave == "camouflage" or seed.stream("pockets").random() < 0.15
    cut = _jeans(seed)
    pockets = "cargo" if cargo else "slant"
    return replace(cut, kind="trousers", textile=textile, ease=cut.ease + 0.003, pockets=pockets)


def _shorts(seed: Seed) -> Bottom:
    rng = seed.stream("length")
    cut = _jeans(seed) if rng.random() < 0.3 else _trousers(seed)
    return replace(cut, kind="shorts", length=rng.uniform(0.28, 0.37), flare=cut.flare + 0.012)


def _overalls(seed: Seed) -> Bottom:
    textile = sample_textile(seed, {"denim": 2, "plain": 1}, "sober")
    return Bottom("overalls", textile, ease=0.018, flare=0.032, pockets="cargo")


def _joggers(seed: Seed) -> Bottom:
    textile = sample_textile(seed, {"plain": 1, "heather": 1}, "sober")
    return Bottom("joggers", textile, length=0.96, ease=0.016, flare=0.02, cuffed=True)


def _leggings(seed: Seed) -> Bottom:
    return Bottom("leggings", sample_textile(seed, {"plain": 1}, "dark"), length=0.94, ease=0.0)


def _skirt(seed: Seed) -> Bottom:
    rng = seed.stream("cut")
    return Bottom(
        "skirt",
        sample_textile(seed, {"plain": 6, "print": 2, "plaid": 1.5, "denim": 1}, "outer"),
        length=rng.uniform(0.38, 0.8),
        flare=rng.uniform(0.0, 0.1),
        belted=rng.random() < 0.2,
    )


BOTTOMS: Mapping[str, Callable[[Seed], Bottom]] = {
    "jeans": _jeans,
    "trousers": _trousers,
    "shorts": _shorts,
    "overalls": _overalls,
    "joggers": _joggers,
    "leggings": _leggings,
    "skirt": _skirt,
}

# The weaves and the palette of each kind.
ACCESSORIES: Mapping[str, tuple[Mapping[str, float], str]] = {
    "trainers": ({"plain": 1}, "trainers"),
    "shoes": ({"leather": 1}, "leather"),
    "boots": ({"leather": 1}, "leather"),
    "cap": ({"plain": 10, "denim": 1, "camouflage": 1}, "casual"),
    "beanie": ({"knit": 1}, "casual"),
    "brimmed_hat": ({"plain": 1}, "sober"),
    "headscarf": ({"plain": 4, "print": 1}, "casual"),
    "glasses": ({"plain": 1}, "leather"),
    "sunglasses": ({"plain": 1}, "leather"),
    "face_mask": ({"plain": 1}, "medical"),
    "gloves": ({"plain": 1, "leather": 1}, "outer"),
    "backpack": ({"plain": 1}, "outer"),
    "bag": ({"leather": 1}, "leather"),
}


def sample_accessory(seed: Seed, kind: str) -> Accessory:
    return Accessory(kind, sample_textile(seed, *ACCESSORIES[kind]), seed.stream("style").random())
