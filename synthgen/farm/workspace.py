"""What runs keep in a dataset besides its shots: drafts, signs of life, the plan and failures."""

import errno
import hashlib
import json
import os
import platform
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synthgen.dataset.layout import FAILED_FOLDER, WORK_FOLDER, StoredDataset, shot_path
from synthgen.errors import SynthgenError

_PLAN_FILE, _PULSE_FILE = "plan.json", "pulse.json"
_RUN = f"run-{'[0-9a-f]' * 8}-{'[0-9a-f]' * 32}"
_HOST = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
_LIVE_S = 90  # NFS may show a file's time a minute late.
_ABANDONED_S = 3600
_PROBE_BYTES = 2**20


class DiskFull(SynthgenError):
    """No retry helps until someone makes room."""


@dataclass(frozen=True)
class Plan:
    """What the latest run was asked for. It alters no shot, so the header does not hold it."""

    shots: int
    export: tuple[str, ...]


@dataclass(frozen=True)
class Pulse:
    """How a run is doing."""

    views_per_second: float
    views_per_shot: float
    views_under_way: int  # in shots that are not yet whole


@contextmanager
def run_folder(dataset: StoredDataset) -> Iterator[Path]:
    """This run's folder for unfinished shots. Those of dead runs are removed first."""
    work = dataset.root / WORK_FOLDER
    for folder in work.glob(f"{_RUN}/"):
        with suppress(Timeout, FileNotFoundError, PermissionError):
            # Some shared file systems show a lock only on the machine that holds it.
            if folder.name.startswith(f"run-{_HOST}") or _age(folder) > _ABANDONED_S:
                with _owning(folder):
                    pass
    for folder in work.glob(f"{_RUN}.dead/"):
        shutil.rmtree(folder, ignore_errors=True)
    with _owning(folder := work / f"run-{_HOST}-{uuid.uuid4().hex}"):
        folder.mkdir()
        yield folder


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """Holds a folder's lock, and removes the folder afterwards."""
    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            # Moved first, so that no worker that has outlived its run commits half a shot.
            with suppress(OSError):
                folder = folder.rename(folder.with_suffix(".dead"))
            shutil.rmtree(folder, ignore_errors=True)
            lock.unlink(missing_ok=True)


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _write(record: Any, file: Path, scratch: Path) -> None:
    draft = scratch / f"{file.name}.part"
    draft.write_text(json.dumps(asdict(record)))
    draft.replace(file)


def write_plan(dataset: StoredDataset, plan: Plan, scratch: Path) -> None:
    _write(plan, dataset.root / WORK_FOLDER / _PLAN_FILE, scratch)


def read_plan(dataset: StoredDataset) -> Plan | None:
    with suppress(FileNotFoundError, ValueError):
        stored = json.loads((dataset.root / WORK_FOLDER / _PLAN_FILE).read_bytes())
        return Plan(stored["shots"], tuple(stored["export"]))
    return None


def write_pulse(scratch: Path, pulse: Pulse) -> None:
    with suppress(OSError):  # If the disk is full, the workers will say so.
        _write(pulse, scratch / _PULSE_FILE, scratch)


def live_pulses(dataset: StoredDataset) -> list[Pulse]:
    pulses = []
    for file in (dataset.root / WORK_FOLDER).glob(f"{_RUN}/{_PULSE_FILE}"):
        with suppress(OSError, ValueError):
            if _age(file) < _LIVE_S:
                pulses.append(Pulse(**json.loads(file.read_bytes())))
    return pulses


def failure_log(dataset: StoredDataset, shot: int) -> Path:
    return dataset.root / FAILED_FOLDER / f"{shot_path(shot)}.log"


def record_failure(dataset: StoredDataset, shot: int, log: str) -> None:
    file = failure_log(dataset, shot)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(log, encoding="utf-8")


def forget_failures(dataset: StoredDataset) -> None:
    """Of the shots that have been finished since."""
    for shot, file in dataset.failure_logs().items():
        if dataset.shot(shot).folder.exists():
            file.unlink(missing_ok=True)
            with suppress(OSError):  # Only empty folders go, and the dataset's own is not empty.
                os.removedirs(file.parent)


def stored_views_per_shot(dataset: StoredDataset, finished: list[int]) -> float | None:
    """The mean of a few of the finished shots."""
    shots = [dataset.shot(index).description() for index in finished[:16]]
    return sum(s["frames"] * len(s["cameras"]) for s in shots) / len(shots) if shots else None


@contextmanager
def disk_space() -> Iterator[None]:
    """Explains a write that finds no room."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        where = f" at {error.filename}" if error.filename else ""
        raise DiskFull(
            f"The disk is full{where}. Make room and run the same command again; "
            "finished shots are kept."
        ) from None


def require_room(scratch: Path) -> None:
    """Really writes, since the free space that a file system reports leaves out quotas."""
    with disk_space():
        for folder in (scratch, Path(tempfile.gettempdir())):
            try:
                with suppress(FileNotFoundError), tempfile.TemporaryFile(dir=folder) as probe:
                    probe.write(os.urandom(_PROBE_BYTES))
            except OSError as error:
                error.filename = folder
                raise
