"""The steps of the graph-based detector."""

import numpy as np

from ...algorithms.outliers.indegree_outliers import indegree_outliers
from ...core.arrays import Floats, Ints
from ...core.formula import formula
from ...core.marks import Links, Mark
from ...core.working import Block
from ..nearby import name_set
from ..scoring import PointByPoint
from .neighbourhoods import NeighbourScoring


class IndegreeOutliers(PointByPoint, NeighbourScoring, explains=indegree_outliers):
    outline = (
        ("draw an arrow from each point to each in D(X, k)", '"neighbourhood"'),
        ("for each point: count the arrows that reach it", '"in-degree"'),
        ("    score = 1 / (1 + that count)", '"score"'),
        ("report the points, least chosen first", "return"),
    )
    indegrees: Ints

    def blur(self) -> Floats:
        return np.zeros(1)

    def prepared(self) -> tuple[str, list[Block]]:
        return "Each point chooses its neighbourhood. Being chosen need not be mutual.", []

    def formulas(self, row: int) -> list[Block]:
        name = self.data.name(row)
        return [
            formula("# is chosen by #", name, name_set(self.data, self.near.choosers(row))),
            formula(r"score(#) = \frac{1}{1 + #} = #", name, self.indegrees[row], self.scores[row]),
        ]

    def backdrop(self) -> list[Mark]:
        near = self.near
        if len(near.neighbours) >= 5000:
            return []
        return [Links(near.owners[near.counts], near.neighbours[near.counts], "thin")]

    def reasons(self, row: int) -> list[Mark]:
        rows = self.near.choosers(row)[:100]
        return [Links(rows, [row] * len(rows), "arrow", "chooses")]
