"""What the tasks that read COCO results share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from synthgen.evaluate.boxes import as_xywh
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.classes import Classes, detector_classes, require_known
from synthgen.evaluate.detections import Detections, read_detections
from synthgen.evaluate.ranking import RECALLS, Counts, Ranking
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Curves, Task
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array

COCO_THRESHOLDS = np.linspace(0.5, 0.95, 10)
COCO_METRICS = ("AP", "AP50", "AP75", "AR")
_DESCRIBED_BY = ("occlusion", "scale", "action")
_CLASS_ADVICE = (
    "For a model trained on COCO, pass --classes coco, or coco80 if it numbers them from 0."
)


class ObjectTask(Task):
    field: ClassVar[str]

    detections: Detections
    classes: Classes

    def read(self, catalogue: Catalogue) -> None:
        self.detections, self.predicted = read_detections(
            self.path, catalogue, self.field, self.notes
        )
        box_format = self.options.box_format or self.detections.usual_format
        self.detections = replace(self.detections, box=as_xywh(self.detections.box, box_format))
        header, is_yolo = catalogue.dataset.header, self.detections.is_yolo
        self.classes = detector_classes(self.options.classes, header, is_yolo)
        require_known(np.unique(self.detections.label), self.classes, self.path, _CLASS_ADVICE)

    def of_categories(self, found: Detections, categories: Sequence[int]) -> Detections:
        """Those whose class covers any of these."""
        labels = [n for n, c in self.classes.items() if c and set(c.categories) & set(categories)]
        return found[np.isin(found.label, labels)]


def coco_scores(counts: Counts) -> Array:
    """(R, 4) in the order of COCO_METRICS."""
    precision, recall = counts.average_precision(), counts.final_recall()
    return np.column_stack([precision.mean(1), precision[:, 0], precision[:, 5], recall.mean(1)])


def precision_curves(title: str, ranking: Ranking, part: Slice, overlap: str) -> Curves:
    counts, lines = ranking.counts(part), {}
    for row in (0, 5, 8):
        reached = np.searchsorted(counts.recall[0, row], RECALLS)
        precision = np.append(counts.precision[0, row], 0)[reached]
        lines[f"{overlap} {COCO_THRESHOLDS[row]:.2g}"] = (RECALLS, precision)
    return Curves(title, lines, "Recall", "Precision")


def described(truth: Truth, item: int) -> str:
    attributes = truth.object_attributes.rows[item][1]
    words = [attributes[name] for name in ("category", *_DESCRIBED_BY) if name in attributes]
    distance = [f"{attributes['distance']:.1f} m"] if "distance" in attributes else []
    return ", ".join([*words, *distance])


def identities(truth: Truth) -> list[tuple[int, int]]:
    """The same for an object in every view of its shot."""
    return list(zip(truth.shot[truth.view].tolist(), truth.id.tolist()))
