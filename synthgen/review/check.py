"""Verifies a dataset against itself, and sets bad shots aside."""

import multiprocessing
import signal
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

import cv2
from tqdm import tqdm

from synthgen.dataset.layout import HEADER_FILE, StoredDataset, fingerprint, shot_path
from synthgen.dataset.objects import Record
from synthgen.dataset.reader import Dataset
from synthgen.errors import SynthgenError
from synthgen.export.folder import claimed
from synthgen.export.formats import EXPORTERS
from synthgen.review.sampling import no_shots
from synthgen.review.shot_checks import Findings, Problem, check_shot

DAMAGED_FOLDER = "damaged"

_HEADER_KEYS = ("fingerprint", "recipe", "categories", "keypoints", "joint_parents", "body_parts")
_MOST_TASKS = 10_000  # waiting in memory


@dataclass(frozen=True)
class Verdict:
    shots: int
    views: int
    problems: list[Problem]

    @property
    def bad_shots(self) -> list[int]:
        return sorted({problem.shot for problem in self.problems if problem.shot is not None})


def check(root: Path, workers: int = 1) -> Verdict:
    dataset = Dataset(root)
    if fault := _fault_in_header(dataset.header):
        return Verdict(
            0, 0, [Problem("records", f"{HEADER_FILE}: {fault}. Restore it from a copy")]
        )
    if not (indices := dataset.shot_indices):
        raise no_shots(root)
    problems, views = [], 0
    casts: dict[int, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
    findings = _findings(dataset, min(workers, len(indices)))
    progress = tqdm(findings, total=len(indices), unit="shot", delay=2, leave=False, disable=None)
    for found, index in zip(progress, indices):
        problems += found.problems
        views += found.views
        for identity in found.identities:
            casts[identity][found.split].append(index)
    problems += [leak for identity, cast in casts.items() for leak in _leaks(identity, cast)]
    return Verdict(len(indices), views, problems)


def _fault_in_header(header: Record) -> str | None:
    for key in _HEADER_KEYS:
        if key not in header:
            return f"it has no {key}"
    try:
        digest = fingerprint(header["recipe"])
    except ValueError:  # It holds a NaN.
        digest = None
    return None if digest == header["fingerprint"] else "its recipe does not match its fingerprint"


def _findings(dataset: Dataset, workers: int) -> Iterator[Findings]:
    task = partial(check_shot, recipe=dataset.header["recipe"])
    if workers == 1:
        yield from map(task, dataset.shots())
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        chunk = len(dataset.shot_indices) // _MOST_TASKS + 1
        yield from pool.map(task, dataset.shots(), chunksize=chunk)
    except BrokenProcessPool:
        raise SynthgenError("A worker died, perhaps out of memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl-C ends it without a traceback
    cv2.setNumThreads(1)


def _leaks(identity: int, cast: dict[str | None, list[int]]) -> Iterator[Problem]:
    """Blames a person's shots in every split but the one that has most of them."""
    for split, shots in cast.items():
        for other, rivals in cast.items():
            if other != split and len(rivals) >= len(shots):
                message = (
                    f"identity {identity} is in {split} here, and in {other} in shot {rivals[0]}"
                )
                yield from (Problem("splits", message, shot) for shot in shots)
                break


def set_aside(dataset: StoredDataset, shots: Iterable[int]) -> None:
    """Moves them to DAMAGED_FOLDER, beside any earlier copies, so that a render makes them anew."""
    for index in shots:
        base = dataset.root / DAMAGED_FOLDER / shot_path(index)
        base.parent.mkdir(parents=True, exist_ok=True)
        names = (base.with_suffix(f".{n}") if n else base for n in count())
        dataset.shot(index).folder.rename(next(name for name in names if not name.exists()))


def renew_exports(dataset: StoredDataset) -> Iterator[str]:
    """Writes again the exports that `render` keeps in the dataset, and says what became of each."""
    for name, export in EXPORTERS.items():
        if not (folder := dataset.root / name).is_dir():
            continue
        try:
            # Emptied first, so that an export that now fails does not keep the bad shots.
            with claimed(folder, f"{name} {dataset.header()['fingerprint']}"):
                pass
            if dataset.finished():
                export(dataset, folder)
            yield f"{folder} is written again without them, with the default options."
        except SynthgenError as error:
            yield f"{folder} was not written again: {error}"
