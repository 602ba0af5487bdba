"""Errors that are the user's to fix, shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

MISSING_LIBRARY = "cannot open shared object file"


class SynthgenError(Exception):
    """The message names the cause and, where there is one, the fix."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them when none is near."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Valid names: {', '.join(names)}."


def explain_import_failure(error: ImportError | str) -> str:
    if MISSING_LIBRARY not in str(error):
        return f"Blender cannot start: {error}"
    return (
        f"Blender cannot start: {error}\n"
        "It needs X and OpenGL libraries even without a screen. Install them with one of:\n"
        "  sudo apt install libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1\n"
        "  sudo dnf install libX11 libXrender libXfixes libXi libxkbcommon libSM mesa-libGL"
    )
