"""Masks as polygons, whose corners are the centres of their border pixels."""

from collections import defaultdict

import cv2
import numpy as np
from scipy.spatial import KDTree

from synthgen.geometry.vectors import Array


def pieces(mask: Array) -> list[Array]:
    """The (N, 2) outer border of each connected piece, which takes in the piece's holes."""
    rings, hierarchy = _rings(mask)
    return [ring for ring, links in zip(rings, hierarchy) if links[3] < 0]


def outline(mask: Array) -> Array:
    """One (N, 2) polygon for a mask that is not empty. Cuts of no width join pieces and holes."""
    rings = sorted(_rings(mask)[0], key=len, reverse=True)
    branches = _branches(rings)

    def walk(ring: int, start: int) -> list[Array]:
        """Once round from `start` and back to it, with a detour at each branch."""
        size = len(rings[ring])
        corners, path, done = rings[ring][(start + np.arange(size + 1)) % size], [], 0
        detours = sorted(((at - start) % size, *rest) for at, *rest in branches[ring])
        for at, other, entry in detours:
            path += [corners[done : at + 1], *walk(other, entry)]
            done = at
        return [*path, corners[done:]]

    return np.concatenate(walk(0, 0))[:-1]


def _rings(mask: Array) -> tuple[list[Array], Array]:
    contours, hierarchy = cv2.findContours(
        mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    return [contour[:, 0] for contour in contours], hierarchy[0]


def _branches(rings: list[Array]) -> dict[int, list[tuple[int, int, int]]]:
    """For each ring: from which of its corners a cut leads to which corner of which later ring.

    A ring is tied to the nearest earlier one. They are taken in batches that double, so that
    foliage with thousands of rings needs a dozen searches.
    """
    corners, starts = np.concatenate(rings), np.cumsum([0, *map(len, rings)])
    branches, tied = defaultdict(list), 1
    while tied < len(rings):
        batch, first = range(tied, min(2 * tied, len(rings))), starts[tied]
        gaps, nearest = KDTree(corners[:first]).query(corners[first : starts[batch.stop]])
        for ring in batch:
            entry = int(gaps[starts[ring] - first : starts[ring + 1] - first].argmin())
            corner = nearest[starts[ring] - first + entry]
            parent = int(np.searchsorted(starts, corner, "right")) - 1
            branches[parent].append((int(corner - starts[parent]), ring, entry))
        tied = batch.stop
    return branches
