"""The `world` section, for the orchard."""

from typing import Annotated, Literal

from synthgen.config.values import FOLD_CASE, WorldOptions


class OrchardOptions(WorldOptions):
    kind: Annotated[Literal["orchard"], FOLD_CASE] = "orchard"
    """The kind of place."""
