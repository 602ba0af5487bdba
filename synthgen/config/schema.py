"""The whole config. Nothing here imports numpy, so that a mistake is reported at once."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from synthgen.config.cabin import DRIVER_HEIGHTS, DRIVER_MIN_AGE, CabinOptions
from synthgen.config.light import LightOptions
from synthgen.config.people import PeopleOptions
from synthgen.config.values import FOLD_CASE, Options, Range, Weights, among, within

Side = Annotated[int, Field(ge=8, le=8192)]


class Conflict(ValueError):
    """A value that is valid alone, but not beside the others."""

    def __init__(self, keys: tuple[str, ...], problem: str) -> None:
        super().__init__(problem)
        self.keys = keys


def _usable_as_folders(splits: Weights) -> Weights:
    if len(splits) > 100:
        raise ValueError("there may be at most 100 splits")
    for name in splits:
        if not re.fullmatch(r"\w[\w-]{0,63}", name):
            raise ValueError(f"{name!r} must be at most 64 letters, digits, '_' or '-'")
    return splits


class CameraOptions(Options):
    resolution: tuple[Side, Side] = (640, 480)
    """Width and height in pixels, 8 to 8192. The horizontal field of view stays as it is."""
    fov_deg: Annotated[Range, within(10, 150)] = (66, 74)
    """The horizontal field of view."""
    shift: float = Field(0.04, ge=0, le=0.15)
    """The most that a shot's camera is moved from its mount along each axis, in metres."""
    tilt_deg: float = Field(2.5, ge=0, le=20)
    """The most that it is turned about each axis."""
    sensor: Annotated[Literal["ideal"], FOLD_CASE] = "ideal"
    """`ideal` adds no noise, blur or vignetting."""


class RenderOptions(Options):
    quality: Annotated[Literal["draft", "standard", "high", "reference"], FOLD_CASE] = "standard"
    """`reference` is converged. Labels are the same at every quality."""


class Config(Options):
    seed: int = Field(0, ge=0, le=2**64 - 1)
    """The same seed gives the same dataset."""
    shots: int = Field(10, ge=1, le=1_000_000)
    """Configurations of person, car, light and camera. Raise it to extend a dataset."""
    frames: int = Field(1, ge=1, le=10_000)
    """Poses in each shot."""
    splits: Annotated[Weights, among(None), AfterValidator(_usable_as_folders)] = Field(
        {"train": 9, "test": 1}
    )
    """Each split's share of the shots and of the people. No person is in two splits."""
    export: Annotated[
        tuple[Annotated[Literal["coco"], FOLD_CASE], ...],
        BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    ] = ("coco",)
    """The formats to write when rendering ends."""
    image_format: Annotated[Literal["jpg", "png"], FOLD_CASE] = "jpg"
    """JPEG is written at quality 95."""
    world: CabinOptions = Field(default_factory=CabinOptions)
    people: PeopleOptions = Field(default_factory=PeopleOptions)
    light: LightOptions = Field(default_factory=LightOptions)
    camera: CameraOptions = Field(default_factory=CameraOptions)
    render: RenderOptions = Field(default_factory=RenderOptions)

    @model_validator(mode="after")
    def _people_fit(self) -> Self:
        if self.people.identities < len(self.splits):
            raise Conflict(
                ("splits",),
                f"{len(self.splits)} splits share no person, and there are only "
                f"{self.people.identities} people. Add people, or set splits to {{train: 1}}",
            )
        if self.people.age[0] < DRIVER_MIN_AGE:
            raise Conflict(("people", "age"), f"a driver must be at least {DRIVER_MIN_AGE}")
        low, high = DRIVER_HEIGHTS
        if self.people.height and not low <= self.people.height[0] <= self.people.height[1] <= high:
            raise Conflict(("people", "height"), f"a driver must be between {low} and {high} m")
        return self
