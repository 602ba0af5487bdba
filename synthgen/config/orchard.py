"""The `world` section, for the orchard."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from synthgen.config.values import FOLD_CASE, Conflict, Range, Weights, WorldOptions, among, within

if TYPE_CHECKING:
    from synthgen.config.schema import Config

CROPS = {"apple": 1.0, "orange": 2.0, "trellised_apple": 1.0}
SEASONS = {"autumn": 3.0, "spring": 2.0, "summer": 3.0, "winter": 1.0}
SCENARIOS = {
    "in_tree": 3.0,
    "at_edge": 1.0,
    "at_centre": 0.5,
    "in_gap": 1.0,
    "walking_away": 1.0,
    "approaching_edge": 1.0,
    "approaching_centre": 0.5,
    "crossing": 1.0,
    "stepping_out": 1.5,
    "getting_up": 1.0,
    "row_turn": 1.0,
    "lying": 1.5,
    "falling": 1.0,
    "on_ladder": 1.0,
    "empty": 1.5,
}
POSTURES = {"crouching": 2.0, "picking": 1.0, "standing": 2.0}
OCCLUSIONS = ("clear", "partial", "heavy")
LONGEST_VIDEO = 60  # seconds


class OrchardOptions(WorldOptions):
    kind: Annotated[Literal["orchard"], FOLD_CASE] = "orchard"
    """The kind of place."""
    crop: Annotated[Weights, among(CROPS)] = Field(CROPS)
    """It also picks the rig: 2.5 m high and 22° down among apples, 3 m and 29° among oranges."""
    season: Annotated[Weights, among(SEASONS)] = Field(SEASONS)
    """Of the trees and the grass. It is drawn apart from `light.date`."""
    grass_height: Annotated[Range, within(0.05, 1)] = (0.06, 0.7)
    """Metres, between the rows. Short grass is the commonest, and weeds stand above it."""
    scenario: Annotated[Weights, among(SCENARIOS)] = Field(SCENARIOS)
    """What the shot's one person does. `empty` has nobody."""
    posture: Annotated[Weights, among(POSTURES)] = Field(POSTURES)
    """In the scenarios `in_tree`, `at_edge`, `at_centre` and `in_gap`."""
    occlusion: Annotated[Weights | None, among(OCCLUSIONS)] = None
    """How hidden the person is to be, in each still or as a video opens; by default as it falls.
    Where the scenario allows no such cover, the nearest to it is taken."""
    distance: Annotated[Range, within(5, 30)] = (5.5, 19)
    """Metres along the way from the camera to the person, in each still or as a video opens.
    Someone approaching starts at least 7.5 m away, and `row_turn` keeps to it only roughly."""
    speed: Annotated[Range, within(0, 4)] = (0.8, 2.2)
    """The tractor's, in metres a second. It brakes to a halt short of the person."""
    bonnet: float = Field(0.5, ge=0, le=1)
    """The share of shots with the cameras on the cab and the bonnet in view. The rest have them
    on a mast at the tractor's nose."""
    air: Annotated[Weights, among(["clear", "dust", "haze"])] = Field(
        {"clear": 8, "dust": 1, "haze": 1}
    )
    """Haze and dust veil the picture and change no label."""
    visibility: Annotated[Range, within(10, 10_000)] = (200, 1200)
    """Metres, in haze or dust."""
    heading_deg: Annotated[Range, within(-360, 360)] = (0, 360)
    """Which way the tractor sets out along the rows, clockwise from north."""

    def check(self, config: "Config") -> None:
        if config.frame_rate and config.frames > LONGEST_VIDEO * config.frame_rate:
            raise Conflict(
                ("frames",),
                f"an orchard video lasts at most {LONGEST_VIDEO} s, which is "
                f"{int(LONGEST_VIDEO * config.frame_rate)} frames at this rate. Add shots instead",
            )
