"""The working of the correlations with distance."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...algorithms.measures.correlations import cophenetic_correlation, similarity_correlation
from ...core.formula import formula
from ...core.marks import Chart, Curve, Heat, Mark
from ...core.working import Block, Table, left_out
from .measure import Internal, Measure


class SimilarityCorrelation(Internal, explains=similarity_correlation):
    reading = "Near 1, the near pairs are those in one cluster."

    def working(self) -> list[Block]:
        template = (
            r"r = \frac{mean d across clusters − mean d within}{deviation of all d} × "
            r"\sqrt{p(1 − p)} = \frac{# − #}{#} × \sqrt{# × #} = #"
        )
        across, within, deviation, p = map(self.noted, ("across", "within", "deviation", "share"))
        return [
            "The ideal matrix is 1 for a pair in one cluster, and otherwise 0. Similarity falls as "
            "distance rises. With p as the share of pairs that are in one cluster, their "
            "correlation is:",
            formula(template, across, within, deviation, p, 1 - p, self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        by_cluster = self.clusters.rows[np.argsort(self.clusters.own, kind="stable")]
        rows = by_cluster[:: len(by_cluster) // 400 + 1]
        distances, ends = self.noted("distances").between(rows, rows), (0.5, len(rows) + 0.5)
        heat = Heat(1 - distances / (distances.max() or 1))
        names, title = (
            self.data.named(rows) if len(rows) <= 20 else (),
            "Similarity: darker is nearer",
        )
        chart = Chart("points, by cluster", "", ends, ends, [heat], True, names, title)
        return [*super().marks(), chart]


class CopheneticCorrelation(Measure, explains=cophenetic_correlation):
    reading = "Near 1, the tree keeps the distances well."

    def working(self) -> list[Block]:
        template = (
            r"r = \frac{Σ (d − #)(h − #)}{\sqrt{Σ (d − #)^2 × Σ (h − #)^2}} "
            r"= \frac{#}{\sqrt{# × #}} = #"
        )
        means = self.noted("means")
        last = formula(template, *means, *means, *self.noted("sums"), self.value)
        opening = "For each pair, d is its distance and h the height at which the tree joins it."
        if len(self.data) > 12:
            return [opening, last]
        pairs = [",".join(pair) for pair in combinations(self.data.names, 2)]
        rows = list(zip(pairs[:15], *self.noted("some pairs"), strict=False))
        shortened = left_out(len(rows), len(pairs), "all are counted")
        return [opening, Table(["pair", "d", "h"], rows), *shortened, last]

    def marks(self) -> Sequence[Mark]:
        distances, heights = pairs = self.noted("some pairs")
        span = (0.0, float(pairs.max()))
        curves = [
            Curve(span, span, "dashed", legend="h = d"),
            Curve(distances, heights, None, "dot", "a pair"),
        ]
        return [Chart("distance d", "height h", span, span, curves)]
