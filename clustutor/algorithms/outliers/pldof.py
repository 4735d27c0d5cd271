"""PLDOF: let DBSCAN prune the points that are plainly in clusters, and give LDOF the rest."""

import numpy as np

from ...core.arrays import NOISE
from ...core.checks import positive, whole
from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..clustering.dbscan import dbscan
from ..clustering.k_distance_plot import k_distance_plot
from ..method import method
from ..settings import neighbour_count
from .ldof import ldof


@method(title="PLDOF")
def pldof(data: Dataset, k: int, eps: float, min_pts: int, metric: Metric, note: Note) -> Values:
    """Find the top outliers by LDOF among DBSCAN's noise. It can prune a true outlier.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        As for ldof(). A candidate's neighbours come from all the data.
    top : int
        How many outliers to report.
    eps, min_pts : optional
        As for dbscan(). By default min_pts is twice the number of columns, from 4 to 10, and eps
        is the bend of its k-distance plot.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `outliers`, `candidates`, `pruned` and `scores` (NaN where pruned).

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.pldof("table-10-10", k=2, top=1, eps=1.3, min_pts=3).candidates
    ('X7', 'X10', 'X11')
    """
    clustering = note("clustering", dbscan(data, eps, min_pts, metric))
    pruned = note("pruned", clustering.labels != NOISE)
    scores = ldof.function(data, k, metric, np.flatnonzero(~pruned), note)["scores"]
    return {"scores": np.where(pruned, np.nan, scores), "pruned": pruned}


@pldof.settings
def pruning_settings(
    data: Dataset,
    k: int,
    top: int,
    eps: float | None = None,
    min_pts: int | None = None,
    metric: MetricLike = "euclidean",
) -> Values:
    top = whole("top", top, 1)
    usual = min(max(4, 2 * len(data.columns)), 10, len(data))
    min_pts = whole("min_pts", usual if min_pts is None else min_pts, 1)
    if eps is None:
        eps = k_distance_plot(data, min_pts, metric).suggested_eps
    k = neighbour_count(data, k, least=2)
    return {"k": k, "top": top, "eps": positive("eps", eps), "min_pts": min_pts}
