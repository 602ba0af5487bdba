"""One Blender subprocess, seen from the parent. Pickles go both ways over its standard pipes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from synthgen.errors import SynthgenError
from synthgen.farm.job import Job, Task

# The arrays are small, so numerical libraries' own threads would only fight Cycles for cores.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


class TaskFailed(Exception):
    """Its message is the cause, or else what the worker printed."""


class Worker:
    def __init__(self, job: Job) -> None:
        job.scratch.mkdir(parents=True)
        self._job, self._log = job, job.scratch / "worker.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "synthgen.blender_scripts.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | _ONE_THREAD | {"TMPDIR": str(job.scratch)},
                start_new_session=True,  # Blender swallows Ctrl-C, so the parent handles it.
            )
        # Cycles keeps a thread spinning beside those that work. Left free, the workers' real
        # threads often end up sharing one core, at half the speed.
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(self._process.pid, job.cores)

    def run(self, task: Task, on_view: Callable[[], object] = lambda: None) -> None:
        commands, events = self._process.stdin, self._process.stdout
        assert commands and events
        with suppress(BrokenPipeError):  # A worker that cannot start has still said why.
            pickle.dump((self._job, task), commands)
            commands.flush()
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, message = pickle.load(events)
                if kind == "done":
                    return
                if kind == "failed":
                    raise TaskFailed(message)
                if kind == "refused":
                    raise SynthgenError(message)
                on_view()
        status = self._process.wait()
        printed = self._log.read_text(errors="replace")[-20_000:]
        raise TaskFailed(f"{printed}\nBlender ended with status {status}.\n")

    def kill(self) -> None:
        """Safe from any thread: a `run` that is under way ends with TaskFailed."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)
