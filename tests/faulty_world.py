"""The world of boxes, which misbehaves as FAULTS says: a folder of files named SHOT.FAULT.

A fault happens once, unless its file holds "always".
"""

import os
import time
from pathlib import Path

from synthgen.config.own_world import load_world
from synthgen.seeds import Seed


def refuse():
    raise ValueError("this shot is cursed")


FAULTS = {
    "crash": os.abort,
    "hang": lambda: time.sleep(3600),
    "raise": refuse,
    "full": lambda: Path("/dev/full").write_text("a picture"),
}


def build(options, seed, supplies):
    for file in sorted(Path(os.environ["FAULTS"]).iterdir()) if "FAULTS" in os.environ else ():
        if supplies.seed == Seed(supplies.config.seed).child("shot", int(file.stem)):
            if file.read_text() != "always":
                file.unlink()
            FAULTS[file.suffix[1:]]()
    boxes = load_world(Path(__file__).with_name("boxes_world.py"))
    return boxes.build(boxes.Options(kind=options.kind), seed, supplies)
