"""Measures against known classes. Each is worked from the table of counts by cluster and class."""

from typing import Any

import numpy as np

from ..clustering.hierarchy import Hierarchy
from ..core.arrays import Array
from ..core.checks import InputError, quoted, suggestion, within_limit
from ..core.formula import formula, joined
from ..core.loading import load
from ..core.run import Run
from ..core.working import Block, Table, left_out
from .measure import SHOWN, Measure, coded


class External(Measure):
    """Takes labels and classes, or one table of counts with a row for each cluster."""

    def __init__(self, labels: Any, classes: Any = None) -> None:
        self.prepare(labels, classes)
        self.value = float(self.measure())

    def prepare(self, labels: Any, classes: Any) -> None:
        if classes is None:
            self.counts, self.clusters, self.classes = _table_of_counts(labels)
            self.total = int(self.counts.sum())
        else:
            rows, self.clusters = coded(labels, "labels")
            columns, names = coded(classes, "classes", len(rows), noise=False)
            present, columns = np.unique(columns[rows >= 0], return_inverse=True)
            self.classes, shape = [names[at] for at in present], (len(self.clusters), len(present))
            within_limit("The table of counts", shape[0] * shape[1], 25_000_000, "cells")
            cells = np.bincount(rows[rows >= 0] * shape[1] + columns, minlength=shape[0] * shape[1])
            self.counts, self.total = cells.reshape(shape).astype(float), len(rows)
        self.sizes, self.class_sizes = self.counts.sum(axis=1), self.counts.sum(axis=0)
        self.covered = int(self.sizes.sum())

    def measure(self) -> float:
        raise NotImplementedError

    def tabled(self, marked: Any = (), **extra: Array) -> list[Block]:
        columns = [*self.counts.T[:SHOWN], self.sizes, *extra.values()]
        rows = list(zip(self.clusters[:SHOWN], *columns, strict=False))
        header = ["cluster", *self.classes[:SHOWN], "size", *extra]
        lit = [(r, c + 1) for r, c in marked if c < SHOWN]
        return [
            Table(header, rows, lit),
            *left_out(len(rows), len(self.sizes), "`counts` has them all"),
        ]


def _table_of_counts(table: Any) -> tuple[Array, list[str], list[str]]:
    if isinstance(table, Run) or len((data := load(table)).columns) < 2:
        raise InputError(
            "Give the labels and the classes, or a table with a column for each class."
        )
    named = data.columns[:1] in (("cluster",), ("Cluster",))
    counts = data.numbers()[:, named:]
    if (counts < 0).any() or (counts % 1).any() or not counts.any():
        raise InputError("A table of counts holds whole numbers of 0 or more, and not only zeros.")
    default = data.names[0] == "X1"
    clusters = [str(i) for i in range(len(data))] if default else list(data.names)
    clusters = [f"{x:g}" for x in data.points[:, 0]] if named else clusters
    classes = data.columns[named:]
    classes = tuple(map(str, range(len(classes)))) if classes[0] in ("x", "x1") else classes
    rows, columns = counts.any(axis=1), counts.any(axis=0)
    return (
        counts[rows][:, columns],
        np.array(clusters)[rows].tolist(),
        np.array(classes)[columns].tolist(),
    )


class Entropy(External):
    """How mixed the classes in a cluster are, in bits (equations 10-20 and 10-21)."""

    title, reading, higher_is_better = "Entropy", "0 means that no cluster mixes classes.", False

    def measure(self) -> float:
        shares = self.counts / self.sizes[:, None]
        self.each = 0 - (shares * np.log2(shares, where=shares > 0, out=shares * 0)).sum(axis=1)
        return self.sizes @ self.each / self.covered

    def working(self) -> list[Block]:
        size, term = self.sizes[0], r"\frac{#}{#} log_2 \frac{#}{#}"
        terms = [formula(term, n, size, n, size) for n in self.counts[0] if n]
        weighted = [formula("# × #", *pair) for pair in zip(self.sizes, self.each, strict=True)]
        return [
            *self.tabled(entropy=self.each),
            formula(
                "E(cluster #) = −Σ p log_2 p = −(#) = #",
                self.clusters[0],
                joined("+", terms, 4),
                self.each[0],
            ),
            formula(
                r"E = \frac{Σ size × entropy}{Σ size} = \frac{#}{#} = #",
                joined("+", weighted, 4),
                self.covered,
                self.value,
            ),
        ]


class Purity(External):
    """The share of points in their cluster's largest class. The chapter calls it accuracy."""

    title, reading = "Purity", "1 means that no cluster mixes classes."

    def measure(self) -> float:
        return self.counts.max(axis=1).sum() / self.covered

    def working(self) -> list[Block]:
        largest = self.counts.max(axis=1)
        template = r"purity = \frac{Σ largest count}{Σ size} = \frac{#}{#} = #"
        return [
            *self.tabled(enumerate(self.counts.argmax(axis=1)), purity=largest / self.sizes),
            formula(template, joined("+", largest), self.covered, largest.sum() / self.covered),
        ]


