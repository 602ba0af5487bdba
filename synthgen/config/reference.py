"""The config's reference page, written from the schema: `python -m synthgen.config.reference`."""

import datetime as dt
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from synthgen.config.schema import Config
from synthgen.config.values import Options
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


def reference_page() -> str:
    lines = [_INTRODUCTION, *_table("Top level", Config, "")]
    for name, field in Config.model_fields.items():
        if name == "world":
            for kind, options in BUILT_IN.items():
                lines += _table(f"`world`, of kind `{kind}`", options, "world.")
        elif _is_section(field):
            lines += _table(f"`{name}`", field.annotation, f"{name}.")
    return "\n".join(lines)


def _is_section(field: FieldInfo) -> bool:
    return field.default_factory is not None and isinstance(
        field.get_default(call_default_factory=True), Options
    )


def _table(title: str, section: Any, prefix: str) -> Iterator[str]:
    yield f"## {title}\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|"
    for name, field in section.model_fields.items():
        if not _is_section(field):
            meaning = " ".join(field.description.split())
            yield f"| `{prefix}{name}` | {_default(field.default)} | {_takes(field)} | {meaning} |"
    yield ""


def _default(value: Any) -> str:
    return "none" if value in (None, ()) else f"`{_as_yaml(value)}`"


def _as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_as_yaml, value)) + "]"
    return (
        f"{value:g}"
        if isinstance(value, float)
        else value.isoformat()
        if isinstance(value, dt.time)
        else str(value)
    )


def _takes(field: FieldInfo) -> str:
    for rule in field.metadata:
        if isinstance(rule, BeforeValidator) and rule.func.__name__ == "check":
            return str(rule.func.__doc__)
    if get_origin(field.annotation) is Literal:
        return ", ".join(get_args(field.annotation))
    bounds = [
        getattr(rule, name)
        for rule in field.metadata
        for name in ("ge", "le")
        if hasattr(rule, name)
    ]
    if bounds:
        return f"{'whole number' if field.annotation is int else 'number'}, " + " to ".join(
            f"{b:,}" for b in bounds
        )
    return "list" if get_origin(field.annotation) is tuple else "path"


if __name__ == "__main__":
    print(reference_page(), end="")
