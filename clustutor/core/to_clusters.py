"""From each point to each cluster: sums, minima and maxima of distances, in bounded memory."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .arrays import Flags, Floats, Ints
from .searches import Search
from .threads import in_parts


class ToClusters:
    """Each array has a value for every point, and NaN for noise, which is left out."""

    def __init__(self, search: Search, labels: Ints) -> None:
        rows = np.flatnonzero(labels >= 0)
        self._rows = rows[np.argsort(labels[rows], kind="stable")]  # cluster by cluster
        self._search, self._labels = search.among(self._rows), labels
        self._sizes = np.bincount(labels[rows])
        self._starts = self._sizes.cumsum() - self._sizes

    @property
    def sum_to_own(self) -> Floats:
        """The sum of the distances to the points of its own cluster."""
        return self._sums[0]

    @property
    def sum_to_others(self) -> Floats:
        """The sum of the distances to the points of every other cluster."""
        return self._sums[1]

    @property
    def mean_to_nearest_other(self) -> Floats:
        """Of its mean distances to each other cluster, the least."""
        return self._sums[2]

    @property
    def least_to_others(self) -> Floats:
        """The distance to the nearest point of another cluster."""
        return self._extremes[0]

    @property
    def greatest_to_own(self) -> Floats:
        """The distance to the farthest point of its own cluster."""
        return self._extremes[1]

    @cached_property
    def sum_of_squares(self) -> Floats:
        """The sum of the squared distances to every clustered point."""
        return self._gathered(lambda block, _: [np.einsum("ij,ij->i", block, block)])[0]

    @cached_property
    def _sums(self) -> Floats:
        def work(block: Floats, is_own: Flags) -> Sequence[Floats]:
            sums = np.add.reduceat(block, self._starts, axis=1)
            nearest = (sums / self._sizes).min(axis=1, where=~is_own, initial=np.inf)
            return sums[is_own], sums.sum(axis=1, where=~is_own), nearest

        return self._gathered(work)

    @cached_property
    def _extremes(self) -> Floats:
        def work(block: Floats, is_own: Flags) -> Sequence[Floats]:
            least = np.minimum.reduceat(block, self._starts, axis=1)
            greatest = np.maximum.reduceat(block, self._starts, axis=1)
            return least.min(axis=1, where=~is_own, initial=np.inf), greatest[is_own]

        return self._gathered(work)

    def _gathered(self, work: Callable[[Floats, Flags], Sequence[Floats]]) -> Floats:
        """work(distances, is_own) gives some numbers for each row of a block of the matrix."""
        clusters, count = np.arange(len(self._sizes)), len(self._rows)

        def block(part: slice) -> Sequence[Floats]:
            is_own = self._labels[self._rows[part], None] == clusters
            return work(self._search.between(part), is_own)

        values = np.hstack(in_parts(block, count, count))
        by_point = np.full((len(values), len(self._labels)), np.nan)
        by_point[:, self._rows] = values
        return by_point
