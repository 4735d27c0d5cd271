"""LDOF: how far a point is from its neighbours, against how far they are from each other."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..core.arrays import Array
from ..core.checks import within_limit
from ..core.formula import formula, joined
from ..core.marks import Links, Mark, Names, focused
from ..core.space import in_parts
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark
from .neighbourly import NeighbourScoring


class LDOF(NeighbourScoring):
    """The mean distance to the neighbourhood, over the mean distance between its pairs."""

    title = "Local distance-based outlier factor"
    symbol, least_k = "LDOF", 2
    pseudocode = (
        "repeat",
        "    take a point X that has no score yet",
        "    find its neighbourhood D(X, k)",
        "    LDOF(X) = mean distance to D / mean distance within D",
        "until every point has a score",
        "sort the points by LDOF, highest first",
    )

    def piles(self) -> Array:
        """A pile divides by zero if it fills a neighbourhood: its own, or a lone point's."""
        space, copies = self.space, self.space.copies
        piles = copies > self.k
        if (copies == self.k).any() and len(copies) > 1:
            distances, others = space.nearest(3)
            untied = (distances[:, 2:] > space.reach(distances[:, 1], space.first)[:, None]).all(
                axis=1
            )
            nearest = others[(copies == 1) & untied, 1]
            piles[nearest[copies[nearest] == self.k]] = True
        return piles

    def score(self) -> Array:
        near = self.near
        within_limit("LDOF", int((near.links**2).sum()), 3 * 10**9, "pairs of neighbours")
        self.outer, inner = near.mean(near.distances), np.zeros(len(near.links))
        for width in np.unique(near.links[near.links > 1]):
            places = np.flatnonzero(near.links == width)
            work = partial(self._inner, places, width)
            inner[places] = np.concatenate(in_parts(work, len(places), width**2))
        self.inner = inner
        return np.divide(
            self.outer, inner, out=np.ones(len(inner)), where=(inner > 0) & ~near.piles
        )

    def _inner(self, places: Array, width: int, part: slice) -> Array:
        near, size = self.near, self.near.sizes[places[part]]
        links = near.starts[places[part], None] + near.stride * np.arange(width)
        distances, weights = (
            self.space.within_each(self.space.first[near.others[links]]),
            near.weights[links],
        )
        sums = (weights[:, None, :] @ distances @ weights[:, :, None]).ravel()
        return sums / self.pairs(size)

    def pairs(self, size: Array) -> Array:
        """Ordered pairs, since the sum over the matrix meets each pair twice."""
        return np.maximum(size * (size - 1), 1)

    def loops(self) -> Sequence[Loop]:
        lines = [
            lambda row: self.take(row, 2, self.scored(row)),
            lambda row: self.find(row, 3, self.scored(row)),
            self._compare,
        ]
        return [Loop(range(len(self.data)), lines), once(self.ranked)]

    def _compare(self, row: int) -> Step:
        sentence = (
            f"Is {self.data.name(row)} farther from its neighbours than they are from each other?"
        )
        marks = [self.scored(row + 1), *self.measured(row)]
        return Step(
            4, sentence, self.formulas(row), marks, self.state(row, score=float(self.scores[row]))
        )

    def formulas(self, row: int) -> list[Block]:
        rows, distances = self.near.counted(row)
        if piled := self.piled_score(row):
            return piled
        if len(rows) < 2:
            return [
                Remark("One neighbour makes no pair, so there is no contrast, and the score is 1.")
            ]
        outer, inner = (each[self.space.place[row]] for each in (self.outer, self.inner))
        ends = np.r_[rows[:7], rows[7:][-2:]]  # enough for the terms that are written out
        between = self.space.between(ends, ends)[np.triu_indices(len(ends), 1)]
        pairs = len(rows) * (len(rows) - 1) // 2
        template = r"LDOF(#) = \frac{to D}{within D} = \frac{#}{#} = #"
        return [
            formula(r"to D = \frac{#}{#} = #", joined("+", distances, 6), len(rows), outer),
            formula(
                r"within D = \frac{#}{# #} = #",
                joined("+", between, 6),
                pairs,
                "pair" + "s" * (pairs > 1),
                inner,
            ),
            formula(template, self.data.name(row), outer, inner, self.scores[row]),
        ]

    def measured(self, row: int) -> list[Mark]:
        rows = self.near.counted(row)[0][:25]
        a, b = np.triu_indices(len(rows), 1)
        return [
            Links(rows[a], rows[b], "line" if len(rows) < 7 else "thin", "within D"),
            Links(row, rows, "accent", "to D"),
            *focused(row),
            Names(rows[:8]),
        ]

    def working_columns(self, rows: Array) -> dict[str, Array]:
        places = self.space.place[rows]
        return {
            "to D": self.outer[places],
            "within D": self.inner[places],
            **self.neighbour_columns(rows),
        }
