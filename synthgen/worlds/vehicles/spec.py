"""The dimensions and styling of a vehicle's outside, sampled before anything is built.

A car's waist, roof, width and pillars follow from the package that its cabin is built round. Every
other number was chosen by eye. The frame has y forward, from the ground under the middle.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.values import pick
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.colour import Colour, colour, from_hex, to_hex
from synthgen.worlds.car.spec import sample_car


@dataclass(frozen=True)
class Body:
    half_width: float
    front: float
    rear: float  # a truck's is the back of its cab
    sill: float
    waist: float
    nose: float  # the height of the bonnet's leading edge
    roof: float
    cowl: float  # the foot of the A pillar
    header: float  # its top
    back: float  # the foot of the rear pillar
    roof_end: float  # its top
    tumblehome: float
    axles: tuple[float, float]
    wheel_radius: float
    door_edges: tuple[float, ...]  # the rear edge of each side door, or a bus's pillars
    glass_end: float  # where the side windows stop
    roundness: float  # 1 for a car, and near 0 for a box


@dataclass(frozen=True)
class Styling:
    grille: tuple[float, float]  # half its width, and its height
    grille_taper: float  # its lower edge's share of the upper one's width
    lamp_height: float
    tail_lamp: tuple[float, float]  # width and height
    spokes: int
    spoke_width: float  # as a share of the gap from one to the next
    rim_share: float  # of the wheel's radius
    rim_shade: float
    has_chrome: bool
    has_cladding: bool  # black plastic round the arches and along the sills
    has_roof_rails: bool


@dataclass(frozen=True)
class VehicleSpec:
    kind: str
    body: Body
    length: float
    paint: Colour
    metallic: float
    livery: Colour  # a bus's or a trader's stripe
    dirt: float
    styling: Styling
    seed: int  # for the number plate and the grime

    @property
    def width(self) -> float:
        """Over the mirrors."""
        return 2 * (self.body.half_width + 0.16)

    @property
    def category(self) -> Category:
        heavy = {"van": Category.VAN, "truck": Category.TRUCK, "bus": Category.BUS}
        return heavy.get(self.kind, Category.CAR)

    @property
    def attributes(self) -> dict[str, str]:
        return {"vehicle_type": self.kind, "paint_colour": to_hex(self.paint)}


# The cabin that each is built round, then in metres: front axle ahead of the pedals, wheelbase,
# front and rear overhang, boot lid, rake of the rear pillar, its width, wheel radius, sill, and the
# bonnet's fall.
_CARS: Mapping[str, tuple[str, tuple[float, ...]]] = {
    "city":      ("city",   (0.36, 2.38, 0.74, 0.56, 0.13, 0.30, 0.26, 0.290, 0.18, 0.22)),
    "hatchback": ("sedan",  (0.42, 2.62, 0.86, 0.76, 0.16, 0.46, 0.36, 0.315, 0.18, 0.23)),
    "sedan":     ("sedan",  (0.52, 2.80, 0.86, 1.02, 0.58, 0.72, 0.22, 0.328, 0.18, 0.22)),
    "estate":    ("sedan",  (0.50, 2.76, 0.86, 1.04, 0.15, 0.44, 0.16, 0.325, 0.18, 0.22)),
    "family":    ("family", (0.42, 2.82, 0.90, 0.90, 0.12, 0.26, 0.18, 0.335, 0.21, 0.33)),
    "suv":       ("suv",    (0.46, 2.72, 0.88, 0.92, 0.14, 0.40, 0.26, 0.368, 0.27, 0.22)),
    "sports":    ("sports", (0.66, 2.55, 0.92, 0.88, 0.48, 0.95, 0.30, 0.325, 0.14, 0.19)),
    "pickup":    ("pickup", (0.52, 3.30, 0.90, 1.22, 1.72, 0.11, 0.12, 0.400, 0.36, 0.14)),
    "van":       ("van",    (0.22, 3.35, 0.92, 1.05, 0.09, 0.05, 0.00, 0.350, 0.27, 0.42)),
}  # fmt: skip
KINDS = (*_CARS, "truck", "bus")

# How common each is, and how metallic.
_PAINTS = {
    "#e4e4e0": (22, 0.0), "#17181a": (19, 0.0), "#55585c": (15, 0.3), "#b4b7ba": (15, 0.3),
    "#303338": (6, 0.3), "#1c2c52": (6, 0.2), "#2f5c9c": (3, 0.2), "#8497a8": (2, 0.3),
    "#a3161a": (5, 0.0), "#5c161d": (3, 0.2), "#27402f": (1.5, 0.2), "#a89a82": (2, 0.3),
    "#4b392e": (1, 0.2), "#d6a51c": (0.6, 0.0), "#c2531a": (0.6, 0.3),
}  # fmt: skip
_LIVERIES = ("#b3191c", "#1b4b9b", "#1d7a45", "#e0a812", "#15758c", "#d45a14")
_FLEET_WHITE = "#e4e4e0"


def sample_vehicle(rng: np.random.Generator, kind: str) -> VehicleSpec:
    body = _car(rng, kind) if kind in _CARS else {"truck": _truck, "bus": _bus}[kind](rng)
    livery = _LIVERIES[rng.integers(len(_LIVERIES))]
    code = pick(rng, {code: odds for code, (odds, _) in _PAINTS.items()})
    if kind in ("van", "truck", "bus") and rng.random() < 0.6:
        code = _FLEET_WHITE
    elif kind == "bus":
        code, livery = livery, _FLEET_WHITE
    return VehicleSpec(
        kind=kind,
        body=body,
        length=2 * body.front,
        paint=colour(np.multiply(from_hex(code), rng.uniform(0.85, 1.02))),
        metallic=_PAINTS.get(code, (0, 0.0))[1],
        livery=from_hex(livery),
        dirt=float(rng.beta(1.5, 3)),
        styling=_styling(rng, kind),
        seed=int(rng.integers(2**31)),
    )


def sample_ego(rng: np.random.Generator) -> VehicleSpec:
    """A sedan, with a bonnet as much in the view of its camera as that of Cityscapes' car is."""
    car = sample_vehicle(rng, "sedan")
    paint = from_hex(("#17181a", "#1c2c52", "#303338", "#5c161d")[rng.integers(4)])
    return replace(
        car, metallic=0.0, body=replace(car.body, waist=0.89, nose=0.8), paint=paint, dirt=0.0
    )


