"""OF1: the mean distance from a point to its neighbourhood (Algorithm 10-8)."""

from collections.abc import Sequence
from typing import Any

from ..core.arrays import Array
from ..core.formula import formula, joined
from ..core.steps import Loop, Step, once
from ..core.working import Block
from .neighbourly import NeighbourScoring


class DistanceOutliers(NeighbourScoring):
    """Score each point by its mean distance to its k nearest neighbours, ties included."""

    title = "Distance-based outliers"
    symbol = "OF1"
    pseudocode = (
        "repeat",
        "    take a point X that has no score yet",
        "    find its neighbourhood D(X, k)",
        "    OF1(X, k) = mean distance from X to D(X, k)",
        "until every point has a score",
        "sort the points by OF1, highest first",
    )

    def score(self) -> Array:
        return self.near.mean(self.near.distances)

    def loops(self) -> Sequence[Loop]:
        lines = [
            lambda row: self.take(row, 2, self.scored(row)),
            lambda row: self.find(row, 3, self.scored(row)),
            self._average,
        ]
        return [Loop(range(len(self.data)), lines), once(self.ranked)]

    def _average(self, row: int) -> Step:
        sentence = f"Average the distances from {self.data.name(row)} to its neighbourhood."
        marks = [self.scored(row + 1), *self.circled(row)]
        state = self.state(row, score=float(self.scores[row]))
        return Step(4, sentence, self.formulas(row), marks, state)

    def formulas(self, row: int) -> list[Block]:
        _, distances = self.near.counted(row)
        name, total = self.data.name(row), joined("+", distances)
        template = r"OF_1(#, #) = \frac{Σ_{Y ∈ D} d(#, Y)}{|D|} = \frac{#}{#} = #"
        return [formula(template, name, self.k, name, total, len(distances), self.scores[row])]

    def working_columns(self, rows: Array) -> dict[str, Any]:
        return self.neighbour_columns(rows)
