"""Workers that share a list of shots. A crash costs one retry of one shot."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

from synthgen.config.schema import Config
from synthgen.dataset.layout import StoredDataset
from synthgen.farm.job import Job, RenderShot
from synthgen.farm.machine import share_of_cores
from synthgen.farm.process import TaskFailed, Worker

_TRIES = 2
_MAX_FAILURES_IN_A_ROW = 20  # beyond which the fault is not the shots'


class Crew:
    def __init__(
        self,
        config: Config,
        dataset: StoredDataset,
        scratch: Path,
        advance: Callable[[int], object],
    ) -> None:
        """`advance` is told of each view rendered, and of those that a crash has lost."""
        self._config, self._dataset, self._scratch, self._advance = (
            config,
            dataset,
            scratch,
            advance,
        )
        self._lock, self._numbers = threading.Lock(), count()
        self._pending: deque[int] = deque()
        self._running: set[Worker] = set()
        self._stopping, self._failures_in_a_row = False, 0
        self.failures: dict[int, str] = {}  # shot to log

    def render(self, shots: Sequence[int], workers: int) -> None:
        self._pending.extend(shots)
        workers = min(workers, len(shots))
        with ThreadPoolExecutor(workers) as pool:
            try:
                shifts = [
                    pool.submit(self._shift, share_of_cores(n, workers)) for n in range(workers)
                ]
                for shift in wait(shifts, return_when=FIRST_EXCEPTION).done:
                    shift.result()
            finally:
                with self._lock:
                    self._stopping = True
                    for worker in self._running:
                        worker.kill()

    def _shift(self, cores: tuple[int, ...]) -> None:
        worker = None
        try:
            while (index := self._next_shot()) is not None:
                for _ in range(_TRIES):
                    if not (worker := worker or self._hire(cores)):
                        return
                    if (log := self._try(worker, index)) is None:
                        break
                    self._dismiss(worker)
                    worker = None
                self._record(index, log)
        finally:
            if worker:
                self._dismiss(worker)

    def _next_shot(self) -> int | None:
        with self._lock:
            while self._pending and self._failures_in_a_row < _MAX_FAILURES_IN_A_ROW:
                index = self._pending.popleft()
                if not self._dataset.shot(index).folder.exists():
                    return index
                self._advance(self._config.frames)  # Another run has finished it meanwhile.
        return None

    def _hire(self, cores: tuple[int, ...]) -> Worker | None:
        with self._lock:
            if self._stopping:
                return None
            worker = Worker(Job(self._config, cores, self._scratch / str(next(self._numbers))))
            self._running.add(worker)
            return worker

    def _dismiss(self, worker: Worker) -> None:
        with self._lock:
            self._running.remove(worker)
        worker.close()

    def _try(self, worker: Worker, index: int) -> str | None:
        """The log, if it failed."""
        views = 0

        def on_view() -> None:
            nonlocal views
            views += 1
            with self._lock:
                self._advance(1)

        try:
            worker.run(RenderShot(index, self._dataset.root), on_view)
        except TaskFailed as failure:
            with self._lock:
                self._advance(-views)
            return str(failure)
        return None

    def _record(self, index: int, log: str | None) -> None:
        with self._lock:
            self._failures_in_a_row = 0 if log is None else self._failures_in_a_row + 1
            if log is not None:
                self.failures[index] = log
