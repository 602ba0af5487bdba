"""One progress bar for a whole run. It counts views, of which a frame may have several."""

import sys
import threading
import time
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from synthgen.farm.workspace import Pulse, write_pulse

_PULSE_S = 5
_LOG_FILE_S = 60  # between updates, when they go to a batch job's log


class Progress:
    def __init__(self, done: int, missing: int, views_per_shot: float, scratch: Path) -> None:
        """`done` and `missing` count shots. `views_per_shot` is a guess, until workers report."""
        self._lock, self._scratch = threading.Lock(), scratch
        self._missing, self._views_per_shot = missing, views_per_shot
        self._under_way: Counter[int] = Counter()
        self._sizes: dict[int, int] = {}
        self._size_sum = self._rendered = 0
        self._start, self._last_pulse = time.monotonic(), -float("inf")
        self._whole = round(done * views_per_shot)  # views in whole shots
        self._bar = tqdm(
            total=self._total(),
            initial=self._whole,
            unit="view",
            smoothing=0,
            miniters=0,
            mininterval=0.1 if sys.stderr.isatty() else _LOG_FILE_S,
        )

    def view(self, shot: int, views_in_shot: int) -> None:
        with self._lock:
            if shot not in self._sizes:
                self._sizes[shot] = views_in_shot
                self._size_sum += views_in_shot
                self._views_per_shot = self._size_sum / len(self._sizes)
            self._under_way[shot] += 1
            self._rendered += 1
            self._show()

    def finished(self, shot: int) -> None:
        """By this run, or meanwhile by another."""
        with self._lock:
            self._whole += self._under_way.pop(shot, round(self._views_per_shot))
            self._missing -= 1
            self._show()

    def lost(self, shot: int) -> None:
        with self._lock:
            self._under_way.pop(shot, None)
            self._show()

    def beat(self) -> None:
        """Lets `synthgen status` and other runs know that this one lives."""
        if (now := time.monotonic()) - self._last_pulse >= _PULSE_S:
            with self._lock:
                rate = self._rendered / max(now - self._start, 1)
                pulse = Pulse(rate, self._views_per_shot, self._under_way.total())
            write_pulse(self._scratch, pulse)
            self._last_pulse = now

    def close(self) -> None:
        self._bar.close()

    def _total(self) -> int:
        known = sum(self._sizes[shot] for shot in self._under_way)
        unknown = (self._missing - len(self._under_way)) * self._views_per_shot
        return self._whole + known + round(unknown)

    def _show(self) -> None:
        self._bar.total = self._total()
        self._bar.update(self._whole + self._under_way.total() - self._bar.n)
