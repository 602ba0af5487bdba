"""The workers of one machine. A local run has one Node, and a Ray run has one on each machine."""

import platform
import threading
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from synthgen.assets.cache import cache_folder
from synthgen.config.schema import Config
from synthgen.errors import SynthgenError
from synthgen.farm import gpus
from synthgen.farm.gpus import Gpu
from synthgen.farm.job import Job, ListGpus, RenderShot, Task, WarmUp
from synthgen.farm.machine import Machine, Post, require_software, worker_bytes
from synthgen.farm.options import NodeOptions
from synthgen.farm.process import TaskFailed, Worker, last_words
from synthgen.farm.workspace import disk_space, require_room

_ERRAND = -1  # the post of a worker that does one task before the shots


@dataclass(frozen=True)
class Order:
    """What a run asks of a node."""

    config: Config
    options: NodeOptions
    dataset: Path
    scratch: Path  # the run's
    shots: int  # how many this node can expect
    software: str


class Node:
    """Each post is for one thread at a time. `close` is for any."""

    name = "this machine"

    def __init__(self, order: Order, quota: float | None = None) -> None:
        self._order, self._machine = order, Machine.here(quota)
        self._lock, self._closed = threading.Lock(), False
        self._workers: dict[int, Worker] = {}
        self.posts: list[Post] = []

    def open(self) -> Iterator[str | int]:
        """Yields what the user should be told, and lastly the number of posts."""
        order, chosen = self._order, list[Gpu]()
        if order.options.device != "cpu":
            yield from self._choose_gpus(chosen)
        self.posts = self._machine.posts(
            worker_bytes(order.config), order.shots, order.options.workers, chosen
        )
        used = Counter(map(str, {post.gpu for post in self.posts if post.gpu}))
        devices = ", ".join(f"{count} x {name}" for name, count in sorted(used.items())) or "CPU"
        yield f"{devices} (cores: {len(self._machine.cores)}, workers: {len(self.posts)})"
        yield len(self.posts)

    def render(self, post: int, shot: int) -> Iterator[int]:
        """After each picture, yields how many the shot has."""
        return self._run(post, self.posts[post], RenderShot(shot, self._order.dataset))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers.values())
        for worker in workers:
            worker.kill()

    def release(self, post: int) -> None:
        """Ends that post's worker, if it has one."""
        with self._lock:
            worker = self._workers.pop(post, None)
        if worker:
            worker.close()

    def _choose_gpus(self, chosen: list[Gpu]) -> Iterator[str]:
        """Fills `chosen` with the working GPUs of the best backend that has any."""
        options, offered = self._order.options, []
        with suppress(TaskFailed):  # Some drivers crash when they are asked.
            offered = self._errand(ListGpus())
        problem = gpus.explain_absence(options.device)
        for group in gpus.by_preference(offered, options.device):
            yield (
                f"starting {group[0]}. The first time on a node this compiles Cycles' kernels, "
                "which can take ten minutes"
            )
            for gpu in group:
                try:
                    self._warm_up(gpu)
                    chosen.append(gpu)
                except TaskFailed as failure:
                    problem = f"{gpu} cannot render: {last_words(failure)}"
                    yield problem
            if chosen:
                chosen[:] = gpus.with_free_memory(chosen)
                return
        if options.needs_gpu:
            raise SynthgenError(problem)

    def _warm_up(self, gpu: Gpu) -> None:
        """One process on a machine compiles; the rest wait, and find the driver's cache filled."""
        with FileLock(cache_folder() / f"kernels-{platform.node()}.lock"):
            self._errand(WarmUp(), gpu)

    def _errand(self, task: Task, gpu: Gpu | None = None) -> list[Any]:
        try:
            return list(self._run(_ERRAND, Post(self._machine.cores, gpu=gpu), task))
        finally:
            self.release(_ERRAND)

    def _run(self, number: int, post: Post, task: Task) -> Iterator[Any]:
        try:
            with disk_space():
                yield from (self._workers.get(number) or self._hire(number, post)).run(task)
        except TaskFailed:
            try:
                require_room(self._order.scratch)  # Blender does not say why a write failed.
            finally:
                self.release(number)
            raise

    def _hire(self, number: int, post: Post) -> Worker:
        order = self._order
        require_software(order.software)  # It may have been upgraded during the run.
        job = Job(order.config, post.cores, order.scratch / uuid.uuid4().hex[:12], post.gpu)
        with self._lock:
            if self._closed:
                raise SynthgenError("The run has stopped.")
            self._workers[number] = Worker(job, post.pinned, order.options.patience)
            return self._workers[number]
