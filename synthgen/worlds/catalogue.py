"""Finds a world's code."""

from importlib import import_module
from types import ModuleType

from synthgen.config.own_world import OwnWorld
from synthgen.config.values import WorldOptions


def find_world(section: WorldOptions) -> tuple[ModuleType, WorldOptions]:
    """The module and its options.

    It has `build(options, seed, supplies)`, and may have `prepare(config)`, which checks its
    inputs before the first frame and may return a digest of them.
    """
    if isinstance(section, OwnWorld):
        return section.module, section.options
    return import_module(f"synthgen.worlds.{section.kind}.build"), section
