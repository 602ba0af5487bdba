"""The `people` section."""

from typing import Annotated

from pydantic import Field

from synthgen.config.values import Options, Range, Weights, among, within

ANCESTRIES = ("african", "asian", "european")


class PeopleOptions(Options):
    pool: int = Field(100, ge=1, le=10_000_000)
    """How many different people there are. Each belongs to one split."""
    age: Annotated[Range, within(2, 90)] = (18, 80)
    """Years."""
    sex: Annotated[Weights, among(["female", "male"])] = Field({"female": 1, "male": 1})
    """Which body the shapes start from."""
    ancestry: Annotated[Weights, among(ANCESTRIES)] = Field(dict.fromkeys(ANCESTRIES, 1.0))
    """The main one of MakeHuman's three ancestries. The other listed ones are blended in."""
    height: Annotated[Range | None, within(0.8, 2.1)] = None
    """Metres. By default it follows growth charts for the person's age and sex."""
    weight: Annotated[Range, within(0, 1)] = (0.15, 0.85)
    """Body fat: 0 is very thin, 0.5 average and 1 obese."""
    muscle: Annotated[Range, within(0, 1)] = (0.25, 0.75)
    """0 is frail and 1 is a bodybuilder."""
    face: Annotated[Range, within(0, 1)] = (0.4, 0.8)
    """How far the face's features stray from the average."""
