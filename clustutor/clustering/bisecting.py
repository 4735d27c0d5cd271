"""Bisecting k-means: keep splitting the worst cluster in two."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import whole
from ..core.formula import formula, joined, show, vector
from ..core.loading import load
from ..core.marks import Centres, Mark, Outline, clustered, focused
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table
from .kmeans import KMeans
from .partition import COLUMNS, Partition, progress_chart


class BisectingKMeans(Partition):
    """Split the cluster with the largest SSE by the best of several 2-means, until there are k."""

    title = "Bisecting k-means"
    pseudocode = (
        "put all the points in one cluster",
        "repeat",
        "    take the cluster with the largest SSE",
        "    split it by the best of several runs of 2-means",
        "until there are k clusters",
    )

    def __init__(self, data: Any, k: int, trials: int = 5, seed: int = 0) -> None:
        self.data = load(data)
        points = self.data.numbers()
        self.k = self.checked_k(k, len(self.data.space().first))
        self.trials, self.seed = whole("trials", trials, 1, 1000), seed
        everything = KMeans(self.data, 1, seed=seed, restarts=1)
        labels, centres, errors = everything.labels.copy(), everything.centres, [everything.sse]
        self.splits: list[int] = []
        self.stages = [(centres, np.array(errors))]
        for new in range(1, self.k):
            worst = int(ties.lowest(-np.array(errors)).argmax())
            rows = np.flatnonzero(labels == worst)
            halves = KMeans(points[rows], 2, seed=seed, restarts=self.trials)
            labels[rows[halves.labels == 1]] = new
            parts = np.bincount(halves.labels, halves.errors(halves.labels, halves.centres))
            centres = np.vstack([centres, halves.centres[1]])
            centres[worst], errors[worst] = halves.centres[0], parts[0]
            errors.append(parts[1])
            self.splits.append(worst)
            self.stages.append((centres, np.array(errors)))
        self.labels, self.centres, self.sse = labels, centres, float(sum(errors))

    def summary(self) -> str:
        return f"{super().summary()} SSE = {show(self.sse)}."

    def loops(self) -> Sequence[Loop]:
        return [
            once(self._start),
            Loop(range(self.k - 1), [self._take, self._split]),
            once(self._finish),
        ]

    def _labels(self, splits: int) -> Array:
        ancestor = list(range(self.k))
        for cluster in range(splits + 1, self.k):
            ancestor[cluster] = ancestor[self.splits[cluster - 1]]
        return np.array(ancestor)[self.labels]

    def _picture(self, splits: int) -> list[Mark]:
        totals = [errors.sum() for _, errors in self.stages]
        chart = progress_chart("clusters", "SSE", range(1, self.k + 1), totals, splits + 1)
        return [*clustered(self._labels(splits)), Centres(self.stages[splits][0]), chart]

    def _total(self, splits: int) -> Block:
        errors = self.stages[splits][1]
        return formula("SSE = # = #", joined("+", errors), errors.sum())

    def _start(self) -> Step:
        (centre,), (error,) = self.stages[0]
        working = [formula("c_0 = #", vector(centre)), formula("SSE = Σ d(X, c_0)^2 = #", error)]
        return Step(
            1, "All the points are one cluster, around their mean.", working, self._picture(0)
        )

    def _take(self, turn: int) -> Step:
        worst, errors = self.splits[turn], self.stages[turn][1]
        shown = sorted(np.argsort(-errors, kind="stable")[:COLUMNS])
        lit = [(0, at + 1) for at, cluster in enumerate(shown) if cluster == worst]
        table = Table(["cluster", *shown], [["SSE", *errors[shown]]], lit)
        marks = [
            *self._picture(turn),
            Outline(np.flatnonzero(self._labels(turn) == worst), 0, "accent"),
        ]
        return Step(3, f"Cluster {worst} has the largest SSE.", [table], marks, {"cluster": worst})

    def _split(self, turn: int) -> Step:
        worst, new = self.splits[turn], turn + 1
        centres, errors = self.stages[new]
        sentence = f"The best of {self.trials} tries splits it into clusters {worst} and {new}."
        working = [
            formula("c_# = #, with SSE_# = #", c, vector(centres[c]), c, errors[c])
            for c in (worst, new)
        ]
        return Step(
            4,
            sentence,
            [*working, self._total(new)],
            self._picture(new),
            {"labels": self._labels(new)},
        )

    def _finish(self) -> Step:
        working = [*self.members(self.labels), self._total(self.k - 1)]
        return Step(5, self.summary(), working, self._picture(self.k - 1), {"labels": self.labels})

    def about(self, row: int) -> Step:
        name, cluster = self.data.name(row), self.labels[row]
        history = [cluster]
        while history[0]:
            history.insert(0, self.splits[history[0] - 1])
        metric, point, centre = (
            self.data.space().metric,
            self.data.points[row],
            self.centres[cluster],
        )
        working: list[Block] = [
            formula("cluster #", joined("→", history)),
            formula(
                "d(#, c_#) = # = #",
                name,
                cluster,
                metric.worked(point, centre),
                np.linalg.norm(point - centre),
            ),
            "A split is never undone, so another cluster's centre may be nearer.",
        ]
        marks = [*self._picture(self.k - 1), *focused(row)]
        return Step(4, f"{name} ends in cluster {cluster}.", working, marks, {"point": name})
