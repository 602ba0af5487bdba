"""Reads Biovision hierarchy (.bvh) files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from synthgen.assets.cache import sha256
from synthgen.errors import SynthgenError
from synthgen.geometry.transform import turned
from synthgen.geometry.vectors import Array
from synthgen.motion.recording import RATE, Recording, check_size
from synthgen.motion.route import sampled
from synthgen.people.imported.rigged import Rigged

MAX_BYTES = 2**28
_MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d+)\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE)
_CHANNEL = re.compile(r"[xyz](position|rotation)")
_AGAIN = "Export it again."


@dataclass
class _Bone:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    channels: list[str] = field(default_factory=list)


def read_bvh(path: Path) -> Recording:
    if path.stat().st_size > MAX_BYTES:
        raise SynthgenError(f"it is over {MAX_BYTES >> 20} MiB. Cut it into parts.")
    text = path.read_text("utf-8-sig", errors="replace")
    motion = _MOTION.search(text)
    if not motion:
        raise SynthgenError(
            "it has no MOTION section with Frames and Frame Time. Save it as BVH, in UTF-8."
        )
    bones = _hierarchy(text[: motion.start()])
    frames, (frame_time,) = int(motion[1]), _numbers(motion[2], "its Frame Time")
    if not frames or not 0 < frame_time <= 1:
        raise SynthgenError(
            f"it has {frames} frames of {frame_time:g} s. It needs at least one, of up to 1 s."
        )
    check_size(frames * frame_time, len(bones))
    width, values = sum(len(b.channels) for b in bones), _numbers(text[motion.end() :], "a frame")
    if not width or len(values) != frames * width:
        raise SynthgenError(
            f"{frames:,} frames of {width} channels need {frames * width:,} numbers, but it has "
            f"{len(values):,}. It may have been cut short. {_AGAIN}"
        )
    heads, positions, turns = _posed(bones, values.reshape(frames, width), frame_time)
    rig = Rigged([b.name for b in bones], [b.parent for b in bones], heads, {}, (), sha256(path))
    return Recording(rig, positions, turns)


def _numbers(text: str, where: str) -> Array:
    try:
        values = np.array(text.split(), float)
    except ValueError as error:
        raise SynthgenError(f"in {where}: {error}. Numbers need a decimal point.") from None
    if not np.isfinite(values).all():
        raise SynthgenError(f"{where} has a number that is not finite. {_AGAIN}")
    return values


def _hierarchy(text: str) -> list[_Bone]:
    """An End Site becomes a bone with no channels."""
    bones: list[_Bone] = []
    inside = [-1]
    for statement in re.findall(r"[{}]|[^{}\n]+", text):
        keyword, *words = statement.split() or [""]
        match keyword.upper():
            case "ROOT" | "JOINT":
                bones.append(_Bone(" ".join(words), inside[-1]))
            case "END":
                bones.append(_Bone(f"end {len(bones)}", inside[-1]))
            case "{" if bones:
                inside.append(len(bones) - 1)
            case "}" if len(inside) > 1:
                inside.pop()
            case "OFFSET" if len(inside) > 1 and len(words) == 3:
                bones[inside[-1]].offset = _numbers(" ".join(words), "an OFFSET")
            case "CHANNELS" if len(inside) > 1 and all(
                _CHANNEL.fullmatch(word.lower()) for word in words[1:]
            ):
                bones[inside[-1]].channels = [word.lower() for word in words[1:]]
            case "HIERARCHY" | "":
                pass
            case _:
                raise SynthgenError(f"{statement.strip()[:120]!r} is not valid BVH there. {_AGAIN}")
    return bones


def _posed(bones: list[_Bone], table: Array, frame_time: float) -> tuple[Array, Array, Array]:
    """Each bone's place at rest, and its places and turns at RATE."""
    if len(table) == 1:
        table = np.repeat(table, 2, axis=0)
    known = np.arange(len(table)) * frame_time
    times = np.minimum(np.arange(0, known[-1] + 1e-4, 1 / RATE), known[-1])
    heads = np.zeros((len(bones) + 1, 3))  # The last stands for the world, the roots' parent.
    positions = np.zeros((len(times), len(heads), 3), np.float32)
    turns = np.tile(np.eye(3, dtype=np.float32), (len(times), len(heads), 1, 1))
    columns = iter(table.T)
    for n, bone in enumerate(bones):
        offset, turn = np.tile(bone.offset, (len(table), 1)), Rotation.identity(len(table))
        for channel, column in zip(bone.channels, columns):
            axis = "xyz".index(channel[0])
            if channel.endswith("rotation"):
                turn = turn * Rotation.from_rotvec(np.outer(column, np.eye(3)[axis]), degrees=True)
            elif column.any():  # Some programs write zeros for a bone that keeps its offset.
                offset[:, axis] = column
        above = turns[:, bone.parent]
        heads[n] = heads[bone.parent] + bone.offset
        positions[:, n] = positions[:, bone.parent] + turned(above, sampled(times, known, offset))
        turns[:, n] = above @ Slerp(known, turn)(times).as_matrix()
    return heads[:-1], positions[:, :-1], turns[:, :-1]
