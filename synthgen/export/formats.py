"""The export formats, by name."""

from synthgen.export.coco import export_coco

EXPORTERS = {"coco": export_coco}
