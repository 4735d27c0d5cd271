"""The steps of the search through sets of columns."""

from collections.abc import Collection, Sequence
from itertools import groupby

import numpy as np

from ...algorithms.outliers.subspace_outliers import (
    ColumnSet,
    distances_in,
    one_fewer,
    subspace_outliers,
)
from ...core.arrays import Flags, Ints
from ...core.checks import listed
from ...core.controls import Control, Slider, round_step, slider_up_to
from ...core.formula import formula, show
from ...core.marks import Chart, Curve, Mark, Names, Points, Shape, Tag, focused
from ...core.metrics import Metric
from ...core.run import Columns, Run
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table, left_out


class SubspaceOutliers(Run, explains=subspace_outliers):
    outline = (
        ("for each set of columns, smallest first:", "for columns"),
        ("    outliers have at most max_neighbours within radius", '"outliers"'),
        ("    trivial: it is an outlier in a smaller subset too", '"trivial"'),
        ("    else strong if no subset has any outlier, else weak", '"strong"'),
        ("report the strong and the weak", "return"),
    )
    radius: float
    max_neighbours: int
    metric: Metric
    kinds: dict[tuple[str, ColumnSet], str]
    odd: dict[ColumnSet, Flags]
    odd_below: dict[ColumnSet, Flags]

    def sliders(self) -> Sequence[Control]:
        most = max(min(len(self.data) - 1, 10), self.max_neighbours)
        return [
            slider_up_to("radius", "radius", round_step(2 * self.radius, 20), 3 * self.radius),
            Slider("max_neighbours", "max_neighbours", 0, most),
        ]

    def order(self) -> Ints:
        return np.argsort(~self._odd_anywhere(), kind="stable")

    def columns(self, rows: Ints) -> Columns:
        return {"outlier": [self._findings(row) for row in rows]}

    def summary(self) -> str:
        news = [
            f"{name} is {kind} in {_set(columns)}"
            for (name, columns), kind in self.kinds.items()
            if kind != "trivial"
        ]
        return f"{listed(news, most=6)}." if news else "No set of columns has an outlier."

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.odd)), [self._count, self._judge]), once(self._report)]

    def _odd_anywhere(self) -> Flags:
        return np.any(list(self.odd.values()), axis=0)

    def _new_in(self, columns: ColumnSet) -> Ints:
        """The outliers there that are not trivial."""
        return np.flatnonzero(self.odd[columns] & ~self.odd_below[columns])

    def _news(self, row: int) -> list[ColumnSet]:
        return [c for c, odd in self.odd.items() if odd[row] and not self.odd_below[c][row]]

    def _findings(self, row: int) -> str:
        name = self.data.name(row)
        return listed((f"{self.kinds[name, c]} in {_set(c)}" for c in self._news(row)), most=3)

    def _others_within(self, columns: ColumnSet, rows: Ints) -> Ints:
        search = distances_in(self.data, columns, self.metric).search
        return search.count_within(rows, self.radius) - 1

    def _count(self, turn: int) -> Step:
        columns = list(self.odd)[turn]
        rows = np.flatnonzero(self.odd[columns])
        counts = zip(self.data.named(rows[:8]), self._others_within(columns, rows[:8]), strict=True)
        working = [
            formula("others within # of # = # ≤ #", self.radius, name, count, self.max_neighbours)
            for name, count in counts
        ]
        sentence = f"Outliers in {_set(columns)}: {listed(self.data.named(rows)) or 'none'}."
        return Step(2, sentence, working, self._picture(rows, [columns]), {"columns": columns})

    def _judge(self, turn: int) -> Step:
        columns = list(self.odd)[turn]
        rows = np.flatnonzero(self.odd[columns])
        sentence = f"Compare {_set(columns)} with its subsets."
        if not len(rows):
            sentence = f"{_set(columns)} has none to judge."
        working = [self._judged(row, columns) for row in rows[:8]]
        line = 4 if len(self._new_in(columns)) else 3
        return Step(line, sentence, working, self._picture(rows, [columns]), {"columns": columns})

    def _judged(self, row: int, columns: ColumnSet) -> str:
        name = self.data.name(row)
        subsets = {c: odd for c, odd in self.odd.items() if set(c) < set(columns)}
        match self.kinds[name, columns]:
            case "trivial":
                cause = next(c for c, odd in subsets.items() if odd[row])
                return f"{name} is trivial: it is odd in {_set(cause)} already."
            case "weak":
                cause = next(c for c, odd in subsets.items() if odd.any())
                return f"{name} is weak: another point is odd in {_set(cause)}."
        return f"{name} is strong: no smaller subset has any outlier."

    def _report(self) -> Step:
        lit = [columns for columns in self.odd if len(self._new_in(columns))]
        marks = self._picture(np.flatnonzero(self._odd_anywhere()), lit)
        return Step(5, self.summary(), (), marks, {"kinds": dict(self.kinds)})

    def about(self, row: int) -> Step:
        name, news, own = self.data.name(row), self._news(row), np.array([row])
        shown = list(self.odd) if len(self.odd) <= 15 else news[:15]
        lines = [
            [_set(c), self._others_within(c, own)[0], self.kinds.get((name, c), "")] for c in shown
        ]
        lit = [(at, 2) for at, columns in enumerate(shown) if columns in news]
        table = Table(["columns", f"others within {show(self.radius)}", "outlier"], lines, lit)
        working: list[Block] = [table, *left_out(len(lines), len(self.odd), "`kinds` has the rest")]
        sentence = f"{name} is {self._findings(row) or 'an outlier nowhere'}."
        marks = [*self._picture(own if news else own[:0], news), *focused(row)]
        return Step(4, sentence, working, marks, {"point": name})

    def _picture(self, rows: Ints, lit: Collection[ColumnSet]) -> list[Mark]:
        rest = np.delete(np.arange(len(self.data)), rows)
        return [
            Points(rest),
            Points(rows, "diamond", "outlier"),
            Names(rows[:8]),
            self._lattice(lit),
        ]

    def _lattice(self, lit: Collection[ColumnSet]) -> Chart:
        width = len(self.data.columns)
        place: dict[ColumnSet, tuple[float, float]] = {}
        for size, group in groupby(self.odd, len):
            level = list(group)
            place |= {columns: ((at + 0.5) / len(level), size) for at, columns in enumerate(level)}

        def curve(sets: Collection[ColumnSet], shape: Shape, legend: str = "") -> Curve:
            x, y = np.reshape([place[columns] for columns in sets], (-1, 2)).T
            return Curve(x, y, None, shape, legend)

        edges = [(place[c], place[part], (np.nan, np.nan)) for c in place for part in one_fewer(c)]
        x, y = np.reshape(edges if width <= 6 else [], (-1, 2)).T
        marks: list[Curve | Tag] = [Curve(x, y, "thin")]
        if width <= 4:
            marks += [Tag(*at, self._tag(columns), columns in lit) for columns, at in place.items()]
        else:
            news = [columns for columns in place if len(self._new_in(columns))]
            marks += [
                curve(place, "faint"),
                curve(news, "diamond", "new outlier"),
                curve(lit, "focus"),
            ]
        x_label = "sets of columns, the smallest at the bottom"
        return Chart(x_label, "", (0, 1), (0.6, width + 0.4), marks, leads=True, names=())

    def _tag(self, columns: ColumnSet) -> str:
        letters = 8 if len(self.data.columns) < 4 else 2
        label = ", ".join(column[:letters] for column in columns)
        news = self.data.named(self._new_in(columns))
        if not news:
            return label
        return f"{label}\n{self.kinds[news[0], columns]}: {news[0][:8]}{'+' if news[1:] else ''}"


def _set(columns: ColumnSet) -> str:
    return "{" + ", ".join(columns) + "}"
