"""The steps of OF2."""

from collections.abc import Sequence

from ...algorithms.outliers.density_outliers import density_outliers
from ...core.arrays import Floats, Ints
from ...core.formula import formula, joined
from ...core.marks import Mark, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table
from ..scoring import known
from .neighbourhoods import FIND_NEIGHBOURS, NeighbourScoring


class DensityOutliers(NeighbourScoring, explains=density_outliers):
    symbol, density_symbol = "OF2", "dsty"
    definition = r"OF_2(#, #) = \frac{Σ_{Y ∈ D} dsty(Y) / |D|}{dsty(#)}"
    outline: Sequence[tuple[str, str]] = (
        *FIND_NEIGHBOURS,
        ("    dsty(X, k) = 1 / mean distance from X to D(X, k)", '"density"'),
        ("for each point X: find the mean dsty of D(X, k)", '"density around"'),
        ("    OF2(X, k) = that mean / dsty(X, k)", '"score"'),
        ("report the scores, highest first", "return"),
    )
    densities: Floats

    def loops(self) -> Sequence[Loop]:
        rows = range(len(self.data))
        return [
            Loop(rows, [self.take, self.find, self._invert]),
            Loop(rows, [self._take_again, self._compare]),
            once(self.ranked),
        ]

    def so_far(self, row: int) -> Mark:
        return known(self.densities, self.density_symbol, row)

    def _invert(self, row: int) -> Step:
        sentence = f"The nearer its neighbours, the higher the density of {self.data.name(row)}."
        marks = [self.so_far(row + 1), *self.measured(row)]
        state = self.state(row, density=float(self.densities[row]))
        return Step(len(self.pseudocode) - 3, sentence, self.groundwork(row), marks, state)

    def _take_again(self, row: int) -> Step:
        rows, _ = self.near.links(row)
        sentence = f"Take {self.data.located(row)}, and average the densities of its neighbours."
        template = r"mean # of D = \frac{#}{#} = #"
        terms, mean = joined("+", self.densities[rows]), self.noted("density around")[row]
        working = [formula(template, self.density_symbol, terms, len(rows), mean)]
        marks, state = [self.scored(row), *focused(row)], {"point": self.data.name(row)}
        line = len(self.pseudocode) - 2
        return Step(line, sentence, () if self.near.piled[row] else working, marks, state)

    def _compare(self, row: int) -> Step:
        sentence = f"Compare the density of {self.data.name(row)} with that of its neighbours."
        return self.score_step(row, sentence, self.circled(row))

    def groundwork(self, row: int) -> list[Block]:
        if not self.near.sizes[row]:
            return ["All the points are equally dense, which is recorded as 1."]
        return self.density_worked(row)

    def density_worked(self, row: int) -> list[Block]:
        _, distances = self.to_neighbours(row)
        name, total = self.data.name(row), joined("+", distances)
        template = r"dsty(#, #) = \frac{|D|}{Σ_{Y ∈ D} d(#, Y)} = \frac{#}{#} = #"
        return [formula(template, name, self.k, name, len(distances), total, self.densities[row])]

    def formulas(self, row: int) -> list[Block]:
        if self.near.piled[row]:
            return self.piled_score(row)
        rows, _ = self.near.links(row)
        name, around = self.data.name(row), self.densities[rows]
        values = joined("+", around), len(rows), self.densities[row], self.scores[row]
        score = formula(self.definition + r" = \frac{(#) / #}{#} = #", name, self.k, name, *values)
        if len(rows) > 10:
            return [score]
        return [
            Table(["neighbour", *self.data.named(rows)], [[self.density_symbol, *around]]),
            score,
        ]

    def columns(self, rows: Ints) -> Columns:
        densities: Columns = {self.density_symbol: self.densities[rows]}
        return super().columns(rows) | densities | self.neighbour_columns(rows)
