"""The sorted k-distance plot, whose bend suggests an Eps for DBSCAN."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.bend import Bend
from ..core.checks import whole
from ..core.formula import formula, show
from ..core.loading import load
from ..core.marks import Ball, Chart, Curve, Mark, Names, Points, Scores
from ..core.nearby import sorted_distances
from ..core.neighbours import k_distances
from ..core.run import Run, Slider, round_step
from ..core.steps import Loop, Step, once
from ..core.working import Block


class KDistancePlot(Run):
    """Each point's distance to its (MinPts - 1)-th nearest other point, sorted downward.

    That distance is the smallest Eps at which the point is core.
    """

    title = "k-distance plot"
    pseudocode = (
        "for each point, find the distance to its (MinPts - 1)-th neighbour",
        "sort these k-distances, highest first",
        "suggest the k-distance at the bend as Eps",
    )

    def __init__(self, data: Any, min_pts: int, metric: str = "euclidean") -> None:
        self.data = load(data)
        self.space, self.metric = self.data.space(metric), metric
        self.min_pts = whole("min_pts", min_pts, 1, len(self.data), " (the number of points)")
        by_place = k_distances(
            self.space.nearest(self.min_pts), self.min_pts - 1, self.space.copies
        )
        self.k_distances = by_place[self.space.place]

    @cached_property
    def bend(self) -> Bend:
        top = self.k_distances.max()
        blurred = self.space.reach(top, self.space.blur.argmax()) - top
        return Bend(np.sort(self.k_distances)[::-1], blurred)

    @property
    def suggested_eps(self) -> float:
        """The k-distance at the bend. Where that is 0, the nearest that two places come."""
        if self.bend.value > 0:
            return self.bend.value
        apart = self.space.nearest(2)[0][:, -1].min()
        return float(apart) if apart > 0 else 1.0

    def sliders(self) -> Sequence[Slider]:
        high = min(len(self.data), max(30, 2 * self.min_pts))
        return [Slider("min_pts", "MinPts", 1, high)]

    def eps_slider(self, eps: float) -> Slider:
        """From far below the bend to where nearly every point is core."""
        high = float(
            max(1.5 * np.quantile(self.k_distances, 0.95), 2 * eps, 3 * self.suggested_eps)
        )
        step = round_step(high, 50)
        return Slider("eps", "Eps", min(step, eps), step * round(high / step), step)

    def order(self) -> Array:
        return np.argsort(-self.k_distances, kind="stable")

    def columns(self, rows: Array) -> dict[str, Any]:
        return {"k-distance": self.k_distances[rows]}

    def summary(self) -> str:
        eps = show(self.suggested_eps)
        if self.bend.value == 0:
            return f"The k-distance at the bend is 0, which is no radius. Try Eps = {eps}."
        if not self.bend.at:
            return f"The curve has no bend. At Eps = {eps} every point is core."
        return f"The bend is at position {self.bend.at + 1:,}, which suggests Eps = {eps}."

    def chart(self, *marks: Curve, leads: bool = True, top: float = 0) -> Chart:
        label = f"{self.min_pts - 1}-distance"
        return self.bend.chart("points, sorted by k-distance", label, list(marks), leads, top)

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self.about]), once(self._sort), once(self._suggest)]

    def about(self, row: int) -> Step:
        name, radius, k = self.data.name(row), self.k_distances[row], self.min_pts - 1
        inside = np.flatnonzero(self.space.around(row) <= self.space.reach(radius, row))
        table, _ = sorted_distances(self.data, self.space, row, inside[inside != row], radius)
        sentence = (
            f"{name} counts itself, so it needs {k} more to reach MinPts = {self.min_pts}. "
            f"It is core at any Eps from {show(radius)} up."
        )
        place = np.count_nonzero(self.k_distances > radius) + 1
        marks = [
            self._sized(),
            Ball(row, radius, self.space.metric, "k-distance"),
            Points([row], "focus"),
            Names([row]),
            self.chart(Curve([place], [radius], None, "focus")),
        ]
        working: list[Block] = [table, formula("d_#(#) = #", k, name, radius)]
        return Step(1, sentence, working, marks, {"point": name, "k_distance": float(radius)})

    def _sized(self) -> Mark:
        return Scores(self.k_distances, "k-distance", self.bend.values[-1], self.bend.values[0])

    def _sort(self) -> Step:
        sentence = "Isolated points make the steep start; points in clusters make the flat tail."
        return Step(2, sentence, (), [self._sized(), self.chart()], {"sorted": self.bend.values})

    def _suggest(self) -> Step:
        line = self.bend.level(self.suggested_eps, "suggested Eps")
        marks = [self._sized(), self.chart(*self.bend.chord_marks(), line)]
        working = self.bend.gaps_worked("k-distance")
        return Step(3, self.summary(), working, marks, {"eps": self.suggested_eps})
