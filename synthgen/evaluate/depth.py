"""Depth maps. Each score is taken for each view and then averaged, as is usual since Eigen's."""

from functools import partial
from typing import ClassVar

import numpy as np

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.files import read_map
from synthgen.evaluate.pictures import tinted
from synthgen.evaluate.resampling import Means, Resampling
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Example, Metric, Task, worst
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array

_DELTA = 1.25
_NEAREST = 1e-3
_ODD_SCALE = 2  # A typical ratio of depths beyond this suggests another unit.


class Depth(Task):
    metrics: ClassVar = {
        "delta1": Metric("The share of pixels within a factor of 1.25"),
        "AbsRel": Metric("Mean error over the true depth", True, "ratio"),
        "RMSE": Metric("Root mean square error", True, "m"),
        "coverage": Metric("The share of pixels with a prediction, over which errors are taken"),
    }
    takes = ("align", "depth_scale", "max_depth")
    alignments = ("none", "scale", "inverse")

    def read(self, catalogue: Catalogue) -> None:
        self._files = catalogue.view_files(self.path, [".png", ".npy"])
        self.predicted = np.array(list(self._files), int)
        has_png = any(file.suffix.lower() == ".png" for file in self._files.values())
        if has_png and not self.options.depth_scale and self.options.align == "none":
            raise SynthgenError(
                f"{self.path} has PNG files, which do not say their unit. Pass --depth-scale 0.001 "
                "for millimetres, or 0.00390625 for KITTI's."
            )

    def match(self, truth: Truth, resampling: Resampling) -> None:
        self.require_every_view(truth)
        self._truth = truth
        table = np.array(list(truth.each_view(self._scores)))
        self._table, scales = table[:, :-1], table[:, -1][~np.isnan(table[:, -1])]
        self._means = Means(truth, resampling, self._table)
        if len(scales) and not 1 / _ODD_SCALE < (scale := np.median(scales)) < _ODD_SCALE:
            self.notes.append(
                f"The depths in {self.path} are typically {scale:.3g} times the true ones. Give "
                "their unit with --depth-scale, or fit relative ones with --align scale or inverse."
            )

    def _scores(self, number: int, view: View) -> list[float]:
        """The metrics, and then the typical ratio of predicted to true depth."""
        valid, true, found, typical = self._pixels(number, view)
        if not len(true):
            return [0, np.nan, np.nan, 0, np.nan] if valid.any() else [np.nan] * 5
        errors, total = np.abs(found - true), np.count_nonzero(valid)
        near = np.count_nonzero((found < true * _DELTA) & (true < found * _DELTA))
        rmse = np.sqrt((errors**2).mean())
        return [near / total, (errors / true).mean(), rmse, len(true) / total, typical]

    def _pixels(self, number: int, view: View) -> tuple[Array, Array, Array, float]:
        """Where the truth counts; the true and predicted depths where there are both; and the
        typical ratio between them before the predictions are capped."""
        options, depth = self.options, view.depth
        valid = (depth > 0) & (depth <= options.max_depth)
        values = self._values(number, view)
        both = valid & self._is_given(values)
        true, found = depth[both], values[both]
        if not len(true):
            return valid, true, found, np.nan
        found = _fitted(found, true, options.align, options.max_depth)
        typical = float(np.median(found[::64] / true[::64]))
        return valid, true, np.clip(found, _NEAREST, options.max_depth), typical

    def _values(self, number: int, view: View) -> Array:
        if not (file := self._files.get(self._truth.chosen[number])):
            return np.full(view.depth.shape, np.nan, np.float32)
        if (values := read_map(file, (view.height, view.width))).ndim != 2:
            raise SynthgenError(f"{file} has colours. Save the depths themselves, in one channel.")
        return np.multiply(values, self.options.depth_scale or 1, dtype=np.float32)

    def _is_given(self, values: Array) -> Array:
        """An inverse depth that has yet to be shifted may be 0 or less."""
        return np.isfinite(values) if self.options.align == "inverse" else values > 0

    def measure(self, part: Slice) -> dict[str, Array]:
        return dict(zip(self.metrics, self._means.of(part)))

    def examples(self) -> dict[str, list[Example]]:
        delta = self._table[:, 0]
        examples = [
            Example(view, f"delta1 {delta[view]:.3f}", partial(self._draw, view))
            for view in worst(1 - delta, self._truth.shot)
        ]
        return {"The worst views, magenta where they are 25% out": examples}

    def _draw(self, number: int, view: View) -> Array:
        valid, true, found, _ = self._pixels(number, view)
        wrongness = valid.astype(float)
        both = valid & self._is_given(self._values(number, view))
        wrongness[both] = np.abs(np.log(found / true)) / np.log(_DELTA)
        return tinted(view, wrongness)


def _fitted(found: Array, true: Array, align: str, farthest: float) -> Array:
    if align == "scale":
        return found * (np.median(true) / np.median(found))
    if align == "inverse":
        centred, nearness = found - found.mean(dtype=float), 1 / true.astype(float)
        slope = (centred * nearness).sum() / max((centred**2).sum(), 1e-30)
        return 1 / np.maximum(nearness.mean() + slope * centred, 1 / farthest)
    return found
