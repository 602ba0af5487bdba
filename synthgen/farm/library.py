"""`synthgen render` as a function."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synthgen.config.load import load_config
from synthgen.dataset.reader import Dataset
from synthgen.farm import run


def render(
    config: str | Path,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
) -> Dataset:
    """Renders a shipped config or a YAML file into `out`, or continues it there.

    `settings` replace values as `--set` does: {"shots": 4, "camera.resolution": [320, 240]}.
    Blender runs in other processes, never in the caller's.
    """
    overrides = [
        f"{key}={json.dumps(value, default=_plain, ensure_ascii=False)}"
        for key, value in (settings or {}).items()
    ]
    stored = run.render(load_config(config, overrides), Path(out).expanduser(), workers=workers)
    return Dataset(stored.root)


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays, and paths, as JSON can hold them."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)
