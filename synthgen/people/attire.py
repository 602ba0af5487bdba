"""What someone wears, as the rest of the person needs to know it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from synthgen.geometry.vectors import Array
from synthgen.people.body import Piece


@dataclass(frozen=True)
class Occasion:
    """What an outfit must suit. A driver sits, so carries no bag and wears no wide brim."""

    season: str  # one of config.people.SEASONS
    job: str  # "driver", "pedestrian" or "worker"
    outfit: str = "any"  # one of config.people.OUTFITS


@dataclass(frozen=True, eq=False)
class HatLine:
    """The plane of a hat's lower edge. Above it, hair stays within `room` of the scalp."""

    point: Array
    normal: Array  # towards the crown
    room: float = 0.008


@dataclass(frozen=True, eq=False)
class Attire:
    pieces: tuple[Piece, ...]
    covered: Array  # (19158,) bool; a skin triangle whose corners are all covered is left out
    hat_line: HatLine | None = None
    hides_hair: bool = False
    hides_beard: bool = False
    attributes: Mapping[str, Any] = field(default_factory=dict)
