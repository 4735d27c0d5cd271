"""The distances between the points of a data set, and what an algorithm may ask of them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from . import ties
from .arrays import ALL, Flags, Floats, Ints, Rows
from .neighbours import Neighbourhoods, k_distances
from .proximities import Proximities
from .searches import MatrixSearch, Search
from .threads import in_parts
from .to_clusters import ToClusters
from .within import Links, Within


class Distances:
    """Every distance between two points, measured only when it is needed."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.metric, self.between, self.reach = search.metric, search.between, search.reach

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Distances":
        return cls(MatrixSearch(matrix, 0, lambda row: f"point {row + 1}"))

    def __len__(self) -> int:
        return len(self.search)

    def around(self, row: int) -> Floats:
        """The distance from one point to every point."""
        place = self.search.place
        return np.where(place == place[row], 0, self.between([row])[0])

    def matrix(self) -> Floats:
        """The whole table, as a new array."""
        matrix = np.empty((len(self), len(self)))

        def fill(part: slice) -> None:
            rows = matrix[part]
            block = self.between(part, ALL, rows)
            if block is not rows:
                rows[:] = block

        in_parts(fill, len(self), len(self))
        return matrix

    def proximities(self, squared: bool = False) -> Proximities:
        """The matrix that an agglomerative method starts from: each point is a cluster."""
        matrix = self.matrix()
        if not squared:
            return Proximities(matrix, self.reach)
        np.square(matrix, out=matrix)
        return Proximities(matrix, lambda value, row: self.reach(abs(value) ** 0.5, row) ** 2)

    def in_blocks(self, work: Callable[[Floats], Floats]) -> Floats:
        """work(the whole table), for work that treats each row alone, in bounded memory."""
        parts = in_parts(lambda part: work(self.between(part)), len(self), len(self))
        return np.concatenate(parts)

    def within(self, radius: float) -> Within:
        """For each point, every point within the radius of it, itself too."""
        return Within(self.search, radius, self._links.within(radius))

    def nearest(
        self, k: int, piles: Flags | None = None, only: Rows | None = None
    ) -> Neighbourhoods:
        """For each point, its k nearest others and any that tie with the last of them.

        Identical points that are flagged in piles count as one. With only, no other is searched.
        """
        return Neighbourhoods.search(self.search, k, piles, only)

    def to_kth_nearest(self, k: int) -> Floats:
        """Each point's distance to its k-th nearest other point."""
        return k_distances(self.search, k)

    def has_within(self, radius: float, others: int) -> Flags:
        """Whether each point has at least so many others within the radius."""
        return Within(self.search, radius, None).at_least(others + 1)

    def least_apart(self) -> float:
        """The smallest distance between two different points; 0 if all are the same."""
        return float(self.search.nearest_places(2)[0][min(1, self.distinct - 1)].min())

    def blur_at(self, distance: float) -> float:
        """The most that float error may have moved a distance of this size."""
        return float(self.reach(distance, int(self.search.blur.argmax())) - distance)

    def by_cluster(self, labels: Ints) -> ToClusters:
        """For each point, its distances summed, or otherwise gathered, cluster by cluster."""
        return ToClusters(self.search, labels)

    def sums(self, rows: Ints) -> Floats:
        """For each of some points, the sum of its distances to them all."""
        places, back, copies = np.unique(
            self.search.place[rows], return_inverse=True, return_counts=True
        )
        firsts = self.search.first[places]
        return (self.between(firsts, firsts) @ copies)[back]

    def diameter(self, rows: Ints) -> float:
        """The greatest distance between two of some points."""
        firsts = self.search.first[np.unique(self.search.place[rows])]
        return float(self.between(firsts, firsts).max())

    @property
    def pile_sizes(self) -> Ints:
        """For each point, how many points are exactly where it is, itself among them."""
        return self.search.copies[self.search.place]

    @property
    def distinct(self) -> int:
        """How many different points there are."""
        return len(self.search.first)

    def tie_rule(self, rows: Rows | int = ALL) -> ties.TieRule:
        """What ties with a distance from each of these points."""
        return lambda distances: self.reach(distances, rows)

    def tie_rule_for(self, terms: int) -> ties.TieRule:
        """What ties with a sum or difference of so many distances, from any points."""
        return ties.rule(2 * terms * float(self.search.blur.max()))

    def nearest_first(self, row: int, others: Ints) -> Ints:
        """Some points, sorted by their distance from one. Tied ones stay in the order given."""
        distances = self.between([row], others)[0]
        level = ties.levels(distances, self.reach(distances, row) - distances)
        return others[np.argsort(level, kind="stable")]

    @cached_property
    def _links(self) -> Links:
        return Links(self.search)
