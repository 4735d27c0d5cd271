"""What outlier detectors share: a score for each point, and the ranking that follows from it."""

from functools import cached_property
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array, read_only
from ..core.checks import listed
from ..core.formula import show
from ..core.marks import Mark, Names, Scores
from ..core.run import Run
from ..core.steps import Step
from ..core.working import Block, Remark


class Scoring(Run):
    symbol: str  # what the score is called
    scores: Array

    def blur(self) -> Any:
        """How far float error in the data may have moved each score."""
        return 0.0

    def formulas(self, row: int) -> list[Block]:
        """The last stage of one point's working, which gives its score."""
        raise NotImplementedError

    def backdrop(self) -> list[Mark]:
        """What the scores were measured against, if it can be drawn."""
        return []

    def working_columns(self, rows: Array) -> dict[str, Any]:
        return {}

    @cached_property
    def ranks(self) -> Array:
        """1 for the highest score. Tied scores share a rank."""
        values = np.nan_to_num(-self.scores, nan=1e300)  # a point with no score comes last
        level = ties.levels(values, np.nan_to_num(ties.slack(self.scores, self.blur())))
        sharing = np.bincount(level)
        return read_only((sharing.cumsum() - sharing + 1)[level])

    @cached_property
    def _order(self) -> Array:
        return read_only(np.argsort(self.ranks, kind="stable"))

    @property
    def ranking(self) -> tuple[str, ...]:
        """The names, highest score first. Tied points keep the order of the data."""
        return self.data.named(self.with_scores())

    def with_scores(self) -> Array:
        return self.order()[: np.count_nonzero(~np.isnan(self.scores))]

    def order(self) -> Array:
        return self._order

    def columns(self, rows: Array) -> dict[str, Any]:
        ranked = {"rank": self.ranks[rows], self.symbol: self.scores[rows]}
        return ranked | self.working_columns(rows)

    def summary(self) -> str:
        if self.ranks.max() == 1:
            return f"Every point has {self.symbol} = {show(self.scores[0])}, so none stands out."
        top = [f"{self.data.name(row)} ({show(self.scores[row])})" for row in self.order()[:3]]
        return f"The highest {self.symbol} scores are {listed(top)}."

    def standing(self, row: int) -> str:
        sharing = np.count_nonzero(self.ranks == self.ranks[row]) - 1
        tied = f", tied with {sharing:,} more" if sharing else ""
        return (
            f"{self.data.located(row)} has {self.symbol} = {show(self.scores[row])}. "
            f"It ranks {self.ranks[row]:,} of {len(self.data):,}{tied}."
        )

    def scored(self, upto: int | None = None) -> Scores:
        """The picture of the scores, as far as they are known."""
        return known(self.scores, self.symbol, upto)

    def ranked(self) -> Step:
        """The last line of every detector."""
        order = self.order()
        tie = Remark("Points with tied scores share a rank, and keep the order of the data.")
        tied = len(set(self.ranks[order[:4]])) < len(order[:4])
        working = [*self.formulas(order[0]), *[tie] * tied]
        marks: list[Mark] = [self.scored(), *self.backdrop(), Names(order[:3])]
        sentence = f"Sort by {self.symbol}. {self.summary()}"
        return Step(len(self.pseudocode), sentence, working, marks, {"order": order})


def known(values: Array, legend: str, upto: int | None = None) -> Scores:
    so_far = values.astype(float)
    so_far[len(values) if upto is None else upto :] = np.nan
    given = values[~np.isnan(values)]
    return Scores(so_far, legend, *((given.min(), given.max()) if len(given) else (0, 0)))
