"""The list of outside assets."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml


@dataclass(frozen=True)
class Asset:
    """One file, from either a pip requirement or a URL."""

    name: str
    description: str
    licence: str
    credit: str
    file: str
    sha256: str
    size_mb: int
    pip: str | None = None
    url: str | None = None
    optional: bool = False  # no shipped config needs it


@cache
def manifest() -> dict[str, Asset]:
    entries = sorted(files("synthgen.assets_manifest").iterdir(), key=lambda entry: entry.name)
    assets = [
        Asset(entry.name.removesuffix(".yaml"), **yaml.safe_load(entry.read_bytes()))
        for entry in entries
        if entry.name.endswith(".yaml")
    ]
    return {asset.name: asset for asset in assets}
