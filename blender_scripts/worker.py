"""A worker's entry point: does the tasks that arrive on standard input until it closes."""

import errno
import faulthandler
import os
import pickle
import sys
from typing import BinaryIO

from synthgen.errors import SynthgenError, explain_import_failure
from synthgen.farm.job import SaveBlend


def serve(commands: BinaryIO, events: BinaryIO) -> None:
    def send(*event: object) -> None:
        events.write(pickle.dumps(event))

    try:
        import bpy  # noqa: F401
    except ImportError as error:
        send("refused", explain_import_failure(error))
        return
    from .keyed import save_blend
    from .shoot import render_shot

    while True:
        try:
            job, task = pickle.load(commands)
        except EOFError:
            return
        try:
            if isinstance(task, SaveBlend):
                save_blend(job, task)
            else:
                render_shot(job, task, lambda: send("view", None))
        except SynthgenError as error:
            send("failed", str(error))
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            send("refused", "The disk is full. Make room and run again; finished shots are kept.")
        else:
            send("done", None)


def main() -> None:
    faulthandler.enable()
    # Blender prints to standard output, so events get the real one and it gets the log.
    with os.fdopen(os.dup(1), "wb", buffering=0) as events:
        os.dup2(2, 1)
        serve(sys.stdin.buffer, events)


if __name__ == "__main__":
    main()
