"""The working of the measures that count pairs."""

from ...algorithms.measures import pairs
from ...core.formula import formula
from ...core.working import Block, Table
from .measure import External


class Rand(External, explains=pairs.rand):
    reading = "1 means that the clusters are the classes."

    def working(self) -> list[Block]:
        f11, f10, f01, f00 = counts = self.noted("pairs")
        rows = [
            ["same class", formula("f_{11} = #", f11), formula("f_{10} = #", f10)],
            ["different class", formula("f_{01} = #", f01), formula("f_{00} = #", f00)],
        ]
        table = Table(["pairs", "same cluster", "different cluster"], rows)
        return [*self.tabled(), table, *self.worked(*counts)]

    def worked(self, f11: float, f10: float, f01: float, f00: float) -> list[Block]:
        template = r"Rand = \frac{f_{11} + f_{00}}{all pairs} = \frac{# + #}{#} = #"
        return [formula(template, f11, f00, f11 + f10 + f01 + f00, self.value)]


class AdjustedRand(Rand, explains=pairs.adjusted_rand):
    reading = "1 means that the clusters are the classes, and 0 is what chance gives."

    def worked(self, f11: float, f10: float, f01: float, f00: float) -> list[Block]:
        if not (f10 or f01):
            return ["The clusters and the classes agree on every pair."]
        expected, most = self.noted("expected"), self.noted("most")
        totals = f11 + f10, f11 + f01
        by_chance = (
            r"expected f_{11} = \frac{same class × same cluster}{all pairs} = \frac{# × #}{#} = #"
        )
        at_best = r"most f_{11} = \frac{same class + same cluster}{2} = \frac{# + #}{2} = #"
        index = r"ARI = \frac{f_{11} − expected}{most − expected} = \frac{# − #}{# − #} = #"
        return [
            formula(by_chance, *totals, f11 + f10 + f01 + f00, expected),
            formula(at_best, *totals, most),
            formula(index, f11, expected, most, expected, self.value),
        ]


class Jaccard(Rand, explains=pairs.jaccard):
    def worked(self, f11: float, f10: float, f01: float, f00: float) -> list[Block]:
        template = r"Jaccard = \frac{f_{11}}{f_{11} + f_{10} + f_{01}} = \frac{#}{# + # + #} = #"
        return [formula(template, f11, f11, f10, f01, self.value)]


class ClassCorrelation(Rand, explains=pairs.class_correlation):
    def worked(self, f11: float, f10: float, f01: float, f00: float) -> list[Block]:
        template = (
            r"r = \frac{f_{11} f_{00} − f_{10} f_{01}}{\sqrt{product of the four totals}} "
            r"= \frac{# × # − # × #}{\sqrt{# × # × # × #}} = #"
        )
        return [formula(template, f11, f00, f10, f01, *self.noted("totals"), self.value)]
