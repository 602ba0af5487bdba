"""The configs that come with synthgen."""

from importlib.resources import files
from pathlib import Path


def shipped_configs() -> dict[str, Path]:
    folder = Path(str(files("synthgen.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}
