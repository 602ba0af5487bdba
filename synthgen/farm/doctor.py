"""What this machine can do, and what to fix."""

import os
import platform
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from synthgen.assets.cache import cache_folder, is_fetched
from synthgen.assets.manifest import manifest
from synthgen.config.load import load_config
from synthgen.errors import SynthgenError
from synthgen.farm import gpus
from synthgen.farm.estimate import size
from synthgen.farm.job import Job, ListGpus, WarmUp
from synthgen.farm.machine import Machine, cores, software, worker_bytes
from synthgen.farm.options import NodeOptions
from synthgen.farm.process import TaskFailed, Worker, last_words

_LEAST_TEMPORARY_BYTES = 1e9


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    is_fault: bool = False

    def __str__(self) -> str:
        return f"{'FIX' if self.is_fault else 'ok':<4}{self.topic + ':':<11}{self.text}"


def examine(options: NodeOptions) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[str]]] = {
        "Software": _software,
        "Cores": _cores,
        "Memory": _memory,
        "Temporary": _temporary,
        "Cache": _cache,
        "Ray": _ray,
        "Rendering": lambda: _rendering(options),
    }
    for topic, check in checks.items():
        try:
            yield from (Finding(topic, text) for text in check())
        except (SynthgenError, OSError) as error:
            yield Finding(topic, str(error), is_fault=True)
        except TaskFailed as failure:
            yield Finding(topic, last_words(failure), is_fault=True)


def _software() -> Iterator[str]:
    yield f"{software()}, on Python {platform.python_version()}"


def _cores() -> Iterator[str]:
    usable = len(Machine.here().cores)
    yield f"{usable} usable ({os.cpu_count()} in the machine, {len(cores())} by affinity)"


def _memory() -> Iterator[str]:
    machine = Machine.here()
    indoors, outdoors = (
        worker_bytes(load_config("tiny", [f"world={{kind: {kind}}}", "camera={}"]))
        for kind in ("cabin", "street")
    )
    if machine.free_bytes < indoors:
        raise SynthgenError(
            f"{size(machine.free_bytes)} free, and a worker needs {size(indoors)}. Ask for more."
        )
    counts = [min(int(machine.free_bytes / n), len(machine.cores)) for n in (indoors, outdoors)]
    yield f"{size(machine.free_bytes)} free, for {counts[0]} worker(s), or {counts[1]} outdoors"


def _temporary() -> Iterator[str]:
    folder = tempfile.gettempdir()
    if (free := shutil.disk_usage(folder).free) < _LEAST_TEMPORARY_BYTES:
        raise SynthgenError(f"{folder} has {size(free)} free. Set TMPDIR to a larger local disk.")
    yield f"{folder} has {size(free)} free"


def _cache() -> Iterator[str]:
    folder = cache_folder()
    if not os.access(next(path for path in (folder, *folder.parents) if path.exists()), os.W_OK):
        raise SynthgenError(f"{folder} cannot be written. Set SYNTHGEN_CACHE to another folder.")
    if damaged := [str(file) for file in sorted(folder.glob("*.npz")) if not _is_sound(file)]:
        raise SynthgenError(f"Delete what is damaged, and it is made again: {', '.join(damaged)}")
    if all(asset.optional or is_fetched(asset) for asset in manifest().values()):
        yield f"{folder} holds the assets"
    else:
        yield f"the first run downloads into {folder}. For nodes offline: synthgen assets fetch"


def _is_sound(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return False


def _ray() -> Iterator[str]:
    try:
        yield version("ray")
    except PackageNotFoundError:
        yield "not installed, and needed only for --ray: pip install 'ray>=2.61'"


def _rendering(options: NodeOptions) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="synthgen-") as folder:
        config, scratch = load_config("tiny"), Path(folder) / "worker"
        with closing(Worker(Job(config, cores(), scratch))) as worker:
            list(worker.run(WarmUp()))
            yield "the CPU renders and denoises"
            offered = [] if options.device == "cpu" else list(worker.run(ListGpus()))
        groups = gpus.by_preference(offered, options.device)
        if not groups and options.needs_gpu:
            raise SynthgenError(gpus.explain_absence(options.device))
        if not groups and options.device != "cpu":
            yield "Blender finds no GPU"
        for gpu in gpus.with_free_memory(groups[0]) if groups else ():
            yield f"found {gpu}. Compiling its kernels can take ten minutes, once"
            with closing(Worker(Job(config, cores(), scratch, gpu))) as worker:
                list(worker.run(WarmUp()))
            yield f"{gpu} renders" + (
                f", with {size(gpu.free_bytes)} free" if gpu.free_bytes else ""
            )
