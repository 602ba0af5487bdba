"""The `props` key: users' own things, written in the config or in a list that it names."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from synthgen.config.values import (
    FOLD_CASE,
    LISTED,
    ExistingPath,
    Options,
    Range,
    folded,
    locate,
    within,
)
from synthgen.config.yaml_text import read_yaml
from synthgen.errors import SynthgenError

Front = Literal["+x", "-x", "+y", "-y"]
MAX_PROPS = 1000


class PropOptions(Options):
    path: ExistingPath
    """A .glb, .gltf, .fbx, .obj or .blend file."""
    category: Annotated[str, FOLD_CASE] = Field("obstacle", alias="class")
    """Its label. A `car`, `van`, `truck` or `bus` joins a street's traffic."""
    size: float | None = Field(None, ge=0.01, le=100)
    """Its longest side in metres. By default the file is taken to be in metres."""
    front: Annotated[Front, FOLD_CASE] = "-y"
    """Which way it faces when Blender opens it."""
    count: Annotated[Range, within(0, 100)] = (1, 3)
    """How many of it a shot has."""


def _unfolded(entries: Any, info: ValidationInfo) -> Any:
    """A bare path is a model, or a YAML list of them."""
    if not isinstance(entries, list | tuple):
        return entries
    props: list[Any] = []
    for entry in entries:
        if not isinstance(entry, str | Path):
            props.append(entry)
        elif str(entry).lower().endswith((".yaml", ".yml")):
            props += listed_props(locate(entry, info.context))
        else:
            props.append({"path": entry})
    return props


def listed_props(file: Path) -> list[Any]:
    """The file's entries as written, but with their paths made absolute."""
    try:
        entries = read_yaml(file)[1] or []
    except SynthgenError as error:
        raise ValueError(str(error)) from None
    if not isinstance(entries, list) or not all("path" in folded(entry) for entry in entries):
        raise ValueError(
            f"{file} must be a list of entries such as `- {{path: bin.glb, class: bin}}`"
        )
    context = {"folder": file.parent}
    return [entry | {"path": locate(entry["path"], context)} for entry in map(folded, entries)]


Props = Annotated[
    tuple[PropOptions, ...], Field(max_length=MAX_PROPS), BeforeValidator(_unfolded), LISTED
]
