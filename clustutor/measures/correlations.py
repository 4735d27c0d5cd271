"""Measures that correlate the distances with what a clustering, or a tree, says they should be."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from ..clustering.hierarchy import Hierarchy
from ..core.arrays import ALL, Array
from ..core.checks import InputError
from ..core.formula import formula
from ..core.marks import Chart, Curve, Heat, Mark
from ..core.working import Block, Table, left_out
from .classes import needs_hierarchy
from .measure import Measure
from .pairwise import Pairwise


class SimilarityCorrelation(Pairwise):
    """The correlation, over pairs, between being near and being in one cluster.

    Its picture is the similarity matrix, with the points sorted by cluster.
    """

    title = "Correlation with the ideal matrix"
    reading = "Near 1, the near pairs are those in one cluster."

    def measure(self) -> float:
        def work(distances: Array, is_own: Array) -> Sequence[Array]:
            sums = np.add.reduceat(distances, self.starts, axis=1)
            return sums[is_own], sums.sum(axis=1), np.einsum("ij,ij->i", distances, distances)

        inside, every, squares = (each.sum() for each in self.by_point(work))
        pairs, together = self.covered * (self.covered - 1), (self.sizes * (self.sizes - 1)).sum()
        variance = squares / pairs - (every / pairs) ** 2
        if not together or variance <= 1e-14 * squares / pairs:
            raise self.undefined(
                "all pairs are equally far apart" if together else "no two points share a cluster"
            )
        self.share, self.deviation = together / pairs, variance**0.5
        self.within, self.across = inside / together, (every - inside) / (pairs - together)
        return (self.across - self.within) / self.deviation * (self.share * (1 - self.share)) ** 0.5

    def working(self) -> list[Block]:
        template = (
            r"r = \frac{mean d across clusters − mean d within}{deviation of all d} × "
            r"\sqrt{p(1 − p)} "
            r"= \frac{# − #}{#} × \sqrt{# × #} = #"
        )
        values = self.across, self.within, self.deviation, self.share, 1 - self.share
        return [
            "The ideal matrix is 1 for a pair in one cluster, and otherwise 0. Similarity falls as "
            "distance rises. With p as the share of pairs that are in one cluster, their "
            "correlation is:",
            formula(template, *values, self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        rows = self.sorted[:: self.covered // 400 + 1]
        distances, ends = self.space.between(rows, rows), (0.5, len(rows) + 0.5)
        names = self.data.named(rows) if len(rows) <= 20 else ()
        heat = Heat(1 - distances / (distances.max() or 1))
        chart = Chart(
            "points, by cluster",
            "",
            ends,
            ends,
            [heat],
            True,
            names,
            "Similarity: darker is nearer",
        )
        return [*super().marks(), chart]


class CopheneticCorrelation(Measure):
    """The correlation between each pair's distance and the height where a tree joins it."""

    title, reading = "Cophenetic correlation", "Near 1, the tree keeps the distances well."

    def __init__(self, run: Hierarchy) -> None:
        self.data = needs_hierarchy(run, self.title).data
        self.covered = self.total = len(self.data)
        if self.total < 3:
            raise InputError(f"{self.title} is undefined for fewer than three points.")
        distances = squareform(run.space.between(ALL), checks=False)
        heights = cophenet(run.linkage_matrix)
        self.shown = np.array([each[:: len(heights) // 2000 + 1] for each in (distances, heights)])
        self.means = distances.mean(), heights.mean()
        distances -= self.means[0]
        heights -= self.means[1]
        self.sums = distances @ heights, distances @ distances, heights @ heights
        if any(
            np.ptp(each) <= run.space.reach(mean, 0) - mean
            for each, mean in zip((distances, heights), self.means, strict=True)
        ):
            raise InputError(
                f"{self.title} is undefined here: all the distances, or all the heights, are equal."
            )
        self.value = float(self.sums[0] / self.sums[1] ** 0.5 / self.sums[2] ** 0.5)

    def working(self) -> list[Block]:
        template = (
            r"r = \frac{Σ (d − #)(h − #)}{\sqrt{Σ (d − #)^2 × Σ (h − #)^2}} = \frac{#}{\sqrt{# × "
            r"#}} = #"
        )
        last = formula(template, *self.means, *self.means, *self.sums, self.value)
        opening = "For each pair, d is its distance and h the height at which the tree joins it."
        if self.total > 12:
            return [opening, last]
        pairs = [
            ",".join(self.data.named(pair))
            for pair in zip(*np.triu_indices(self.total, 1), strict=True)
        ]
        rows = list(zip(pairs[:15], *self.shown, strict=False))
        return [
            opening,
            Table(["pair", "d", "h"], rows),
            *left_out(len(rows), len(pairs), "all are counted"),
            last,
        ]

    def marks(self) -> Sequence[Mark]:
        span = (0.0, float(self.shown.max()))
        curves = [
            Curve(span, span, "dashed", legend="h = d"),
            Curve(self.shown[0], self.shown[1], None, "dot", "a pair"),
        ]
        return [Chart("distance d", "height h", span, span, curves)]
