"""The config's reference page, written from the schema: `python -m synthgen.config.reference`."""

from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from synthgen.config.mistakes import section_in
from synthgen.config.schema import Config
from synthgen.config.worlds import BUILT_IN

_INTRODUCTION = """\
# Config reference

A config is a YAML file in which every key is optional. `synthgen init driver` copies a commented
one to start from. `--set KEY=YAML` replaces one value whole, and may be repeated:

```sh
synthgen render --config driver --set shots=100 --set 'world.car=[suv, van]'
```

| A value that takes | Is written as |
|---|---|
| a number or range | `30`, or `[18, 80]` to draw evenly between the two |
| a choice | `suv`, `[suv, van]` for equal shares, or `{suv: 3, van: 1}` |
| a date or a time | `2024-06-21`, `21 June 2024`, `14:30`, `2:30 pm`, or two of them in `[ ]` |
| a path | relative to the config file; with `--set`, to the working folder |

Letter case does not matter in keys and names. An unknown key, a key given twice, a date that reads
two ways and a file over 1 MB are errors. This page is the output of
`python -m synthgen.config.reference`.
"""


_WORDS = {
    int: "whole number",
    float: "number",
    bool: "true, false",
    str: "text",
    Path: "path",
    tuple: "list",
    dict: "mapping",
}


def reference_page() -> str:
    lines = [_INTRODUCTION, *_tables("Top level", Config, "")]
    for name, field in Config.model_fields.items():
        if name == "world":
            for kind, options in BUILT_IN.items():
                lines += _tables(f"`world`, of kind `{kind}`", options, "world.")
        elif _is_section(field):
            lines += _tables(f"`{name}`", field.annotation, f"{name}.")
    return "\n".join(lines)


def _is_section(field: FieldInfo) -> bool:
    return field.default_factory is not None


def _tables(title: str, section: Any, prefix: str, level: str = "##") -> Iterator[str]:
    """Its own keys, then those of the entries that some of them take."""
    keys = {
        prefix + (f.alias or name): f
        for name, f in section.model_fields.items()
        if not _is_section(f)
    }
    yield f"{level} {title}\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|"
    for key, field in keys.items():
        meaning = " ".join(field.description.split())
        yield f"| `{key}` | {_default(field)} | {_takes(field)} | {meaning} |"
    yield ""
    for key, field in keys.items():
        if entry := section_in(field.annotation):
            yield from _tables(f"Keys in `{key}`", entry, "", "###")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "none" if field.default in (None, (), {}) else f"`{_as_yaml(field.default)}`"


def _as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_as_yaml, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _takes(field: FieldInfo) -> str:
    for rule in field.metadata:
        if isinstance(rule, BeforeValidator) and rule.func.__name__ == "check":
            return str(rule.func.__doc__)
    kind = _bare(field.annotation)
    if get_origin(kind) is Literal:
        return ", ".join(get_args(kind))
    bounds = [
        getattr(r, name) for r in field.metadata for name in ("gt", "ge", "le") if hasattr(r, name)
    ]
    words = _WORDS.get(get_origin(kind) or kind, "keys")
    return f"{words}, {bounds[0]:,} to {bounds[1]:,}" if len(bounds) == 2 else words


def _bare(kind: Any) -> Any:
    """Without `| None` and annotations."""
    return _bare(get_args(kind)[0]) if get_origin(kind) in (Annotated, Union, UnionType) else kind


if __name__ == "__main__":
    print(reference_page(), end="")
