"""The working of the measures that are built on the means of the clusters."""

from collections.abc import Sequence

from ...algorithms.measures import prototypes
from ...core.arrays import Floats
from ...core.formula import formula, joined, vector
from ...core.marks import Centres, Mark
from ...core.working import Block
from .measure import SHOWN, Internal


class Prototype(Internal):
    def tabled(self, **columns: Floats) -> list[Block]:
        centres = [vector(centre) for centre in self.noted("centres")[:SHOWN]]
        return self.by_cluster({"centre": centres, **columns})

    def sse_worked(self) -> list[Block]:
        each = self.noted("SSE by cluster")
        terms = joined("+", self.noted("errors") if self.covered[0] <= 10 else each)
        total = formula("SSE = Σ d(X, c_i)^2 = # = #", terms, self.noted("SSE"))
        return [*self.tabled(SSE=each), total]

    def ssb_worked(self) -> list[Block]:
        pairs = zip(self.clusters.sizes, self.noted("outward"), strict=True)
        terms = joined("+", [formula("# × #", *pair) for pair in pairs], 5)
        return [
            formula("mean of all: c = #", vector(self.noted("middle"))),
            formula("SSB = Σ size × d(c_i, c)^2 = # = #", terms, self.noted("SSB")),
        ]

    def marks(self) -> Sequence[Mark]:
        return [*super().marks(), Centres(self.noted("centres"))]


class SSE(Prototype, explains=prototypes.sse):
    reading, higher_is_better = "Lower is tighter.", False

    def working(self) -> list[Block]:
        return self.sse_worked()


class SSB(Prototype, explains=prototypes.ssb):
    reading = "Higher is better separated."

    def working(self) -> list[Block]:
        return [*self.tabled(), *self.ssb_worked()]


class TSS(Prototype, explains=prototypes.tss):
    reading = "It is the same for every clustering of these points."

    def working(self) -> list[Block]:
        return [
            *self.sse_worked(),
            *self.ssb_worked(),
            formula("TSS = Σ d(X, c)^2 = # = #", joined("+", self.noted("squares")), self.value),
            formula("SSE + SSB = # + # = #", self.noted("SSE"), self.noted("SSB"), self.value),
        ]


class CalinskiHarabasz(Prototype, explains=prototypes.calinski_harabasz):
    reading = "Higher is better."

    def working(self) -> list[Block]:
        template = r"CH = \frac{SSB / (k − 1)}{SSE / (N − k)} = \frac{# / (# − 1)}{# / (# − #)} = #"
        k = self.clusters.k
        values = self.noted("SSB"), k, self.noted("SSE"), self.covered[0], k, self.value
        return [*self.sse_worked(), *self.ssb_worked(), formula(template, *values)]


class IIndex(Prototype, explains=prototypes.i_index):
    reading = "Higher is better."

    def working(self) -> list[Block]:
        each, (e_1, e_k, d_k) = self.noted("by cluster"), map(self.noted, ("E1", "Ek", "Dk"))
        template = (
            r"I = {(\frac{1}{k} × \frac{E_1}{E_k} × D_k)}^2 "
            r"= {(\frac{1}{#} × \frac{#}{#} × #)}^2 = #"
        )
        to_mean = joined("+", self.noted("to the mean"), 6)
        return [
            *self.tabled(distances=each),
            formula("E_1 = Σ d(X, mean of all) = # = #", to_mean, e_1),
            formula("E_k = Σ d(X, c_i) = # = #", joined("+", each), e_k),
            formula("D_k = largest d(c_i, c_j) = #", d_k),
            formula(template, self.clusters.k, e_1, e_k, d_k, self.value),
        ]


class XieBeni(Prototype, explains=prototypes.xie_beni):
    reading, higher_is_better = "Lower is better.", False

    def working(self) -> list[Block]:
        template = r"XB = \frac{Σ u^2 d(X, c_i)^2}{N × min d(c_i, c_j)^2} = \frac{#}{# × #} = #"
        terms, centres = joined("+", self.noted("by cluster"), 5), self.noted("centres")[:SHOWN]
        return [
            "u is a point's membership of a cluster: 1 or 0, unless the clustering is soft.",
            *(
                formula("c_# = #", cluster, vector(centre))
                for cluster, centre in enumerate(centres)
            ),
            formula(template, terms, self.covered[0], self.noted("closest"), self.value),
        ]
