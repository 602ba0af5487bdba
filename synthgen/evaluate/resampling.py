"""The bootstrap. Frames of one shot are alike, so it draws whole shots.

A statistic is summed once for each group of shots. A resample is then a weighting of the groups.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from synthgen.evaluate.slices import Slice
from synthgen.evaluate.truth import Truth
from synthgen.geometry.vectors import Array
from synthgen.seeds import Seed

RESAMPLES = 200
_MOST_GROUPS = 128  # More shots are dealt at random into this many groups, which bounds the cost.


class Resampling:
    def __init__(self, shots: Array) -> None:
        """`shots` has each view's."""
        rng = Seed(0).stream("bootstrap")
        distinct, place = np.unique(shots, return_inverse=True)
        self.groups = min(len(distinct), _MOST_GROUPS)
        self.group = rng.permutation(len(distinct))[place] % self.groups  # of each view
        draws = rng.multinomial(self.groups, np.full(self.groups, 1 / self.groups), RESAMPLES)
        self.weights = np.vstack([np.ones(self.groups), draws])  # The first row is the data itself.

    def count(self, views: Array) -> Array:
        """(R,) of rows that lie in these views."""
        return self.weights @ np.bincount(self.group[views], minlength=self.groups)


class Tally:
    """Columns with a row for each view, or for each of some objects, summed over any slice."""

    def __init__(
        self,
        truth: Truth,
        resampling: Resampling,
        columns: Mapping[str, ArrayLike],
        objects: Array | None = None,
    ) -> None:
        self._resampling, self._objects = resampling, objects
        self._group = resampling.group if objects is None else resampling.group[truth.view[objects]]
        self._columns = {name: np.asarray(column, float) for name, column in columns.items()}

    def sums(self, part: Slice) -> dict[str, Array]:
        """Each (rows, ...) column as (R, ...), with `count` for the number of rows."""
        rows = np.flatnonzero(part.views if self._objects is None else part.objects[self._objects])
        shape = (self._resampling.groups, len(self._group))
        adding = csr_array((np.ones(len(rows)), (self._group[rows], rows)), shape)
        sums = {name: adding @ column for name, column in self._columns.items()}
        sums["count"] = adding.sum(axis=1)
        return {name: self._resampling.weights @ total for name, total in sums.items()}


class Means:
    """Of the columns of a table whose rows are as a Tally's. NaN is left out."""

    def __init__(
        self, truth: Truth, resampling: Resampling, table: Array, objects: Array | None = None
    ) -> None:
        columns = {"total": np.nan_to_num(table), "known": ~np.isnan(table)}
        self._tally = Tally(truth, resampling, columns, objects)

    def of(self, part: Slice) -> Array:
        """(columns, R)."""
        sums = self._tally.sums(part)
        return ratio(sums["total"], sums["known"]).T


def ratio(above: ArrayLike, below: ArrayLike) -> Array:
    """NaN where there is nothing below."""
    return np.divide(above, np.where(np.equal(below, 0), np.nan, below))


def mean_of_known(values: ArrayLike, axis: int) -> Array:
    return ratio(np.nansum(values, axis), np.sum(~np.isnan(values), axis))
