"""A graph-based detector: an outlier is a point that few others count as a neighbour."""

from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import neighbour_settings


@method(title="Graph-based outliers")
def indegree_outliers(data: Dataset, k: int, metric: Metric, note: Note) -> Values:
    """Score each point by 1 / (1 + the number of neighbourhoods that it is in).

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        How many neighbours to look at. Any that tie with the k-th count too.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `indegrees`, `ranks`, `ranking` and `neighbourhood(name)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.indegree_outliers([0, 1, 3, 7], k=1).indegrees
    array([1, 2, 1, 0])
    """
    distances = note("distances", data.distances(metric))
    near = note("neighbourhood", distances.nearest(k))
    indegrees = note("in-degree", near.times_chosen())
    scores = note("score", 1 / (1 + indegrees))
    return {"scores": scores, "indegrees": indegrees}


indegree_outliers.settings(neighbour_settings)
