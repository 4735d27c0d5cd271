"""Measures that count the pairs of points on which the clusters and the classes agree."""

from ...core.arrays import Floats
from ...core.checks import InputError
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .inputs import Counts, against_classes


def pairs_within(groups: Floats) -> float:
    return float((groups * (groups - 1)).sum() / 2)


def pair_counts(counts: Floats) -> tuple[float, float, float, float]:
    """f11, f10, f01 and f00. The first digit says "same class", the second "same cluster"."""
    both = pairs_within(counts)
    class_only = pairs_within(counts.sum(axis=0)) - both
    cluster_only = pairs_within(counts.sum(axis=1)) - both
    neither = pairs_within(counts.sum()) - both - class_only - cluster_only
    return both, class_only, cluster_only, neither


def ratio(above: float, below: float) -> float:
    if not below:
        raise InputError("This measure is undefined here: it divides by a pair count of 0.")
    return above / below


@method(title="Rand statistic", loads=False)
def rand(tally: Counts, note: Note) -> Values:
    """The share of pairs that are together in both the clusters and the classes, or apart in both.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.rand([0, 0, 0, 1, 1], ["a", "a", "b", "b", "b"]).value
    0.6
    """
    f11, f10, f01, f00 = note("pairs", pair_counts(note("counts", tally.counts)))
    return {"value": note("value", ratio(f11 + f00, f11 + f10 + f01 + f00))}


@method(title="Adjusted Rand index", loads=False)
def adjusted_rand(tally: Counts, note: Note) -> Values:
    """Rand, rescaled so that chance scores 0 and a perfect match 1 (Hubert and Arabie).

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> round(measures.adjusted_rand([0, 0, 0, 1, 1], ["a", "a", "b", "b", "b"]).value, 4)
    0.1667
    """
    f11, f10, f01, f00 = note("pairs", pair_counts(note("counts", tally.counts)))
    same_class, same_cluster = f11 + f10, f11 + f01
    expected = note("expected", ratio(same_class * same_cluster, f11 + f10 + f01 + f00))
    most = note("most", (same_class + same_cluster) / 2)
    value = (f11 - expected) / (most - expected) if f10 or f01 else 1
    return {"value": note("value", value)}


@method(title="Jaccard coefficient", loads=False)
def jaccard(tally: Counts, note: Note) -> Values:
    """As Rand, but pairs that are apart in both do not count.

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> round(measures.jaccard([0, 0, 0, 1, 1], ["a", "a", "b", "b", "b"]).value, 4)
    0.3333
    """
    f11, f10, f01, _ = note("pairs", pair_counts(note("counts", tally.counts)))
    return {"value": note("value", ratio(f11, f11 + f10 + f01))}


@method(title="Correlation with the classes", loads=False)
def class_correlation(tally: Counts, note: Note) -> Values:
    """The correlation, over distinct pairs, between "same cluster" and "same class".

    Takes labels and classes, or a table of counts. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> round(measures.class_correlation([0, 0, 0, 1, 1], ["a", "a", "b", "b", "b"]).value, 4)
    0.1667
    """
    f11, f10, f01, f00 = note("pairs", pair_counts(note("counts", tally.counts)))
    a, b, c, d = note("totals", (f11 + f10, f01 + f00, f11 + f01, f10 + f00))
    return {"value": note("value", ratio(f11 * f00 - f10 * f01, (a * b * c * d) ** 0.5))}


for _measure in (rand, adjusted_rand, jaccard, class_correlation):
    _measure.settings(against_classes)
