"""The `world` section, for a user's own set."""

from typing import Annotated, Literal

from pydantic import Field

from synthgen.config.values import (
    FOLD_CASE,
    ExistingPath,
    Range,
    Weights,
    WorldOptions,
    among,
    within,
)

ACTIONS = ("stand", "walk", "run", "crouch", "sit", "lie", "pick")


class SetOptions(WorldOptions):
    kind: Annotated[Literal["set"], FOLD_CASE] = "set"
    """The kind of place."""
    model: ExistingPath
    """A .glb, .gltf, .fbx, .obj or .blend file of any place with a level floor."""
    size: float | None = Field(None, ge=2, le=500)
    """Its longest side in metres. By default the file is taken to be in metres."""
    classes: dict[str, Annotated[str, FOLD_CASE]] = Field({})
    """From objects' names, in which `*` stands for any text, to their classes. The first match
    counts. Other objects are `building`."""
    people: Annotated[Range, within(0, 100)] = (1, 4)
    """How many. Those who find no room are left out."""
    actions: Annotated[Weights, among(ACTIONS)] = Field(
        {"stand": 3, "walk": 5, "crouch": 1, "sit": 0.5, "pick": 1}
    )
    """What they do."""
    camera_height: Annotated[Range, within(0.2, 20)] = (1.2, 2.2)
    """Metres above the floor. The camera stands still, and stays under any ceiling."""
