"""HOTA, CLEAR MOT and IDF1 of one sequence, as a share for each true box, so that they can be
summed over any slice. The definitions are those of Luiten and others (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from synthgen.geometry.vectors import Array

ALPHAS = np.arange(1, 20) / 20
_TINY = np.finfo(float).eps
_KEEPING_A_TRACK = 1000  # outweighs any IoU


@dataclass(frozen=True)
class Frame:
    """Tracks are numbered from 0 within the sequence."""

    people: Array  # (N,)
    tracks: Array  # (D,)
    overlap: Array  # (N, D)


def half_matches(overlap: Array, bonus: Array | float = 0) -> tuple[Array, Array]:
    """The rows and columns of the best one-to-one matches at IoU 0.5 or more."""
    merit = np.where(overlap >= 0.5 - _TINY, overlap + bonus, 0)
    rows, columns = linear_sum_assignment(merit, maximize=True)
    is_match = merit[rows, columns] > 0
    return rows[is_match], columns[is_match]


def sequence_columns(frames: Sequence[Frame]) -> dict[str, Array]:
    """Each has a row for every true box, frame by frame."""
    people = np.concatenate([frame.people for frame in frames])
    lengths = np.bincount(people), np.bincount(np.concatenate([f.tracks for f in frames]))
    return (
        _hota(frames, people, *lengths) | _clear(frames, lengths[0]) | _identity(frames, *lengths)
    )


def _hota(frames: Sequence[Frame], people: Array, lives: Array, lengths: Array) -> dict[str, Array]:
    shared = np.zeros((len(lives), len(lengths)))
    for f in frames:
        rivals = f.overlap.sum(axis=0) + f.overlap.sum(axis=1)[:, None] - f.overlap
        shared[f.people[:, None], f.tracks] += f.overlap / np.maximum(rivals, _TINY)
    affinity = shared / (lives[:, None] + lengths - shared)
    track, overlap, first = np.zeros(len(people), int), np.zeros(len(people)), 0
    for f in frames:
        merit = affinity[f.people[:, None], f.tracks] * f.overlap
        rows, columns = linear_sum_assignment(merit, maximize=True)
        track[first + rows], overlap[first + rows] = f.tracks[columns], f.overlap[rows, columns]
        first += len(f.people)
    hits = overlap[:, None] >= ALPHAS - _TINY
    pairs, pair = np.unique(people * (len(lengths) + 1) + track, return_inverse=True)
    together = np.zeros((len(pairs), len(ALPHAS)))
    np.add.at(together, pair, hits)
    either = (lives[people] + np.append(lengths, 0)[track])[:, None] - together[pair]
    return {"hits": hits, "association": hits * together[pair] / either}


def _clear(frames: Sequence[Frame], lives: Array) -> dict[str, Array]:
    latest, just_now = np.full(len(lives), -1), np.full(len(lives), -1)
    marks = []
    for f in frames:
        marks.append(np.zeros((len(f.people), 2), bool))
        if f.overlap.size:
            goes_on = just_now[f.people, None] == f.tracks
            rows, columns = half_matches(f.overlap, _KEEPING_A_TRACK * goes_on)
            people, tracks = f.people[rows], f.tracks[columns]
            marks[-1][rows, 0] = True
            marks[-1][rows, 1] = (latest[people] >= 0) & (latest[people] != tracks)
            just_now[:] = -1
            latest[people] = just_now[people] = tracks
    return dict(zip(("matched", "switched"), np.concatenate(marks).T))


def _identity(frames: Sequence[Frame], lives: Array, lengths: Array) -> dict[str, Array]:
    shared = np.zeros((len(lives), len(lengths)))
    for f in frames:
        shared[f.people[:, None], f.tracks] += f.overlap >= 0.5
    own = np.full(len(lives), -1)
    people, tracks = linear_sum_assignment(shared, maximize=True)
    own[people] = tracks
    marks = [((own[f.people, None] == f.tracks) & (f.overlap >= 0.5)).any(axis=1) for f in frames]
    return {"identified": np.concatenate(marks)}
