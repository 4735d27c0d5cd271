"""The working of the measures against known classes."""

import numpy as np

from ...algorithms.measures import classes
from ...core.arrays import Floats, Ints
from ...core.formula import Formula, formula, joined
from ...core.working import Block
from .measure import External


def _weighted(sizes: Floats, values: Floats) -> Formula:
    return joined("+", [formula("# × #", *pair) for pair in zip(sizes, values, strict=True)], 4)


def _logs(counts: Floats) -> Formula:
    """The terms p log2 p, for the shares that some counts have of their total."""
    total, present = counts.sum(), counts[counts > 0]
    ends = present if len(present) <= 5 else np.r_[present[:4], present[-1]]
    terms = [formula(r"\frac{#}{#} log_2 \frac{#}{#}", n, total, n, total) for n in ends]
    return joined("+", terms, 4)


class Entropy(External, explains=classes.entropy):
    reading, higher_is_better = "0 means that no cluster mixes classes.", False

    def working(self) -> list[Block]:
        each = self.noted("entropy")
        template = r"E = \frac{Σ size × entropy}{Σ size} = \frac{#}{#} = #"
        return [
            *self.tabled(entropy=each),
            self.cluster_worked(0),
            formula(template, _weighted(self.sizes, each), self.covered[0], self.value),
        ]

    def cluster_worked(self, row: int) -> Block:
        values = self.tally.clusters[row], _logs(self.counts[row]), self.noted("entropy")[row]
        return formula("E(cluster #) = −Σ p log_2 p = −(#) = #", *values)


class Purity(External, explains=classes.purity):
    reading = "1 means that no cluster mixes classes."

    def working(self) -> list[Block]:
        largest = list(enumerate(self.counts.argmax(axis=1).tolist()))
        template = r"purity = \frac{Σ largest count}{Σ size} = \frac{#}{#} = #"
        terms = joined("+", self.counts.max(axis=1))
        return [
            *self.tabled(largest, purity=self.noted("purity")),
            formula(template, terms, self.covered[0], self.noted("value")),
        ]


class ErrorRate(Purity, explains=classes.error_rate):
    reading, higher_is_better = "Lower is better.", False

    def working(self) -> list[Block]:
        last = formula("error rate = 1 − # = #", self.noted("value"), self.value)
        return [*super().working(), last]


class NMI(External, explains=classes.nmi):
    reading = "1 means that the clusters are the classes, and 0 that they say nothing of them."

    def working(self) -> list[Block]:
        groups = {
            "clusters": self.sizes,
            "classes": self.counts.sum(axis=0),
            "both": self.counts.ravel(),
        }
        working, entropies = self.tabled(), []
        for name, counts in groups.items():
            entropies.append(self.noted(f"H({name})"))
            working.append(formula("H(#) = −(#) = #", name, _logs(counts), entropies[-1]))
        mutual = self.noted("I")
        template = "I = H(clusters) + H(classes) − H(both) = # + # − # = #"
        working.append(formula(template, *entropies, mutual))
        if not any(entropies):
            return [*working, "There is one cluster and one class, so they agree."]
        template = r"NMI = \frac{I}{mean H} = \frac{#}{(# + #) / 2} = #"
        return [*working, formula(template, mutual, *entropies[:2], self.value)]


class FMeasure(External, explains=classes.f_measure):
    reading, symbol = "1 is a perfect match.", "F"
    cell: classes.Cell

    def best(self) -> tuple[Ints, Ints, Floats]:
        """The cells that are averaged, as their rows and their columns, and their weights."""
        rows = self.noted("table").argmax(axis=0)
        return rows, np.arange(len(rows)), self.class_sizes

    @property
    def class_sizes(self) -> Floats:
        return self.call.arguments.get("class_sizes", self.counts.sum(axis=0))

    def shown_rows(self) -> Ints | None:
        return None

    def working(self) -> list[Block]:
        table, (rows, columns, weights) = self.noted("table"), self.best()
        cells = (
            [self.cell] if self.cell else list(zip(rows.tolist(), columns.tolist(), strict=True))
        )
        r, c = cells[0]
        count, size, class_size = self.counts[r, c], self.sizes[r], self.class_sizes[c]
        p, q = count / size, count / class_size
        working = [
            *self.tabled(cells, self.shown_rows()),
            f"For cluster {self.tally.clusters[r]} and class {self.tally.classes[c]}:",
            formula(r"precision = \frac{count}{cluster size} = \frac{#}{#} = #", count, size, p),
            formula(r"recall = \frac{count}{class size} = \frac{#}{#} = #", count, class_size, q),
        ]
        if self.symbol == "F" and count:
            working.append(formula(r"F = \frac{2 × # × #}{# + #} = #", p, q, p, q, table[r, c]))
        if not self.cell:
            template = r"# = \frac{Σ size × best #}{Σ size} = \frac{#}{#} = #"
            values = _weighted(weights, table[rows, columns]), weights.sum(), self.value
            working.append(formula(template, self.symbol, self.symbol, *values))
        return working


class Precision(FMeasure, explains=classes.precision):
    symbol = "precision"

    def best(self) -> tuple[Ints, Ints, Floats]:
        columns = self.noted("table").argmax(axis=1)
        return np.arange(len(columns)), columns, self.sizes


class Recall(FMeasure, explains=classes.recall):
    symbol = "recall"


class HierarchicalF(FMeasure, explains=classes.hierarchical_f):
    cell = None

    @property
    def covered(self) -> tuple[int, int]:
        return self.tally.total, self.tally.total

    def shown_rows(self) -> Ints:
        return np.unique(self.best()[0])
