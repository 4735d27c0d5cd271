"""Measures built on the distances between all pairs of points, a block of them at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, one_of, within_limit
from ..core.formula import formula, joined, show
from ..core.marks import Bars, Chart, Curve, Links, Mark, Names, clustered, focused
from ..core.steps import Step
from ..core.working import Block, Table, left_out
from .measure import SHOWN, Internal
from .prototypes import Prototype

MAX_POINTS = 50_000


class Pairwise(Internal):
    def __init__(self, data: Any, labels: Any = None, metric: str = "euclidean") -> None:
        self.prepare(data, labels)
        within_limit(self.title, self.covered, MAX_POINTS)
        self.space = self.data.space(metric)
        self.sorted = self.rows[np.argsort(self.labels, kind="stable")]  # cluster by cluster
        self.own, self.starts = self.all_labels[self.sorted], self.sizes.cumsum() - self.sizes
        self.value = float(self.measure())

    def by_point(self, work: Callable[[Array, Array], Sequence[Array]]) -> list[Array]:
        """Gather work(distances, is_own), which gives some numbers for each row of a block.

        is_own has a column for each cluster, and marks the one that the row's point is in.
        """
        clusters = np.arange(self.k)
        parts = self.space.in_blocks(
            lambda part, d: work(d, self.own[part, None] == clusters), self.sorted
        )
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def sums(self) -> list[Array]:
        """For each point, the sum of its distances within its cluster, and to the others."""

        def work(distances: Array, is_own: Array) -> Sequence[Array]:
            sums = np.add.reduceat(distances, self.starts, axis=1)
            return sums[is_own], sums.sum(axis=1, where=~is_own)

        return self.by_point(work)

    def marks(self) -> Sequence[Mark]:
        return clustered(self.all_labels)


class Silhouette(Pairwise):
    """How much nearer a point is to its own cluster than to the next, from -1 to 1, averaged."""

    title = "Silhouette"
    reading = "Near 1 is well separated, near 0 is touching, and below 0 is misplaced."

    def measure(self) -> float:
        def work(distances: Array, is_own: Array) -> Sequence[Array]:
            means = np.add.reduceat(distances, self.starts, axis=1) / self.counts(is_own)
            return means[is_own], means.min(axis=1, where=~is_own, initial=np.inf)

        table = np.full((3, self.total), np.nan)
        a, b = self.by_point(work)
        counts = (self.sizes[self.own] > 1) & (np.maximum(a, b) > 0)
        table[:, self.sorted] = a, b, np.divide(b - a, self.scale(a, b), out=a * 0, where=counts)
        self.a, self.b, self.scores = table  # by point, with NaN for noise
        return self.scores[self.rows].mean()

    def counts(self, is_own: Array) -> Array:
        """How many points each mean is over. A point is not one of its own companions."""
        return np.maximum(self.sizes - is_own, 1)

    def scale(self, a: Array, b: Array) -> Array:
        return np.maximum(a, b)

    def about(self, row: int) -> Step:
        name, cluster = self.data.name(row), self.all_labels[row]
        marks = [*self.marks(), *focused(row)]
        if cluster < 0:
            return Step(1, f"{name} is noise, so it has no silhouette.", (), marks)
        if self.sizes[cluster] == 1:
            return Step(1, f"{name} is alone in its cluster, so its silhouette is 0.", (), marks)
        distances = self.space.around(row)
        means = np.bincount(self.labels, distances[self.rows]) / self.sizes
        other = np.where(np.arange(self.k) == cluster, np.inf, means).argmin()
        own = distances[(self.all_labels == cluster) & (np.arange(self.total) != row)]
        theirs, a, b = distances[self.all_labels == other], self.a[row], self.b[row]
        working = [
            formula(r"a = \frac{#}{#} = #", joined("+", own, 6), len(own), a),
            formula(r"b = \frac{#}{#} = #", joined("+", theirs, 6), len(theirs), b),
            formula(
                r"s(#) = \frac{b − a}{max(a, b)} = \frac{# − #}{#} = #",
                name,
                b,
                a,
                max(a, b),
                self.scores[row],
            )
            if max(a, b)
            else "Both are 0, so the silhouette is 0.",
        ]
        sentence = (
            f"For {name}, a is the mean distance to the rest of cluster {self.clusters[cluster]}, "
            f"and b that to the nearest other cluster, {self.clusters[other]}."
        )
        return Step(1, sentence, working, marks)

    def working(self) -> list[Block]:
        rows = self.rows[:SHOWN]
        lines = [
            [
                self.data.name(r),
                self.clusters[self.all_labels[r]],
                self.a[r],
                self.b[r],
                self.scores[r],
            ]
            for r in rows
        ]
        return [
            *self.about(rows[0]).blocks(),
            Table(["point", "cluster", "a", "b", "s"], lines),
            *left_out(len(rows), self.covered, "explain(name) works any other"),
            formula(
                r"mean s = \frac{#}{#} = #",
                joined("+", self.scores[self.rows], 6),
                self.covered,
                self.value,
            ),
        ]

    def marks(self) -> Sequence[Mark]:
        order = self.rows[np.lexsort((-self.scores[self.rows], self.labels))]
        order = order[:: len(order) // 1000 + 1]
        heights, across = self.scores[order], (0.5, len(order) + 0.5)
        mean = Curve(across, [self.value] * 2, "dashed", legend=f"mean {show(self.value, 2)}")
        names = self.data.named(order) if len(order) <= 30 else ()
        bars: list[Any] = [Bars(heights, self.all_labels[order]), mean]
        chart = Chart(
            "points, by cluster",
            "silhouette",
            across,
            (min(0, heights.min()), 1),
            bars,
            True,
            names,
        )
        return [*super().marks(), chart]


class Dunn(Pairwise):
    """The smallest gap between clusters over the largest diameter (equation 10-27)."""

    title, reading = "Dunn index", "Higher is better."

    def measure(self) -> float:
        def work(distances: Array, is_own: Array) -> Sequence[Array]:
            nearest = np.minimum.reduceat(distances, self.starts, axis=1)
            farthest = np.maximum.reduceat(distances, self.starts, axis=1)
            return nearest.min(axis=1, where=~is_own, initial=np.inf), farthest[is_own]

        gaps, widths = self.by_point(work)
        self.gap, self.diameter = gaps.min(), widths.max()
        a, c = self.sorted[[gaps.argmin(), widths.argmax()]]
        if self.diameter <= self.space.reach(0, c):
            raise self.undefined("every cluster is a single place")
        outside, inside = (
            self.rows[self.labels != self.all_labels[a]],
            self.rows[self.labels == self.all_labels[c]],
        )
        self.closest = a, outside[self.space.around(a)[outside].argmin()]
        self.widest = c, inside[self.space.around(c)[inside].argmax()]
        return self.gap / self.diameter

    def working(self) -> list[Block]:
        return [
            formula("smallest gap = d(#, #) = #", *self.data.named(self.closest), self.gap),
            formula("largest diameter = d(#, #) = #", *self.data.named(self.widest), self.diameter),
            formula(r"Dunn = \frac{#}{#} = #", self.gap, self.diameter, self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        gap = Links(self.closest[:1], self.closest[1:], "accent", "smallest gap")
        width = Links(self.widest[:1], self.widest[1:], "strong", "largest diameter")
        return [*super().marks(), gap, width, Names([*self.closest, *self.widest])]


class Cohesion(Pairwise, Prototype):
    """Summed distances in clusters: to the centre ("prototype"), or between pairs ("graph")."""

    title, reading, higher_is_better, least_clusters = "Cohesion", "Lower is tighter.", False, 1
    terms = {"prototype": "Σ d(X, c_i)", "graph": "Σ_{pairs in a cluster} d(X, Y)"}

    def __init__(
        self, data: Any, labels: Any = None, based_on: str = "prototype", metric: str = "euclidean"
    ) -> None:
        self.based_on = one_of("basis", based_on, self.terms)
        if self.based_on == "prototype" and metric == "cosine":
            raise InputError(
                "Prototypes here are means, which do not suit cosine. Use based_on='graph'."
            )
        super().__init__(data, labels, metric)

    def shares(self) -> Array:
        if self.based_on == "graph":
            return np.bincount(self.own, self.sums()[0]) / 2
        metric = self.space.metric
        lengths = np.linalg.norm(self.points - self.centres[self.labels], metric.p, axis=1)
        return np.bincount(self.labels, metric.distance(lengths))

    def measure(self) -> float:
        self.each = self.shares()
        return self.each.sum()

    def working(self) -> list[Block]:
        template = f"# = {self.terms[self.based_on]} = # = #"
        table = Table(
            ["cluster", "size", "its share"],
            list(zip(self.clusters[:SHOWN], self.sizes, self.each, strict=False)),
        )
        tables = [table] if self.based_on == "graph" else self.tabled(share=self.each)
        return [*tables, formula(template, self.title.lower(), joined("+", self.each), self.value)]


class Separation(Cohesion):
    """Distances between clusters, summed: from centres to the mean, or between pairs."""

    title, reading, higher_is_better, least_clusters = "Separation", "Higher is better.", True, 2
    terms = {"prototype": "Σ size × d(c_i, c)", "graph": "Σ_{pairs in two clusters} d(X, Y)"}

    def shares(self) -> Array:
        if self.based_on == "graph":
            return np.bincount(self.own, self.sums()[1]) / 2
        return self.sizes * self.space.metric.between(self.centres, self.middle[None])[:, 0]
