"""Scores of segmentations, from a table of how many pixels each pair of segments shares.

A segment's key is its class's place, counted from 1, above the bits of its instance. 0 is void.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synthgen.geometry.vectors import Array

INSTANCE_BITS = 24
_KEY_BITS = 31


@dataclass(frozen=True)
class Overlap:
    """The pixels of each pair of a true and a predicted key."""

    pairs: Array
    pixels: Array

    @classmethod
    def of(cls, true: Array, found: Array, pixels: Array) -> "Overlap":
        return cls._merged(true.astype(np.int64) << _KEY_BITS | found, pixels)

    @classmethod
    def through(cls, frames: Sequence["Overlap"]) -> "Overlap":
        """Of the tubes that segments make in a run of frames."""
        pairs, pixels = zip(*((frame.pairs, frame.pixels) for frame in frames))
        return cls._merged(np.concatenate(pairs), np.concatenate(pixels))

    @classmethod
    def _merged(cls, pairs: Array, pixels: Array) -> "Overlap":
        distinct, place = np.unique(pairs, return_inverse=True)
        return cls(distinct, np.bincount(place, pixels))

    @property
    def keys(self) -> tuple[Array, Array]:
        return self.pairs >> _KEY_BITS, self.pairs & ((1 << _KEY_BITS) - 1)

    def by_class(self, classes: int) -> tuple[Array, Array]:
        """(C,) intersections and unions, leaving out what is truly void."""
        true, found = (keys >> INSTANCE_BITS for keys in self.keys)
        pixels = self.pixels * (true > 0)
        both = np.bincount(true, pixels * (true == found), classes + 1)
        either = np.bincount(true, pixels, classes + 1) + np.bincount(found, pixels, classes + 1)
        return both[1:], (either - both)[1:]

    def quality(self, classes: int) -> tuple[Array, Array]:
        """(C,) above and below the line of panoptic quality (Kirillov and others, 2019): the IoUs
        of the matches, and their number plus half the misses and half the false alarms."""
        (true, row), (found, column) = (np.unique(k, return_inverse=True) for k in self.keys)
        true_area, found_area = np.bincount(row, self.pixels), np.bincount(column, self.pixels)
        on_void = np.bincount(column, self.pixels * (true[row] == 0))
        union = true_area[row] + (found_area - on_void)[column] - self.pixels
        true_class, found_class = true >> INSTANCE_BITS, found >> INSTANCE_BITS
        kind = true_class[row]
        is_match = (kind == found_class[column]) & (kind > 0) & (self.pixels > union / 2)
        # An unmatched segment that lies mostly on void is no false alarm.
        is_counted = on_void <= found_area / 2
        is_counted[column[is_match]] = True
        ious = np.bincount(kind[is_match], self.pixels[is_match] / union[is_match], classes + 1)
        segments = np.bincount(np.append(true_class, found_class[is_counted]), None, classes + 1)
        return ious[1:], segments[1:] / 2
