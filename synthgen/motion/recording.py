"""An animation as its file has it: in the file's own bones, units and axes."""

from dataclasses import dataclass

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.people.imported.rigged import Rigged

RATE = 60  # samples a second
MAX_SECONDS = 600
MAX_BONES = 500


@dataclass(frozen=True, eq=False)
class Recording:
    rig: Rigged  # with no surfaces
    positions: Array  # (T, bones, 3) at RATE
    turns: Array  # (T, bones, 3, 3) of each bone from its rest, in the file's axes


def check_size(seconds: float, bones: int) -> None:
    if seconds > MAX_SECONDS:
        raise SynthgenError(
            f"it lasts {seconds:,.0f} s, and the limit is {MAX_SECONDS} s. Cut it into parts."
        )
    if bones > MAX_BONES:
        raise SynthgenError(
            f"it has {bones:,} bones, and the limit is {MAX_BONES}. Export only the body's."
        )
