"""The names of the export formats."""

from typing import Literal

ExportFormat = Literal["coco"]
