"""The working of cohesion and separation."""

from collections.abc import Sequence

from ...algorithms.measures.cohesion import cohesion, separation, separation_of_two
from ...algorithms.measures.inputs import Clusters
from ...core.arrays import Floats
from ...core.formula import formula, joined, vector
from ...core.marks import Mark, clustered
from ...core.metrics import Metric
from ...core.working import Block
from .measure import SHOWN, Internal, Measure


class Cohesion(Internal, explains=cohesion):
    reading, higher_is_better = "Lower is tighter.", False
    shares = {"prototype": "Σ d(X, c_i)", "graph": "Σ_{pairs in it} d(X, Y)"}
    based_on: str
    kind: str | None
    by: Floats

    def working(self) -> list[Block]:
        each, name = self.noted("by cluster"), self.title.lower()
        columns: dict[str, Sequence[object] | Floats] = {}
        if self.kind:
            columns[self.kind] = [vector(centre) for centre in self.noted("centres")[:SHOWN]]
        columns["share"] = each
        terms = [formula("#", share) for share in each]
        if (self.by != 1).any():
            columns["weight"] = self.by
            terms = [formula("# × #", *pair) for pair in zip(self.by, each, strict=True)]
        return [
            formula(f"share of cluster i = {self.shares[self.based_on]}"),
            *self.context(),
            *self.by_cluster(columns),
            formula("# = # = #", name, joined("+", terms), self.value),
        ]

    def context(self) -> list[Block]:
        return []


class Separation(Cohesion, explains=separation):
    reading, higher_is_better = "Higher is better.", True
    shares = {"prototype": "d(c_i, c)", "graph": "Σ_{X in it, Y outside} d(X, Y) / 2"}

    def context(self) -> list[Block]:
        if not self.kind:
            return ["Each pair is shared between its two clusters."]
        return [formula("# of all: c = #", self.kind, vector(self.noted("middle")[0]))]


class SeparationOfTwo(Measure, explains=separation_of_two):
    reading = "Higher is better."
    pair: Clusters
    kind: str | None
    metric: Metric

    def working(self) -> list[Block]:
        if not self.kind:
            template = "separation(#, #) = Σ_{X in one, Y in the other} d(X, Y) = # = #"
            return [
                formula(template, *self.pair.names, joined("+", self.noted("sums")), self.value)
            ]
        (a, b), centres = self.pair.names, self.noted("centres")
        return [
            formula("c_# = #, and c_# = #", a, vector(centres[0]), b, vector(centres[1])),
            formula("separation(#, #) = # = #", a, b, self.metric.worked(*centres), self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        return clustered(self.clusters.labels)
