"""The shots that a run has still to render, and how often each has been tried."""

import threading
from collections import Counter, deque
from collections.abc import Iterable

_TRIES = 2
_LOST_NODES = 5  # beyond which it is the shot that brings them down


class Backlog:
    """For any number of threads. A shot that is taken must be settled or given back."""

    def __init__(self, shots: Iterable[int]) -> None:
        self._changed = threading.Condition()
        self._fresh = deque(shots)
        self._retries: dict[int, object] = {}  # shot to the node that it failed on
        self._nodes: set[object] = set()
        self._unsettled = len(self._fresh)
        self._failures: Counter[int] = Counter()
        self._losses: Counter[int] = Counter()
        self.done = threading.Event()

    def join(self, node: object) -> None:
        with self._changed:
            self._nodes.add(node)

    def leave(self, node: object) -> None:
        with self._changed:
            self._nodes.discard(node)
            self._changed.notify_all()

    def take(self, node: object) -> int | None:
        """Waits while the rest are under way, since they may come back. None ends the work."""
        with self._changed:
            while self._unsettled and node in self._nodes:
                for shot, suspect in self._retries.items():
                    # The fault may be the node's, so the second try goes elsewhere if it can.
                    if suspect is not node or len(self._nodes) == 1:
                        del self._retries[shot]
                        return shot
                if self._fresh:
                    return self._fresh.popleft()
                self._changed.wait()
        return None

    def settle(self) -> None:
        """A shot is finished, or given up."""
        with self._changed:
            self._unsettled -= 1
            if not self._unsettled:
                self.done.set()
                self._changed.notify_all()

    def give_back(self, shot: int, suspect: object = None) -> None:
        with self._changed:
            self._retries[shot] = suspect
            self._changed.notify_all()

    def may_retry(self, shot: int, node_was_lost: bool) -> bool:
        """Counts a try that came to nothing."""
        with self._changed:
            (self._losses if node_was_lost else self._failures)[shot] += 1
            return self._failures[shot] < _TRIES and self._losses[shot] < _LOST_NODES
