"""The steps of LDOF."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.outliers.ldof import ldof
from ...core.arrays import Ints
from ...core.formula import formula, joined
from ...core.marks import Links, Mark, Names, focused
from ...core.run import Columns
from ...core.steps import Loop, Step, once
from ...core.working import Block, Remark
from .neighbourhoods import FIND_NEIGHBOURS, NeighbourScoring


class LDOF(NeighbourScoring, explains=ldof):
    symbol, least_k = "LDOF", 2
    outline: Sequence[tuple[str, str]] = (
        *FIND_NEIGHBOURS,
        ("    to D = mean distance from X to D(X, k)", '"mean distance"'),
        ("    within D = mean distance between pairs of D(X, k)", '"inner distance"'),
        ("    LDOF(X) = to D / within D", '"score"'),
        ("report the scores, highest first", "return"),
    )

    def loops(self) -> Sequence[Loop]:
        each_point = Loop(range(len(self.data)), [self.take, self.find, self._compare])
        return [each_point, once(self.ranked)]

    def _compare(self, row: int) -> Step:
        name = self.data.name(row)
        sentence = f"Is {name} farther from its neighbours than they are from each other?"
        return self.score_step(row, sentence, self.measured(row))

    def formulas(self, row: int) -> list[Block]:
        rows, distances = self.to_neighbours(row)
        if self.near.piled[row]:
            return self.piled_score(row)
        if len(rows) < 2:
            words = "One neighbour makes no pair, so there is no contrast, and the score is 1."
            return [Remark(words)]
        outer, inner = self.noted("mean distance")[row], self.noted("inner distance")[row]
        ends = np.r_[rows[:7], rows[7:][-2:]]  # enough for the terms that are written out
        between = joined("+", self.distances.between(ends, ends)[np.triu_indices(len(ends), 1)], 6)
        pairs = len(rows) * (len(rows) - 1) // 2
        noun = "pairs" if pairs > 1 else "pair"
        template = r"LDOF(#) = \frac{to D}{within D} = \frac{#}{#} = #"
        return [
            formula(r"to D = \frac{#}{#} = #", joined("+", distances, 6), len(rows), outer),
            formula(r"within D = \frac{#}{# #} = #", between, pairs, noun, inner),
            formula(template, self.data.name(row), outer, inner, self.scores[row]),
        ]

    def measured(self, row: int) -> list[Mark]:
        rows = self.near.links(row)[0][:25]
        a, b = np.triu_indices(len(rows), 1)
        return [
            Links(rows[a], rows[b], "line" if len(rows) < 7 else "thin", "within D"),
            Links(row, rows, "accent", "to D"),
            *focused(row),
            Names(rows[:8]),
        ]

    def columns(self, rows: Ints) -> Columns:
        means: Columns = {
            "to D": self.noted("mean distance")[rows],
            "within D": self.noted("inner distance")[rows],
        }
        return super().columns(rows) | means | self.neighbour_columns(rows)
