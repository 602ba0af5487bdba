"""Every view of a dataset, numbered in order, under the names that the exports give it."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

from synthgen.dataset.reader import Dataset
from synthgen.dataset.view import view_name
from synthgen.errors import SynthgenError, suggest
from synthgen.evaluate.files import files_in, read_json
from synthgen.evaluate.options import EvaluateOptions
from synthgen.export.coco import image_id
from synthgen.export.mot import sequence_name
from synthgen.geometry.vectors import Array


class Catalogue:
    def __init__(self, dataset: Dataset, options: EvaluateOptions) -> None:
        self.dataset, self.options = dataset, options
        self.names: list[str] = []
        self.shot_attributes: set[str] = set()  # the names that any shot has
        self._sequences: dict[str, Array] = {}
        self._exported_ids: list[int] = []
        splits, cameras = [], []
        for shot in dataset.shots():
            frames = np.arange(shot.frames) * len(shot.cameras) + len(self.names)
            for place, camera in enumerate(shot.cameras):
                self._sequences[sequence_name(shot.index, camera)] = frames + place
            for frame, camera in product(range(shot.frames), shot.cameras):
                self.names.append(view_name(shot.index, frame, camera))
                self._exported_ids.append(image_id(shot, frame, camera))
            self.shot_attributes.update(shot.attributes)
            splits += [shot.split] * (shot.frames * len(shot.cameras))
            cameras += shot.cameras * shot.frames
        if not self.names:
            raise SynthgenError(f"{dataset.root} has no finished shot.")
        self.splits, self.cameras = np.array(splits), np.array(cameras)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {_key(name): number for number, name in enumerate(self.names)}

    def has(self, name: str) -> bool:
        return _key(name) in self._numbers

    def view_named(self, name: str, where: object) -> int:
        """`name` may have folders before it and suffixes after it."""
        if not self.has(name):
            raise SynthgenError(
                f"{where}: {name!r} is not a view of {self.dataset.root}. Views are named as in "
                f"the exports, by shot, frame and camera, such as {self.names[0]}."
            )
        return self._numbers[_key(name)]

    def view_of_image(self, image: Any, where: object) -> int:
        """`image` is a number from a COCO export, or a picture's name."""
        if isinstance(image, str) and not (image.isdecimal() and len(image) < 18):
            return self.view_named(image, where)
        number = int(image) if isinstance(image, str) else image
        if number not in self._image_ids:
            source = self.options.annotations or f"the COCO export of {self.dataset.root}"
            first = ", ".join(map(str, islice(self._image_ids, 3)))
            raise SynthgenError(
                f"{where}: image_id {image!r} is unknown. The ids in {source} begin {first}. Use "
                "those or the views' names, or give the file that yours come from as --annotations."
            )
        return self._image_ids[number]

    @cached_property
    def _image_ids(self) -> dict[int, int]:
        if not (file := self.options.annotations):
            return {image: number for number, image in enumerate(self._exported_ids)}
        try:
            images = read_json(file)["images"]
            return {image["id"]: self.view_named(image["file_name"], file) for image in images}
        except (KeyError, TypeError, AttributeError):
            raise SynthgenError(f"{file} is not a COCO file of annotations.") from None

    def view_files(self, path: Path, suffixes: Collection[str]) -> dict[int, Path]:
        """The file of each view that has one."""
        files = files_in(path, suffixes)
        # Labelling tools put a list of classes beside YOLO's files.
        files = [file for file in files if file.name.lower() != "classes.txt"]
        return _one_each((self.view_named(file.name, file.parent), file) for file in files)

    def sequence_files(self, path: Path, suffixes: Collection[str]) -> list[tuple[Array, Path]]:
        """Each file, after the views that its camera has of its shot."""
        known = {_key(name): views for name, views in self._sequences.items()}
        named = []
        for file in files_in(path, suffixes):
            if _key(file.name) in known:
                named.append((_key(file.name), file))
            elif file == path and len(known) == 1:
                named.append((next(iter(known)), file))
            elif file.stat().st_size:
                raise SynthgenError(
                    f"{file} is not named after a sequence of {self.dataset.root}. Give a file for "
                    f"each shot and camera, such as {next(iter(self._sequences))}.txt."
                )
        return [(known[key], file) for key, file in _one_each(named).items()]

    def chosen(self, predicted: Array) -> Array:
        """The views to score. Unless splits are named, they are those that have predictions."""
        found = np.unique(self.splits[predicted]).tolist()
        splits = self.options.split or found or np.unique(self.splits).tolist()
        wanted = _among(self.splits, splits, "split")
        wanted &= _among(self.cameras, self.options.camera or np.unique(self.cameras), "camera")
        if len(predicted) and not wanted[predicted].any():
            cameras = np.unique(self.cameras[predicted])
            raise SynthgenError(
                f"The predictions are for the split {', '.join(found)} and the camera "
                f"{', '.join(cameras)}, so none is for what --split and --camera ask."
            )
        if self.options.skip_missing and len(predicted):
            wanted &= np.isin(np.arange(len(wanted)), predicted)
        if not wanted.any():
            raise SynthgenError("No view has both this --split and this --camera.")
        return np.flatnonzero(wanted)


def _key(name: str) -> str:
    stem = name.replace("\\", "/").rpartition("/")[2].partition(".")[0]
    return stem.strip().casefold().replace("-", "_")


def _one_each(named: Iterable[tuple[Any, Path]]) -> dict[Any, Path]:
    files: dict[Any, Path] = {}
    for key, file in named:
        if files.setdefault(key, file) != file:
            raise SynthgenError(f"{files[key]} and {file} predict the same thing. Keep one.")
    return files


def _among(values: Array, names: Iterable[str], what: str) -> Array:
    valid, wanted = np.unique(values).tolist(), list(names)
    for name in (name for name in wanted if name not in valid):
        raise SynthgenError(f"No shot here has the {what} {name!r}. {suggest(name, valid)}")
    return np.isin(values, wanted)
