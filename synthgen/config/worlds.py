"""Which options the `world` section has, by its `kind`."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationInfo

from synthgen.config.cabin import CabinOptions
from synthgen.config.orchard import OrchardOptions
from synthgen.config.street import StreetOptions
from synthgen.config.values import Conflict, WorldOptions
from synthgen.errors import suggest

BUILT_IN: dict[str, type[WorldOptions]] = {
    "cabin": CabinOptions,
    "orchard": OrchardOptions,
    "street": StreetOptions,
}


def options_of(section: Any) -> type[WorldOptions]:
    entries = section.items() if isinstance(section, Mapping) else ()
    kind = next((str(value) for key, value in entries if str(key).lower() == "kind"), "cabin")
    if kind.lower() not in BUILT_IN:
        raise Conflict(("world", "kind"), f"{kind!r} is not known. {suggest(kind, BUILT_IN)}")
    return BUILT_IN[kind.lower()]


def read_world(section: Any, info: ValidationInfo) -> WorldOptions:
    if isinstance(section, WorldOptions):
        return section
    return options_of(section).model_validate(section, context=info.context)