class ErrorRate(Purity):
    """The share of points outside their cluster's largest class."""

    title, reading, higher_is_better = "Error rate", "Lower is better.", False

    def measure(self) -> float:
        return 1 - super().measure()

    def working(self) -> list[Block]:
        return [*super().working(), formula("error rate = 1 − # = #", 1 - self.value, self.value)]


class FMeasure(External):
    """F of one cluster for one class; or, with neither named, each class's best F, averaged."""

    title, reading, symbol = "F-measure", "1 is a perfect match.", "F"

    def __init__(
        self, labels: Any, classes: Any = None, cluster: Any = None, of_class: Any = None
    ) -> None:
        self.prepare(labels, classes)
        named = cluster is not None or of_class is not None
        self.cell = (
            (_find("cluster", cluster, self.clusters), _find("class", of_class, self.classes))
            if named
            else None
        )
        self.value = float(self.measure())

    def scores(self) -> Array:
        return 2 * self.counts / (self.sizes[:, None] + self.class_sizes)

    def best(self) -> tuple[Array, Array, Array]:
        """The cells that are averaged, and their weights."""
        return self.scores().argmax(axis=0), np.arange(len(self.classes)), self.class_sizes

    def measure(self) -> float:
        rows, columns, weights = self.best()
        return (
            self.scores()[self.cell]
            if self.cell
            else weights @ self.scores()[rows, columns] / self.covered
        )

    def working(self) -> list[Block]:
        rows, columns, weights = self.best()
        r, c = self.cell or (rows[0], columns[0])
        count, size, class_size = self.counts[r, c], self.sizes[r], self.class_sizes[c]
        p, q = count / size, count / class_size
        working = [
            *self.tabled([self.cell] if self.cell else zip(rows, columns, strict=True)),
            f"For cluster {self.clusters[r]} and class {self.classes[c]}:",
            formula(r"precision = \frac{count}{cluster size} = \frac{#}{#} = #", count, size, p),
            formula(r"recall = \frac{count}{class size} = \frac{#}{#} = #", count, class_size, q),
        ]
        if self.symbol == "F" and count:
            working.append(
                formula(r"F = \frac{2 × # × #}{# + #} = #", p, q, p, q, self.scores()[r, c])
            )
        if not self.cell:
            terms = [
                formula("# × #", *pair)
                for pair in zip(weights, self.scores()[rows, columns], strict=True)
            ]
            template = r"# = \frac{Σ size × best #}{Σ size} = \frac{#}{#} = #"
            working.append(
                formula(
                    template,
                    self.symbol,
                    self.symbol,
                    joined("+", terms, 4),
                    self.covered,
                    self.value,
                )
            )
        return working


class Precision(FMeasure):
    """The share of a cluster that is in a class; or each cluster's best, averaged."""

    title, symbol = "Precision", "precision"

    def scores(self) -> Array:
        return self.counts / self.sizes[:, None]

    def best(self) -> tuple[Array, Array, Array]:
        return np.arange(len(self.sizes)), self.counts.argmax(axis=1), self.sizes


class Recall(FMeasure):
    """The share of a class that is in a cluster; or each class's best, averaged."""

    title, symbol = "Recall", "recall"

    def scores(self) -> Array:
        return self.counts / self.class_sizes


class HierarchicalF(FMeasure):
    """Each class's best F among all the clusters of a tree, averaged."""

    title = "Hierarchical F"

    def __init__(self, run: Hierarchy, classes: Any) -> None:
        super().__init__(needs_hierarchy(run, self.title), classes)

    def prepare(self, labels: Any, classes: Any) -> None:
        count = len(labels.data)
        codes, self.classes = coded(classes, "classes", count, noise=False)
        within_limit("The table of counts", 2 * count * len(self.classes), 25_000_000, "cells")
        nodes = np.zeros((2 * count - 1, len(self.classes)))
        nodes[np.arange(count), codes] = 1
        for at, children in enumerate(labels.linkage_matrix[:, :2].astype(int)):
            nodes[count + at] = nodes[children].sum(axis=0)
        best = np.unique((nodes / (nodes.sum(axis=1, keepdims=True) + nodes[-1])).argmax(axis=0))
        self.clusters = [
            labels.data.name(i) if i < count else f"of merge {i - count + 1}" for i in best
        ]
        self.counts, self.class_sizes = nodes[best], nodes[-1]
        self.sizes, self.covered, self.total = self.counts.sum(axis=1), count, count


def needs_hierarchy(run: Any, title: str) -> Hierarchy:
    if not isinstance(run, Hierarchy):
        raise InputError(f"{title} needs a tree: a run of agglomerative() or diana().")
    return run


def _find(what: str, name: Any, names: list[str]) -> int:
    if str(name) not in names:
        raise InputError(f"There is no {what} {quoted(name)}. {suggestion(name, names)}")
    return names.index(str(name))
