"""The silhouette: how much nearer a point is to its own cluster than to the next."""

import numpy as np

from ...core.arrays import divide
from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .inputs import Clusters, pairwise


@method(title="Silhouette", loads=False)
def silhouette(data: Dataset, clusters: Clusters, metric: Metric, note: Note) -> Values:
    """The mean over the points of (b - a) / max(a, b), from -1 to 1. Higher is better.

    a is a point's mean distance to the rest of its cluster, and b that to the nearest other
    cluster. A point that is alone in its cluster scores 0, and noise is left out.

    Parameters
    ----------
    data, labels : the data and its labels, or a run alone
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A measure with `value`, `coverage`, and `scores` for each point (NaN for noise).

    Examples
    --------
    >>> from clustutor import measures
    >>> measures.silhouette([0, 1, 5, 6], [0, 0, 1, 1]).scores.round(4)
    array([0.8182, 0.7778, 0.7778, 0.8182])
    """
    distances = note("distances", data.distances(metric)).by_cluster(clusters.labels)
    companions = clusters.sizes[clusters.labels] - 1  # a point is not its own companion
    a = note("a", distances.sum_to_own / np.maximum(companions, 1))
    b = note("b", distances.mean_to_nearest_other)
    scores = divide(b - a, np.maximum(a, b), otherwise=0)
    scores = note("score", np.where((companions == 0) & (clusters.labels >= 0), 0, scores))
    value = note("value", scores[clusters.rows].mean())
    return {"value": value, "scores": scores, "a": a, "b": b}


silhouette.settings(pairwise)
