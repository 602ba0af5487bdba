"""From a file and `--set` overrides to a valid Config, or to a message that says what is wrong."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from synthgen.config.schema import Config
from synthgen.config.shipped import shipped_configs
from synthgen.config.values import Conflict, Options
from synthgen.config.worlds import options_of
from synthgen.config.yaml_text import CommandLineLoader, FileLoader, line_of
from synthgen.errors import SynthgenError, suggest

MAX_FILE_BYTES = 1_000_000
_MAX_MISTAKES_SHOWN = 10

Keys = tuple[str | int, ...]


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
    with path.open("rb") as file:
        text = file.read(MAX_FILE_BYTES + 1)
    if len(text) > MAX_FILE_BYTES:
        raise SynthgenError(
            f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes for a config."
        )
    settings = _parse(text, FileLoader, str(path))
    if not isinstance(settings, dict | None):
        raise SynthgenError(
            f"{path}: a config is a list of `key: value` lines, such as `shots: 10`."
        )
    overridden = []
    for override in overrides:
        key, equals, value = override.partition("=")
        keys = tuple(key.strip().lower().split("."))
        if not equals or not all(keys):
            raise SynthgenError(f"--set {override}: write KEY=VALUE, such as --set shots=10.")
        if (
            len(keys) > 1
            and keys[-2] in _keys_under(keys[:-2], settings)
            and not _keys_under(keys[:-1], settings)
        ):
            whole = ".".join(keys[:-1])
            raise SynthgenError(
                f"--set {key}: {whole} is set whole, as in --set '{whole}={{...}}'."
            )
        settings = _replaced(settings, keys, _parse(value, CommandLineLoader, f"--set {key}"))
        overridden.append(keys)
    try:
        return Config.model_validate(settings, context={"folder": path.parent})
    except ValidationError as invalid:
        document = yaml.compose(text, FileLoader)
        messages = []
        for mistake in invalid.errors()[:_MAX_MISTAKES_SHOWN]:
            at = getattr(mistake.get("ctx", {}).get("error"), "keys", mistake["loc"])
            line = line_of(document, at)
            was_set = at and any(keys[: len(at)] == at[: len(keys)] for keys in overridden)
            source = f"{path} with --set" if was_set else f"{path}:{line}" if line else str(path)
            messages.append(
                ": ".join(
                    filter(None, [source, ".".join(map(str, at)), _explain(mistake, settings)])
                )
            )
        raise SynthgenError("\n".join(messages)) from None


def _parse(text: str | bytes, loader: type[FileLoader], source: str) -> Any:
    try:
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise SynthgenError(
            f"{source}{line}: {', '.join(filter(None, [error.context, error.problem]))}."
        ) from None
    except yaml.reader.ReaderError as error:
        raise SynthgenError(
            f"{source}: not UTF-8 text ({error.reason} at byte {error.position})."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SynthgenError(f"{source}: cannot be read: {error}.") from None


def _replaced(section: Any, keys: tuple[str, ...], value: Any) -> Any:
    if not keys:
        return value
    entries = _folded(section)
    return entries | {keys[0]: _replaced(entries.get(keys[0]), keys[1:], value)}


def _folded(section: Any) -> dict[str, Any]:
    return {str(k).lower(): v for k, v in section.items()} if isinstance(section, dict) else {}


def _explain(mistake: Mapping[str, Any], settings: Any) -> str:
    kind, at, given = mistake["type"], mistake["loc"], mistake["input"]
    if kind == "extra_forbidden":
        return f"no such key. {_suggest_key(at, settings)}"
    if kind == "literal_error":
        names = mistake["ctx"]["expected"].replace("'", "").replace(" or", ",").split(", ")
        return f"{given!r:.80} is not known. {suggest(str(given), names)}"
    if kind == "model_type":
        return f"expected keys under it, not {given!r:.80}. Valid keys: {', '.join(_keys_under(at, settings))}."
    if kind == "value_error":
        message = str(mistake["ctx"]["error"])
        return message if message.endswith((".", "?")) else f"{message}."
    if given is None:
        return "has no value. Give one, or remove the key."
    if kind == "missing":
        return "is missing."
    problem = mistake["msg"].removeprefix("Input ").replace("a valid tuple", "a list in [ ]")
    return f"{problem.replace('Tuple', 'the list')}; it is {given!r:.80}."


def _suggest_key(at: Keys, settings: Any) -> str:
    """Also finds a right name in the wrong section."""
    homes = [
        f"{section}.{at[-1]}"
        for section in Config.model_fields
        if at[-1] in _keys_under((section,), settings)
    ] + [str(at[-1])] * (at[-1] in Config.model_fields)
    return (
        f"Did you mean {homes[0]!r}?"
        if homes
        else suggest(str(at[-1]), _keys_under(at[:-1], settings))
    )


def _keys_under(at: Keys, settings: Any) -> list[str]:
    section: Any = Config
    if at[:1] == ("world",):
        with suppress(Conflict):
            section, at = options_of(_folded(settings).get("world")), at[1:]
    for key in at:
        if key in section.model_fields:
            section = _section_in(section.model_fields[key].annotation)
        if section is None:
            return []
    return list(section.model_fields)


def _section_in(annotation: Any) -> type[Options] | None:
    if isinstance(annotation, type) and issubclass(annotation, Options):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)
