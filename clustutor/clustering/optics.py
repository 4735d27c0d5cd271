"""OPTICS: one walk through the data, from which DBSCAN's clusters can be read at any Eps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import ALL, Array
from ..core.checks import positive, within_limit
from ..core.formula import formula, show
from ..core.loading import load
from ..core.marks import Ball, Bars, Chart, Curve, Links, Mark, Points, clustered, focused
from ..core.run import Run, Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block
from .k_distance import KDistancePlot
from .partition import sizes

MAX_POINTS = 30_000


class OPTICS(Run):
    """`ordering` lists the rows as visited. `labels` is the cut at eps, or the suggested Eps.

    The first point has an infinite `reachability`, since nothing comes before it.
    """

    title = "OPTICS"
    pseudocode = (
        "core distance = the least Eps that makes a point core",
        "repeat: visit the point that is cheapest to reach",
        "    reaching Y from X costs max(core(X), d(X, Y))",
        "a cluster is a valley under the line at Eps",
    )

    def __init__(
        self, data: Any, min_pts: int, eps: float | None = None, metric: str = "euclidean"
    ) -> None:
        within_limit("OPTICS", len(data := load(data)), MAX_POINTS)
        self.plot = plot = KDistancePlot(data, min_pts, metric)
        self.data, self.space, self.min_pts, self.metric = (
            plot.data,
            plot.space,
            plot.min_pts,
            metric,
        )
        self.core_distances = plot.k_distances
        self.ordering, self.reachability, self.came_from = self.data.remembered(
            (OPTICS, min_pts, metric), self._walk
        )
        self.eps = plot.suggested_eps if eps is None else positive("eps", eps)
        self.labels = self.cut(self.eps)

    def _walk(self) -> tuple[Array, Array, Array]:
        count, space = len(self.data), self.space
        ordering, came_from, reached = (
            np.empty(count, dtype=int),
            np.full(count, -1),
            np.empty(count),
        )
        cost, visited, row = np.full(count, np.inf), np.zeros(count), 0
        for turn in range(count):
            ordering[turn], reached[row] = row, cost[row]
            cost[row] = visited[row] = np.inf
            offer = np.maximum(space.between(slice(row, row + 1))[0], self.core_distances[row])
            offer += visited
            came_from[offer < cost] = row
            np.minimum(cost, offer, out=cost)
            row = int(cost.argmin())
            row = int((cost <= space.reach(cost.item(row), row)).argmax())  # the first of any tie
        return ordering, reached, came_from

    def cut(self, eps: float) -> Array:
        """DBSCAN's clusters of core points. A border point that is visited early comes out as
        noise.
        """
        reach, order = self.space.reach(positive("eps", eps), ALL), self.ordering
        far, core = self.reachability > reach, self.core_distances <= reach
        labels = np.empty(len(order), dtype=int)
        labels[order] = (far & core)[order].cumsum() - 1
        return np.where(far & ~core, -1, labels)

    def sliders(self) -> Sequence[Slider]:
        return [self.plot.eps_slider(self.eps), *self.plot.sliders()]

    def order(self) -> Array:
        return self.ordering

    def columns(self, rows: Array) -> dict[str, Any]:
        reach = np.where(self.came_from[rows] < 0, np.nan, self.reachability[rows])
        return {
            "core distance": self.core_distances[rows],
            "reachability": reach,
            "cluster": self.labels[rows],
        }

    def summary(self) -> str:
        return f"The line at Eps = {show(self.eps)} gives {sizes(self.labels)}"

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self._visit]), once(self._finish)]

    def _chart(self, upto: int, labels: Array, *extra: Curve) -> Chart:
        order = self.ordering
        top = 1.05 * max(self.reachability[order[1:]].max(initial=0), self.plot.suggested_eps)
        starts = np.arange(
            0, upto, len(order) // 600 + 1
        )  # in a crowd, a bar stands for its highest
        heights = np.maximum.reduceat(np.minimum(self.reachability[order[:upto]], top), starts)
        bars = Bars(heights, labels[order[starts]], np.r_[starts, upto] + 0.5)
        names = self.data.named(order) if len(order) <= 20 else None
        return Chart(
            "points, as visited",
            "reachability",
            (0.5, len(order) + 0.5),
            (0, top),
            [bars, *extra],
            True,
            names,
        )

    def _reached(self, row: int) -> tuple[list[Block], list[Mark]]:
        name, before = self.data.name(row), self.came_from[row]
        working: list[Block] = [
            formula("core(#) = d_#(#) = #", name, self.min_pts - 1, name, self.core_distances[row])
        ]
        if before < 0:
            return ["The walk starts here, so it has no reachability.", *working], focused(row)
        other, core = self.data.name(before), self.core_distances[before]
        template = "reach(#) = max(core(#), d(#, #)) = max(#, #) = #"
        worked = formula(
            template,
            name,
            other,
            other,
            name,
            core,
            self.space.around(row)[before],
            self.reachability[row],
        )
        marks: list[Mark] = [
            Ball(before, core, self.space.metric, "core distance"),
            Links(before, [row], "arrow"),
        ]
        return [worked, *working], [*marks, *focused(row)]

    def _visit(self, turn: int) -> Step:
        order, row = self.ordering, self.ordering[turn]
        working, marks = self._reached(row)
        points: list[Mark] = [
            Points(order[turn + 1 :], "faint"),
            Points(order[: turn + 1], "dot", "visited"),
        ]
        chart = self._chart(turn + 1, np.full(len(order), -1))
        sentence = (
            f"Visit {turn + 1}: {self.data.name(row)}{', the cheapest to reach' * bool(turn)}."
        )
        return Step(2, sentence, working, [*points, *marks, chart], {"point": self.data.name(row)})

    def _finish(self, *extra: Curve) -> Step:
        line = Curve([0.5, len(self.data) + 0.5], [self.eps] * 2, "dashed", legend="Eps")
        marks = [*clustered(self.labels), self._chart(len(self.data), self.labels, line, *extra)]
        return Step(4, self.summary(), (), marks, {"labels": self.labels})

    def about(self, row: int) -> Step:
        working, marks = self._reached(row)
        turn = int(np.argmax(self.ordering == row)) + 1
        picture = self._finish(Curve([turn], [self.reachability[row]], None, "focus")).marks
        return Step(3, f"{self.data.name(row)} is visit {turn:,}.", working, [*picture, *marks])
