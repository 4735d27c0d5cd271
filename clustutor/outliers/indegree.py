"""A graph-based detector: an outlier is a point that few others count as a neighbour."""

import numpy as np

from ..core.arrays import Array
from ..core.formula import formula
from ..core.marks import Links, Mark
from ..core.nearby import name_set
from ..core.working import Block
from .neighbourly import NeighbourScoring
from .pointwise import Pointwise


class IndegreeOutliers(Pointwise, NeighbourScoring):
    """Score each point by 1 / (1 + the number of neighbourhoods that it is in)."""

    title, symbol = "Graph-based outliers", "score"
    pseudocode = (
        "draw an arrow from each point to each in D(X, k)",
        "for each point: score = 1 / (1 + arrows that reach it)",
        "sort the points, least chosen first",
    )

    def score(self) -> Array:
        near = self.near
        indegree = np.bincount(near.others, self.space.copies[near.owners]).astype(int) - 1
        self.indegrees = indegree[self.space.place]
        return 1 / (1 + indegree)

    def blur(self) -> Array:
        return np.zeros(1)

    def _choosers(self, row: int) -> Array:
        places = self.near.owners[self.near.others == self.space.place[row]]
        rows = np.flatnonzero(np.isin(self.space.place, places))
        return rows[rows != row]

    def prepared(self) -> tuple[str, list[Block]]:
        return "Each point chooses its neighbourhood. Being chosen need not be mutual.", []

    def formulas(self, row: int) -> list[Block]:
        name = self.data.name(row)
        return [
            formula("# is chosen by #", name, name_set(self.data, self._choosers(row))),
            formula(r"score(#) = \frac{1}{1 + #} = #", name, self.indegrees[row], self.scores[row]),
        ]

    def backdrop(self) -> list[Mark]:
        first, near = self.space.first, self.near
        return [Links(first[near.owners], first[near.others], "thin")] * (len(near.others) < 5000)

    def reasons(self, row: int) -> list[Mark]:
        rows = self._choosers(row)[:100]
        return [Links(rows, [row] * len(rows), "arrow", "chooses")]
