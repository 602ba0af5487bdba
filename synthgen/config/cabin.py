"""The `world` section, for the cabin."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from synthgen.config.values import FOLD_CASE, Conflict, Range, Weights, WorldOptions, among, within

if TYPE_CHECKING:
    from synthgen.config.schema import Config

CAR_KINDS = ("city", "sedan", "family", "suv", "sports", "pickup", "van")
HAND_PLACES = ("wheel", "gear_lever", "dashboard", "lap", "free")
# Who can work the pedals and wheel of every car, and fits under its roof.
DRIVER_MIN_AGE = 16
DRIVER_HEIGHTS = (1.4, 2.05)


class CabinOptions(WorldOptions):
    kind: Annotated[Literal["cabin"], FOLD_CASE] = "cabin"
    """The kind of place."""
    car: Annotated[Weights, among(CAR_KINDS)] = Field(dict.fromkeys(CAR_KINDS, 1.0))
    """The type of car. Each shot builds a new one."""
    drive_side: Annotated[Weights, among(["left", "right"])] = Field({"left": 3, "right": 1})
    """Which side the wheel is on."""
    heading_deg: Annotated[Range, within(-360, 360)] = (0, 360)
    """Where the car points, clockwise from north."""
    belt: float = Field(0.9, ge=0, le=1)
    """The share of drivers who wear the belt."""
    hands: Annotated[Weights, among(HAND_PLACES)] = Field(
        {"wheel": 5, "gear_lever": 1, "dashboard": 1, "lap": 0.5, "free": 2.5}
    )
    """Where each hand goes; `free` is anywhere in reach. The hand by the door never takes the
    lever or the dashboard. A hand that cannot get to any listed place takes the wheel."""
    head_turn_deg: Annotated[Range, within(-60, 60)] = (-55, 55)
    """Positive is towards the passenger. Turns near the middle of the range are the commonest."""
    back_turn_deg: Annotated[Range, within(-25, 25)] = (-10, 10)
    """The same, for the back."""

    def check(self, config: "Config") -> None:
        people = config.people
        if people.age[0] < DRIVER_MIN_AGE:
            raise Conflict(("people", "age"), f"a driver must be at least {DRIVER_MIN_AGE}")
        low, high = DRIVER_HEIGHTS
        if people.height and not low <= people.height[0] <= people.height[1] <= high:
            raise Conflict(("people", "height"), f"a driver must be between {low} and {high} m")
