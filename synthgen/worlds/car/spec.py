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
    back_angle: float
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
    wheel_tilt: float  # from vertical

    @property
    def floor(self) -> float:
        return -self.hip_height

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


def _package(*millimetres: int, back_deg: float, wheel_deg: float) -> Package:
    heel, hip, *rest = (length / 1000 for length in millimetres)
    return Package(*[heel, hip, float(np.radians(back_deg)), *rest, float(np.radians(wheel_deg))])


# Columns as in Package.
CAR_TYPES: Mapping[str, CarType] = {
    "city": CarType(_package(260, 280, 985, 1430, 345, 740, 385, 125, 1020, 400, -1440, 200, 415, 390, back_deg=22, wheel_deg=25), 1, 0.15, 0.04),
    "sedan": CarType(_package(250, 250, 975, 1500, 368, 850, 420, 160, 1080, 370, -1900, 620, 430, 388, back_deg=24, wheel_deg=22), 2, 0.6, 0.052),
    "family": CarType(_package(425, 350, 1010, 1600, 415, 850, 385, 125, 1240, 470, -2050, 230, 415, 398, back_deg=20, wheel_deg=28), 2, 0.4, 0.04),
    "suv": CarType(_package(450, 300, 1010, 1560, 395, 825, 425, 135, 1030, 450, -1950, 330, 425, 398, back_deg=22, wheel_deg=24), 2, 0.7, 0.052),
    "sports": CarType(_package(175, 150, 950, 1500, 375, 0, 445, 195, 1080, 310, -1320, 520, 440, 385, back_deg=28, wheel_deg=19), 1, 0.85, 0.078),
    "pickup": CarType(_package(600, 350, 1025, 1740, 475, 950, 385, 115, 980, 520, -1620, 110, 425, 405, back_deg=22, wheel_deg=25), 2, 0.45, 0.036),
    "van": CarType(_package(725, 350, 1090, 1790, 505, 0, 355, 90, 1060, 560, -860, 40, 420, 405, back_deg=20, wheel_deg=34), 1, 0.0, 0.032),
}  # fmt: skip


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


# How common each is, then its seat, insert, upper, lower, carpet, lining and thread.
_SCHEMES = {
    "black": (4.0, "#303032 #38383b #2e2e30 #323234 #28282a #bdbbb6 #77777a"),
    "all_black": (1.0, "#2e2e30 #3a3a3c #2c2c2e #303032 #262628 #48484a #a83a34"),
    "charcoal": (4.0, "#3a3b3f #5a5c62 #343538 #424347 #2e2f31 #c2c1bd #8a8c90"),
    "grey": (2.5, "#747679 #8a8c8e #404246 #7d7f82 #48494c #c6c6c3 #a2a3a5"),
    "blue_grey": (1.0, "#363a44 #4a5872 #36383c #585b61 #303236 #bfc0bf #8791a5"),
    "beige": (2.0, "#b3a387 #bbad93 #4f463d #a8987e #665a4a #cfc6b3 #8f8067"),
    "two_tone": (1.5, "#bab4a6 #c2bdb1 #2f2f31 #aaa497 #343435 #cbc8c0 #8d887c"),
    "tan": (1.3, "#96633d #9e6c45 #2f2e2e #353332 #2b2a29 #c4bdb0 #c8a67e"),
    "brown": (1.0, "#573d30 #624637 #302d2c #4a382f #2c2826 #c5bcab #a48c74"),
    "red": (0.5, "#312f30 #862a28 #2d2d2f #313133 #272728 #b4b2ae #b5433d"),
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
    automatic = rng.random() < 0.25 + 0.7 * luxury
    return CarSpec(
        kind=kind,
        drive_side=drive_side,
        package=_vary(rng, car.package),
        doors=car.doors,
        scheme=_sample_scheme(rng, luxury),
        paint=from_hex(_pick(rng, *_PAINTS)),
        seat=_sample_seat(rng, car, luxury),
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
        has_handbrake=rng.random() > luxury,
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


def _sample_scheme(rng: np.random.Generator, luxury: float) -> Scheme:
    plain = ("black", "charcoal", "grey", "blue_grey")
    odds = {
        name: row[0] * (1 if name in plain else 0.3 + 1.6 * luxury)
        for name, row in _SCHEMES.items()
    }
    name = _weighted(rng, odds)
    cast = rng.uniform(0.88, 1.15) * rng.uniform(0.975, 1.025, 3)
    return Scheme(name, *(colour(cast * from_hex(code)) for code in _SCHEMES[name][1].split()))


def _sample_seat(rng: np.random.Generator, car: CarType, luxury: float) -> SeatSpec:
    return SeatSpec(
        upholstery="leather" if rng.random() < luxury else "cloth",
        weave=_pick(rng, "plain", "ribbed", "checked", "dotted"),
        pleats=_pick(rng, "across", "along", "panels", "ladder"),
        bolster=car.bolster * rng.uniform(0.9, 1.15),
        panel_half_width=rng.uniform(0.125, 0.155),
        back_height=rng.uniform(0.56, 0.6),
        headrest_size=(rng.uniform(0.23, 0.28), rng.uniform(0.17, 0.21)),
    )


def _sample_dashboard(rng: np.random.Generator, luxury: float) -> DashboardSpec:
    styles = {"radio": 2 - 2 * luxury, "inset_screen": 1, "tablet": 0.4 + 1.4 * luxury}
    style = _weighted(rng, {**styles, "portrait_screen": 0.6 * luxury})
    accents = {"silver": 2, "black_gloss": 1, "wood": 1.5 * luxury, "graphite": 2 - 2 * luxury}
    return DashboardSpec(
        style=style,
        cluster="screen" if rng.random() < luxury and style != "radio" else "dials",
        vents=_pick(rng, "slatted", "slatted", "round"),
        accent=_weighted(rng, accents),
        backlight=from_hex(_pick(rng, *_BACKLIGHTS)),
        screen_page=_pick(rng, "map", "tiles"),
    )
