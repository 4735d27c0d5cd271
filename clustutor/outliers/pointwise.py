"""The steps of a small detector: prepare something, score each point by it, and sort."""

from collections.abc import Sequence

from ..core.marks import Mark, focused
from ..core.steps import Loop, Step, once
from ..core.working import Block
from .scoring import Scoring


class Pointwise(Scoring):
    def prepared(self) -> tuple[str, list[Block]]:
        """What the first line of the pseudocode found: a sentence, and its working."""
        raise NotImplementedError

    def reasons(self, row: int) -> list[Mark]:
        """What to draw for one point's score."""
        return []

    def loops(self) -> Sequence[Loop]:
        first = once(lambda: Step(1, *self.prepared(), [self.scored(0), *self.backdrop()]))
        each = Loop(range(len(self.data)), [lambda row: self._score(row, row + 1)])
        return [first, each, once(self.ranked)]

    def _score(self, row: int, upto: int | None) -> Step:
        marks = [self.scored(upto), *self.backdrop(), *self.reasons(row), *focused(row)]
        sentence = self.standing(row) if upto is None else f"Score {self.data.located(row)}."
        state = {"point": self.data.name(row), "score": float(self.scores[row])}
        return Step(2, sentence, self.formulas(row), marks, state)

    def about(self, row: int) -> Step:
        return self._score(row, None)
