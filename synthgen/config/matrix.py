"""The `matrix` key: factors that shots cross evenly instead of drawing them."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any

from pydantic import BeforeValidator

from synthgen.config.values import folded

_MAX_LEVELS, _MAX_CELLS = 100, 2000
_SECTIONS = ("world", "people", "light", "camera", "lidar")
# These name files or decide who is in which split, so they hold for a whole dataset.
_FIXED = (
    "world.kind", "world.own_car", "world.model", "people.pool", "people.packs",
    "people.models", "people.models_share", "people.motions", "light.backgrounds",
    "camera.calibration",
)  # fmt: skip


def _factors(value: Any) -> dict[str, tuple[Any, ...]]:
    if not isinstance(value, dict | None):
        raise ValueError(
            "expected keys with lists of values, such as light.condition: [sun, night]"
        )
    factors = folded(value)
    for key, levels in factors.items():
        if key.count(".") != 1 or key.split(".")[0] not in _SECTIONS:
            raise ValueError(f"{key!r} must be SECTION.KEY, in one of {', '.join(_SECTIONS)}")
        if key in _FIXED:
            raise ValueError(f"{key} cannot differ between shots")
        if not isinstance(levels, list | tuple) or not 1 <= len(levels) <= _MAX_LEVELS:
            raise ValueError(f"{key} needs a list of 1 to {_MAX_LEVELS} values in [ ]")
    for section in _SECTIONS:
        if math.prod(len(v) for key, v in factors.items() if key.startswith(section)) > _MAX_CELLS:
            raise ValueError(f"the keys of {section} may have at most {_MAX_CELLS:,} combinations")
    return {key: tuple(factors[key]) for key in sorted(factors)}


def combinations(matrix: dict[str, tuple[Any, ...]], *sections: str) -> Iterator[dict[str, Any]]:
    """Every one of each section's keys, while the other sections keep their first values."""
    first = {key: levels[0] for key, levels in matrix.items()}
    for section in sections or _SECTIONS:
        keys = [key for key in matrix if key.startswith(section)]
        if keys or sections:
            for levels in product(*(matrix[key] for key in keys)):
                yield first | dict(zip(keys, levels))


Matrix = Annotated[dict[str, tuple[Any, ...]], BeforeValidator(_factors)]
