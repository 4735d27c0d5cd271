"""Knorr and Ng's kinds of outlier: in which columns is a point odd, and is that news?"""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import listed, positive, whole, within_limit
from ..core.dataset import Dataset
from ..core.formula import formula, show
from ..core.loading import load
from ..core.marks import Chart, Curve, Mark, Names, Points, Tag, focused
from ..core.neighbours import k_distances
from ..core.run import Run, Slider, round_step
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table, left_out

MAX_COLUMNS = 10
Columns = tuple[str, ...]


class SubspaceOutliers(Run):
    """X is an outlier in some columns if at most max_neighbours others lie within radius there.

    `kinds` maps (name, columns) to "trivial", "weak" or "strong".
    """

    title = "Subspace outliers"
    pseudocode = (
        "for each set of columns, smallest first:",
        "    outliers have at most max_neighbours within radius",
        "    trivial: it is an outlier in a smaller subset too",
        "    else strong if no subset has any outlier, else weak",
        "report the strong and the weak",
    )

    def __init__(
        self, data: Any, radius: float, max_neighbours: int, metric: str = "euclidean"
    ) -> None:
        self.data, self.metric = load(data), metric
        count, width = self.data.numbers().shape
        within_limit("subspace_outliers", width, MAX_COLUMNS, "columns")
        within_limit(
            "subspace_outliers", count * (2**width - 1), 2_000_000, "points times column sets"
        )
        self.radius, self.max_neighbours = (
            positive("radius", radius),
            whole("max_neighbours", max_neighbours, 0),
        )
        sets = [each for size in range(width) for each in combinations(self.data.columns, size + 1)]
        self.odd = {columns: self._outliers(columns) for columns in sets}
        self.kinds: dict[tuple[str, Columns], str] = {}
        self._below: dict[Columns, Array] = {}  # the outliers of the proper subsets
        for columns in sets:
            parts = [self.odd[part] | self._below[part] for part in _parts(columns)]
            self._below[columns] = below = np.any([np.zeros(count, dtype=bool), *parts], axis=0)
            news = "weak" if below.any() else "strong"
            for row in np.flatnonzero(self.odd[columns]):
                self.kinds[self.data.name(row), columns] = "trivial" if below[row] else news

    def _space(self, columns: Columns) -> Any:
        points = self.data.points[:, [self.data.columns.index(c) for c in columns]]
        return Dataset(points, columns).space(self.metric)

    def _outliers(self, columns: Columns) -> Array:
        """Having at most m within the radius is having an (m + 1)-distance beyond it."""
        space, k = self._space(columns), self.max_neighbours + 1
        if k >= len(self.data):
            return np.ones(len(self.data), dtype=bool)
        far = k_distances(space.nearest(k + 1), k, space.copies) > space.reach(
            self.radius, space.first
        )
        return far[space.place]

    def sliders(self) -> Sequence[Slider]:
        step, most = (
            round_step(2 * self.radius, 20),
            max(min(len(self.data) - 1, 10), self.max_neighbours),
        )
        return [
            Slider("radius", "radius", step, step * round(3 * self.radius / step), step),
            Slider("max_neighbours", "max_neighbours", 0, most),
        ]

    def _news(self, row: int) -> list[Columns]:
        return [c for c, odd in self.odd.items() if odd[row] and not self._below[c][row]]

    def order(self) -> Array:
        return np.argsort(~np.any(list(self.odd.values()), axis=0), kind="stable")

    def columns(self, rows: Array) -> dict[str, Any]:
        def found(row: int) -> str:
            name = self.data.name(row)
            return listed((f"{self.kinds[name, c]} in {_set(c)}" for c in self._news(row)), most=3)

        return {"outlier": [found(row) for row in rows]}

    def summary(self) -> str:
        news = [
            f"{name} is {kind} in {_set(c)}"
            for (name, c), kind in self.kinds.items()
            if kind != "trivial"
        ]
        return f"{listed(news, most=6)}." if news else "No set of columns has an outlier."

    def loops(self) -> Sequence[Loop]:
        return [Loop(list(self.odd), [self._count, self._judge]), once(self._report)]

    def _picture(self, rows: Array, lit: Sequence[Columns]) -> list[Mark]:
        rest = np.delete(np.arange(len(self.data)), rows)
        return [
            Points(rest),
            Points(rows, "diamond", "outlier"),
            Names(rows[:8]),
            self._lattice(lit),
        ]

    def _lattice(self, lit: Sequence[Columns]) -> Chart:
        width, seen, at = len(self.data.columns), [0] * (MAX_COLUMNS + 1), {}
        for columns in self.odd:
            at[columns] = ((seen[len(columns)] + 0.5) / comb(width, len(columns)), len(columns))
            seen[len(columns)] += 1
        path = [xy for c in at for part in _parts(c) for xy in (at[c], at[part], (np.nan, np.nan))]
        x, y = np.reshape(path if width <= 6 else [], (-1, 2)).T
        marks: list[Any] = [Curve(x, y, "thin")]
        if width <= 4:
            for columns, place in at.items():
                news = self.data.named(np.flatnonzero(self.odd[columns] & ~self._below[columns]))
                label = ", ".join(column[: 8 if width < 4 else 2] for column in columns)
                below = (
                    f"\n{self.kinds[news[0], columns]}: {news[0][:8]}{'+' * (len(news) > 1)}"
                    if news
                    else ""
                )
                marks.append(Tag(*place, label + below, columns in lit))
        else:
            news = {c for (_, c), kind in self.kinds.items() if kind != "trivial"}  # type: ignore[assignment]
            for shape, legend, some in (
                ("faint", "", at),
                ("diamond", "new outlier", news),
                ("focus", "", lit),
            ):
                x, y = np.reshape([at[c] for c in some], (-1, 2)).T  # type: ignore[index]
                marks.append(Curve(x, y, None, shape, legend))  # type: ignore[arg-type]
        return Chart(
            "sets of columns, the smallest at the bottom",
            "",
            (0, 1),
            (0.6, width + 0.4),
            marks,
            True,
            (),
        )

    def _count(self, columns: Columns) -> Step:
        rows = np.flatnonzero(self.odd[columns])
        counts = self._space(columns).count_within(rows[:8], self.radius) - 1
        working = [
            formula(
                "others within # of # = # ≤ #",
                self.radius,
                self.data.name(row),
                count,
                self.max_neighbours,
            )
            for row, count in zip(rows, counts, strict=False)
        ]
        sentence = f"Outliers in {_set(columns)}: {listed(self.data.named(rows)) or 'none'}."
        return Step(2, sentence, working, self._picture(rows, [columns]), {"columns": columns})

    def _judge(self, columns: Columns) -> Step:
        rows, working = np.flatnonzero(self.odd[columns]), []
        for row in rows[:8]:
            name = self.data.name(row)
            kind = self.kinds[name, columns]
            cause = (
                c
                for c, odd in self.odd.items()
                if set(c) < set(columns) and (odd[row] if kind == "trivial" else odd.any())
            )
            why = {
                "strong": "no smaller subset has any outlier",
                "weak": "another point is odd in {}",
                "trivial": "it is odd in {} already",
            }
            working.append(f"{name} is {kind}: {why[kind].format(_set(next(cause, ())))}.")
        sentence = (
            f"Compare {_set(columns)} with its subsets."
            if len(rows)
            else f"{_set(columns)} has none to judge."
        )
        news = (self.odd[columns] & ~self._below[columns]).any()
        return Step(
            4 if news else 3,
            sentence,
            working,
            self._picture(rows, [columns]),
            {"columns": columns},
        )

    def _report(self) -> Step:
        rows = np.flatnonzero(np.any(list(self.odd.values()), axis=0))
        lit = [c for (_, c), kind in self.kinds.items() if kind != "trivial"]
        return Step(
            5, self.summary(), (), self._picture(rows, list(set(lit))), {"kinds": dict(self.kinds)}
        )

    def about(self, row: int) -> Step:
        name, news = self.data.name(row), self._news(row)
        shown = list(self.odd) if len(self.odd) <= 15 else news[:15]
        lines = [
            [
                _set(c),
                self._space(c).count_within(np.array([row]), self.radius)[0] - 1,
                self.kinds.get((name, c), ""),
            ]
            for c in shown
        ]
        table = Table(
            ["columns", f"others within {show(self.radius)}", "outlier"],
            lines,
            [(at, 2) for at, c in enumerate(shown) if c in news],
        )
        working: list[Block] = [table, *left_out(len(lines), len(self.odd), "`kinds` has the rest")]
        sentence = (
            f"{name} is {self.columns(np.array([row]))['outlier'][0] or 'an outlier nowhere'}."
        )
        marks = [*self._picture(np.array([row] * bool(news), dtype=int), news), *focused(row)]
        return Step(4, sentence, working, marks, {"point": name})


def _parts(columns: Columns) -> list[Columns]:
    return list(combinations(columns, len(columns) - 1)) if len(columns) > 1 else []


def _set(columns: Columns) -> str:
    return "{" + ", ".join(columns) + "}"
