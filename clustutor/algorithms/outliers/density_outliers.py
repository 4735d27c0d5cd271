"""OF2: how much denser a point's neighbours are than the point (the chapter's Algorithm 10-9)."""

import numpy as np

from ...core.arrays import divide
from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import neighbour_settings


@method(title="Relative-density outliers")
def density_outliers(data: Dataset, k: int, metric: Metric, note: Note) -> Values:
    """Score each point by OF2: the mean density of its neighbours, over its own density.

    A point's density is 1 over its mean distance to its k nearest neighbours, ties included.
    A score near 1 is ordinary, and a higher one is an outlier. This is not LOF.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        How many neighbours to look at.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `densities`, `ranks`, `ranking`, `k_distances` and `neighbourhood(name)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.density_outliers("table-10-10", k=2)
    >>> run.ranking[0], run.scores.max().round(4).item()
    ('X11', 2.2295)
    """
    distances = note("distances", data.distances(metric))
    # More than k identical points would have an infinite density. So such a pile counts as one
    # neighbour of other points, and its own members score 1.
    piled = distances.pile_sizes > k
    near = note("neighbourhood", distances.nearest(k, piled))
    mean_distance = note("mean distance", near.mean_per_point(near.distances))
    density = note("density", divide(1, mean_distance, otherwise=1))  # 0 if all are one pile
    around = note("density around", near.mean_per_point(density[near.neighbours]))
    scores = note("score", np.where(piled, 1, around / density))
    return {"scores": scores, "densities": density}


density_outliers.settings(neighbour_settings)
