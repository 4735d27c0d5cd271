"""OF1: the mean distance from a point to its neighbourhood (the chapter's Algorithm 10-8)."""

from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import neighbour_settings


@method(title="Distance-based outliers")
def distance_outliers(data: Dataset, k: int, metric: Metric, note: Note) -> Values:
    """Score each point by OF1: its mean distance to its k nearest neighbours.

    A point that ties with the k-th nearest is a neighbour too, so there may be more than k.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        How many neighbours to look at.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `ranks`, `ranking`, `k_distances` and `neighbourhood(name)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.distance_outliers([0, 1, 3, 7], k=2).scores
    array([2. , 1.5, 2.5, 5. ])
    """
    distances = note("distances", data.distances(metric))
    near = note("neighbourhood", distances.nearest(k))
    scores = note("score", near.mean_per_point(near.distances))
    return {"scores": scores}


distance_outliers.settings(neighbour_settings)
