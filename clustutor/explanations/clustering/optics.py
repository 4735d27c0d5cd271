"""The steps of OPTICS."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.clustering.k_distance_plot import k_distance_plot
from ...algorithms.clustering.optics import cut, optics
from ...core.arrays import NOISE, Floats, Ints, read_only
from ...core.checks import positive
from ...core.controls import Control
from ...core.formula import formula, show
from ...core.marks import Ball, Bars, Chart, Curve, Links, Mark, Points, clustered, focused
from ...core.metrics import Metric
from ...core.run import Columns, Run
from ...core.steps import Loop, Step, once
from ...core.working import Block
from ..partition import sizes
from .k_distance_plot import KDistancePlot


class OPTICS(Run, explains=optics):
    outline = (
        ("core distance = the least Eps that makes a point core", '"core distance"'),
        ("repeat: from the last point X, offer Y max(core(X), d(X, Y))", "offers ="),
        ("    visit the point with the cheapest offer", '"visit"'),
        ("report the offers; a cluster is a valley under Eps", "return"),
    )
    min_pts: int
    eps: float
    metric: Metric
    ordering: Ints
    came_from: Ints
    core_distances: Floats
    reachability: Floats

    def cut(self, eps: float) -> Ints:
        """DBSCAN's clusters at some Eps. A border point that is visited early is noise."""
        return cut(self, positive("eps", eps))

    @cached_property
    def labels(self) -> Ints:
        return read_only(self.cut(self.eps))

    @cached_property
    def _plot(self) -> KDistancePlot:
        return k_distance_plot(self.data, self.min_pts, self.metric)

    def sliders(self) -> Sequence[Control]:
        return self._plot.dbscan_sliders(self.eps, self.min_pts)

    def order(self) -> Ints:
        return self.ordering

    def columns(self, rows: Ints) -> Columns:
        return {
            "core distance": self.core_distances[rows],
            "reachability": np.where(self.came_from[rows] < 0, np.nan, self.reachability[rows]),
            "cluster": self.labels[rows],
        }

    def summary(self) -> str:
        return f"The line at Eps = {show(self.eps)} gives {sizes(self.labels)}"

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.data)), [self._visit]), once(self._finish)]

    def about(self, row: int) -> Step:
        turn = int(np.argmax(self.ordering == row)) + 1
        picture = self._finish(Curve([turn], [self.reachability[row]], None, "focus")).marks
        sentence = f"{self.data.name(row)} is visit {turn:,}."
        return Step(3, sentence, self._reached(row), [*picture, *self._hop(row)])

    def _visit(self, turn: int) -> Step:
        order, row = self.ordering, int(self.ordering[turn])
        name = self.data.name(row)
        sentence = (
            f"Visit {turn + 1}: {name}, the cheapest to reach." if turn else f"Visit 1: {name}."
        )
        marks = [
            Points(order[turn + 1 :], "faint"),
            Points(order[: turn + 1], "dot", "visited"),
            *self._hop(row),
            self._chart(turn + 1, np.full(len(order), NOISE)),
        ]
        return Step(3, sentence, self._reached(row), marks, {"point": name})

    def _finish(self, *extra: Curve) -> Step:
        line = Curve([0.5, len(self.data) + 0.5], [self.eps, self.eps], "dashed", legend="Eps")
        marks = [*clustered(self.labels), self._chart(len(self.data), self.labels, line, *extra)]
        return Step(4, self.summary(), (), marks, {"labels": self.labels})

    def _reached(self, row: int) -> list[Block]:
        name, before = self.data.name(row), self.came_from[row]
        own = formula(
            "core(#) = d_#(#) = #", name, self.min_pts - 1, name, self.core_distances[row]
        )
        if before < 0:
            return ["The walk starts here, so it has no reachability.", own]
        other, distance = self.data.name(before), self.noted("distances").around(row)[before]
        template = "reach(#) = max(core(#), d(#, #)) = max(#, #) = #"
        values = self.core_distances[before], distance, self.reachability[row]
        return [formula(template, name, other, other, name, *values), own]

    def _hop(self, row: int) -> list[Mark]:
        before = int(self.came_from[row])
        if before < 0:
            return focused(row)
        ball = Ball(before, self.core_distances[before], self.metric, "core distance")
        return [ball, Links(before, [row], "arrow"), *focused(row)]

    def _chart(self, upto: int, labels: Ints, *extra: Curve) -> Chart:
        order, count = self.ordering, len(self.ordering)
        top = 1.05 * max(self.reachability[order[1:]].max(initial=0), self._plot.suggested_eps)
        starts = np.arange(0, upto, count // 600 + 1)  # in a crowd, a bar stands for its highest
        heights = np.maximum.reduceat(np.minimum(self.reachability[order[:upto]], top), starts)
        bars = Bars(heights, labels[order[starts]], np.r_[starts, upto] + 0.5)
        names = self.data.named(order) if count <= 20 else None
        axes = "points, as visited", "reachability", (0.5, count + 0.5), (0, top)
        return Chart(*axes, [bars, *extra], leads=True, names=names)
