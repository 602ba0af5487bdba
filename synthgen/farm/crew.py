"""Nodes that share a backlog of shots. A crash costs one retry of one shot."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from synthgen.dataset.layout import StoredDataset
from synthgen.errors import SynthgenError
from synthgen.farm.backlog import Backlog
from synthgen.farm.process import TaskFailed, last_words
from synthgen.farm.progress import Progress
from synthgen.farm.workspace import disk_space, record_failure

log = logging.getLogger(__name__)

_MAX_FAILURES_IN_A_ROW = 40  # on one node, beyond which the fault is not the shots'
_LOOK_S = 1.0  # between looks for new nodes


class NodeLost(Exception):
    """It has left the cluster, or its supervisor has died."""


class Host(Protocol):
    """A Node, here or far away."""

    name: str

    def open(self) -> Iterator[str | int]: ...
    def render(self, post: int, shot: int) -> Iterator[int]: ...
    def release(self, post: int) -> None: ...
    def close(self) -> None: ...


class Crew:
    def __init__(self, dataset: StoredDataset, shots: Sequence[int], progress: Progress) -> None:
        self._dataset, self._backlog, self._progress = dataset, Backlog(shots), progress
        self._lock = threading.Lock()
        self._nodes: dict[Host, int] = {}  # each with its failures in a row
        self._refusals: list[str] = []
        self._fatal: BaseException | None = None
        self._stopping = self._any_started = False
        self.failures: dict[int, str] = {}  # shot to the end of its log

    def render(self, arrivals: Callable[[], Sequence[Host]]) -> None:
        """`arrivals` gives the nodes that have joined since it was last called."""
        threads: list[threading.Thread] = []
        try:
            while True:
                new = arrivals()
                with self._lock:
                    self._nodes |= dict.fromkeys(new, 0)
                for node in new:
                    threads.append(threading.Thread(target=self._employ, args=[node], daemon=True))
                    threads[-1].start()
                self._progress.beat()
                if self._backlog.done.wait(_LOOK_S):
                    break
        finally:
            with self._lock:
                self._stopping, nodes = True, list(self._nodes)
            for node in nodes:
                self._backlog.leave(node)
                node.close()
            for thread in threads:
                thread.join(timeout=1)
        if self._fatal:
            raise self._fatal

    def _employ(self, node: Host) -> None:
        """Keeps a node busy until the work ends or the node does."""
        refusal = None
        try:
            for news in node.open():
                if isinstance(news, str):
                    log.info("On %s: %s", node.name, news)
                else:
                    self._fill(node, news)
        except NodeLost as loss:
            if not self._stopping:
                log.warning("Lost %s, whose shots go to other nodes: %s", node.name, loss)
        except SynthgenError as error:
            refusal = str(error)
        except BaseException as error:
            if not self._stopping:
                self._abort(error)
        finally:
            node.close()
            self._dismiss(node, refusal)

    def _fill(self, node: Host, posts: int) -> None:
        self._any_started = True
        self._backlog.join(node)
        endings: list[BaseException] = []

        def shift(post: int) -> None:
            try:
                while (shot := self._backlog.take(node)) is not None:
                    self._try(node, post, shot, endings)
            except BaseException as ending:
                endings.append(ending)
                self._backlog.leave(node)
                node.close()
            finally:
                node.release(post)

        with ThreadPoolExecutor(posts) as pool:
            list(pool.map(shift, range(posts)))
        if endings:
            raise endings[0]

    def _try(self, node: Host, post: int, shot: int, endings: list[BaseException]) -> None:
        try:
            if not self._dataset.shot(shot).folder.exists():  # Another run may have finished it.
                for views_in_shot in node.render(post, shot):
                    self._progress.view(shot, views_in_shot)
                self._nodes[node] = 0
        except BaseException as error:
            self._progress.lost(shot)
            ended_by_us = self._stopping or (endings and not isinstance(endings[0], NodeLost))
            if isinstance(error, TaskFailed) and not ended_by_us:
                self._count_failure(node, shot, error)
                return
            if isinstance(error, NodeLost) and not ended_by_us:
                self._retry_or_record(node, shot, error)
            else:
                self._backlog.give_back(shot)
            raise
        self._progress.finished(shot)
        self._backlog.settle()

    def _count_failure(self, node: Host, shot: int, failure: TaskFailed) -> None:
        self._retry_or_record(node, shot, failure)
        self._nodes[node] += 1
        if self._nodes[node] >= _MAX_FAILURES_IN_A_ROW:
            raise SynthgenError(
                f"{_MAX_FAILURES_IN_A_ROW} tries in a row failed, the last at shot {shot}: "
                f"{last_words(failure)}\n`synthgen doctor` checks a machine."
            )

    def _retry_or_record(self, node: Host, shot: int, error: Exception) -> None:
        if self._backlog.may_retry(shot, isinstance(error, NodeLost)):
            log.warning("Shot %d will be tried again: %s", shot, last_words(error))
            self._backlog.give_back(shot, node)
            return
        self.failures[shot] = last_words(error)
        try:
            with disk_space():
                record_failure(self._dataset, shot, str(error))
        finally:
            self._backlog.settle()

    def _dismiss(self, node: Host, refusal: str | None) -> None:
        """A node that refuses is left out. If it was the last, the run ends with every reason.

        So it does if the others turn out to be gone before any has started.
        """
        with self._lock:
            del self._nodes[node]
            if self._stopping:
                return
            if refusal:
                self._refusals.append(f"On {node.name}: {refusal}")
            if refusal and self._nodes:
                log.warning("Going on without %s: %s", node.name, refusal)
            elif refusal or (self._refusals and not self._nodes and not self._any_started):
                self._abort(SynthgenError("\n".join(self._refusals)))

    def _abort(self, error: BaseException) -> None:
        self._fatal = self._fatal or error
        self._backlog.done.set()
