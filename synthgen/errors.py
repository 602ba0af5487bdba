"""Errors that are the user's to fix, shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class SynthgenError(Exception):
    """The message names the cause and, where there is one, the fix."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them when none is near."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Valid names: {', '.join(names)}."
