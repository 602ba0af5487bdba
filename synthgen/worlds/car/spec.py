"""The dimensions and styling of a car, sampled before anything is built.

Heel height, hip height, back angle, headroom and row spacing follow the reference table of
Macey and Wardle's "H-Point" for the types that it lists. Its shoulder room and seat offset are
widened a little in the narrowest cars. Every other number was chosen by eye.

Lengths along the car are ahead of the driver's unadjusted hip point, and heights are above it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from synthgen.errors import SynthgenError, suggest
from synthgen.surfaces.colour import Colour, colour, from_hex, to_hex

T = TypeVar("T")

DRIVE_SIDES = ("left", "right")


@dataclass(frozen=True)
class Package:
    """Where the people sit, and the body round them."""

    heel_height: float  # above the ground
    hip_height: float  # H30, above the heel
    headroom: float  # H61
    shoulder_room: float
    seat_offset: float  # from the centre line
    row_spacing: float  # 0 where there is no second row
    waist: float  # the height of the windows' lower edge
    tumblehome: float  # how far the side leans in between waist and roof
    cowl: float  # the foot of the A pillar
    header: float  # its top
    tail: float  # the rear wall, at the waist
    tail_rake: float  # how far ahead of that the roof ends
    wheel_reach: float
    wheel_height: float
    back_angle: float
    wheel_tilt: float  # from vertical

    @property
    def floor(self) -> float:
        return -self.hip_height

    @property
    def seat_floor(self) -> float:
        """A low car's floor dips under its seats."""
        return min(self.floor, -0.26)

    @property
    def roof(self) -> float:
        return self.headroom - 0.09

    @property
    def half_width(self) -> float:
        return self.shoulder_room / 2

    @property
    def pedal_reach(self) -> float:
        """To the ball of the foot: SAE's 95th-percentile seat position, less 7 cm of travel."""
        return 0.9137 + 0.672316 * self.hip_height - 1.9553 * self.hip_height**2 - 0.07

    @property
    def firewall(self) -> float:
        return self.pedal_reach + 0.27

    @property
    def fascia(self) -> float:
        """The dashboard's face, half-way up."""
        return self.wheel_reach + 0.13 + 0.19 * float(np.sin(self.wheel_tilt))

    @property
    def console_half_width(self) -> float:
        return self.seat_offset - 0.278


@dataclass(frozen=True)
class CarType:
    package: Package
    doors: int  # on each side
    luxury: float  # 0 to 1; raises the odds of leather, screens and an automatic
    bolster: float  # how far the seats' sides stand out


# Columns as in Package.
_LENGTHS_MM = {
    "city":   (260, 280,  985, 1430, 345, 740, 385, 125, 1020, 400, -1440, 200, 415, 390),
    "sedan":  (250, 250,  975, 1500, 368, 850, 420, 160, 1080, 370, -1900, 620, 430, 388),
    "family": (425, 350, 1010, 1600, 415, 850, 385, 125, 1240, 470, -2050, 230, 415, 398),
    "suv":    (450, 300, 1010, 1560, 395, 825, 425, 135, 1030, 450, -1950, 330, 425, 398),
    "sports": (175, 150,  950, 1500, 375,   0, 445, 195, 1080, 310, -1320, 520, 440, 385),
    "pickup": (600, 350, 1025, 1740, 475, 950, 385, 115,  980, 520, -1620, 110, 425, 405),
    "van":    (725, 350, 1090, 1790, 505,   0, 355,  90, 1060, 560,  -860,  40, 420, 405),
}  # fmt: skip
_ANGLES_DEG = {
    "city": (22, 25), "sedan": (24, 22), "family": (20, 28), "suv": (22, 24),
    "sports": (28, 19), "pickup": (22, 25), "van": (20, 34),
}  # fmt: skip


def _package(kind: str) -> Package:
    lengths = (millimetres / 1000 for millimetres in _LENGTHS_MM[kind])
    return Package(*lengths, *np.radians(_ANGLES_DEG[kind]).tolist())


CAR_TYPES: Mapping[str, CarType] = {
    "city": CarType(_package("city"), doors=1, luxury=0.1, bolster=0.042),
    "sedan": CarType(_package("sedan"), doors=2, luxury=0.6, bolster=0.055),
    "family": CarType(_package("family"), doors=2, luxury=0.35, bolster=0.044),
    "suv": CarType(_package("suv"), doors=2, luxury=0.7, bolster=0.055),
    "sports": CarType(_package("sports"), doors=1, luxury=0.85, bolster=0.078),
    "pickup": CarType(_package("pickup"), doors=2, luxury=0.4, bolster=0.04),
    "van": CarType(_package("van"), doors=1, luxury=-0.15, bolster=0.036),
}


