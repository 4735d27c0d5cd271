"""OF2: how much denser a point's neighbours are than the point itself (Algorithm 10-9)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.formula import formula, joined
from ..core.marks import Scores
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table
from .neighbourly import NeighbourScoring
from .scoring import known


class DensityOutliers(NeighbourScoring):
    """Score each point by the mean density of its neighbours, divided by its own density."""

    title = "Relative-density outliers"
    symbol, density_symbol = "OF2", "dsty"
    scoring_line = 8
    pseudocode = (
        "repeat",
        "    take a point X that has no density yet",
        "    find its neighbourhood D(X, k)",
        "    dsty(X, k) = 1 / mean distance from X to D(X, k)",
        "until every point has a density",
        "repeat",
        "    take a point X that has no score yet",
        "    OF2(X, k) = mean dsty of D(X, k) / dsty(X, k)",
        "until every point has a score",
        "sort the points by OF2, highest first",
    )

    def piles(self) -> Array:
        return self.space.copies > self.k

    def score(self) -> Array:
        near = self.near
        # If all the points are one pile there is no distance to invert. Any one value would do.
        density = 1 / near.mean(self.lengths()) if near.k else np.ones(1)
        self.densities = density[self.space.place]
        return np.where(near.piles, 1, self.relative(density))

    def lengths(self) -> Array:
        """What each link counts for in a density."""
        return self.near.distances

    def relative(self, density: Array) -> Array:
        return self.near.mean(density[self.near.others]) / density

    def loops(self) -> Sequence[Loop]:
        rows = range(len(self.data))
        first = [
            lambda row: self.take(row, 2, self._dense(row)),
            lambda row: self.find(row, 3, self._dense(row)),
            self._invert,
        ]
        second = [lambda row: self.take(row, 7, self.scored(row)), self._compare]
        return [Loop(rows, first), Loop(rows, second), once(self.ranked)]

    def _dense(self, upto: int) -> Scores:
        return known(self.densities, self.density_symbol, upto)

    def _invert(self, row: int) -> Step:
        sentence = f"The nearer its neighbours, the higher the density of {self.data.name(row)}."
        marks = [self._dense(row + 1), *self.measured(row)]
        state = self.state(row, density=float(self.densities[row]))
        return Step(4, sentence, self.groundwork(row), marks, state)

    def _compare(self, row: int) -> Step:
        sentence = f"Compare the density of {self.data.name(row)} with that of its neighbours."
        marks = [self.scored(row + 1), *self.circled(row)]
        state = self.state(row, score=float(self.scores[row]))
        return Step(8, sentence, self.formulas(row), marks, state)

    def groundwork(self, row: int) -> list[Block]:
        _, distances = self.near.counted(row)
        if not len(distances):
            return ["All the points are equally dense, which is recorded as 1."]
        name, total = self.data.name(row), joined("+", distances)
        template = r"dsty(#, #) = \frac{|D|}{Σ_{Y ∈ D} d(#, Y)} = \frac{#}{#} = #"
        return [formula(template, name, self.k, name, len(distances), total, self.densities[row])]

    def formulas(self, row: int) -> list[Block]:
        if piled := self.piled_score(row):
            return piled
        rows, _ = self.near.counted(row)
        name, around = self.data.name(row), self.densities[rows]
        table = Table(["neighbour", *self.data.named(rows)], [[self.density_symbol, *around]])
        template = r"OF_2(#, #) = \frac{Σ_{Y ∈ D} dsty(Y) / |D|}{dsty(#)} = \frac{(#) / #}{#} = #"
        if self.symbol != "OF2":
            template = template.replace("OF_2", self.symbol).replace("dsty", self.density_symbol)
        values = joined("+", around), len(rows), self.densities[row], self.scores[row]
        return [*[table] * (len(rows) <= 10), formula(template, name, self.k, name, *values)]

    def working_columns(self, rows: Array) -> dict[str, Any]:
        return {self.density_symbol: self.densities[rows], **self.neighbour_columns(rows)}
