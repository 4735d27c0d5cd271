"""What runs with a score for each point share: the ranking, and how it is shown."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core import ties
from ..core.arrays import Floats, Ints, read_only
from ..core.checks import listed
from ..core.formula import show
from ..core.marks import Mark, Names, Scores, focused
from ..core.run import Columns, Run
from ..core.steps import Loop, Step, once
from ..core.working import Block, remark_if


class Scoring(Run):
    symbol = "score"
    scores: Floats

    def blur(self) -> float | Floats:
        """How far float error in the data may have moved each score."""
        return 0.0

    def formulas(self, row: int) -> list[Block]:
        """The last stage of one point's working, which gives its score."""
        return []

    def backdrop(self) -> list[Mark]:
        """What the scores were measured against, if it can be drawn."""
        return []

    @cached_property
    def ranks(self) -> Ints:
        """1 for the highest score. Tied scores share a rank."""
        return read_only(ties.ranks(self.scores, self.blur()))

    @cached_property
    def _order(self) -> Ints:
        return read_only(np.argsort(self.ranks, kind="stable"))

    @property
    def ranking(self) -> tuple[str, ...]:
        """The names, highest score first. Tied points keep the order of the data."""
        return self.data.named(self.with_scores())

    def with_scores(self) -> Ints:
        return self.order()[: np.count_nonzero(~np.isnan(self.scores))]

    def order(self) -> Ints:
        return self._order

    def columns(self, rows: Ints) -> Columns:
        return {"rank": self.ranks[rows], self.symbol: self.scores[rows]}

    def summary(self) -> str:
        if self.ranks.max() == 1:
            return f"Every point has {self.symbol} = {show(self.scores[0])}, so none stands out."
        top = [f"{self.data.name(row)} ({show(self.scores[row])})" for row in self.order()[:3]]
        what = "scores" if self.symbol == "score" else f"{self.symbol} scores"
        return f"The highest {what} are {listed(top)}."

    def standing(self, row: int, among: str = "") -> str:
        sharing = np.count_nonzero(self.ranks == self.ranks[row]) - 1
        tied = f", tied with {sharing:,} more" if sharing else ""
        return (
            f"{self.data.located(row)} has {self.symbol} = {show(self.scores[row])}. "
            f"It ranks {self.ranks[row]:,} of {among or f'{len(self.data):,}'}{tied}."
        )

    def scored(self, upto: int | None = None) -> Scores:
        """The picture of the scores, as far as they are known."""
        return known(self.scores, self.symbol, upto)

    def ranked(self) -> Step:
        """The last line of every detector."""
        order = self.order()
        tied = len(set(self.ranks[order[:4]])) < len(order[:4])
        tie = "Points with tied scores share a rank, and keep the order of the data."
        working = [*self.formulas(order[0]), *remark_if(tied, tie)]
        marks: list[Mark] = [self.scored(), *self.backdrop(), Names(order[:3])]
        sentence = f"Sort by {self.symbol}. {self.summary()}"
        return Step(len(self.pseudocode), sentence, working, marks, {"order": order})


class PointByPoint(Scoring):
    """The steps of a small detector: prepare something, score each point by it, and sort."""

    def prepared(self) -> tuple[str, list[Block]]:
        """What the first line of the pseudocode found: a sentence, and its working."""
        raise NotImplementedError

    def reasons(self, row: int) -> list[Mark]:
        """What to draw for one point's score."""
        return []

    def loops(self) -> Sequence[Loop]:
        return [once(self._prepare), Loop(range(len(self.data)), [self._score]), once(self.ranked)]

    def _prepare(self) -> Step:
        return Step(1, *self.prepared(), [self.scored(0), *self.backdrop()])

    def _score(self, row: int) -> Step:
        return self._worked(row, f"Score {self.data.located(row)}.", self.scored(row + 1))

    def about(self, row: int) -> Step:
        return self._worked(row, self.standing(row), self.scored())

    def _worked(self, row: int, sentence: str, scores: Scores) -> Step:
        marks = [scores, *self.backdrop(), *self.reasons(row), *focused(row)]
        state = {"point": self.data.name(row), "score": float(self.scores[row])}
        return Step(len(self.pseudocode) - 1, sentence, self.formulas(row), marks, state)


def known(values: Floats, legend: str, upto: int | None = None) -> Scores:
    """The picture of a value for each point, of which only the first so many are known yet."""
    so_far = values.astype(float)
    so_far[len(values) if upto is None else upto :] = np.nan
    given = values[np.isfinite(values)]
    return Scores(so_far, legend, *((given.min(), given.max()) if len(given) else (0, 0)))
