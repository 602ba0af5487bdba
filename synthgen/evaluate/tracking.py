"""Tracks of pedestrians, under MOTChallenge's rules and against what the MOT export holds."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np

from synthgen.errors import SynthgenError
from synthgen.evaluate.boxes import as_xywh, check_boxes, iou
from synthgen.evaluate.catalogue import Catalogue
from synthgen.evaluate.detections import Detections
from synthgen.evaluate.files import read_rows
from synthgen.evaluate.object_task import described, identities
from synthgen.evaluate.pictures import box_lines, close_up
from synthgen.evaluate.resampling import Resampling, Tally, ratio
from synthgen.evaluate.slices import Slice
from synthgen.evaluate.task import Curves, Example, Metric, Task, require_video, worst
from synthgen.evaluate.track_metrics import ALPHAS, Frame, half_matches, sequence_columns
from synthgen.evaluate.truth import Needs, Truth, grouped, spans
from synthgen.export.classes import CLASSES
from synthgen.geometry.vectors import Array
from synthgen.scene.taxonomy import Category

_LAYOUT = "frame, id, left, top, width, height, ..."


class Tracking(Task):
    metrics: ClassVar = {
        "HOTA": Metric("Higher Order Tracking Accuracy"),
        "DetA": Metric("HOTA's accuracy of detection"),
        "AssA": Metric("HOTA's accuracy of association"),
        "MOTA": Metric("One less the misses, false alarms and switches for each true box"),
        "IDF1": Metric("The F1 score of boxes that have their person's own track"),
        "IDSW": Metric("Identity switches", True, "count"),
    }
    takes = ("boxes", "box_format")

    def read(self, catalogue: Catalogue) -> None:
        files = catalogue.sequence_files(self.path, [".txt", ".csv"])
        rows = np.concatenate([np.empty((0, 6)), *(_read_mot(*named) for named in files)])
        self.predicted = np.concatenate([np.empty(0, int), *(views for views, _ in files)])
        boxes = as_xywh(rows[:, 2:], self.options.box_format) - (1, 1, 0, 0)
        self._found = Detections(
            rows[:, 0].astype(int),
            rows[:, 1],
            np.ones(len(rows)),
            boxes,
            np.empty((len(rows), 0, 3)),
        )

    @classmethod
    def needs(cls, tasks: Sequence[Task]) -> Needs:
        return Needs([c for c, theirs in CLASSES.items() if theirs.mot], lists_hidden=True)

    def match(self, truth: Truth, resampling: Resampling) -> None:
        require_video(truth, "Tracking")
        self.require_every_view(truth)
        self._truth, self._found = truth, self._found.placed(truth)
        is_amodal = self.options.boxes != "visible"
        self._boxes = truth.amodal_box if is_amodal else truth.box
        check_boxes(self.path, self._found, truth, self._boxes)
        self._is_listed = _between_sightings(truth) if is_amodal else truth.area > 0
        is_on_foot = truth.category == Category.PERSON
        self.scored = self._is_listed & is_on_foot & ~truth.is_ignored
        self._distracts = (is_on_foot & ~self.scored) | (truth.category == Category.RIDER)
        self._spans = list(zip(spans(truth.view, len(truth)), spans(self._found.view, len(truth))))

        said, parts = np.zeros(len(truth)), []
        objects: list[Array] = []
        for views in truth.sequences():
            people, tracks, overlaps = zip(*map(self._frame, views))
            said[views] = list(map(len, tracks))
            ids = _renumbered([truth.id[rows] for rows in people])
            parts.append(sequence_columns(list(map(Frame, ids, _renumbered(tracks), overlaps))))
            objects += people
        self._objects = np.concatenate(objects)
        self._columns = {name: np.concatenate([p[name] for p in parts]) for name in parts[0]}
        self._of_objects = Tally(truth, resampling, self._columns, self._objects)
        self._of_views = Tally(truth, resampling, self._alarms(said))

    def _frame(self, view: int) -> tuple[Array, Array, Array]:
        """The people, the tracks and their overlaps, less tracks on riders and ignored people."""
        assert self.scored is not None
        among, rows = self._spans[view]
        listed = np.flatnonzero(self._is_listed[among]) + among.start
        overlap = iou(self._found.box[rows], self._boxes[listed]).T
        kept = np.ones(overlap.shape[1], bool)
        if self._distracts[listed].any():
            things, tracks = half_matches(overlap)
            kept[tracks[self._distracts[listed[things]]]] = False
        counts = self.scored[listed]
        return listed[counts], self._found.label[rows][kept], overlap[counts][:, kept]

    def _alarms(self, said: Array) -> dict[str, Array]:
        """Of each view: its predicted boxes that were matched with nobody."""
        views = self._truth.view[self._objects]
        alarms = {"hota": np.repeat(said[:, None], len(ALPHAS), axis=1), "clear": said.copy()}
        np.subtract.at(alarms["hota"], views, self._columns["hits"].astype(float))
        np.subtract.at(alarms["clear"], views, self._columns["matched"].astype(float))
        return alarms | {"people": np.bincount(views, minlength=len(said))}

    def _by_overlap(self, sums: dict[str, Array]) -> dict[str, Array]:
        detection = ratio(sums["hits"], sums["count"][:, None] + sums["hota"])
        association = ratio(
            sums["association"], np.maximum(sums["hits"], sums["count"][:, None] > 0)
        )
        return {"HOTA": np.sqrt(detection * association), "DetA": detection, "AssA": association}

    def _sums(self, part: Slice) -> dict[str, Array]:
        """A slice of the people bears its share of the false alarms."""
        sums, alarms = self._of_objects.sums(part), self._of_views.sums(part)
        share = ratio(sums["count"], alarms["people"])
        return sums | {"hota": alarms["hota"] * share[:, None], "clear": alarms["clear"] * share}

    def measure(self, part: Slice) -> dict[str, Array]:
        sums = self._sums(part)
        return {name: values.mean(axis=1) for name, values in self._by_overlap(sums).items()} | {
            "MOTA": ratio(sums["matched"] - sums["clear"] - sums["switched"], sums["count"]),
            "IDF1": ratio(2 * sums["identified"], sums["count"] + sums["matched"] + sums["clear"]),
            "IDSW": sums["switched"],
        }

    def curves(self, parts: Sequence[Slice]) -> list[Curves]:
        lines = {k: (ALPHAS, v[0]) for k, v in self._by_overlap(self._sums(parts[0])).items()}
        return [Curves("HOTA by overlap", lines, "Least IoU of a match", "Score")]

    def examples(self) -> dict[str, list[Example]]:
        truth, everyone = self._truth, identities(self._truth)
        who, area = [everyone[item] for item in self._objects], truth.area[self._objects]

        def example(row: int) -> Example:
            item = self._objects[row]
            box, tracks = self._boxes[item], self._found.box[self._spans[truth.view[item]][1]]
            draw = partial(close_up, box=box, true=box_lines(box), predicted=box_lines(tracks))
            return Example(truth.view[item], described(truth, item), draw)

        badness = {
            "Where identities switch": self._columns["switched"] * (area + 1),
            "The plainest misses": ~self._columns["matched"] * area,
        }
        return {title: list(map(example, worst(bad, who))) for title, bad in badness.items()}


def _read_mot(views: Array, file: Path) -> Array:
    """(D, 6) view, id and box."""
    rows = read_rows(file, range(6, 11), _LAYOUT)[:, :6]
    frames, ids = rows[:, 0], rows[:, 1]
    for frame in frames[~np.isin(frames, np.arange(1, len(views) + 1))][:1]:
        advice = " Add 1 to every frame." if frame == 0 else ""
        raise SynthgenError(
            f"{file} has frame {frame:g}, and MOT counts this sequence's from 1 to {len(views)}."
            + advice
        )
    if len(ids) and (ids == -1).all():
        raise SynthgenError(f"Every id in {file} is -1, so these are detections and not tracks.")
    pairs, counts = np.unique(rows[:, :2], axis=0, return_counts=True)
    for frame, track in pairs[counts > 1][:1]:
        raise SynthgenError(f"{file} has the id {track:g} twice in frame {frame:g}.")
    return np.column_stack([views[frames.astype(int) - 1], rows[:, 1:]])


def _between_sightings(truth: Truth) -> Array:
    """(N,) bool. A track goes on behind an obstacle, but nobody can know of it before or after."""
    is_listed = np.zeros(len(truth.view), bool)
    key = truth.sequence[truth.view] * (truth.id.max(initial=0) + 1) + truth.id
    for track in grouped(key):
        if len(seen := np.flatnonzero(truth.area[track])):
            is_listed[track[seen[0] : seen[-1] + 1]] = True
    return is_listed


def _renumbered(ids: Sequence[Array]) -> list[Array]:
    """Each frame's ids, counted from 0 with no gaps."""
    distinct = np.unique(np.concatenate(ids))
    return [np.searchsorted(distinct, frame) for frame in ids]
