"""Labelled synthetic images of people, rendered with headless Blender.

`Dataset` reads a dataset and `render` makes one. Each loads what it needs when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synthgen.dataset.objects import Object
    from synthgen.dataset.reader import Dataset
    from synthgen.dataset.shot import Shot
    from synthgen.dataset.view import View
    from synthgen.errors import SynthgenError
    from synthgen.farm.library import render

__all__ = ["Dataset", "Object", "Shot", "SynthgenError", "View", "render"]

_HOMES = {
    "Dataset": "dataset.reader",
    "Object": "dataset.objects",
    "Shot": "dataset.shot",
    "SynthgenError": "errors",
    "View": "dataset.view",
    "render": "farm.library",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
