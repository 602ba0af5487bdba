"""What a worker is told.

It answers ("view", None) after each picture and ("done", None) after each task. ("failed", why)
ends one task, and ("refused", why) the whole run.
"""

from dataclasses import dataclass
from pathlib import Path

from synthgen.config.schema import Config


@dataclass(frozen=True)
class Job:
    config: Config
    cores: tuple[int, ...]
    scratch: Path  # the worker's own, on the dataset's file system


@dataclass(frozen=True)
class RenderShot:
    index: int
    dataset: Path


@dataclass(frozen=True)
class SaveBlend:
    index: int
    file: Path


Task = RenderShot | SaveBlend
