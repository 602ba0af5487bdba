"""What people do in a car. Every number was chosen by eye."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from synthgen.config.cabin import CabinOptions
from synthgen.config.values import Range

# Degrees of flexion, lean and turn. The last two are positive towards the middle of the car.
Turns: TypeAlias = tuple[Range, Range, Range]
Odds: TypeAlias = Mapping[str, float]

_AT_EASE: Turns = ((-3, 6), (-4, 5), (-4, 4))
_LEVEL: Turns = ((-4, 5), (-5, 5), (-5, 5))
_CALM = {"neutral": 8, "smile": 1, "frown": 0.5, "squint": 0.5}
_CHATTY = {"talk": 6, "smile": 1.5, "laugh": 1}
_GLANCES = {
    "road": 10, "rear_view_mirror": 2, "left_mirror": 1.5, "right_mirror": 1.5, "instruments": 1.5,
    "centre_screen": 1, "left_window": 0.7, "right_window": 0.7,
}  # fmt: skip


@dataclass(frozen=True)
class Activity:
    name: str
    # The busy hand's place. With a prop and no place, it goes where that prop is used.
    busy: str | None = None
    busy_share: float = 1.0  # how often a hand is busy at all
    prop: str | None = None  # phone, drink, food or toiletry
    inner_hand: float = 0.65  # how often the busy one is the hand away from the door
    idle: Odds | None = None  # places for the other hands; by default the wheel, or the lap
    # What the eyes go to. With none, they wander and the head's turns alone decide.
    looks: Odds = field(default_factory=lambda: {"road": 1})
    faces: Odds | None = field(default_factory=lambda: _CALM)  # None for any expression
    back: Turns = _AT_EASE
    head: Turns = _LEVEL  # on top of what looking takes
    steering_deg: Range = (0, 0)  # either way
    feet_up: bool = False
    needs_mouth: bool = False
    is_unusual: bool = False
    # In a video:
    move_time: Range = (0.7, 1.1)
    hold_time: Range = (1.5, 3.5)
    jaw_hz: float = 0.0


_DRIVING = Activity(
    "driving",
    idle={"wheel": 10, "gear_lever": 1, "lap": 1},
    looks=_GLANCES,
    steering_deg=(0, 6),
    move_time=(0.5, 0.9),
    hold_time=(0.6, 1.6),
)
_SITTING = Activity(
    "sitting",
    idle={"lap": 1},
    looks={"road": 3, "left_window": 1, "right_window": 1},
)
_SIDEWAYS = {"road": 5, "left_window": 1, "right_window": 1}

ACTIVITIES = {
    activity.name: activity
    for activity in (
        _DRIVING,
        _SITTING,
        Activity(
            "steering",
            idle={"wheel": 1},
            looks={"bend": 1},
            steering_deg=(20, 58),
            move_time=(0.9, 1.4),
            hold_time=(0.8, 2),
        ),
        Activity("phoning", "ear", prop="phone", faces=_CHATTY, hold_time=(4, 9), jaw_hz=3.5),
        Activity(
            "texting",
            "reading",
            prop="phone",
            looks={"held_object": 1},
            head=((14, 28), (-5, 5), (-4, 14)),
        ),
        Activity(
            "drinking",
            prop="drink",
            faces={"sip": 1},
            head=((-16, -5), (-3, 3), (-4, 4)),
            needs_mouth=True,
            hold_time=(1.2, 2.5),
        ),
        Activity(
            "eating",
            prop="food",
            faces={"bite": 1},
            needs_mouth=True,
            hold_time=(0.8, 1.5),
            jaw_hz=1.2,
        ),
        Activity("using_screen", "screen", inner_hand=1, looks={"centre_screen": 1}),
        Activity(
            "reaching_behind",
            "behind",
            inner_hand=1,
            looks={},
            back=((0, 12), (10, 22), (30, 44)),
            head=((0, 15), (-5, 5), (45, 60)),
            is_unusual=True,
            move_time=(1.1, 1.6),
        ),
        Activity(
            "talking",
            "gesture",
            busy_share=0.75,
            looks={"occupant": 1},
            faces=_CHATTY,
            back=((0, 8), (0, 6), (4, 14)),
            jaw_hz=3.5,
        ),
        Activity(
            "grooming",
            prop="toiletry",
            looks={"rear_view_mirror": 3, "road": 1},
            needs_mouth=True,
            hold_time=(2, 5),
        ),
        Activity(
            "yawning",
            "over_mouth",
            busy_share=0.5,
            faces={"yawn": 1},
            head=((-18, -6), (-6, 6), (-6, 6)),
            needs_mouth=True,
        ),
        Activity(
            "dozing",
            looks={},
            faces={"asleep": 1},
            head=((-4, 32), (-34, 34), (-15, 15)),
            move_time=(1.6, 2.6),
            hold_time=(3, 8),
        ),
        Activity(
            "slumped",
            idle={"lap": 1},
            looks={},
            faces={"unconscious": 1},
            back=((14, 36), (18, 33), (-5, 12)),
            head=((35, 60), (15, 35), (-5, 20)),
            is_unusual=True,
            move_time=(1.5, 2.2),
            hold_time=(30, 60),
        ),
        replace(_SITTING, name="feet_on_dashboard", looks=_SIDEWAYS, feet_up=True, is_unusual=True),
    )
}


def activity_named(name: str, options: CabinOptions) -> Activity:
    if name != "random":
        return ACTIVITIES[name]
    return Activity(
        name,
        idle=options.hands,
        looks={},
        faces=None,
        back=(*_AT_EASE[:2], options.back_turn_deg),
        head=((-12, 18), (-9, 9), options.head_turn_deg),
    )


def resting(seat: str) -> Activity:
    """What someone in that seat does between other things, with both hands at home."""
    if seat == "driver":
        return replace(_DRIVING, idle={"wheel": 1}, looks={"road": 1}, steering_deg=(0, 0))
    return replace(_SITTING, looks={"road": 1})
