"""The motions that a config names."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from synthgen.assets.baked import digest
from synthgen.assets.importing import imported
from synthgen.errors import SynthgenError
from synthgen.motion.bvh import read_bvh
from synthgen.motion.clip import Clip
from synthgen.motion.recording import Recording
from synthgen.motion.retargeting import retarget
from synthgen.people.imported.rigged import Rigged

SUFFIXES = (".bvh", ".glb", ".gltf", ".fbx")
MAX_FILES = 10_000
_SHORTEST = 12  # samples. Beside real animations, anything shorter is a stored rest pose.


def prepare(paths: Sequence[Path]) -> str:
    """Checks and bakes every file. Gives a digest of them, or "" for none."""
    digests = [[file.name, _read(file)[1]] for file in motion_files(tuple(paths))]
    return digest(digests) if digests else ""


@lru_cache(maxsize=1)
def motion_files(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """The files, and those in the folders and below, in an order that is the same everywhere."""
    files: list[Path] = []
    for path in paths:
        within = [path] if path.is_file() else path.rglob("*")
        found = [f for f in within if f.suffix.lower() in SUFFIXES and f.is_file()]
        found = [file for file in found if file == path or not file.name.startswith(".")]
        if not found:
            raise SynthgenError(
                f"people.motions: {path} is not a motion, nor a folder with any. "
                f"Name files that end in {', '.join(SUFFIXES)}."
            )
        files += sorted(found, key=Path.as_posix)
    if len(files) > MAX_FILES:
        raise SynthgenError(
            f"people.motions: there are {len(files):,} files, and the limit is {MAX_FILES:,}."
        )
    return tuple(files)


def sample_clip(rng: np.random.Generator, paths: Sequence[Path]) -> Clip:
    """Every file is as likely as any other, and so is every animation in it."""
    files = motion_files(tuple(paths))
    clips = _clips(files[rng.integers(len(files))])
    return clips[rng.integers(len(clips))]


@lru_cache(maxsize=16)
def _clips(file: Path) -> list[Clip]:
    return _read(file)[0]


def _read(file: Path) -> tuple[list[Clip], str]:
    try:
        recordings = [read_bvh(file)] if file.suffix.lower() == ".bvh" else _animations(file)
        moving = [r for r in recordings if len(r.positions) >= _SHORTEST] or recordings
        return [retarget(file.name, r) for r in moving], recordings[0].rig.digest
    except (SynthgenError, OSError) as error:
        raise SynthgenError(f"people.motions: cannot use {file}: {error}") from None


def _animations(file: Path) -> list[Recording]:
    data, content = imported(file, "import_motion", SUFFIXES)
    animations = data.pop("animations")
    rig = Rigged(**data, surfaces=(), digest=content)
    return [Recording(rig, **animation) for animation in animations]
