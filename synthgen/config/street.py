"""The `world` section, for the street."""

from typing import Annotated, Literal

from synthgen.config.values import FOLD_CASE, WorldOptions


class StreetOptions(WorldOptions):
    kind: Annotated[Literal["street"], FOLD_CASE] = "street"
    """The kind of place."""
