"""The steps of OF1."""

from collections.abc import Sequence

from ...algorithms.outliers.distance_outliers import distance_outliers
from ...core.arrays import Ints
from ...core.formula import formula, joined
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block
from .neighbourhoods import FIND_NEIGHBOURS, NeighbourScoring


class DistanceOutliers(NeighbourScoring, explains=distance_outliers):
    symbol = "OF1"
    outline = (
        *FIND_NEIGHBOURS,
        ("    OF1(X, k) = mean distance from X to D(X, k)", '"score"'),
        ("report the scores, highest first", "return"),
    )

    def loops(self) -> Sequence[Loop]:
        each_point = Loop(range(len(self.data)), [self.take, self.find, self._average])
        return [each_point, once(self.ranked)]

    def _average(self, row: int) -> Step:
        sentence = f"Average the distances from {self.data.name(row)} to its neighbourhood."
        return self.score_step(row, sentence, self.circled(row))

    def formulas(self, row: int) -> list[Block]:
        _, distances = self.to_neighbours(row)
        name, total = self.data.name(row), joined("+", distances)
        template = r"OF_1(#, #) = \frac{Σ_{Y ∈ D} d(#, Y)}{|D|} = \frac{#}{#} = #"
        return [formula(template, name, self.k, name, total, len(distances), self.scores[row])]

    def columns(self, rows: Ints) -> Columns:
        return super().columns(rows) | self.neighbour_columns(rows)
