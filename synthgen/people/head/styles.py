"""Haircuts and beards. Lengths are millimetres on the chart, and all were set by eye."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Cut:
    kind: str = "combed"  # or shaved, coiled, roped, cornrows
    top: float = 40  # length on top
    sides: float = 15  # length at the sides and back
    hem: float = 0  # the z that long hair hangs to; 0 for hair that does not hang
    volume: float = 6  # how far the outer layer stands off the scalp
    lift: float = 0  # how much further the tips on top stand up
    quiff: float = 0  # extra height at the front
    # How strongly it is combed: out from the crown, away from the parting, and back from the brow.
    radial: float = 0
    parted: float = 0
    swept: float = 0
    mess: float = 0.15  # radians that clumps stray from the combing
    wave: float = 0  # amplitude
    wavelength: float = 80
    ringlets: bool = False  # each clump curls by itself
    fringe: bool = False
    tie: str | None = None  # ponytail, bun
    shade: float = 1  # how fully the roots hide the scalp


_LONG = Cut(top=480, sides=480, hem=470, volume=13, parted=1, swept=0.35, mess=0.08)
_TIED = Cut(top=260, sides=260, volume=10, mess=0.1)

CUTS = {
    "bald": Cut("shaved", shade=0.16),
    "buzz": Cut(top=7, sides=4, volume=1.2, lift=1.5, radial=1, mess=0.3, shade=0.8),
    "crew": Cut(top=22, sides=9, volume=4, lift=6, quiff=4, radial=1, mess=0.3),
    "crop": Cut(top=45, sides=22, volume=9, lift=2, radial=1, parted=0.35, mess=0.22),
    "side_part": Cut(top=70, sides=24, volume=10, quiff=7, parted=1, swept=0.55),
    "quiff": Cut(top=55, sides=12, volume=9, lift=5, quiff=13, parted=0.4, swept=1, mess=0.22),
    "slicked_back": Cut(top=100, sides=45, volume=8, quiff=6, swept=1, mess=0.08),
    "messy": Cut(top=52, sides=30, volume=11, lift=10, radial=1, mess=0.65),
    "pixie": Cut(top=85, sides=38, volume=13, lift=2, radial=0.7, parted=1, mess=0.2),
    "short_curls": Cut(
        top=42, sides=40, volume=16, lift=4, radial=0.6, swept=0.3, parted=0.3, mess=1.3,
        wave=4.5, wavelength=22, ringlets=True,
    ),
    "bob": replace(_LONG, hem=645, volume=14),
    "fringed_bob": replace(_LONG, hem=635, volume=13, fringe=True),
    "shoulder_length": replace(_LONG, hem=590, volume=15, wave=2.5, wavelength=130),
    "long_straight": _LONG,
    "long_fringed": replace(_LONG, hem=510, fringe=True),
    "long_wavy": replace(_LONG, hem=495, volume=17, wave=7, wavelength=115),
    "curly": replace(_LONG, hem=610, volume=26, mess=0.25, wave=6, wavelength=44, ringlets=True),
    "ponytail": replace(_TIED, tie="ponytail"),
    "bun": replace(_TIED, tie="bun"),
    "afro": Cut("coiled", top=42, sides=32),
    "short_coils": Cut("coiled", top=11, sides=4),
    "cornrows": Cut("cornrows", shade=0.62),
    "braids": replace(_LONG, kind="roped", hem=510, swept=0.7),
    "locs": replace(_LONG, kind="roped", hem=615, volume=15, mess=0.3, swept=0.7, wave=2),
}  # fmt: skip


@dataclass(frozen=True)
class Beard:
    outline: tuple[tuple[float, float], ...]  # (bearing, z) corners of its right half
    length: float  # 0 is only painted
    shade: float = 0.9


_UPPER_LIP = ((0, 680), (8, 681), (15, 675))
_MOUSTACHE = (*_UPPER_LIP, (19, 660), (15, 662), (8, 669), (0, 670))
_GOATEE = (*_UPPER_LIP, (20, 660), (21, 638), (19, 612), (0, 610))
_WHOLE = (
    *_UPPER_LIP, (24, 672), (38, 679), (54, 696), (63, 724), (74, 724), (76, 685), (80, 662),
    (68, 638), (45, 617), (0, 606),
)  # fmt: skip

BEARDS = {
    "none": Beard(_WHOLE, 0, 0),
    "shaved": Beard(_WHOLE, 0, 0.13),
    "stubble": Beard(_WHOLE, 0, 0.42),
    "moustache": Beard(_MOUSTACHE, 9),
    "goatee": Beard(_GOATEE, 7, 0.8),
    "short": Beard(_WHOLE, 6, 0.78),
    "full": Beard(_WHOLE, 14),
}