def _car(rng: np.random.Generator, kind: str) -> Body:
    cabin_kind, table = _CARS[kind]
    cabin = sample_car(rng, cabin_kind, "left")
    package = cabin.package
    lead, wheelbase, overhang, tail, boot, rake, pillar, radius, sill, fall = (
        np.array(table) * rng.uniform(0.96, 1.04, len(table))
    ).tolist()
    front, hip_z = (overhang + wheelbase + tail) / 2, package.heel_height + package.hip_height
    hip_y = front - overhang - lead - package.pedal_reach
    waist, back = hip_z + package.waist, boot - front
    doors = (hip_y - 0.16, hip_y - 0.26 - package.row_spacing)
    body = Body(
        half_width=package.half_width + (0.1 if kind in ("van", "pickup", "city") else 0.145),
        front=front,
        rear=-front,
        sill=sill,
        waist=waist,
        nose=waist - fall,
        roof=hip_z + package.roof + 0.06,
        cowl=hip_y + package.cowl - 0.06,
        header=hip_y + package.header - 0.08,
        back=back,
        roof_end=back + rake,
        tumblehome=package.tumblehome + 0.04,
        axles=(front - overhang, tail - front),
        wheel_radius=radius,
        door_edges=doors if cabin.doors == 2 else (hip_y - 0.36,),
        glass_end=back + pillar + 0.22,
        roundness=rng.uniform(0.8, 1.1) * (0.65 if kind in ("van", "pickup") else 1),
    )
    if kind != "van":
        return body
    return replace(body, glass_end=hip_y - 0.3, roof=body.roof + rng.choice([-0.12, 0.0, 0.25]))


def _truck(rng: np.random.Generator) -> Body:
    front, waist = rng.uniform(3.2, 4.1), rng.uniform(1.5, 1.75)
    return Body(
        half_width=rng.uniform(1.04, 1.14),
        front=front,
        rear=front - 1.85,
        sill=0.38,
        waist=waist,
        nose=waist - 0.03,
        roof=waist + 0.92,
        cowl=front - 0.22,
        header=front - 0.4,
        back=front - 1.8,
        roof_end=front - 1.78,
        tumblehome=0.07,
        axles=(front - 1.15, 1.8 - front),
        wheel_radius=0.43,
        door_edges=(front - 1.45,),
        glass_end=front - 1.38,
        roundness=0.38,
    )


def _bus(rng: np.random.Generator) -> Body:
    front = rng.uniform(5.2, 6.0)
    return Body(
        half_width=1.25,
        front=front,
        rear=-front,
        sill=0.3,
        waist=1.22,
        nose=1.12,
        roof=rng.uniform(2.95, 3.1),
        cowl=front - 0.17,
        header=front - 0.36,
        back=0.04 - front,
        roof_end=0.12 - front,
        tumblehome=0.05,
        axles=(front - 2.65, 3.1 - front),
        wheel_radius=0.48,
        door_edges=tuple(np.linspace(front - 1.75, 1.9 - front, 6).tolist()),
        glass_end=0.6 - front,
        roundness=0.3,
    )


def _styling(rng: np.random.Generator, kind: str) -> Styling:
    is_working = kind in ("van", "truck", "bus")
    is_upright = is_working or kind == "pickup" or (kind == "city" and rng.random() < 0.5)
    is_tall = kind in ("suv", "pickup", "van", "truck")
    is_plain = is_working or rng.random() < 0.2  # steel wheels, or trims over them
    return Styling(
        grille=(rng.uniform(0.33, 0.46), rng.uniform(0.1, 0.22) + 0.12 * is_tall),
        grille_taper=rng.uniform(0.72, 1.05),
        lamp_height=rng.uniform(0.1, 0.15) + 0.04 * is_upright,
        tail_lamp=(0.17, rng.uniform(0.28, 0.4))
        if is_upright
        else (rng.uniform(0.36, 0.55), rng.uniform(0.11, 0.17)),
        spokes=8 if is_plain else int(rng.choice([5, 5, 6, 7, 10])),
        spoke_width=0.78 if is_plain else rng.uniform(0.28, 0.5),
        rim_share=0.6 if is_working else rng.uniform(0.65, 0.73),
        rim_shade=0.06 if rng.random() < 0.15 else rng.uniform(0.35, 0.6),
        has_chrome=not is_working and rng.random() < 0.5,
        has_cladding=rng.random() < (0.8 if is_tall else 0.08),
        has_roof_rails=kind in ("suv", "estate", "family") and rng.random() < 0.7,
    )
