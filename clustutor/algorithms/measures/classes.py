"""Measures against known classes. Each is worked from the table of counts by cluster and class.

Each takes (labels, classes), where the labels may be a run; or one table of counts.
"""

import numpy as np

from ...core.arrays import Floats, divide
from ...core.checks import within_limit
from ...core.note import Note
from ...core.run import Run, Values
from ..method import method
from .inputs import Counts, Labels, against_classes, coded, hierarchy, position

Cell = tuple[int, int] | None  # one cluster and one class, or all of them


def bits(shares: Floats) -> Floats:
    """-p log2 p for each share. A share of 0 adds nothing."""
    return 0 - shares * np.log2(np.where(shares > 0, shares, 1))


@method(title="Entropy", loads=False)
def entropy(tally: Counts, note: Note) -> Values:
    """How mixed the classes in a cluster are, in bits (equations 10-20 and 10-21). 0 is best.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.entropy([0, 0, 1, 1], ["a", "b", "a", "a"]).value
    0.5
    """
    counts = note("counts", tally.counts)
    sizes = counts.sum(axis=1)
    shares = note("shares", divide(counts, sizes[:, None], otherwise=0))
    each = note("entropy", note("terms", bits(shares)).sum(axis=1))
    return {"value": note("value", sizes @ each / sizes.sum())}


@method(title="Purity", loads=False)
def purity(tally: Counts, note: Note) -> Values:
    """The share of points in their cluster's largest class. The chapter calls it accuracy.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.purity([0, 0, 1, 1], ["a", "b", "a", "a"]).value
    0.75
    """
    counts = note("counts", tally.counts)
    sizes = counts.sum(axis=1)
    each = note("purity", divide(counts.max(axis=1), sizes, otherwise=0))
    return {"value": note("value", sizes @ each / sizes.sum())}


@method(title="Error rate", loads=False)
def error_rate(tally: Counts, note: Note) -> Values:
    """The share of points outside their cluster's largest class: 1 - purity.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.error_rate([0, 0, 1, 1], ["a", "b", "a", "a"]).value
    0.25
    """
    return {"value": note("error rate", 1 - purity.function(tally, note)["value"])}


@method(title="Normalised mutual information", loads=False)
def nmi(tally: Counts, note: Note) -> Values:
    """What the clusters tell of the classes, over the mean of their two entropies. 1 is best.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> round(measures.nmi([0, 0, 1, 1], ["a", "b", "a", "a"]).value, 4)
    0.3437
    """
    counts = note("counts", tally.counts)
    of_clusters = note("H(clusters)", bits(counts.sum(axis=1) / counts.sum()).sum())
    of_classes = note("H(classes)", bits(counts.sum(axis=0) / counts.sum()).sum())
    of_both = note("H(both)", bits(counts / counts.sum()).sum())
    mutual = note("I", max(of_clusters + of_classes - of_both, 0))
    mean = (of_clusters + of_classes) / 2
    return {"value": note("value", mutual / mean if mean else 1)}


@method(title="Precision", loads=False)
def precision(tally: Counts, cell: Cell, note: Note) -> Values:
    """The share of a cluster that is in a class; or each cluster's best, weighted by its size.

    Takes labels and classes, or a table of counts. cluster= and of_class= name one cell.

    >>> from clustutor import measures
    >>> measures.precision([0, 0, 1, 1], ["a", "b", "a", "a"], cluster=0, of_class="b").value
    0.5
    """
    counts = note("counts", tally.counts)
    sizes = counts.sum(axis=1)
    table = note("table", counts / sizes[:, None])
    value = table[cell] if cell else sizes @ table.max(axis=1) / sizes.sum()
    return {"value": note("value", value)}


@method(title="Recall", loads=False)
def recall(tally: Counts, cell: Cell, note: Note) -> Values:
    """The share of a class that is in a cluster; or each class's best, weighted by its size.

    Takes labels and classes, or a table of counts. cluster= and of_class= name one cell.

    >>> from clustutor import measures
    >>> measures.recall([0, 0, 1, 1], ["a", "b", "a", "a"], cluster=0, of_class="b").value
    1.0
    """
    counts = note("counts", tally.counts)
    class_sizes = counts.sum(axis=0)
    table = note("table", counts / class_sizes)
    value = table[cell] if cell else class_sizes @ table.max(axis=0) / class_sizes.sum()
    return {"value": note("value", value)}


@method(title="F-measure", loads=False)
def f_measure(tally: Counts, class_sizes: Floats, cell: Cell, note: Note) -> Values:
    """F of one cluster for one class; or each class's best F, weighted by its size.

    Takes labels and classes, or a table of counts. cluster= and of_class= name one cell.

    >>> from clustutor import measures
    >>> round(measures.f_measure("tan-la-times", cluster=1, of_class="Metro").value, 3)
    0.625
    """
    counts = note("counts", tally.counts)
    precisions, recalls = counts / counts.sum(axis=1, keepdims=True), counts / class_sizes
    table = note("table", divide(2 * precisions * recalls, precisions + recalls, otherwise=0))
    value = table[cell] if cell else class_sizes @ table.max(axis=0) / class_sizes.sum()
    return {"value": note("value", value)}


@method(title="Hierarchical F", loads=False)
def hierarchical_f(tally: Counts, class_sizes: Floats, note: Note) -> Values:
    """Each class's best F among all the clusters of a tree, weighted by its size.

    Takes a run of agglomerative() or diana(), and the classes.

    >>> import clustutor as ct
    >>> ct.measures.hierarchical_f(ct.agglomerative([0, 1, 5, 6]), ["a", "a", "b", "b"]).value
    1.0
    """
    return f_measure.function(tally, class_sizes, None, note)


def _with_cell(
    labels: object, classes: Labels | None = None, cluster: object = None, of_class: object = None
) -> Values:
    tally, cell = against_classes(labels, classes)["tally"], None
    if cluster is not None or of_class is not None:
        cell = (
            position("cluster", cluster, tally.clusters),
            position("class", of_class, tally.classes),
        )
    return {"tally": tally, "class_sizes": tally.counts.sum(axis=0), "cell": cell}


@hierarchical_f.settings
def _every_node(run: Run, classes: Labels) -> Values:
    data = hierarchy(run, "Hierarchical F").data
    codes, names = coded(classes, "classes", len(data), noise=False)
    within_limit("The table of counts", 2 * len(data) * len(names), 25_000_000, "cells")
    nodes = list((codes[:, None] == np.arange(len(names))).astype(float))
    for left, right in run.linkage_matrix[:, :2].astype(int):
        nodes.append(nodes[left] + nodes[right])
    clusters = [*data.names, *(f"of merge {merge}" for merge in range(1, len(data)))]
    return {"tally": Counts(np.array(nodes), clusters, names, len(data)), "class_sizes": nodes[-1]}


for _measure in (entropy, purity, error_rate, nmi):
    _measure.settings(against_classes)
for _measure in (precision, recall, f_measure):
    _measure.settings(_with_cell)
