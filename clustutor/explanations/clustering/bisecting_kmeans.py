"""The steps of bisecting k-means."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.clustering.bisecting_kmeans import bisecting_kmeans
from ...core.arrays import Floats
from ...core.formula import formula, joined, show, vector
from ...core.marks import Centres, Mark, Outline, clustered, focused
from ...core.metrics import EUCLIDEAN
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table
from ..partition import COLUMNS, Partition, members, progress_chart


class BisectingKMeans(Partition, explains=bisecting_kmeans):
    outline = (
        ("put all the points in one cluster", "labels ="),
        ("repeat until there are k clusters:", "for count"),
        ("    take the cluster with the largest SSE", '"worst"'),
        ("    split it by the best of several runs of 2-means", "halves ="),
        ("report the clusters", "return"),
    )
    trials: int
    centres: Floats
    sse: float

    def summary(self) -> str:
        return f"{super().summary()} SSE = {show(self.sse)}."

    def loops(self) -> Sequence[Loop]:
        splits = Loop(range(1, self.k), [self._take, self._split])
        return [once(self._start), splits, once(self._finish)]

    def about(self, row: int) -> Step:
        name, cluster = self.data.name(row), self.labels[row]
        history = [cluster]
        while history[0]:  # cluster c was split off when there were c clusters
            history.insert(0, self.noted("worst", history[0]))
        point, centre = self.data.points[row], self.centres[cluster]
        values = EUCLIDEAN.worked(point, centre), np.linalg.norm(point - centre)
        working: list[Block] = [
            formula("cluster #", joined("→", history)),
            formula("d(#, c_#) = # = #", name, cluster, *values),
            "A split is never undone, so another cluster's centre may be nearer.",
        ]
        marks = [*self._picture(self.k), *focused(row)]
        return Step(4, f"{name} ends in cluster {cluster}.", working, marks, {"point": name})

    def _picture(self, count: int) -> list[Mark]:
        counts = range(1, self.k + 1)
        totals = [self.noted("sse", each).sum() for each in counts]
        chart = progress_chart("clusters", "SSE", counts, totals, count)
        return [
            *clustered(self.noted("clusters", count)),
            Centres(self.noted("centres", count)),
            chart,
        ]

    def _total(self, count: int) -> Block:
        errors = self.noted("sse", count)
        return formula("SSE = # = #", joined("+", errors), errors.sum())

    def _start(self) -> Step:
        working = [
            formula("c_0 = #", vector(self.noted("centres", 1)[0])),
            formula("SSE = Σ d(X, c_0)^2 = #", self.noted("sse", 1)[0]),
        ]
        sentence = "All the points are one cluster, around their mean."
        return Step(1, sentence, working, self._picture(1))

    def _take(self, count: int) -> Step:
        worst, errors = self.noted("worst", count), self.noted("sse", count)
        shown = sorted({worst, *np.argsort(-errors, kind="stable")[:COLUMNS].tolist()})
        table = Table(["cluster", *shown], [["SSE", *errors[shown]]], [(0, shown.index(worst) + 1)])
        outline = Outline(np.flatnonzero(self.noted("clusters", count) == worst), 0, "accent")
        marks = [*self._picture(count), outline]
        return Step(3, f"Cluster {worst} has the largest SSE.", [table], marks, {"cluster": worst})

    def _split(self, count: int) -> Step:
        worst, after = self.noted("worst", count), count + 1
        centres, errors = self.noted("centres", after), self.noted("sse", after)
        sentence = f"The best of {self.trials} tries splits it into clusters {worst} and {count}."
        working = [
            formula("c_# = #, with SSE_# = #", c, vector(centres[c]), c, errors[c])
            for c in (worst, count)
        ]
        state = {"labels": self.noted("clusters", after)}
        return Step(4, sentence, [*working, self._total(after)], self._picture(after), state)

    def _finish(self) -> Step:
        working = [*members(self.data, self.labels), self._total(self.k)]
        return Step(5, self.summary(), working, self._picture(self.k), {"labels": self.labels})
