"""Pages that open from disk and fetch nothing. Whatever is put into a template stays text."""

import base64
import math
from pathlib import Path
from typing import Any

import cv2
import jinja2

from synthgen.geometry.vectors import Array

TEMPLATES = Path(__file__).parent / "templates"


def write_page(file: Path, template: Path, **values: Any) -> None:
    """The template may extend base.html, include the files beside it, and use `| number`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number
    page = environment.get_template(template.name).render(values)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, "utf-8", "replace")


def number(value: float | None) -> str:
    """Whole numbers in full, others to about three figures, and a dash for none."""
    if value is None or not math.isfinite(value):
        return "-"
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}"


def picture_uri(rgb: Array) -> str:
    """An (H, W, 3) uint8 picture as a JPEG, for an `img` to hold in its `src`."""
    jpeg = cv2.imencode(
        ".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, 85)
    )
    return "data:image/jpeg;base64," + base64.b64encode(jpeg[1]).decode()
