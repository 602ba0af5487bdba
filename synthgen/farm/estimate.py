"""What a run would cost, from a few frames rendered into a temporary folder."""

import logging
import math
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from synthgen.config.schema import Config
from synthgen.dataset.header import open_dataset, require_same_recipe
from synthgen.dataset.layout import HEADER_FILE, StoredDataset
from synthgen.errors import SynthgenError
from synthgen.farm.inputs import prepare
from synthgen.farm.machine import software
from synthgen.farm.node import Node, Order
from synthgen.farm.options import NodeOptions, Shard
from synthgen.farm.process import TaskFailed, last_words
from synthgen.farm.run import missing_shots
from synthgen.farm.status import duration
from synthgen.farm.workspace import disk_space

log = logging.getLogger(__name__)

_SHOTS, _FRAMES = 4, 4


@dataclass(frozen=True)
class Estimate:
    shots: int  # still to render
    views: int
    workers: int
    seconds: float
    bytes: float
    free_bytes: int

    def __str__(self) -> str:
        if not self.shots:
            return "Every shot is rendered already."
        lines = [
            f"To render: {self.shots} shots, {self.views} views",
            f"Time: about {duration(self.seconds)} with {self.workers} worker(s) on this machine",
            f"Disk: about {size(self.bytes)} before exports, of {size(self.free_bytes)} free",
        ]
        if self.bytes > self.free_bytes:
            lines.append("It will not fit. Choose another --out.")
        return "\n".join(lines)


@dataclass(frozen=True)
class _Sample:
    """One shot, scaled up to all of its frames."""

    views: float
    seconds: float
    bytes: float


def size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


def estimate(config: Config, out: Path, options: NodeOptions, part: Shard) -> Estimate:
    """Writes nothing to `out`."""
    header, existing = prepare(config), StoredDataset(out.absolute())
    if (out / HEADER_FILE).exists():
        require_same_recipe(existing, header)
    missing = missing_shots(existing.finished(), part.of(config.shots))
    nearest = next(folder for folder in (existing.root, *existing.root.parents) if folder.exists())
    free = shutil.disk_usage(nearest).free
    if not missing:
        return Estimate(0, 0, 0, 0, 0, free)
    short = config.model_copy(update={"frames": min(config.frames, _FRAMES)})
    with disk_space(), tempfile.TemporaryDirectory(prefix="synthgen-") as folder:
        trial = open_dataset(Path(folder), header)
        order = Order(short, options, trial.root, trial.root, len(missing), software())
        with closing(Node(order)) as node:
            *notes, _ = node.open()
            log.info("Rendering a few frames on %s", notes[-1])
            try:
                samples = list(_samples(node, trial, missing[:_SHOTS], config.frames, short.frames))
            finally:
                node.release(0)
    # The first shot has paid for starting Blender, which a run does only once.
    seconds = fmean(sample.seconds for sample in samples[1:] or samples)
    return Estimate(
        len(missing),
        round(len(missing) * fmean(sample.views for sample in samples)),
        len(node.posts),
        math.ceil(len(missing) / len(node.posts)) * seconds,
        len(missing) * fmean(sample.bytes for sample in samples),
        free,
    )


def _samples(
    node: Node, trial: StoredDataset, shots: list[int], frames: int, tried: int
) -> Iterator[_Sample]:
    for shot in shots:
        start = time.monotonic()
        try:
            ends = [time.monotonic() for _ in node.render(0, shot)]
        except TaskFailed as failure:
            raise SynthgenError(f"Shot {shot} cannot be rendered: {last_words(failure)}") from None
        cameras = len(ends) // tried
        frame_ends = ends[cameras - 1 :: cameras]
        # A shot's first two frames prepare what the later ones reuse.
        later = [end - before for before, end in pairwise(frame_ends[1:])]
        stored = sum(f.stat().st_size for f in trial.shot(shot).folder.rglob("*") if f.is_file())
        yield _Sample(
            cameras * frames,
            ends[-1] - start + (frames - tried) * fmean(later or [0]),
            stored * frames / tried,
        )
