"""A run from start to end: check the inputs, render what is missing, export."""

import logging
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from synthgen.config.schema import Config
from synthgen.dataset.header import open_dataset
from synthgen.dataset.layout import FAILED_FOLDER, WORK_FOLDER, StoredDataset, shot_path
from synthgen.errors import SynthgenError
from synthgen.export.formats import EXPORTERS
from synthgen.farm.crew import Crew
from synthgen.farm.inputs import prepare
from synthgen.farm.job import Job, SaveBlend
from synthgen.farm.machine import cores, default_workers
from synthgen.farm.process import TaskFailed, Worker

log = logging.getLogger(__name__)


def render(config: Config, out: Path, workers: int | None = None) -> StoredDataset:
    """Fills `out`, continuing wherever an earlier run stopped."""
    dataset = open_dataset(out.absolute(), prepare(config))
    # Shots that failed before go last, so that they cannot hold up the rest.
    logs = dataset.failure_logs()
    missing = sorted(
        set(range(config.shots)) - set(dataset.finished()), key=lambda n: (n in logs, n)
    )
    if missing:
        workers = min(workers or default_workers(), len(missing))
        log.info(
            "Rendering %d of %d shots on the CPU (cores: %d, workers: %d)",
            len(missing),
            config.shots,
            len(cores()),
            workers,
        )
        done = (config.shots - len(missing)) * config.frames
        bar = tqdm(total=config.shots * config.frames, initial=done, unit="frame", smoothing=0)
        with bar, _scratch(dataset) as scratch:
            crew = Crew(config, dataset, scratch, bar.update)
            crew.render(missing, workers)
        for index, file in logs.items():
            if dataset.shot(index).folder.exists():
                file.unlink(missing_ok=True)
        if crew.failures:
            raise SynthgenError(_record_failures(dataset, crew.failures))
    for name in config.export:
        EXPORTERS[name](dataset, dataset.root / name)
    return dataset


def save_blend(config: Config, shot: int, file: Path) -> None:
    if file.suffix.lower() != ".blend":
        raise SynthgenError(f"{file} must end in .blend.")
    prepare(config)
    file.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Worker(Job(config, cores(), Path(scratch) / "worker"))) as worker,
    ):
        try:
            worker.run(SaveBlend(shot, file.absolute()))
        except TaskFailed as failure:
            raise SynthgenError(f"Shot {shot} could not be built:\n{failure}") from None


@contextmanager
def _scratch(dataset: StoredDataset) -> Iterator[Path]:
    """This run's folder for unfinished shots. A lock tells live runs' folders from dead ones'."""
    work = dataset.root / WORK_FOLDER
    for folder in work.glob("run-*/"):
        with suppress(Timeout), _owning(folder):
            pass
    with _owning(folder := work / f"run-{uuid.uuid4().hex}"):
        yield folder


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """Holds a folder's lock, and removes the folder afterwards."""
    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            lock.unlink(missing_ok=True)


def _record_failures(dataset: StoredDataset, failures: dict[int, str]) -> str:
    for index, text in failures.items():
        file = dataset.root / FAILED_FOLDER / f"{shot_path(index)}.log"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    first = min(failures)
    ending = "\n".join([line for line in failures[first].splitlines() if line][-2:])
    return (
        f"{len(failures)} shot(s) failed twice; their logs are in {dataset.root / FAILED_FOLDER}.\n"
        f"Shot {first}: {ending}\n"
        "Finished shots are kept, and `synthgen export` takes them as they are. Run again if the "
        "cause has passed; other settings need another --out."
    )
