"""Words for what is wrong with a config."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

from synthgen.config.schema import Config
from synthgen.config.values import Conflict, Options, folded
from synthgen.config.worlds import options_of
from synthgen.errors import suggest

Keys = tuple[str | int, ...]


def place_of(mistake: Mapping[str, Any]) -> Keys:
    return getattr(mistake.get("ctx", {}).get("error"), "keys", mistake["loc"])


@dataclass(frozen=True)
class Explainer:
    """For settings as written, whose kind of world decides which keys there are."""

    settings: Any
    context: Any

    def explain(self, mistake: Mapping[str, Any]) -> str:
        kind, at, given = mistake["type"], mistake["loc"], mistake["input"]
        if kind == "extra_forbidden":
            return f"no such key. {self._suggest_key(at)}"
        if kind == "literal_error":
            names = mistake["ctx"]["expected"].replace("'", "").replace(" or", ",").split(", ")
            return f"{given!r:.80} is not known. {suggest(str(given), names)}"
        if kind == "model_type":
            valid = ", ".join(self.keys_under(at))
            return f"expected keys under it, not {given!r:.80}. Valid keys: {valid}."
        if kind == "value_error":
            message = str(mistake["ctx"]["error"])
            return message if message.endswith((".", "?")) else f"{message}."
        if given is None:
            return "has no value. Give one, or remove the key."
        if kind == "missing":
            return "is missing."
        problem = mistake["msg"].removeprefix("Input ").replace("a valid tuple", "a list in [ ]")
        return f"{problem.replace('Tuple', 'the list')}; it is {given!r:.80}."

    def keys_under(self, at: Keys) -> list[str]:
        section: Any = Config
        if at[:1] == ("world",):
            with suppress(Conflict):
                section, at = options_of(folded(self.settings).get("world"), self.context), at[1:]
        for key in at:
            if key in section.model_fields:
                section = section_in(section.model_fields[key].annotation)
            if section is None:
                return []
        return list(section.model_fields)

    def _suggest_key(self, at: Keys) -> str:
        """Also finds a right name in the wrong section."""
        homes = [
            f"{section}.{at[-1]}"
            for section in Config.model_fields
            if at[-1] in self.keys_under((section,))
        ] + [str(at[-1])] * (at[-1] in Config.model_fields)
        if homes:
            return f"Did you mean {homes[0]!r}?"
        return suggest(str(at[-1]), self.keys_under(at[:-1]))


def section_in(annotation: Any) -> type[Options] | None:
    if isinstance(annotation, type) and issubclass(annotation, Options):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)
