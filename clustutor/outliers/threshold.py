"""From scores to a verdict: cut the sorted scores at their bend, or after the top n."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from ..core.arrays import Array
from ..core.bend import Bend
from ..core.checks import InputError, listed, whole
from ..core.formula import formula, number, show, telling
from ..core.marks import Chart, Curve, Mark, Names, Points
from ..core.run import Choice, Run, Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark
from .scoring import Scoring

BY_BEND = (
    "sort the scores, highest first",
    "draw the chord from the first to the last",
    "the bend is the score farthest below the chord",
    "scores strictly above the bend are outliers",
)
BY_COUNT = ("sort the scores, highest first", "the first n are outliers")


class Threshold(Run):
    """The outliers of a scoring run: those above the bend of its scores, or its top n."""

    title = "Threshold"

    def __init__(self, run: Scoring, top: int | None = None) -> None:
        if not isinstance(run, Scoring):
            raise InputError(
                "threshold() cuts the scores of a run, such as distance_outliers(data, k), "
                f"but it was given a {type(run).__name__}."
            )
        self.run, self.data = run, run.data
        order = run.with_scores()
        if not len(order):
            raise InputError("Every point was pruned, so there are no scores to cut.")
        self.top = None if top is None else whole("top", top, 1, len(order))
        self.bend = Bend(run.scores[order], float(np.nanmax(run.blur())))
        if self.top is None:
            self.count = int(run.ranks[order[self.bend.at]]) - 1
        else:
            self.count = self.top
        self.value = float(run.scores[order[min(self.count, len(order) - 1)]])
        self.outliers = self.data.named(order[: self.count])
        self.is_outlier = np.isin(np.arange(len(self.data)), order[: self.count])

    @property
    def pseudocode(self) -> tuple[str, ...]:  # type: ignore[override]
        return BY_BEND if self.top is None else BY_COUNT

    @property
    def params(self) -> dict[str, Any]:
        return self.run.params | {"top": self.top}

    def rerun(self, **changes: Any) -> Self:
        """Change top, or any parameter of the run that gave the scores."""
        top = changes.pop("top", self.top)
        return type(self)(self.run.rerun(**changes) if changes else self.run, top)

    def sliders(self) -> Sequence[Slider | Choice]:
        high = min(len(self.bend.values), max(50, 2 * (self.top or 0)))
        own = [each for each in self.run.sliders() if each.name != "top"]
        return [*own, Slider("top", "top n (0: bend)", 0, high, optional=True)]

    def order(self) -> Array:
        return self.run.order()

    def columns(self, rows: Array) -> dict[str, Any]:
        run = self.run
        return {
            "rank": run.ranks[rows],
            run.symbol: run.scores[rows],
            "outlier": self.is_outlier[rows],
        }

    def summary(self) -> str:
        found = f"Outliers: {listed(self.outliers)}." if self.count else "No point is an outlier."
        if self.top is not None:
            return f"The top {self.top} by {self.run.symbol} are taken. {found}"
        if not self.bend.at:
            return f"The sorted scores have no bend. {found}"
        bend = f"({self.bend.at + 1}, {show(self.value)})"
        return f"The bend is at {bend}, so the threshold is {show(self.value)}. {found}"

    def loops(self) -> Sequence[Loop]:
        middle = [self._chord, self._bend] if self.top is None else []
        return [once(line) for line in (self._sort, *middle, self._cut)]

    def about(self, row: int) -> Step:
        run, name = self.run, self.data.name(row)
        verdict = f"{name} is {'an' if self.is_outlier[row] else 'not an'} outlier."
        digits = telling(run.scores[row], self.value)
        sign = ">" if run.ranks[row] < run.ranks[self.order()[self.count - len(self.data)]] else "≤"
        values = number(run.scores[row], digits), number(self.value, digits)
        test = [formula(f"#(#) = # {sign} #", run.symbol, name, *values)]
        test *= not np.isnan(run.scores[row])
        working = [run.standing(row), *run.formulas(row), *(self._tie() if self.top else test)]
        place = Curve([np.argmax(self.order() == row) + 1], [run.scores[row]], None, "focus")
        marks = [*self._verdicts(place), Points([row], "focus"), Names([row])]
        return Step(len(self.pseudocode), verdict, working, marks, {"point": name})

    def _chart(self, *marks: Curve) -> Chart:
        return self.bend.chart("position i in the sorted list", self.run.symbol, list(marks))

    def _sort(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self._chart()]
        sentence = f"Plot the scores from highest to lowest. {self.run.summary()}"
        return Step(1, sentence, (), marks, {"scores": self.bend.values})

    def _chord(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self._chart(*self.bend.chord_marks(gap=False))]
        sentence = "If the scores fell at an even pace, they would follow this straight line."
        return Step(2, sentence, self.bend.chord_worked(), marks, {"chord": self.bend.chord})

    def _bend(self) -> Step:
        marks: list[Mark] = [self.run.scored(), self._chart(*self.bend.chord_marks())]
        sentence = "Find the widest gap between the chord and the scores."
        working = self.bend.gaps_worked(self.run.symbol)
        return Step(3, sentence, working, marks, {"position": self.bend.at + 1})

    def _cut(self) -> Step:
        state = {"value": self.value, "outliers": self.outliers}
        working = self._tie() if self.top else self.bend.gap_worked()
        return Step(len(self.pseudocode), self.summary(), working, self._verdicts(), state)

    def _tie(self) -> list[Block]:
        ranks = self.run.ranks[self.order()]
        if not (self.top and self.top < len(ranks) and ranks[self.top] == ranks[self.top - 1]):
            return []
        tied = listed(self.data.named(self.order()[ranks == ranks[self.top]]))
        return [Remark(f"A tie at the cut: {tied} have one score. The earliest rows are taken.")]

    def _verdicts(self, *extra: Curve) -> list[Mark]:
        order, bend, count = self.order(), self.bend, self.count
        above = Curve(bend.positions[:count], bend.values[:count], None, "diamond")
        guides = bend.chord_marks() if self.top is None else []
        return [
            Points(order[count:], "dot", "normal"),
            Points(order[:count], "diamond", "outlier"),
            Names(order[: min(count, 3)]),
            self._chart(*guides, bend.level(self.value, "threshold"), above, *extra),
        ]
