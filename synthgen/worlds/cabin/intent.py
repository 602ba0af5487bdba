"""From an activity to what one person means to do: which hand, what to look at, what face."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from synthgen.config.values import draw, pick
from synthgen.geometry.vectors import Array
from synthgen.people.head.expressions import EXPRESSIONS, sample_expression
from synthgen.people.skeleton import SIDES
from synthgen.worlds.cabin.activities import Activity, Odds, Turns
from synthgen.worlds.cabin.props import Prop
from synthgen.worlds.car.fit import Landmarks, Seat

_INNER_HAND_ONLY = ("gear_lever", "dashboard")
_SHUT = {"eyeBlinkLeft": 1.0, "eyeBlinkRight": 1.0}
# Set by eye.
_FACES = EXPRESSIONS | {
    "sip": {"jawOpen": 0.1, "mouthFunnel": 0.45},
    "bite": {"jawOpen": 0.45, "mouthUpperUpLeft": 0.3, "mouthUpperUpRight": 0.3},
    "asleep": _SHUT | {"jawOpen": 0.06},
    "unconscious": _SHUT | {"jawOpen": 0.22},
}
# From the eyes, between two corners.
_OUTSIDE = {
    "road": ((-2.5, 20, -1.2), (2.5, 20, 0.2)),
    "left_window": ((-10, 1, -0.8), (-10, 4, 0)),
    "right_window": ((10, 1, -0.8), (10, 4, 0)),
}


@dataclass(frozen=True, eq=False)
class Intent:
    """What stays the same while a pose is drawn again."""

    activity: Activity
    busy_side: str
    prop: Prop | None  # in the hand on that side
    places: Mapping[str, tuple[str, ...]]  # that each hand will try, in order
    look: str | None
    expression: str
    face: Mapping[str, float]

    def is_busy(self, side: str) -> bool:
        return side == self.busy_side and bool(self.activity.busy or self.prop)


def sample_busy_side(rng: np.random.Generator, activity: Activity, seat: Seat) -> str:
    sign = seat.inward if rng.random() < activity.inner_hand else -seat.inward
    return "right" if sign > 0 else "left"


def sample_intent(
    rng: np.random.Generator,
    activity: Activity,
    seat: Seat,
    marks: Landmarks,
    busy_side: str,
    prop: Prop | None,
) -> Intent:
    home = "wheel" if seat.name == "driver" else "lap"
    places = {}
    for side, sign in SIDES.items():
        odds = (activity.idle or {}).items()
        allowed = {p: w for p, w in odds if sign == seat.inward or p not in _INNER_HAND_ONLY}
        if marks.gear_knob is None:
            allowed.pop("gear_lever", None)
        places[side] = (*in_drawn_order(rng, allowed), home, *["free"] * (home == "lap"))
    busy = activity.busy or (prop and prop.used_at)
    if busy and rng.random() < activity.busy_share:
        places[busy_side] = (busy,)
    known = {*_OUTSIDE, "bend", "occupant", "held_object", *marks.sights}
    looks = {name: odds for name, odds in activity.looks.items() if name in known}
    look = pick(rng, looks) if looks else None
    if activity.faces is None:
        return Intent(activity, busy_side, prop, places, look, *sample_expression(rng))
    expression = pick(rng, activity.faces)
    return Intent(activity, busy_side, prop, places, look, expression, _FACES[expression])


def in_drawn_order(rng: np.random.Generator, odds: Odds) -> list[str]:
    """All the names; the likelier a name, the earlier it tends to come."""
    left, order = dict(odds), []
    while left:
        order.append(pick(rng, left))
        del left[order[-1]]
    return order


def sample_turns(rng: np.random.Generator, turns_deg: Turns, seat: Seat) -> Array:
    """(flexion, lean, turn) with the signs of `angles.trunk`. Mid-range is the commonest."""
    low, high = np.radians(turns_deg).T
    return (low + rng.beta(2, 2, 3) * (high - low)) * towards_middle(seat)


def towards_middle(seat: Seat) -> Array:
    """The signs that flex forwards, and lean and turn towards the middle of the car."""
    return np.array([1, seat.inward, -seat.inward])


def sample_steering(rng: np.random.Generator, activity: Activity) -> float:
    return float(np.radians(draw(rng, activity.steering_deg)) * rng.choice([-1, 1]))


def outside(rng: np.random.Generator, look: str, steering: float) -> Array:
    """From the eyes to something out of a window. A `bend` is the way the wheel is turned."""
    if look == "bend":
        return outside(rng, "road", 0) * [0.3, 1, 1] - [6 * steering, 0, 0]
    low, high = np.array(_OUTSIDE[look])
    return low + rng.random(3) * (high - low)