@dataclass(frozen=True)
class Scheme:
    """The colours of an interior."""

    name: str
    seat: Colour
    insert: Colour  # the middle of the seats and of the doors
    upper: Colour  # the top of the dashboard and of the doors
    lower: Colour
    carpet: Colour
    lining: Colour
    thread: Colour


# How common each is in cloth and in leather, then its colours as in Scheme.
_SCHEMES = {
    "black": ((4, 4), "#2c2c2d #39393b #2c2c2d #303031 #28282a #c6c4be #6a6a6d"),
    "all_black": ((0.5, 1), "#2b2b2c #38383a #2a2a2b #2e2e2f #262628 #48484a #9c3832"),
    "charcoal": ((4, 1), "#363638 #59595c #313132 #3e3e40 #2e2f31 #c9c8c3 #808184"),
    "grey": ((2.5, 1), "#686868 #82817f #353638 #757574 #444445 #cbcac6 #979797"),
    "blue_grey": ((1.5, 0), "#34363c #46526a #333437 #55565a #303236 #c6c6c3 #7d869a"),
    "beige": ((1.5, 2), "#ac9c82 #b6a88f #463e36 #a1927a #5c5143 #d3cab8 #8f8067"),
    "two_tone": ((0.7, 2), "#b5ad9d #bdb6a7 #2c2c2d #a59e90 #323233 #cfccc3 #8d887c"),
    "tan": ((0, 1.6), "#8a5e3e #916645 #2d2c2c #32302f #2b2a29 #c9c2b5 #b89a76"),
    "brown": ((0.3, 1.3), "#523b30 #5e4537 #2d2a29 #44352d #2c2826 #cbc2b2 #9a846e"),
    "red": ((0.2, 0.6), "#2e2c2d #772826 #2b2b2c #2e2e2f #272728 #bcbab5 #a33d38"),
}
_PAINTS = ("#e2e2df", "#a9acb0", "#5c5f64", "#1c1d20", "#1f3a6b", "#8e1b1c", "#2f4a3c", "#b9ab92")
_BACKLIGHTS = ("#e8f0ff", "#6cb8ff", "#ff9440", "#ff5a48", "#7fe8c8")


@dataclass(frozen=True)
class SeatSpec:
    upholstery: str  # cloth or leather
    weave: str  # of a cloth insert: plain, ribbed, checked or dotted
    pleats: str  # across, along, panels or ladder
    bolster: float
    panel_half_width: float
    back_height: float  # along the torso, from the hip point
    headrest_size: tuple[float, float]  # width and height


@dataclass(frozen=True)
class DashboardSpec:
    style: str  # radio, inset_screen, tablet or portrait_screen
    cluster: str  # dials or screen
    vents: str  # slatted or round
    accent: str  # silver, black_gloss, wood or graphite
    accent_height: float  # of the strip across the dashboard
    backlight: Colour
    screen_page: str  # map or tiles


@dataclass(frozen=True)
class WheelSpec:
    radius: float
    grip_radius: float
    spokes: int
    hub_squareness: float
    has_buttons: bool


@dataclass(frozen=True)
class CarSpec:
    kind: str
    drive_side: str
    package: Package
    doors: int  # on each side
    scheme: Scheme
    paint: Colour
    seat: SeatSpec
    dashboard: DashboardSpec
    wheel: WheelSpec
    gearbox: str  # manual or automatic
    gear_knob: tuple[float, float]  # how far ahead, and how high
    door_style: str  # wave, wedge or band
    has_handbrake: bool
    has_armrest: bool
    has_sunroof: bool
    seed: int  # for painted textures

    @property
    def attributes(self) -> dict[str, str | bool]:
        return {
            "car_type": self.kind,
            "drive_side": self.drive_side,
            "colour_scheme": self.scheme.name,
            "upholstery": self.seat.upholstery,
            "seat_colour": to_hex(self.scheme.seat),
            "headliner_colour": to_hex(self.scheme.lining),
            "paint_colour": to_hex(self.paint),
            "dashboard_style": self.dashboard.style,
            "gearbox": self.gearbox,
            "sunroof": self.has_sunroof,
        }


