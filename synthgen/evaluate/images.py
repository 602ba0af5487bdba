"""Pictures: how like a folder of photos the dataset's are, or how like its own a model's are."""

from functools import partial
from typing import ClassVar

import cv2
import numpy as np
from scipy.special import entr
from tqdm import tqdm

from synthgen.dataset.view import View
from synthgen.errors import SynthgenError
from synthgen.evaluate import inception
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.files import files_in, read_picture, require_shape
from synthgen.evaluate.pictures import reduced
from synthgen.evaluate.resampling import Resampling, Tally, ratio
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Example, Metric, Task, worst
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")
_PIXELS = 256 * 192  # The Inception Score grows with resolution, so all are brought to one.
_ENOUGH_FOR_FID = 2048
# Of Wang and others (2004).
_WINDOW, _SIGMA, _DARK, _FLAT = 11, 1.5, (0.01 * 255) ** 2, (0.03 * 255) ** 2


class Images(Task):
    metrics: ClassVar = {
        "SSIM": Metric("Structural similarity of each picture to the dataset's own"),
        "IS": Metric("Inception Score of the dataset's pictures", unit="score"),
        "IS_photos": Metric("Inception Score of the photos", unit="score"),
        "FID": Metric("Frechet Inception Distance from the photos", True, "score"),
    }

    def read(self, catalogue: Catalogue) -> None:
        files = files_in(self.path, _SUFFIXES)
        self._is_paired = not files or any(catalogue.has(file.name) for file in files)
        self._photos = [] if self._is_paired else files
        self._pairs = catalogue.view_files(self.path, _SUFFIXES) if self._is_paired else {}
        self.predicted = np.array(list(self._pairs), int)

    def match(self, truth: Truth, resampling: Resampling) -> None:
        self._truth = truth
        if self._is_paired:
            self.require_every_view(truth)
            self._similarity = np.array(list(truth.each_view(self._compare)))
            self._tally = Tally(truth, resampling, {"similarity": self._similarity})
            return
        if (fewest := min(len(truth), len(self._photos))) < 2:
            raise SynthgenError(f"FID needs at least two pictures in the dataset and {self.path}.")
        if fewest < _ENOUGH_FOR_FID:
            self.notes.append(
                f"With {fewest:,} pictures FID is too high and IS too low. Compare them only with "
                "scores of as many pictures."
            )
        photos = tqdm(self._photos, unit="photo", delay=2, leave=False, disable=None)
        theirs, real = inception.describe(_sized(read_picture(file)) for file in photos)
        ours, chances = inception.describe(truth.each_view(lambda _, view: _sized(view.image)))
        self._tally = Tally(truth, resampling, {"mean": chances, "entropy": entr(chances).sum(1)})
        self._of_whole = {
            "IS_photos": _inception_score(real.mean(axis=0), entr(real).sum(axis=1).mean()),
            "FID": frechet_distance(ours, theirs),
        }

    def _compare(self, number: int, view: View) -> float:
        if not (file := self._pairs.get(self._truth.chosen[number])):
            return 0.0
        return ssim(view.image, require_shape(file, read_picture(file), (view.height, view.width)))

    def measure(self, part: Slice) -> dict[str, Array]:
        sums = self._tally.sums(part)
        if self._is_paired:
            return {"SSIM": ratio(sums["similarity"], sums["count"])}
        mean = ratio(sums["mean"], sums["count"][:, None])
        scores = {"IS": _inception_score(mean, ratio(sums["entropy"], sums["count"]))}
        return scores | {k: np.array([v]) for k, v in self._of_whole.items() if part.is_whole}

    def examples(self) -> dict[str, list[Example]]:
        if not self._pairs:
            return {}
        examples = [
            Example(view, f"SSIM {self._similarity[view]:.3f}", partial(self._draw, view))
            for view in worst(1 - self._similarity, self._truth.shot)
        ]
        return {"The least alike: the dataset's picture above the model's": examples}

    def _draw(self, number: int, view: View) -> Array:
        theirs = read_picture(self._pairs[self._truth.chosen[number]])
        return reduced(np.vstack([view.image, theirs]))


def _sized(picture: Array) -> Array:
    zoom = np.sqrt(_PIXELS / (picture.shape[0] * picture.shape[1]))
    size = np.maximum(np.array(picture.shape[1::-1]) * zoom, 1).round().astype(int).tolist()
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)


def _inception_score(mean: Array, mean_entropy: Array) -> Array:
    return np.exp(entr(mean).sum(axis=-1) - mean_entropy)


def frechet_distance(first: Array, second: Array) -> float:
    """Between Gaussians that are fitted to two sets of (N, F) features."""
    means = [features.mean(axis=0, dtype=float) for features in (first, second)]
    # With covariances A'A and B'B, the trace of the root of their product is the sum of the
    # singular values of AB'. That stays exact when there are fewer pictures than features.
    a, b = (
        np.asarray(np.linalg.qr((features - mean) / np.sqrt(len(features) - 1), "r"))
        for features, mean in zip((first, second), means)
    )
    shared = np.linalg.norm(a @ b.T, "nuc")
    return float(((means[0] - means[1]) ** 2).sum() + (a**2).sum() + (b**2).sum() - 2 * shared)


def ssim(first: Array, second: Array) -> float:
    """Of two uint8 pictures, averaged over the channels and every window that fits."""

    def local(values: Array) -> Array:
        margin = _WINDOW // 2
        return cv2.GaussianBlur(values, (_WINDOW, _WINDOW), _SIGMA)[margin:-margin, margin:-margin]

    a, b = first.astype(np.float32), second.astype(np.float32)
    mean_a, mean_b = local(a), local(b)
    product, squares = mean_a * mean_b, mean_a**2 + mean_b**2
    above = (2 * product + _DARK) * (2 * (local(a * b) - product) + _FLAT)
    below = (squares + _DARK) * (local(a * a + b * b) - squares + _FLAT)
    return float((above / below).mean(dtype=float))
