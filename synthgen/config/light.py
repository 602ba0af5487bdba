"""The `light` section."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from dateutil import parser
from pydantic import BeforeValidator, Field

from synthgen.config.values import ExistingPath, Options, Range, Weights, among, within

T = TypeVar("T", dt.date, dt.time)

CONDITIONS = ("sun", "overcast", "dusk", "night")
_FILLERS = dt.datetime(2001, 1, 1), dt.datetime(2002, 3, 3)


def _date(text: str) -> dt.date:
    month_first, day_first, refilled = (
        parser.parse(text, default=filler, dayfirst=first).date()
        for filler, first in ((_FILLERS[0], False), (_FILLERS[0], True), (_FILLERS[1], False))
    )
    if month_first != refilled:
        raise ValueError(f"{text!r} is not a whole date. Write it as 2024-06-21")
    if month_first != day_first and not text[:4].isdigit():
        raise ValueError(f"{text!r} could be {month_first} or {day_first}. Write one of those")
    if not 1800 <= month_first.year <= 2200:
        raise ValueError("the year must lie between 1800 and 2200")
    return month_first


def _time(text: str) -> dt.time:
    if text in ("24:00", "24:00:00"):
        return dt.time(23, 59, 59)
    moment, refilled = (parser.parse(text, default=filler) for filler in _FILLERS)
    if (
        moment.date() != _FILLERS[0].date()
        or refilled.date() != _FILLERS[1].date()
        or moment.tzinfo
    ):
        raise ValueError(f"{text!r} is not a plain time of day. Write it as 14:30")
    return moment.time()


def _span(read: Callable[[str], T], kind: str) -> BeforeValidator:
    def check(value: Any) -> tuple[T, T]:
        ends = value if isinstance(value, list | tuple) else [value, value]
        if len(ends) != 2:
            raise ValueError(f"expected one {kind} or [from, to]")
        try:
            first, last = (read(str(end).strip()) for end in ends)
        except (parser.ParserError, OverflowError) as error:
            raise ValueError(f"{value!r} is not a {kind}") from error
        if kind == "date" and first > last:
            raise ValueError(f"the range runs backwards: write [{last}, {first}]")
        return first, last

    check.__doc__ = f"{kind} or range"
    return BeforeValidator(check)


class LightOptions(Options):
    latitude: Annotated[Range, within(-90, 90)] = (25, 55)
    """Degrees north."""
    longitude: Annotated[Range, within(-180, 180)] = (-120, 140)
    """Degrees east."""
    date: Annotated[tuple[dt.date, dt.date], _span(_date, "date")] = (
        dt.date(2024, 1, 1),
        dt.date(2024, 12, 31),
    )
    """With the place and the time, it sets the sun."""
    time: Annotated[tuple[dt.time, dt.time], _span(_time, "time")] = (
        dt.time(0),
        dt.time(23, 59, 59),
    )
    """On the local clock. A range may run past midnight."""
    utc_offset_hours: float | None = Field(None, ge=-12, le=14)
    """Of the local clock. By default it is the longitude over 15, rounded."""
    night: float = Field(0.2, ge=0, le=1)
    """The share of shots with the sun more than 6° below the horizon. It has no effect where
    the place, date and time leave no choice."""
    condition: Annotated[Weights | None, among(CONDITIONS)] = None
    """Takes the place of `night` and `overcast`. At dusk the sun is within 6° of the horizon. It
    gives way where the place, date and time do not allow it."""
    overcast: Annotated[Range, within(0, 1)] = (0, 1)
    """0 is a clear sky, and 1 hides the sun."""
    backgrounds: ExistingPath | None = None
    """A picture or a folder of them (JPEG, PNG, WebP, HDR, EXR) to see through a cabin's windows.
    One twice as wide as high is a panorama. People in these pictures are not labelled."""
    exposure_bias_stops: Annotated[Range, within(-5, 5)] = (-0.3, 0.3)
    """Added to the automatic exposure."""
