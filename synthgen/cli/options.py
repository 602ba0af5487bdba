"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path

import click

from synthgen.config.shipped import shipped_configs


def takes_config(command: Callable[..., None]) -> Callable[..., None]:
    names = ", ".join(shipped_configs())
    config = click.option(
        "--config",
        "name",
        required=True,
        metavar="NAME|FILE",
        help=f"A YAML file, or one of: {names}.",
    )
    overrides = click.option(
        "--set",
        "overrides",
        multiple=True,
        metavar="KEY=YAML",
        help="Replace one value, such as camera.resolution=[320,240]. May be repeated.",
    )
    return config(overrides(command))


DATASET = click.Path(exists=True, file_okay=False, path_type=Path)
