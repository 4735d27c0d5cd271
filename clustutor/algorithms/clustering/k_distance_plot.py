"""The sorted k-distance plot, whose bend suggests an Eps for DBSCAN."""

import numpy as np

from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..bend import find_bend
from ..method import method
from ..settings import up_to_all_points


@method(title="k-distance plot")
def k_distance_plot(data: Dataset, min_pts: int, metric: Metric, note: Note) -> Values:
    """Suggest an Eps for DBSCAN, from each point's distance to its (MinPts - 1)-th neighbour.

    That distance is the smallest Eps at which the point is core.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    min_pts : int
        As for dbscan(). The point itself counts.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `k_distances` and `suggested_eps`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.k_distance_plot([0, 1, 3, 7], min_pts=3).k_distances
    array([3., 2., 3., 6.])
    """
    distances = note("distances", data.distances(metric))
    k_distances = note("k-distance", distances.to_kth_nearest(min_pts - 1))
    falling = note("sorted", np.sort(k_distances)[::-1])
    bend = find_bend(falling, distances.blur_at(falling[0]), note)
    # A radius of 0 is no use, so fall back on the nearest that two different points come.
    eps = note("eps", bend.value or distances.least_apart() or 1.0)
    return {"k_distances": k_distances, "bend": bend, "suggested_eps": eps}


@k_distance_plot.settings
def _settings(data: Dataset, min_pts: int, metric: MetricLike = "euclidean") -> Values:
    return {"min_pts": up_to_all_points("min_pts", min_pts, data)}
