"""The `world` section, for the street."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from synthgen.config.values import FOLD_CASE, Conflict, Range, Weights, WorldOptions, among, within

if TYPE_CHECKING:
    from synthgen.config.schema import Config

LONGEST_VIDEO = 30.0  # seconds
RIGS = ("on_board", "head", "chest", "head_and_chest", "fixed", "free")
_DISTRICTS = {"downtown": 2.0, "residential": 1.0, "park_side": 1.0}
_LAYOUTS = ("straight", "curved", "junction")
_SEASONS = ("spring", "summer", "autumn", "winter")
_ACTIVITIES = {
    "walk": 10.0, "run": 0.4, "stand": 2.0, "wait": 1.5, "sit": 1.0, "cross": 5.0,
    "jaywalk": 1.0, "step_out": 1.0,
}  # fmt: skip
_HANDS = {"free": 10.0, "phone": 2.0, "call": 1.0, "bag": 2.5, "crate": 0.3}
_VEHICLES = {
    "city": 3.0, "hatchback": 5.0, "sedan": 4.0, "estate": 3.0, "family": 1.5, "suv": 4.0,
    "sports": 0.5, "pickup": 0.6, "van": 1.4, "truck": 1.0, "bus": 1.0,
}  # fmt: skip


class StreetOptions(WorldOptions):
    kind: Annotated[Literal["street"], FOLD_CASE] = "street"
    """The kind of place."""
    rig: Annotated[Weights, among(RIGS)] = Field({"on_board": 1})
    """What carries the cameras: a car, a walking person, a mast, or nothing, at a `free`
    viewpoint on the pavement."""
    district: Annotated[Weights, among(_DISTRICTS)] = Field(_DISTRICTS)
    """What lines the street."""
    layout: Annotated[Weights, among(_LAYOUTS)] = Field(dict.fromkeys(_LAYOUTS, 1.0))
    """The shape of the road."""
    driving_side: Annotated[Weights, among(["left", "right"])] = Field({"right": 1})
    """The side that traffic keeps to."""
    season: Annotated[Weights, among(_SEASONS)] = Field(
        {"spring": 2, "summer": 4, "autumn": 2, "winter": 1}
    )
    """For the trees, and for what people wear."""
    weather: Annotated[Weights, among(["dry", "wet", "fog"])] = Field(
        {"dry": 8, "wet": 1.5, "fog": 0.5}
    )
    """`wet` is the street after rain."""
    fog_visibility: Annotated[Range, within(20, 5000)] = (120, 500)
    """Metres."""
    people: Annotated[Range, within(0, 100)] = (12, 32)
    """How many are on foot, in view or not. The wearer of a camera is one more."""
    cyclists: Annotated[Range, within(0, 10)] = (0, 2)
    """How many ride bicycles."""
    spread: Annotated[Range, within(15, 350)] = (60, 100)
    """How many metres of the street ahead of the camera people start in, more of them near than
    far. A big crowd takes more if it must. Raise it for a long drive."""
    activity: Annotated[Weights, among(_ACTIVITIES)] = Field(_ACTIVITIES)
    """What each person or group does. `wait` is at a bus stop or a red light, `cross` at a
    crossing, and `step_out` from between parked cars. Where a street has no place for it, people
    do the nearest thing, or walk."""
    hands: Annotated[Weights, among(_HANDS)] = Field(_HANDS)
    """What adults hold. `phone` is looked at, and `call` is held to the ear."""
    vehicles: Annotated[Weights, among(_VEHICLES)] = Field(_VEHICLES)
    """The mix of types. Trucks and buses are never parked."""
    traffic: Annotated[Range, within(0, 6)] = (1, 3)
    """Moving vehicles in 100 m of each lane."""
    parked: Annotated[Range, within(0, 1)] = (0.2, 0.7)
    """The share of the parking spaces that are taken."""
    speed_kmh: Annotated[Range, within(5, 40)] = (22, 40)
    """What traffic does when nothing is in its way, the camera's car included."""

    def check(self, config: "Config") -> None:
        if config.frame_rate and config.frames > (most := int(LONGEST_VIDEO * config.frame_rate)):
            raise Conflict(
                ("frames",),
                f"a street's video lasts at most {LONGEST_VIDEO:g} s, which is {most} frames at "
                "this frame_rate. Use more shots instead",
            )
