"""Which of the packs' assets someone wears. The odds were set by eye."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from synthgen.config.people import PeopleOptions
from synthgen.people.attire import Occasion
from synthgen.people.head.looks import Looks
from synthgen.people.imported.coverage import dummy
from synthgen.people.imported.pack_assets import Asset, Garment
from synthgen.people.imported.packs import load_pack
from synthgen.people.traits import Traits
from synthgen.seeds import Seed

T = TypeVar("T")

_HAT_ODDS = 0.2


@dataclass(frozen=True)
class Picks:
    """Whatever is missing here is generated."""

    skin: Asset | None = None
    hair: Garment | None = None
    brows: Garment | None = None
    clothes: tuple[Garment, ...] = ()  # an outfit, or a top and a bottom
    shoes: Garment | None = None
    hat: Garment | None = None

    @property
    def garments(self) -> list[Garment]:
        return [garment for garment in (*self.clothes, self.shoes, self.hat) if garment]

    @property
    def is_shod(self) -> bool:
        """An outfit may have its own boots, as it may have its own hood."""
        return any(dummy().hides_feet(garment.covers) for garment in self.garments)

    @property
    def is_hatted(self) -> bool:
        return bool(self.hat) or any(dummy().hides_crown(part.covers) for part in self.clothes)

    @property
    def attributes(self) -> dict[str, str]:
        assets = (self.skin, self.hair, self.brows, *self.garments)
        names = {f"pack_{asset.kind}": asset.name for asset in assets if asset}
        return names | ({"hair_style": "pack"} if self.hair else {})


def sample_picks(
    identity: Seed,
    clothes: Seed,
    options: PeopleOptions,
    traits: Traits,
    looks: Looks,
    occasion: Occasion,
) -> Picks:
    assets = [a for source in options.packs for a in load_pack(source).assets if a.suits(traits)]
    share = options.packs_share

    def worn(kind: str) -> list[Garment]:
        return [asset for asset in assets if isinstance(asset, Garment) and asset.kind == kind]

    skins = [asset for asset in assets if asset.kind == "skin"]
    outfit = _outfit(
        clothes.stream("pack", "clothes"),
        worn("outfit") + worn("top"),
        worn("bottom"),
        share * (occasion.outfit == "any"),
        occasion,
    )
    dressed = Picks(clothes=outfit)
    shoes = [] if dressed.is_shod else worn("shoes")
    hats = [] if dressed.is_hatted or occasion.job == "driver" else worn("hat")
    return Picks(
        skin=_maybe(identity.stream("pack", "skin"), skins, share),
        hair=_maybe(identity.stream("pack", "hair"), worn("hair"), share * (looks.balding < 0.25)),
        brows=_maybe(identity.stream("pack", "brows"), worn("brows"), share),
        clothes=outfit,
        # A pack's shoes were made to go under its own trousers.
        shoes=_maybe(clothes.stream("pack", "shoes"), shoes, 1 if outfit else share),
        hat=_maybe(clothes.stream("pack", "hat"), hats, share * _HAT_ODDS),
    )


def _maybe(rng: np.random.Generator, choices: Sequence[T], odds: float) -> T | None:
    return choices[int(rng.integers(len(choices)))] if choices and rng.random() < odds else None


def _outfit(
    rng: np.random.Generator,
    uppers: Sequence[Garment],
    bottoms: Sequence[Garment],
    share: float,
    occasion: Occasion,
) -> tuple[Garment, ...]:
    """Garments that together dress the body for the season, if the packs have any."""
    if rng.random() >= share:
        return ()
    warm = ("forearms", "shins") if occasion.season == "winter" else ()
    for upper in (uppers[int(i)] for i in rng.permutation(len(uppers))):
        pairs = [(upper, bottoms[int(i)]) for i in rng.permutation(len(bottoms))]
        for garments in [(upper,)] if upper.kind == "outfit" else pairs:
            covered = np.any([garment.covers for garment in garments], axis=0)
            if dummy().is_dressed(covered) and dummy().covers(covered, warm, 0.6):
                return garments
    return ()
