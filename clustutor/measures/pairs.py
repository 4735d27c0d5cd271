"""Measures that count the pairs of points on which the clusters and the classes agree."""

from ..core.checks import InputError
from ..core.formula import formula
from ..core.working import Block, Table
from .classes import External


class Rand(External):
    """The share of pairs that are together in both, or apart in both."""

    title, reading = "Rand statistic", "1 means that the clusters are the classes."

    def pairs(self) -> tuple[float, float, float, float]:
        """f11, f10, f01 and f00. The first digit says "same class", the second "same cluster"."""
        both, clustered, classed = (
            (n * (n - 1)).sum() / 2 for n in (self.counts, self.sizes, self.class_sizes)
        )
        every = self.covered * (self.covered - 1) / 2
        return both, classed - both, clustered - both, every - classed - clustered + both

    def ratio(self) -> tuple[float, float]:
        f11, f10, f01, f00 = self.pairs()
        return f11 + f00, f11 + f10 + f01 + f00

    def measure(self) -> float:
        above, below = self.ratio()
        if not below:
            raise InputError(f"{self.title} is undefined: it divides by a pair count of 0.")
        return above / below

    def working(self) -> list[Block]:
        f11, f10, f01, f00 = self.pairs()
        rows = [
            ["same class", formula("f_{11} = #", f11), formula("f_{10} = #", f10)],
            ["different class", formula("f_{01} = #", f01), formula("f_{00} = #", f00)],
        ]
        return [
            *self.tabled(),
            Table(["pairs", "same cluster", "different cluster"], rows),
            self.worked(),
        ]

    def worked(self) -> Block:
        f11, _, _, f00 = self.pairs()
        template = r"Rand = \frac{f_{11} + f_{00}}{all pairs} = \frac{# + #}{#} = #"
        return formula(template, f11, f00, self.ratio()[1], self.value)


class Jaccard(Rand):
    """As Rand, but pairs that are apart in both do not count."""

    title = "Jaccard coefficient"

    def ratio(self) -> tuple[float, float]:
        f11, f10, f01, _ = self.pairs()
        return f11, f11 + f10 + f01

    def worked(self) -> Block:
        f11, f10, f01, _ = self.pairs()
        template = r"Jaccard = \frac{f_{11}}{f_{11} + f_{10} + f_{01}} = \frac{#}{# + # + #} = #"
        return formula(template, f11, f11, f10, f01, self.value)


class ClassCorrelation(Rand):
    """The correlation, over distinct pairs, between "same cluster" and "same class"."""

    title = "Correlation with the classes"

    def margins(self) -> list[float]:
        f11, f10, f01, f00 = self.pairs()
        return [f11 + f10, f01 + f00, f11 + f01, f10 + f00]

    def ratio(self) -> tuple[float, float]:
        (f11, f10, f01, f00), (a, b, c, d) = self.pairs(), self.margins()
        return f11 * f00 - f10 * f01, (a * b * c * d) ** 0.5

    def worked(self) -> Block:
        f11, f10, f01, f00 = self.pairs()
        template = (
            r"r = \frac{f_{11} f_{00} − f_{10} f_{01}}{\sqrt{product of the four totals}} "
            r"= \frac{# × # − # × #}{\sqrt{# × # × # × #}} = #"
        )
        return formula(template, f11, f00, f10, f01, *self.margins(), self.value)