def sample_car(rng: np.random.Generator, kind: str, drive_side: str) -> CarSpec:
    """The draws do not depend on `drive_side`, so the two sides give mirror images."""
    if kind not in CAR_TYPES:
        raise SynthgenError(f"{kind!r} is not a type of car. {suggest(kind, CAR_TYPES)}")
    if drive_side not in DRIVE_SIDES:
        raise SynthgenError(
            f"{drive_side!r} is not a drive side. {suggest(drive_side, DRIVE_SIDES)}"
        )
    car = CAR_TYPES[kind]
    luxury = float(np.clip(car.luxury + rng.uniform(-0.25, 0.25), 0.03, 0.95))
    is_leather = rng.random() < luxury
    automatic = rng.random() < 0.25 + 0.7 * luxury
    return CarSpec(
        kind=kind,
        drive_side=drive_side,
        package=_vary(rng, car.package),
        doors=car.doors,
        scheme=_sample_scheme(rng, is_leather),
        paint=from_hex(_pick(rng, *_PAINTS)),
        seat=_sample_seat(rng, car, is_leather),
        dashboard=_sample_dashboard(rng, luxury),
        wheel=WheelSpec(
            radius=rng.uniform(0.166, 0.176),
            grip_radius=rng.uniform(0.0145, 0.016) + 0.002 * luxury,
            spokes=_pick(rng, 3, 3, 4),
            hub_squareness=rng.uniform(2.0, 3.6),
            has_buttons=rng.random() < 0.5 + luxury,
        ),
        gearbox="automatic" if automatic else "manual",
        gear_knob=(rng.uniform(0.32, 0.37), rng.uniform(0.14, 0.19)),
        door_style=_pick(rng, "wave", "wedge", "band"),
        has_handbrake=rng.random() > luxury and kind != "pickup",
        has_armrest=kind != "van" and rng.random() < 0.45 + luxury,
        has_sunroof=car.doors == 2 and rng.random() < 0.45 * luxury,
        seed=int(rng.integers(2**31)),
    )


def _pick(rng: np.random.Generator, *options: T) -> T:
    return options[rng.integers(len(options))]


def _weighted(rng: np.random.Generator, odds: Mapping[str, float]) -> str:
    weights = np.array(list(odds.values()))
    return list(odds)[rng.choice(len(odds), p=weights / weights.sum())]


def _vary(rng: np.random.Generator, package: Package) -> Package:
    spreads = {
        "heel_height": 0.02,
        "hip_height": 0.015,
        "back_angle": 0.02,
        "headroom": 0.012,
        "waist": 0.02,
        "tumblehome": 0.012,
        "cowl": 0.04,
        "header": 0.025,
        "wheel_reach": 0.01,
        "wheel_height": 0.008,
        "wheel_tilt": 0.03,
    }
    varied = {name: getattr(package, name) + rng.uniform(-by, by) for name, by in spreads.items()}
    return replace(package, **varied, shoulder_room=package.shoulder_room + rng.uniform(0, 0.03))


def _sample_scheme(rng: np.random.Generator, is_leather: bool) -> Scheme:
    name = _weighted(rng, {name: odds[is_leather] for name, (odds, _) in _SCHEMES.items()})
    cast = rng.uniform(0.88, 1.15) * rng.uniform(0.975, 1.025, 3)
    return Scheme(name, *(colour(cast * from_hex(code)) for code in _SCHEMES[name][1].split()))


def _sample_seat(rng: np.random.Generator, car: CarType, is_leather: bool) -> SeatSpec:
    return SeatSpec(
        upholstery="leather" if is_leather else "cloth",
        weave=_pick(rng, "plain", "ribbed", "checked", "dotted"),
        pleats=_pick(rng, "across", "along", "panels", "ladder"),
        bolster=car.bolster * rng.uniform(0.9, 1.15),
        panel_half_width=rng.uniform(0.125, 0.155),
        back_height=rng.uniform(0.56, 0.6),
        headrest_size=(rng.uniform(0.23, 0.28), rng.uniform(0.17, 0.21)),
    )


def _sample_dashboard(rng: np.random.Generator, luxury: float) -> DashboardSpec:
    styles = {"radio": 2.5 * (1 - luxury) ** 2, "inset_screen": 1.2, "tablet": 0.3 + luxury}
    style = _weighted(rng, {**styles, "portrait_screen": 0.4 * luxury})
    accents = {"silver": 2, "black_gloss": 1, "wood": 1.5 * luxury, "graphite": 2 - 2 * luxury}
    return DashboardSpec(
        style=style,
        cluster="screen" if rng.random() < luxury and style != "radio" else "dials",
        vents=_pick(rng, "slatted", "slatted", "round"),
        accent=_weighted(rng, accents),
        accent_height=rng.uniform(0.012, 0.03 + 0.045 * luxury),
        backlight=from_hex(_pick(rng, *_BACKLIGHTS)),
        screen_page=_pick(rng, "map", "tiles"),
    )
