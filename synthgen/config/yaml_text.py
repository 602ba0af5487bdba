"""YAML as people mean it: 1e3 is a number, 12:30 and 010 are what they look like, and a key
given twice is an error."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from synthgen.config.values import CommandLineText
from synthgen.errors import SynthgenError

_MAX_FILE_BYTES = 1_000_000
MAX_VALUES = 100_000  # with every alias expanded

_MERGE = "tag:yaml.org,2002:merge"


class FileLoader(yaml.SafeLoader):
    # Dates, times and booleans stay text, for the schema to read where it expects one.
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_document(self, node: yaml.Node) -> Any:
        pending = [node]
        for _ in range(MAX_VALUES):
            if not pending:
                return super().construct_document(node)
            current = pending.pop()
            if isinstance(current, yaml.MappingNode):
                _refuse_duplicates(current)
                pending += [part for pair in current.value for part in pair]
            elif isinstance(current, yaml.SequenceNode):
                pending += current.value
            if len(pending) > MAX_VALUES:
                break
        raise yaml.YAMLError(f"it holds more than the limit of {MAX_VALUES:,} values")


def _refuse_duplicates(mapping: yaml.MappingNode) -> None:
    seen: dict[str, yaml.Node] = {}
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
            if (name := key.value.lower()) in seen:
                problem = (
                    f"{key.value!r} is given twice, first on line {seen[name].start_mark.line + 1}"
                )
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen[name] = key


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "merge": r"<<",
    "int": r"[-+]?[0-9]{1,30}(_[0-9]{3}){0,9}",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
}.items():
    FileLoader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None
    )
FileLoader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))


class CommandLineLoader(FileLoader):
    pass


CommandLineLoader.add_constructor(
    "tag:yaml.org,2002:str", lambda _, node: CommandLineText(node.value)
)


def line_of(node: yaml.Node | None, keys: tuple[str | int, ...]) -> int | None:
    """The line of the deepest of these nested keys that the document has."""
    line = None
    for wanted in keys:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        for key, value in pairs:
            if str(key.value).lower() == wanted:
                line, node = key.start_mark.line + 1, value
                break
        else:
            break
    return line


def read_yaml(path: Path) -> tuple[bytes, Any]:
    """A file's text, and what it says."""
    with path.open("rb") as file:
        text = file.read(_MAX_FILE_BYTES + 1)
    if len(text) > _MAX_FILE_BYTES:
        raise SynthgenError(
            f"{path}: larger than the limit of {_MAX_FILE_BYTES:,} bytes for a config."
        )
    return text, parse_yaml(text, FileLoader, str(path))


def parse_yaml(text: str | bytes, loader: type[FileLoader], source: str) -> Any:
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
