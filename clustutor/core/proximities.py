"""The proximity matrix of an agglomerative method: find the closest pair, and merge it."""

from collections.abc import Callable, Iterator

import numpy as np

from . import ties
from .arrays import Floats, Ints
from .note import Changing

Reach = Callable[[float, int], float | Floats]  # the largest value that ties with one in a row


def _arithmetic_only(value: float, row: int) -> float:
    return value + ties.slack(value)


class Proximities(Changing):
    """A cluster lives in the row of its first point, so merging a < b keeps row a.

    Writing down a column is slow, so a merge writes only its row. Other rows catch up when read.
    """

    def __init__(
        self, matrix: Floats, reach: Reach = _arithmetic_only, sizes: Floats | None = None
    ) -> None:
        """The matrix is taken over, and overwritten. An infinite proximity never merges."""
        count = len(matrix)
        np.fill_diagonal(matrix, np.inf)
        self.sizes = np.ones(count) if sizes is None else sizes.astype(float)
        self.clusters = count  # how many are left
        self._matrix, self._reach, self._merges = matrix, reach, 0
        self._floor = matrix.min(axis=1)  # no more than each row's minimum, and often equal to it
        self._gone = np.zeros(count)  # infinite where a cluster has merged away
        self._written = np.zeros(count, dtype=np.int16)  # the merge that last wrote each row
        self._read = [0] * count  # the merge that each row has caught up with

    def __getitem__(self, cluster: int) -> Floats:
        """The proximities from one cluster to each. Those to itself and the gone are infinite."""
        row = self._matrix[cluster]
        if self._read[cluster] < self._merges:
            newer = (self._written > self._read[cluster]).nonzero()[0]
            row[newer] = self._matrix[:, cluster][newer]
            row += self._gone
            self._read[cluster] = self._merges
        return row

    def left(self) -> Ints:
        """The clusters that are left."""
        return np.flatnonzero(self._gone == 0)

    def among(self, clusters: Ints) -> Floats:
        """The matrix of a few clusters."""
        cells = self._matrix[np.ix_(clusters, clusters)]
        written = self._written[clusters]
        return np.where(written[:, None] >= written, cells, cells.T)

    def least(self) -> float:
        """The smallest proximity."""
        return self._least()[0]

    def closest_pairs(self) -> Iterator[tuple[int, int]]:
        """Each pair a < b that ties for the smallest proximity, reading row by row."""
        bound = self._reach(*self._least())
        for a in (self._floor <= bound).nonzero()[0].tolist():
            row = self[a]
            tied = (row <= bound).nonzero()[0]
            if not len(tied):
                self._floor[a] = row[row.argmin()]
            yield from ((a, b) for b in tied.tolist() if a < b)

    def merge(self, a: int, b: int, proximities: Floats) -> None:
        """Make one cluster of a < b, with these proximities to the others."""
        self._gone[b] = self._floor[b] = np.inf
        row = np.add(proximities, self._gone, out=self._matrix[a])
        row[a] = np.inf
        self.sizes[a] += self.sizes[b]
        self.clusters -= 1
        self._merges += 1
        self._written[b] = 0
        self._written[a] = self._read[a] = self._merges
        np.minimum(self._floor, row, out=self._floor)
        self._floor[a] = row[row.argmin()]

    def _least(self) -> tuple[float, int]:
        while True:
            a = int(self._floor.argmin())
            floor, row = self._floor.item(a), self[a]
            self._floor[a] = least = row.item(row.argmin())
            if least <= floor or floor == np.inf:
                return floor, a
