"""From a file and `--set` overrides to a valid Config, or to a message that says what is wrong."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from synthgen.config.matrix import combinations
from synthgen.config.mistakes import Explainer, Keys, place_of
from synthgen.config.own_world import OwnWorld
from synthgen.config.schema import Config
from synthgen.config.shipped import shipped_configs
from synthgen.config.values import replaced
from synthgen.config.yaml_text import CommandLineLoader, FileLoader, line_of, parse_yaml, read_yaml
from synthgen.errors import SynthgenError, suggest

_MAX_MISTAKES_SHOWN = 10


def find_config(name: str | Path) -> Path:
    """A file of that name, or else the shipped config."""
    path, shipped = Path(name), shipped_configs()
    if path.exists() and not path.is_dir():
        return path
    if str(name).lower() in shipped:
        return shipped[str(name).lower()]
    raise SynthgenError(
        f"{name} is neither a file nor a shipped config. {suggest(str(name), shipped)}"
    )


def load_config(name: str | Path, overrides: Sequence[str] = ()) -> Config:
    """Each override is KEY=YAML, where KEY may be dotted; it replaces that value whole."""
    path = find_config(name)
    text, settings = read_yaml(path)
    if not isinstance(settings, dict | None):
        raise SynthgenError(
            f"{path}: a config is a list of `key: value` lines, such as `shots: 10`."
        )
    context, overridden = {"folder": path.absolute().parent}, []
    for override in overrides:
        keys, settings = _override(override, Explainer(settings, context))
        overridden.append(keys)
    explainer = Explainer(settings, context)

    def source(at: Keys) -> str:
        if at and any(keys[: len(at)] == at[: len(keys)] for keys in overridden):
            return f"{path} with --set"
        line = line_of(yaml.compose(text, FileLoader), at)
        return f"{path}:{line}" if line else str(path)

    def checked(validate: Callable[[], Config], factor: Keys = ()) -> Config:
        try:
            return validate()
        except ValidationError as invalid:
            messages = []
            for mistake in invalid.errors()[:_MAX_MISTAKES_SHOWN]:
                at = place_of(mistake)
                words = source(factor or at), *factor[:1], ".".join(map(str, at))
                messages.append(
                    ": ".join(map(str, [*filter(None, words), explainer.explain(mistake)]))
                )
            raise SynthgenError("\n".join(messages)) from None

    config = checked(partial(Config.model_validate, settings, context=context))
    for factors in combinations(config.matrix):
        varied = checked(partial(config.varied, factors), ("matrix",))
        options = varied.world.options if isinstance(varied.world, OwnWorld) else None
        for key in factors:
            if options and isinstance(getattr(options, key.removeprefix("world."), None), Path):
                place = source(("matrix",))
                raise SynthgenError(f"{place}: matrix: {key} is a file, so it cannot vary.")
    return config


def _override(override: str, known: Explainer) -> tuple[Keys, Any]:
    """Its keys, and the settings that it leaves."""
    key, equals, value = override.partition("=")
    keys = tuple(key.strip().lower().split("."))
    if not equals or not all(keys):
        raise SynthgenError(f"--set {override}: write KEY=VALUE, such as --set shots=10.")
    for depth in range(1, len(keys)):
        if keys[depth - 1] in known.keys_under(keys[: depth - 1]) and not known.keys_under(
            keys[:depth]
        ):
            whole = ".".join(keys[:depth])
            raise SynthgenError(
                f"--set {key}: {whole} is set whole, as in --set '{whole}={{...}}'."
            )
    return keys, replaced(
        known.settings, keys, parse_yaml(value, CommandLineLoader, f"--set {key}")
    )
