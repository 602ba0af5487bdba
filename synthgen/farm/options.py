"""How a run is carried out. None of it alters a label."""

import re
from dataclasses import dataclass
from typing import Self

from synthgen.errors import SynthgenError, suggest

BACKENDS = ("optix", "cuda", "hip", "metal", "oneapi")
DEVICES = ("auto", "cpu", "gpu", *BACKENDS)
PATIENCE = 600.0  # ten times what an outdoor shot takes to build


@dataclass(frozen=True)
class Shard:
    """Every `count`-th shot, from `index`."""

    index: int = 0
    count: int = 1

    @classmethod
    def read(cls, text: str | None) -> Self:
        if text is None:
            return cls()
        match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", str(text))
        if not match or int(match[1]) >= int(match[2]):
            raise SynthgenError(
                f"The shard {text!r} must be I/N with I from 0 to N-1, such as 0/3, 1/3 and 2/3."
            )
        return cls(int(match[1]), int(match[2]))

    def of(self, shots: int) -> range:
        return range(self.index, shots, self.count)


@dataclass(frozen=True)
class NodeOptions:
    workers: int | None = None  # by default, as many as the node can feed
    device: str = "auto"
    patience: float = PATIENCE  # seconds without progress, after which a worker has hung

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise SynthgenError(f"{self.device!r} is not a device. {suggest(self.device, DEVICES)}")
        if self.workers is not None and self.workers < 1:
            raise SynthgenError(f"There must be at least one worker, not {self.workers}.")
        if not self.patience > 0:
            raise SynthgenError(f"The patience must be above 0 seconds, not {self.patience}.")

    @property
    def needs_gpu(self) -> bool:
        return self.device not in ("auto", "cpu")
