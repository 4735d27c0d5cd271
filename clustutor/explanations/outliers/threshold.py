"""The steps of a threshold."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...algorithms.bend import Bend
from ...algorithms.outliers.threshold import threshold, top_n
from ...core.arrays import Ints
from ...core.checks import listed
from ...core.controls import Control, Slider
from ...core.dataset import Dataset
from ...core.formula import compared, formula, show
from ...core.marks import Chart, Curve, Mark, Names, Points, focused
from ...core.run import Columns, Run, Values
from ...core.steps import Loop, Step, once
from ...core.working import Block, Remark, remark_if
from ..bend import (
    bend_marks,
    chord_line,
    chord_worked,
    falling_chart,
    gap_worked,
    gaps_worked,
    level_line,
)
from ..scoring import Scoring


class Cut(Run):
    """What the two kinds of threshold share."""

    run: Scoring
    top: int | None
    outliers: tuple[str, ...]
    value: float

    @property
    def data(self) -> Dataset:  # type: ignore[override]
        return self.run.data

    @property
    def params(self) -> Values:
        return self.run.params | {"top": self.top}

    def rerun(self, **changes: object) -> Self:
        """Change top, or any parameter of the run that gave the scores."""
        top = changes.pop("top", self.top)
        return threshold(self.run.rerun(**changes) if changes else self.run, top)

    def sliders(self) -> Sequence[Control]:
        high = min(len(self.run.with_scores()), max(50, 2 * (self.top or 0)))
        own = [each for each in self.run.sliders() if each.name != "top"]
        return [*own, Slider("top", "top n (0: bend)", 0, high, optional=True)]

    def order(self) -> Ints:
        return self.run.order()

    def columns(self, rows: Ints) -> Columns:
        run, outlier = self.run, np.isin(rows, self.order()[: len(self.outliers)])
        return {"rank": run.ranks[rows], run.symbol: run.scores[rows], "outlier": outlier}

    def found(self) -> str:
        return f"Outliers: {listed(self.outliers)}." if self.outliers else "No point is an outlier."

    def reason(self, row: int | None) -> list[Block]:
        """Why the cut falls where it does, or why a point is on its side of it."""
        raise NotImplementedError

    def guides(self) -> list[Curve]:
        return []

    def about(self, row: int) -> Step:
        run, name = self.run, self.data.name(row)
        verdict = f"{name} is {'an' if name in self.outliers else 'not an'} outlier."
        working = [run.standing(row), *run.formulas(row), *self.reason(row)]
        place = Curve([int(np.argmax(self.order() == row)) + 1], [run.scores[row]], None, "focus")
        marks = [*self._verdicts(place), *focused(row)]
        return Step(len(self.pseudocode), verdict, working, marks, {"point": name})

    def chart(self, *marks: Curve) -> Chart:
        x_label = "position i in the sorted list"
        return falling_chart(self.noted("sorted"), x_label, self.run.symbol, list(marks))

    def sort(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self.chart()]
        sentence = f"Plot the scores from highest to lowest. {self.run.summary()}"
        return Step(1, sentence, (), marks, {"scores": self.noted("sorted")})

    def cut(self) -> Step:
        state = {"value": self.value, "outliers": self.outliers}
        return Step(
            len(self.pseudocode), self.summary(), self.reason(None), self._verdicts(), state
        )

    def _verdicts(self, *extra: Curve) -> list[Mark]:
        order, falling, count = self.order(), self.noted("sorted"), len(self.outliers)
        above = Curve(np.arange(1, count + 1), falling[:count], None, "diamond")
        return [
            Points(order[count:], "dot", "normal"),
            Points(order[:count], "diamond", "outlier"),
            Names(order[: min(count, 3)]),
            self.chart(*self.guides(), level_line(falling, self.value, "threshold"), above, *extra),
        ]


class Threshold(Cut, explains=threshold):
    outline = (
        ("sort the scores, highest first", '"sorted"'),
        ("draw the chord over the top tenth, and at least 30", "highest ="),
        ("the bend is the score farthest below the chord", "find_bend"),
        ("scores strictly above the bend are outliers", '"outliers"'),
    )
    bend: Bend

    def summary(self) -> str:
        if not self.bend.at:
            return f"The sorted scores have no bend. {self.found()}"
        value = show(self.value)
        place = f"({self.bend.at + 1}, {value})"
        return f"The bend is at {place}, so the threshold is {value}. {self.found()}"

    def loops(self) -> Sequence[Loop]:
        return [once(self.sort), once(self._chord), once(self._bend), once(self.cut)]

    def _chord(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self.chart(chord_line(self.bend))]
        sentence = "If the scores fell at an even pace, they would follow this straight line."
        spanned = len(self.bend.values)
        why = f"Outliers are few, so the chord spans only the highest {spanned:,} scores."
        working = [*chord_worked(self.bend), *remark_if(spanned < len(self.noted("sorted")), why)]
        return Step(2, sentence, working, marks, {"chord": self.bend.chord})

    def _bend(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self.chart(*self.guides())]
        sentence = "Find the widest gap between the chord and the scores."
        working = gaps_worked(self.bend, self.run.symbol)
        return Step(3, sentence, working, marks, {"position": self.bend.at + 1})

    def guides(self) -> list[Curve]:
        return bend_marks(self.bend)

    def reason(self, row: int | None) -> list[Block]:
        if row is None:
            return gap_worked(self.bend)
        name, score = self.data.name(row), self.run.scores[row]
        if np.isnan(score):
            return []
        sides = compared(score, ">" if name in self.outliers else "≤", self.value)
        return [formula("#(#) = # # #", self.run.symbol, name, *sides)]


class TopN(Cut, explains=top_n):
    outline = (
        ("sort the scores, highest first", '"sorted"'),
        ("the first n are outliers", "return"),
    )

    def summary(self) -> str:
        return f"The top {self.top} by {self.run.symbol} are taken. {self.found()}"

    def loops(self) -> Sequence[Loop]:
        return [once(self.sort), once(self.cut)]

    def reason(self, row: int | None) -> list[Block]:
        ranks, count = self.run.ranks[self.order()], len(self.outliers)
        if count == len(ranks) or ranks[count] != ranks[count - 1]:
            return []
        tied = listed(self.data.named(self.order()[ranks == ranks[count]]))
        return [Remark(f"A tie at the cut: {tied} have one score. The earliest rows are taken.")]
