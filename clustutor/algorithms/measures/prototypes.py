"""Measures built on the means of the clusters. Each takes (data, labels), or a run."""

import numpy as np
from scipy.spatial.distance import pdist

from ...core.arrays import Floats
from ...core.centres import Averages, squared_errors
from ...core.checks import within_limit
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Run, Values
from ..method import method
from .inputs import Clusters, Labels, any_clusters, several_clusters, undefined


def scatter(data: Dataset, clusters: Clusters, note: Note) -> tuple[Floats, Floats]:
    """The squared distances from each point to its centre, and from each centre to the mean."""
    points = data.numbers()[clusters.rows]
    centres = note("centres", Averages(points).means(clusters.own, clusters.k))
    middle = note("middle", points.mean(axis=0))
    errors = note("errors", cleaned(squared_errors(points, clusters.own, centres), points))
    outward = note("outward", cleaned(((centres - middle) ** 2).sum(axis=1), points))
    note("SSE by cluster", np.bincount(clusters.own, errors))
    return errors, outward


def cleaned(squares: Floats, points: Floats) -> Floats:
    """Squared distances, with 0 where a mean misses only by float error."""
    blur = 8 * np.spacing(np.abs(points).max(axis=0)).sum()
    return np.where(squares <= blur**2, 0, squares)


def squared_gaps(centres: Floats, data: Dataset) -> Floats:
    within_limit("This measure", len(centres), 5_000, "clusters")
    return cleaned(pdist(centres, "sqeuclidean"), data.points)


@method(title="SSE", loads=False)
def sse(data: Dataset, clusters: Clusters, note: Note) -> Values:
    """The sum of squared distances from points to their centres: Trace(A), equation 10-24.

    Takes data and labels, or a run. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.sse([1, 3, 6, 8], [0, 0, 1, 1]).value
    4.0
    """
    errors, _ = scatter(data, clusters, note)
    return {"value": note("SSE", errors.sum())}


@method(title="SSB", loads=False)
def ssb(data: Dataset, clusters: Clusters, note: Note) -> Values:
    """Squared distances from centres to the mean, weighted by size: Trace(B), equation 10-25.

    Takes data and labels, or a run. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.ssb([1, 3, 6, 8], [0, 0, 1, 1]).value
    25.0
    """
    _, outward = scatter(data, clusters, note)
    return {"value": note("SSB", clusters.sizes @ outward)}


@method(title="TSS", loads=False)
def tss(data: Dataset, clusters: Clusters, note: Note) -> Values:
    """The sum of squared distances to the mean of all. It equals SSE + SSB for any clustering.

    Takes data and labels, or a run. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.tss([1, 3, 6, 8], [0, 0, 1, 1]).value
    29.0
    """
    errors, outward = scatter(data, clusters, note)
    note("SSE", errors.sum())
    note("SSB", clusters.sizes @ outward)
    points = data.points[clusters.rows]
    squares = note("squares", cleaned(((points - points.mean(axis=0)) ** 2).sum(axis=1), points))
    return {"value": note("value", squares.sum())}


@method(title="Calinski-Harabasz", loads=False)
def calinski_harabasz(data: Dataset, clusters: Clusters, note: Note) -> Values:
    """Spread between clusters over spread within them, each per degree of freedom (10-26).

    Takes data and labels, or a run. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.calinski_harabasz([1, 3, 6, 8], [0, 0, 1, 1]).value
    12.5
    """
    errors, outward = scatter(data, clusters, note)
    if not errors.any():
        raise undefined("Calinski-Harabasz", "every point is at its cluster's centre")
    n, k = len(clusters.rows), clusters.k
    between = note("between", note("SSB", clusters.sizes @ outward) / (k - 1))
    within = note("within", note("SSE", errors.sum()) / (n - k))
    return {"value": note("value", between / within)}


@method(title="I index", loads=False)
def i_index(data: Dataset, clusters: Clusters, note: Note) -> Values:
    """((1/k) (E1/Ek) Dk)^2, where E sums distances to centres and Dk is their widest gap.

    Takes data and labels, or a run. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.i_index([1, 3, 6, 8], [0, 0, 1, 1]).value
    39.0625
    """
    points = data.numbers()[clusters.rows]
    centres = note("centres", Averages(points).means(clusters.own, clusters.k))
    to_own = np.sqrt(cleaned(squared_errors(points, clusters.own, centres), points))
    if not to_own.any():
        raise undefined("The I index", "every point is at its cluster's centre")
    e_1 = note(
        "E1", note("to the mean", np.linalg.norm(points - points.mean(axis=0), axis=1)).sum()
    )
    e_k = note("Ek", note("by cluster", np.bincount(clusters.own, to_own)).sum())
    d_k = note("Dk", squared_gaps(centres, data).max() ** 0.5)
    return {"value": note("value", (e_1 / e_k * d_k / clusters.k) ** 2)}


@method(title="Xie-Beni", loads=False)
def xie_beni(data: Dataset, clusters: Clusters, soft: Run | None, note: Note) -> Values:
    """Mean squared error over the least squared gap between centres. Lower is better.

    Takes data and labels, or a run. A soft run lends its memberships and its centres.

    >>> from clustutor import measures
    >>> measures.xie_beni([1, 3, 6, 8], [0, 0, 1, 1]).value
    0.04
    """
    points = data.numbers()[clusters.rows]
    if soft is None:
        centres = note("centres", Averages(points).means(clusters.own, clusters.k))
        errors = np.bincount(clusters.own, squared_errors(points, clusters.own, centres))
    else:
        centres = note("centres", soft.centres)
        errors = (soft.memberships**2 * data.distances_to(centres, "sqeuclidean")).sum(axis=0)
    closest = note("closest", squared_gaps(centres, data).min())
    if not closest:
        raise undefined("Xie-Beni", "two clusters have the same centre")
    return {"value": note("value", note("by cluster", errors).sum() / (len(points) * closest))}


@xie_beni.settings
def _with_memberships(data: object, labels: Labels | None = None) -> Values:
    values = several_clusters(data, labels)
    return values | {"soft": values["labels"] if hasattr(values["labels"], "memberships") else None}


for _measure in (sse, ssb, tss):
    _measure.settings(any_clusters)
for _measure in (calinski_harabasz, i_index):
    _measure.settings(several_clusters)
