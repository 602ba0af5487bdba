"""Finds a world's code."""

from importlib import import_module
from types import ModuleType

from synthgen.config.values import WorldOptions


def world_module(options: WorldOptions) -> ModuleType:
    """It has `build(options, seed, supplies)`, and may have `prepare(config)` to check inputs."""
    return import_module(f"synthgen.worlds.{options.kind}.build")
