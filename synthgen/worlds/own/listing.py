"""The YAML list of a user's props."""

import os
from pathlib import Path
from typing import Any

import yaml

from synthgen.config.props import PropOptions, listed_props
from synthgen.errors import SynthgenError
from synthgen.worlds.own.props import Prop, load_prop


def read_listing(listing: Path) -> list[Any]:
    try:
        return listed_props(listing.absolute())
    except ValueError as error:
        raise SynthgenError(str(error)) from None


def add_prop(listing: Path, file: Path, settings: dict[str, Any]) -> Prop:
    """Appends a line, so that the list keeps its comments."""
    if listing.suffix.lower() not in (".yaml", ".yml"):
        raise SynthgenError(f"{listing} must end in .yaml.")
    settings = {key: value for key, value in settings.items() if value is not None}
    prop = load_prop(PropOptions.model_validate({"path": file, **settings}))
    before = listing.read_bytes() if listing.exists() else b""
    if before and any(file.samefile(entry["path"]) for entry in read_listing(listing)):
        raise SynthgenError(f"{listing} already has {file}. Edit its line there.")
    path = Path(os.path.relpath(file.resolve(), listing.resolve().parent)).as_posix()
    line = yaml.safe_dump(
        [{"path": path, **settings}],
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=1000,
    )
    after = b"\n".join([*before.splitlines(), line.encode()])
    try:
        yaml.safe_load(after)
    except yaml.YAMLError:
        raise SynthgenError(
            f"No line can be appended to {listing}. Add this by hand:\n{line}"
        ) from None
    listing.write_bytes(after)
    return prop
