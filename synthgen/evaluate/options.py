"""The options of `synthgen evaluate`, whose help describes them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class EvaluateOptions:
    split: tuple[str, ...] = ()
    camera: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    skip_missing: bool = False
    annotations: Path | None = None
    classes: str = "synthgen"
    category: tuple[str, ...] = ()
    boxes: str | None = None
    box_format: str | None = None
    align: str = "none"
    depth_scale: float | None = None
    max_depth: float = 80.0
