"""Measures that correlate the distances with what a clustering, or a tree, says they should be."""

import numpy as np
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from ...core.checks import InputError
from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Run, Values
from ..method import method
from .inputs import Clusters, hierarchy, pairwise, undefined


@method(title="Correlation with the ideal matrix", loads=False)
def similarity_correlation(data: Dataset, clusters: Clusters, metric: Metric, note: Note) -> Values:
    """The correlation, over pairs, between being near and being in one cluster.

    Takes data and labels, or a run; and metric=. Its plot is the sorted similarity matrix.

    >>> from clustutor import measures
    >>> round(measures.similarity_correlation([0, 1, 5, 6], [0, 0, 1, 1]).value, 4)
    0.9562
    """
    distances = note("distances", data.distances(metric)).by_cluster(clusters.labels)
    inside, outside = np.nansum(distances.sum_to_own), np.nansum(distances.sum_to_others)
    n = len(clusters.rows)
    pairs, together = n * (n - 1), (clusters.sizes * (clusters.sizes - 1)).sum()
    mean_square = np.nansum(distances.sum_of_squares) / pairs
    variance = mean_square - ((inside + outside) / pairs) ** 2
    if not together:
        raise undefined("The correlation", "no two points share a cluster")
    if variance <= 1e-14 * mean_square:
        raise undefined("The correlation", "all pairs are equally far apart")
    within = note("within", inside / together)
    across = note("across", outside / (pairs - together))
    deviation, p = note("deviation", variance**0.5), note("share", together / pairs)
    return {"value": note("value", (across - within) / deviation * (p * (1 - p)) ** 0.5)}


similarity_correlation.settings(pairwise)


@method(title="Cophenetic correlation", loads=False)
def cophenetic_correlation(run: Run, note: Note) -> Values:
    """The correlation between each pair's distance and the height where a tree joins it.

    Takes a run of agglomerative() or diana(). The measure has `value` and `explain()`.

    >>> import clustutor as ct
    >>> tree = ct.agglomerative("tan-six-points", "average")
    >>> round(ct.measures.cophenetic_correlation(tree).value, 2)
    0.66
    """
    distances = run.noted("distances")
    d = squareform(distances.matrix(), checks=False)
    h = cophenet(run.tree.linkage)
    stride = len(d) // 2000 + 1
    note("some pairs", np.array([d[::stride], h[::stride]]))
    mean_d, mean_h = note("means", (d.mean(), h.mean()))
    if min(np.ptp(d), np.ptp(h)) <= distances.blur_at(max(mean_d, mean_h)):
        raise undefined("The correlation", "all the distances, or all the heights, are equal")
    d -= mean_d
    h -= mean_h
    dh, dd, hh = note("sums", (d @ h, d @ d, h @ h))
    return {"value": note("value", dh / dd**0.5 / hh**0.5), "data": run.data}


@cophenetic_correlation.settings
def _settings(run: Run) -> Values:
    if len(hierarchy(run, "Cophenetic correlation").data) < 3:
        raise InputError("Cophenetic correlation is undefined for fewer than three points.")
    return {}
