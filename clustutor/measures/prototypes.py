"""Measures built on the centres of the clusters."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist

from ..core import groups, ties
from ..core.arrays import Array
from ..core.checks import within_limit
from ..core.formula import formula, joined, vector
from ..core.marks import Centres, Mark, clustered
from ..core.working import Block, Table, left_out
from .measure import SHOWN, Internal


class Prototype(Internal):
    @cached_property
    def points(self) -> Array:
        return self.data.numbers()[self.rows]

    @cached_property
    def centres(self) -> Array:
        offset = groups.offset(self.points)
        return offset + groups.means(self.points - offset, self.labels, self.k)

    @cached_property
    def middle(self) -> Array:
        return self.points.mean(axis=0)

    @cached_property
    def errors(self) -> Array:
        """Each point's squared distance from its centre."""
        return self.squares(groups.squared_errors(self.points, self.labels, self.centres))

    def squares(self, values: Array) -> Array:
        """Squared distances, with 0 where a mean misses only by rounding."""
        blurred = ties.slack(0, 8 * np.spacing(np.abs(self.points).max(axis=0)).sum())
        return np.where(values <= blurred**2, 0, values)

    @property
    def within(self) -> Array:
        return np.bincount(self.labels, self.errors)

    @property
    def outward(self) -> Array:
        """Each centre's squared distance from the mean of all."""
        return self.squares(((self.centres - self.middle) ** 2).sum(axis=1))

    def apart(self, centres: Array) -> Array:
        within_limit(self.title, self.k, 5_000, "clusters")
        return self.squares(pdist(centres, "sqeuclidean"))

    def tabled(self, **columns: Array) -> list[Block]:
        centres = map(vector, self.centres[:SHOWN])
        rows = list(zip(self.clusters, self.sizes, centres, *columns.values(), strict=False))
        table = Table(["cluster", "size", "centre", *columns], rows)
        return [table, *left_out(len(rows), self.k, "all are counted")]

    def sse_worked(self) -> Block:
        terms = joined("+", self.errors if self.covered <= 10 else self.within)
        return formula("SSE = Σ d(X, c_i)^2 = # = #", terms, self.errors.sum())

    def ssb_worked(self) -> list[Block]:
        terms = [formula("# × #", *pair) for pair in zip(self.sizes, self.outward, strict=True)]
        return [
            formula("mean of all: c = #", vector(self.middle)),
            formula(
                "SSB = Σ size × d(c_i, c)^2 = # = #",
                joined("+", terms, 5),
                self.sizes @ self.outward,
            ),
        ]

    def marks(self) -> Sequence[Mark]:
        return [*clustered(self.all_labels), Centres(self.centres)]


class SSE(Prototype):
    """The sum of squared distances from points to their centres: Trace(A), equation 10-24."""

    title, reading, higher_is_better, least_clusters = "SSE", "Lower is tighter.", False, 1

    def measure(self) -> float:
        return self.errors.sum()

    def working(self) -> list[Block]:
        return [*self.tabled(SSE=self.within), self.sse_worked()]


class SSB(Prototype):
    """Squared distances from centres to the mean, weighted by size: Trace(B), equation 10-25."""

    title, reading, least_clusters = "SSB", "Higher is better separated.", 1

    def measure(self) -> float:
        return float(self.sizes @ self.outward)

    def working(self) -> list[Block]:
        return [*self.tabled(), *self.ssb_worked()]


class TSS(Prototype):
    """The sum of squared distances to the mean of all. It equals SSE + SSB for any clustering."""

    title, reading, least_clusters = (
        "TSS",
        "It is the same for every clustering of these points.",
        1,
    )

    def measure(self) -> float:
        self.terms = self.squares(((self.points - self.middle) ** 2).sum(axis=1))
        return self.terms.sum()

    def working(self) -> list[Block]:
        return [
            *self.tabled(SSE=self.within),
            self.sse_worked(),
            *self.ssb_worked(),
            formula("TSS = Σ d(X, c)^2 = # = #", joined("+", self.terms), self.value),
            formula(
                "SSE + SSB = # + # = #", self.errors.sum(), self.sizes @ self.outward, self.value
            ),
        ]


class CalinskiHarabasz(Prototype):
    """Spread between clusters over spread within them, each per degree of freedom (10-26)."""

    title, reading = "Calinski-Harabasz", "Higher is better."

    def measure(self) -> float:
        if not self.errors.any():
            raise self.undefined("every point is at its cluster's centre")
        between, within = self.spreads()
        return between / within

    def spreads(self) -> tuple[Any, Any]:
        return self.sizes @ self.outward / (self.k - 1), self.errors.sum() / (self.covered - self.k)

    def working(self) -> list[Block]:
        template = r"CH = \frac{SSB / (k − 1)}{SSE / (N − k)} = \frac{# / (# − 1)}{# / (# − #)} = #"
        values = self.sizes @ self.outward, self.k, self.errors.sum(), self.covered, self.k
        return [
            *self.tabled(SSE=self.within),
            self.sse_worked(),
            *self.ssb_worked(),
            formula(template, *values, self.value),
        ]


class IIndex(Prototype):
    """((1/k) (E1/Ek) Dk)^2, where E sums distances to centres and Dk is their widest gap."""

    title, reading = "I index", "Higher is better."

    def measure(self) -> float:
        self.each = np.bincount(self.labels, np.sqrt(self.errors))
        if not self.each.any():
            raise self.undefined("every point is at its cluster's centre")
        self.as_one = np.linalg.norm(self.points - self.middle, axis=1)
        self.widest = self.apart(self.centres).max() ** 0.5
        return (self.as_one.sum() / self.each.sum() * self.widest / self.k) ** 2

    def working(self) -> list[Block]:
        one, many = self.as_one.sum(), self.each.sum()
        template = (
            r"I = {(\frac{1}{k} × \frac{E_1}{E_k} × D_k)}^2 = {(\frac{1}{#} × \frac{#}{#} × "
            r"#)}^2 = #"
        )
        return [
            *self.tabled(distances=self.each),
            formula("E_1 = Σ d(X, mean of all) = # = #", joined("+", self.as_one, 6), one),
            formula("E_k = Σ d(X, c_i) = # = #", joined("+", self.each), many),
            formula("D_k = largest d(c_i, c_j) = #", self.widest),
            formula(template, self.k, one, many, self.widest, self.value),
        ]


class XieBeni(Prototype):
    """Mean squared error over the least squared gap between centres. A soft run lends its
    memberships.
    """

    title, reading, higher_is_better = "Xie-Beni", "Lower is better.", False

    def measure(self) -> float:
        soft: Any = self.source if hasattr(self.source, "memberships") else None
        centres = self.centres if soft is None else soft.centres
        self.each = (
            self.within
            if soft is None
            else (soft.memberships**2 * cdist(self.points, centres, "sqeuclidean")).sum(axis=0)
        )
        self.closest, self.used = self.apart(centres).min(), centres
        if not self.closest:
            raise self.undefined("two clusters have the same centre")
        return self.each.sum() / (self.covered * self.closest)

    def working(self) -> list[Block]:
        template = r"XB = \frac{Σ u^2 d(X, c_i)^2}{N × min d(c_i, c_j)^2} = \frac{#}{# × #} = #"
        return [
            "u is a point's membership of a cluster: 1 or 0, unless the clustering is soft.",
            *(formula("c_# = #", c, vector(centre)) for c, centre in enumerate(self.used[:SHOWN])),
            formula(template, joined("+", self.each, 5), self.covered, self.closest, self.value),
        ]
