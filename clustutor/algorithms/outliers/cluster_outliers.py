"""A clustering-based detector: distance from the nearest k-means centre."""

import numpy as np

from ...core.centres import squared_errors
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..clustering.kmeans import kmeans
from ..method import method
from ..settings import cluster_count


@method(title="Clustering-based outliers")
def cluster_outliers(data: Dataset, k: int, seed: int, note: Note) -> Values:
    """Score each point by its distance from the centre of its k-means cluster.

    Parameters
    ----------
    data : anything that load() takes
    k, seed : as for kmeans()

    Returns
    -------
    A run with `scores`, `ranks` and `ranking`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.cluster_outliers([0, 1, 5, 100, 102], k=2).scores
    array([2., 1., 3., 1., 1.])
    """
    order = data.sorted_rows()  # so that the random start does not depend on the order of the rows
    clustering = kmeans(data.points[order], k, seed=seed)
    labels = note("clusters", clustering.labels[np.argsort(order)])
    centres = note("centres", clustering.centres)
    scores = note("score", np.sqrt(squared_errors(data.points, labels, centres)))
    return {"scores": scores}


@cluster_outliers.settings
def _settings(data: Dataset, k: int, seed: int = 0) -> Values:
    data.require_numbers()
    return {"k": cluster_count(k, data)}
