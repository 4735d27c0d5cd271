"""The steps of the sorted k-distance plot."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.bend import Bend
from ...algorithms.clustering.k_distance_plot import k_distance_plot
from ...core.arrays import Floats, Ints
from ...core.controls import Control, Slider, round_step
from ...core.formula import formula, show
from ...core.marks import Ball, Chart, Curve, Mark, focused
from ...core.metrics import Metric
from ...core.run import Columns, Run
from ...core.steps import Loop, Step, once
from ...core.working import Block
from ..bend import bend_marks, falling_chart, gaps_worked, level_line
from ..nearby import sorted_distances
from ..scoring import known


class KDistancePlot(Run, explains=k_distance_plot):
    outline = (
        ("for each point, find the distance to its (MinPts - 1)-th neighbour", '"k-distance"'),
        ("sort these k-distances, highest first", '"sorted"'),
        ("suggest the k-distance at the bend as Eps", '"eps"'),
    )
    min_pts: int
    metric: Metric
    k_distances: Floats
    bend: Bend
    suggested_eps: float

    def sliders(self) -> Sequence[Control]:
        return self.dbscan_sliders(self.suggested_eps, self.min_pts)[1:]

    def dbscan_sliders(self, eps: float, min_pts: int) -> list[Slider]:
        """Eps runs from far below the bend to where nearly every point is core."""
        nearly_all = float(np.quantile(self.k_distances, 0.95))
        high = max(1.5 * nearly_all, 2 * eps, 3 * self.suggested_eps)
        step = round_step(high, 50)
        most = max(min(len(self.data), max(30, 2 * min_pts)), min_pts)
        return [
            Slider("eps", "Eps", min(step, eps), step * round(high / step), step),
            Slider("min_pts", "MinPts", 1, most),
        ]

    def order(self) -> Ints:
        return np.argsort(-self.k_distances, kind="stable")

    def columns(self, rows: Ints) -> Columns:
        return {"k-distance": self.k_distances[rows]}

    def summary(self) -> str:
        eps = show(self.suggested_eps)
        if self.bend.value == 0:
            return f"The k-distance at the bend is 0, which is no radius. Try Eps = {eps}."
        if not self.bend.at:
            return f"The curve has no bend. At Eps = {eps} every point is core."
        return f"The bend is at position {self.bend.at + 1:,}, which suggests Eps = {eps}."

    def beside(self, eps: float) -> Chart:
        """The curve with a line at some Eps, to go beside another run's picture."""
        return self._chart(level_line(self.bend.values, eps, "Eps"), leads=False)

    def _chart(self, *marks: Curve, leads: bool = True) -> Chart:
        labels = "points, sorted by k-distance", f"{self.min_pts - 1}-distance"
        return falling_chart(self.bend.values, *labels, list(marks), leads)

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self.about]), once(self._sort), once(self._suggest)]

    def about(self, row: int) -> Step:
        name, radius, k = self.data.name(row), self.k_distances[row], self.min_pts - 1
        distances = self.noted("distances")
        inside = np.flatnonzero(distances.around(row) <= distances.reach(radius, row))
        working: list[Block] = [
            sorted_distances(self.data, distances, row, inside[inside != row], radius),
            formula("d_#(#) = #", k, name, radius),
        ]
        sentence = (
            f"{name} counts itself, so it needs {k} more to reach MinPts = {self.min_pts}. "
            f"It is core at any Eps from {show(radius)} up."
        )
        place = int(np.count_nonzero(self.k_distances > radius)) + 1
        marks = [
            self._sized(),
            Ball(row, radius, self.metric, "k-distance"),
            *focused(row),
            self._chart(Curve([place], [radius], None, "focus")),
        ]
        return Step(1, sentence, working, marks, {"point": name, "k_distance": float(radius)})

    def _sized(self) -> Mark:
        return known(self.k_distances, "k-distance")

    def _sort(self) -> Step:
        sentence = "Isolated points make the steep start; points in clusters make the flat tail."
        return Step(2, sentence, (), [self._sized(), self._chart()], {"sorted": self.bend.values})

    def _suggest(self) -> Step:
        line = level_line(self.bend.values, self.suggested_eps, "suggested Eps")
        marks = [self._sized(), self._chart(*bend_marks(self.bend), line)]
        working = gaps_worked(self.bend, "k-distance")
        return Step(3, self.summary(), working, marks, {"eps": self.suggested_eps})
