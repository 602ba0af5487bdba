"""A calibration file as nested entries, whatever its syntax. Mistakes raise ValueError."""

import configparser
import re
import unicodedata
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from synthgen.config.yaml_text import FileLoader
from synthgen.geometry.vectors import Array

MAX_FILE_BYTES = 1_000_000

Entries = dict[str, Any]  # whose keys are in lower case, with no spaces or underscores


class _Loader(FileLoader):
    """Reads a tagged value, such as !!opencv-matrix, as if it had no tag."""

    def untagged(self, node: Any) -> Any:
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node, deep=True)
        if isinstance(node, yaml.SequenceNode):
            return self.construct_sequence(node, deep=True)
        return node.value


_Loader.add_constructor(None, _Loader.untagged)


def read_entries(path: Path) -> Entries:
    if not path.is_file():
        raise ValueError("it is not a file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        entries = _folded(_parsed(unicodedata.normalize("NFKC", path.read_text("utf-8-sig"))))
    except UnicodeError:
        raise ValueError("it is not UTF-8 text. Save it as UTF-8") from None
    except (
        OSError,
        RecursionError,
        yaml.YAMLError,
        configparser.Error,
        ElementTree.ParseError,
    ) as error:
        reason = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise ValueError(f"it cannot be read: {reason:.300}") from None
    return entries if isinstance(entries, dict) else {}


def _parsed(text: str) -> Any:
    if text.lstrip().startswith("<"):
        return _from_xml(ElementTree.fromstring(text.lstrip()))
    if re.search(r"^[ \t]*\[LEFT_CAM_", text, re.MULTILINE | re.IGNORECASE):
        sections = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#;")
        sections.read_string("\n".join(map(str.strip, text.splitlines())))
        return {name: dict(section) for name, section in sections.items()}
    # The rest is YAML, JSON and KITTI's lines among it, but for OpenCV's directive and comments.
    text = re.sub(r"^(%YAML|[ \t]*//).*", "", text, flags=re.MULTILINE | re.IGNORECASE).expandtabs(
        4
    )
    return next(filter(None, yaml.load_all(text, _Loader)), None)


def _from_xml(element: ElementTree.Element) -> Any:
    return {child.tag: _from_xml(child) for child in element} or (element.text or "").strip()


def _folded(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {_fold(str(key)): _folded(item) for key, item in value.items()}


def _fold(key: str) -> str:
    return re.sub(r"[\s_]", "", key.lower())


def find(entries: Entries, *keys: str) -> str | None:
    """The first of these spellings that is there."""
    return next((key for key in keys if entries.get(_fold(key)) is not None), None)


def word(entries: Entries, *keys: str) -> str:
    """In lower case; empty if it is missing."""
    key = find(entries, *keys)
    return str(entries[_fold(key)]).strip().lower() if key else ""


def section(entries: Entries, key: str) -> Entries:
    if not isinstance(inner := entries.get(_fold(key)), dict):
        raise ValueError(f"it has no section {key}")
    return inner


def numbers(entries: Entries, *keys: str, counts: tuple[int, ...] = (1,)) -> Array:
    """A flat array from a number, a list, rows, a line of text or an OpenCV matrix."""
    if not (key := find(entries, *keys)):
        raise ValueError(f"it has no {keys[0]}. Add that to the file")
    value = entries[_fold(key)]
    value = value.get("data") if isinstance(value, dict) else value
    try:
        values = np.array(
            value.strip('"').split() if isinstance(value, str) else value, float
        ).ravel()
    except (TypeError, ValueError):
        raise ValueError(f"{key} must be numbers such as 1.5, not {value!r:.80}") from None
    if not (np.abs(values) < 1e12).all():
        raise ValueError(f"{key} holds something that is not a finite number")
    if len(values) not in counts:
        raise ValueError(f"{key} has {len(values)} numbers, not {' or '.join(map(str, counts))}")
    return values


def number(entries: Entries, *keys: str, default: float | None = None) -> float:
    if default is not None and not find(entries, *keys):
        return float(default)
    return float(numbers(entries, *keys)[0])
