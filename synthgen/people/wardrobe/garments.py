"""Specifications of what can be worn. Lengths are metres on the dress form."""

from dataclasses import dataclass

from synthgen.people.wardrobe.textiles import Textile


@dataclass(frozen=True)
class Top:
    """Anything worn on the torso, from a T-shirt to a coat."""

    kind: str
    textile: Textile
    neck: str = "crew"  # a key of necklines.NECKLINES
    sleeve: float = 1.0  # share of the way to the wrist; 0 for a vest
    length: float = 0.04  # of the hem below the hip joints
    ease: float = 0.012  # room between body and cloth
    cling: float = 0.1  # see tube.hanging
    bulk: float = 0.005  # how far it stands off the shoulders
    cuffs: str = "hemmed"  # or ribbed, buttoned, rolled
    fastening: str = "none"  # or buttons, placket, zip
    gap: float = 0.0  # half the width by which the front hangs open
    pockets: str = "none"  # or chest, flaps, pouch, welts
    motif: str = "none"  # or badge, graphic, bands
    tucked: bool = False


@dataclass(frozen=True)
class Bottom:
    kind: str
    textile: Textile
    length: float = 1.0  # share of the way from the crotch to the ankle
    ease: float = 0.012
    flare: float = 0.0  # how much wider than the ankle a leg is, or a skirt's spread for each metre
    pockets: str = "none"  # or jeans, slant, cargo
    belted: bool = False
    cuffed: bool = False

    @property
    def is_skirt(self) -> bool:
        return self.kind in ("skirt", "dress")


@dataclass(frozen=True)
class Accessory:
    """Footwear, and anything else that its kind and stuff describe."""

    kind: str
    textile: Textile
    style: float  # 0 to 1: which of the kind's shapes
