"""Semantic, panoptic and video panoptic segmentation."""

from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.classes import require_known, segmenter_classes
from synthgen.evaluate.files import read_json, read_map
from synthgen.evaluate.panoptic import INSTANCE_BITS, Overlap
from synthgen.evaluate.pictures import tinted
from synthgen.evaluate.resampling import Resampling, Tally, mean_of_known, ratio
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Example, Metric, Task, worst
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array

_WINDOWS = (1, 2, 3, 4)  # frames in a tube: as many as are labelled in those of Cityscapes-VPS
_INSTANCES = 1000  # A map holds a class, or this times a class plus an instance.
_ADVICE = "For a model trained on Cityscapes, pass --classes cityscapes or cityscapes-train."


class Segmentation(Task):
    metrics: ClassVar = {
        "mIoU": Metric("Intersection over union, averaged over the classes"),
        "accuracy": Metric("The share of pixels with the right class"),
        "PQ": Metric("Panoptic quality"),
        "PQ_things": Metric("Panoptic quality of the classes that are counted"),
        "PQ_stuff": Metric("Panoptic quality of the other classes"),
        "VPQ": Metric("Video panoptic quality, over tubes of 1 to 4 frames"),
    }
    takes = ("annotations", "classes")

    def read(self, catalogue: Catalogue) -> None:
        self._classes = segmenter_classes(self.options.classes, catalogue.dataset.header)
        self._scored = [each for each in self._classes.values() if each]
        self._segments: dict[int, dict[int, int]] = {}  # of a view: the class of each id
        if self.path.suffix.lower() == ".json":
            self._files = self._read_panoptic(catalogue)
        else:
            self._files = catalogue.view_files(self.path, [".png", ".npy"])
        self.predicted = np.array(list(self._files), int)
        self._has_instances = bool(self._segments) or not self._files
        # By the model's number for a class, and by ours.
        self._keys = {n: self._key(c.name if c else None) for n, c in self._classes.items()}
        self._true_keys = {n: self._key(c.name) for c in self._scored for n in c.categories}

    def _key(self, name: str | None) -> tuple[int, bool]:
        """A class's part of a segment's key, and whether an instance is added to that."""
        for place, each in enumerate(self._scored, 1):
            if each.name == name:
                return place << INSTANCE_BITS, each.is_thing
        return 0, False

    def _read_panoptic(self, catalogue: Catalogue) -> dict[int, Path]:
        content, files = read_json(self.path), {}
        try:
            for entry in content["annotations"] if isinstance(content, dict) else content:
                view = catalogue.view_of_image(entry["image_id"], self.path)
                if view in files:
                    raise SynthgenError(f"{self.path} has image_id {entry['image_id']!r} twice.")
                files[view] = self.path.with_suffix("") / entry["file_name"]
                listed = {int(s["id"]): int(s["category_id"]) for s in entry["segments_info"]}
                self._segments[view] = listed
        except (KeyError, TypeError, ValueError):
            raise SynthgenError(
                f"{self.path} is not COCO's panoptic results, whose annotations each have "
                "image_id, file_name and segments_info."
            ) from None
        for file in (file for file in files.values() if not file.is_file()):
            raise SynthgenError(f"{file} is missing. The maps go in a folder named as the JSON is.")
        return files

    def match(self, truth: Truth, resampling: Resampling) -> None:
        self.require_every_view(truth)
        self._truth, count = truth, len(self._scored)
        frames = list(truth.each_view(self._overlap))
        both, either = np.array([frame.by_class(count) for frame in frames]).swapaxes(0, 1)
        labelled = [frame.pixels[frame.keys[0] > 0].sum() for frame in frames]
        self._both, self._either = both, either
        self._accuracy = ratio(both.sum(axis=1), labelled)
        columns = {"both": both, "either": either, "labelled": np.array(labelled)}
        is_video = truth.frame_rate.all()
        self._windows = _WINDOWS[: self._has_instances * (len(_WINDOWS) if is_video else 1)]
        for length in self._windows:
            columns[f"ious {length}"], columns[f"segments {length}"] = self._tubes(frames, length)
        self._tally = Tally(truth, resampling, columns)

    def _tubes(self, frames: list[Overlap], length: int) -> Array:
        """(2, V, C) the quality of the tubes that start in each view."""
        quality = np.zeros((2, len(frames), len(self._scored)))
        for views in self._truth.sequences():
            for start in range(len(views) - length + 1):
                window = views[start : start + length]
                if np.ptp(self._truth.frame[window]) == length - 1:
                    tubes = Overlap.through([frames[view] for view in window])
                    quality[:, window[0]] = tubes.quality(len(self._scored))
        return quality

    def _overlap(self, number: int, view: View) -> Overlap:
        return Overlap.of(*self._runs(number, view))

    def _runs(self, number: int, view: View) -> tuple[Array, Array, Array]:
        """The true key, the predicted key and the length of each run of like pixels."""
        ids, values = view.ids.ravel(), self._values(number, view).ravel()
        ends = np.append(np.flatnonzero((ids[1:] != ids[:-1]) | (values[1:] != values[:-1])), -1)
        ends[-1] += len(ids)
        true = np.zeros(max((s["id"] for s in view.segments), default=0) + 1, np.int64)
        for segment in view.segments:
            key, is_thing = self._true_keys.get(segment["category_id"], (0, False))
            true[segment["id"]] = key + is_thing * segment["id"]
        distinct, place = np.unique(values[ends], return_inverse=True)
        found = np.array(self._found_keys(number, distinct.tolist()))
        return true[ids[ends]], found[place], np.diff(ends, prepend=-1)

    def _values(self, number: int, view: View) -> Array:
        catalogued, shape = self._truth.chosen[number], (view.height, view.width)
        if not (file := self._files.get(catalogued)):
            return np.zeros(shape, int)
        values = read_map(file, shape)
        if catalogued in self._segments and values.shape[2:] == (3,):
            red, green, blue = np.moveaxis(values.astype(np.int32), 2, 0)
            return red | green << 8 | blue << 16
        if values.ndim == 3 and (values[..., 1:] != values[..., :1]).any():
            raise SynthgenError(
                f"{file} has colours. Save class ids in one channel, or give the JSON file of "
                "COCO's panoptic results."
            )
        return values[..., 0] if values.ndim == 3 else values

    def _found_keys(self, number: int, values: list[float]) -> list[int]:
        catalogued = self._truth.chosen[number]
        if not (file := self._files.get(catalogued)):
            return [0]
        if not all(0 <= value < 1 << INSTANCE_BITS and value == int(value) for value in values):
            raise SynthgenError(f"{file} has values that are not ids. Save classes, not scores.")
        labels: dict[int, int]
        if (listed := self._segments.get(catalogued)) is not None:
            for value in (value for value in values if value and value not in listed):
                raise SynthgenError(f"{file} has the id {value}, which {self.path} does not list.")
            labels = {int(value): listed[int(value)] for value in values if value}
        else:
            labels = {int(value): int(value // _INSTANCES or value) for value in values}
            if max(values) >= _INSTANCES:
                self._has_instances = True
        require_known(sorted(set(labels.values())), self._classes, file, _ADVICE)
        keys = (self._keys[labels[int(v)]] if v in labels else (0, False) for v in values)
        return [key + is_thing * int(value) for (key, is_thing), value in zip(keys, values)]

    def measure(self, part: Slice) -> dict[str, Array]:
        sums = self._tally.sums(part)
        scores = {
            "mIoU": mean_of_known(ratio(sums["both"], sums["either"]), axis=1),
            "accuracy": ratio(sums["both"].sum(axis=1), sums["labelled"]),
        }
        qualities = [ratio(sums[f"ious {n}"], sums[f"segments {n}"]) for n in self._windows]
        if qualities:
            is_thing = np.array([each.is_thing for each in self._scored])
            for name, wanted in (("PQ", True), ("PQ_things", is_thing), ("PQ_stuff", ~is_thing)):
                scores[name] = mean_of_known(np.where(wanted, qualities[0], np.nan), axis=1)
        if len(qualities) > 1:
            scores["VPQ"] = mean_of_known(mean_of_known(qualities, axis=2), axis=0)
        return scores

    def breakdowns(self) -> dict[str, dict[str, float]]:
        ious = zip(self._scored, ratio(self._both.sum(axis=0), self._either.sum(axis=0)))
        return {"IoU by class": {each.name: iou for each, iou in ious if not np.isnan(iou)}}

    def examples(self) -> dict[str, list[Example]]:
        examples = [
            Example(view, f"accuracy {self._accuracy[view]:.3f}", partial(self._draw, view))
            for view in worst(1 - self._accuracy, self._truth.shot)
        ]
        return {"The worst views, magenta where the class is wrong": examples}

    def _draw(self, number: int, view: View) -> Array:
        true, found, lengths = self._runs(number, view)
        is_wrong = (true > 0) & (true >> INSTANCE_BITS != found >> INSTANCE_BITS)
        return tinted(view, np.repeat(is_wrong, lengths).reshape(view.height, view.width))
