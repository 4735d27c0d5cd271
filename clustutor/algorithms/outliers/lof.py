"""LOF, Breunig's local outlier factor: relative density, with distances smoothed from below."""

import numpy as np

from ...core.arrays import divide
from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import neighbour_settings


@method(title="Local outlier factor")
def lof(data: Dataset, k: int, metric: Metric, note: Note) -> Values:
    """Score each point by how much denser its neighbours are than the point itself.

    It is OF2, except that no neighbour counts as nearer than its own k-distance. scikit-learn keeps
    exactly k neighbours, so its scores differ where distances tie.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        How many neighbours to look at. Any that tie with the k-th count too.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `densities` (lrd), `ranks`, `ranking`, `k_distances` and
    `neighbourhood(name)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.lof([(0, 0), (0, 1), (1, 1), (3, 0)], k=2, metric="manhattan").scores.round(3)
    array([0.875, 1.333, 0.875, 2.   ])
    """
    distances = note("distances", data.distances(metric))
    # More than k identical points would have an infinite density. So such a pile counts as one
    # neighbour of other points, and its own members score 1.
    piled = distances.pile_sizes > k
    near = note("neighbourhood", distances.nearest(k, piled))
    k_distance = note("k-distance", near.k_distances)
    reach = note("reach", np.maximum(k_distance[near.neighbours], near.distances))
    mean_reach = note("mean distance", near.mean_per_point(reach))
    density = note("density", divide(1, mean_reach, otherwise=1))  # 0 if all are one pile
    around = note("density around", near.mean_per_point(density[near.neighbours]))
    scores = note("score", np.where(piled, 1, around / density))
    return {"scores": scores, "densities": density}


lof.settings(neighbour_settings)
