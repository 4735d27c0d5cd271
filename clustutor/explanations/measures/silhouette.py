"""The working of the silhouette."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.measures.silhouette import silhouette
from ...core.arrays import NOISE, Floats
from ...core.formula import formula, joined, show
from ...core.marks import Bars, Chart, Curve, Mark, focused
from ...core.steps import Step
from ...core.working import Block, Table, left_out
from .measure import SHOWN, Internal


class Silhouette(Internal, explains=silhouette):
    reading = "Near 1 is well separated, near 0 is touching, and below 0 is misplaced."
    symbol = "s"
    a: Floats
    b: Floats
    scores: Floats

    def about(self, row: int) -> Step:
        clusters, name = self.clusters, self.data.name(row)
        own, marks = clusters.labels[row], [*self.marks(), *focused(row)]
        if own == NOISE:
            return Step(1, f"{name} is noise, so it has no silhouette.", (), marks)
        if clusters.sizes[own] == 1:
            return Step(1, f"{name} is alone in its cluster, so its silhouette is 0.", (), marks)
        distances, a, b = self.noted("distances").around(row), self.a[row], self.b[row]
        means = np.bincount(clusters.own, distances[clusters.rows]) / clusters.sizes
        other = np.where(np.arange(clusters.k) == own, np.inf, means).argmin()
        to_own = distances[(clusters.labels == own) & (np.arange(len(distances)) != row)]
        to_other = distances[clusters.labels == other]
        template = r"s(#) = \frac{b − a}{max(a, b)} = \frac{# − #}{#} = #"
        working: list[Block] = [
            formula(r"a = \frac{#}{#} = #", joined("+", to_own, 6), len(to_own), a),
            formula(r"b = \frac{#}{#} = #", joined("+", to_other, 6), len(to_other), b),
            formula(template, name, b, a, max(a, b), self.scores[row]),
        ]
        if not max(a, b):
            working[-1] = "Both are 0, so the silhouette is 0."
        sentence = (
            f"For {name}, a is the mean distance to the rest of cluster {clusters.names[own]}, "
            f"and b that to the nearest other cluster, {clusters.names[other]}."
        )
        return Step(1, sentence, working, marks)

    def working(self) -> list[Block]:
        clusters, rows = self.clusters, self.clusters.rows[:SHOWN]
        names = [clusters.names[cluster] for cluster in clusters.labels[rows]]
        columns = self.data.named(rows), names, self.a[rows], self.b[rows], self.scores[rows]
        terms = joined("+", self.scores[clusters.rows], 6)
        return [
            *self.about(rows[0]).blocks(),
            Table(["point", "cluster", "a", "b", "s"], list(zip(*columns, strict=True))),
            *left_out(len(rows), self.covered[0], "explain(name) works any other"),
            formula(r"mean s = \frac{#}{#} = #", terms, self.covered[0], self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        rows = self.clusters.rows
        order = rows[np.lexsort((-self.scores[rows], self.clusters.own))][:: len(rows) // 1000 + 1]
        heights, across = self.scores[order], (0.5, len(order) + 0.5)
        bars = Bars(heights, self.clusters.labels[order])
        mean = Curve(
            across, [self.value, self.value], "dashed", legend=f"mean {show(self.value, 2)}"
        )
        names = self.data.named(order) if len(order) <= 30 else ()
        axes = "points, by cluster", "silhouette", across, (min(0, heights.min()), 1)
        return [*super().marks(), Chart(*axes, [bars, mean], leads=True, names=names)]
