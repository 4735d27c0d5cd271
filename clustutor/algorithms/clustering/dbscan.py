"""DBSCAN: clusters are chains of dense neighbourhoods, and what no chain reaches is noise."""

import numpy as np

from ...core.arrays import NOISE
from ...core.checks import positive, whole
from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..method import method


@method(title="DBSCAN")
def dbscan(data: Dataset, eps: float, min_pts: int, metric: Metric, note: Note) -> Values:
    """Cluster by density, and leave points in sparse places as noise.

    A point is core if its neighbourhood holds at least min_pts points. Core points within eps of
    each other share a cluster. Any other point within eps of a core point is a border point, and
    joins the nearest one; of several, the one in the earliest row.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    eps : float
        The radius of a neighbourhood. A point at exactly eps is inside. k_distance_plot()
        suggests a value.
    min_pts : int
        How many points make a neighbourhood dense. The point itself counts.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `labels` (noise is -1), `core`, `roles`, `noise`, `suggested_eps`,
    `neighbourhood(name)`, `chain(name)` and `relation(a, b)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.dbscan([0, 1, 2, 10, 11, 12, 30], eps=1, min_pts=3)
    >>> run.labels
    array([ 0,  0,  0,  1,  1,  1, -1])
    >>> run.noise
    ('X7',)
    """
    distances = note("distances", data.distances(metric))
    near = note("neighbourhood", distances.within(eps))
    core = note("core", near.at_least(min_pts))  # True or False for each point

    labels = np.full(len(data), NOISE)
    waiting = core.copy()  # core points that have no cluster yet
    cluster = 0
    for seed in np.flatnonzero(core).tolist():
        if waiting[seed]:  # grow a new cluster outward from it, a wave at a time
            wave = note("seed", np.array([seed]), at=cluster)
            while len(wave):
                labels[wave] = cluster
                waiting[wave] = False
                wave = note("reached", near.neighbours_of(wave, among=waiting), at=cluster)
            cluster += 1

    non_core = np.flatnonzero(~core)
    nearest_core = note("nearest core", near.nearest(non_core, among=core))
    is_border = nearest_core >= 0  # it is -1 where no core point is within eps
    labels[non_core[is_border]] = labels[nearest_core[is_border]]
    labels = note("clusters", labels)
    return {"labels": labels, "core": core}


@dbscan.settings
def _settings(data: Dataset, eps: float, min_pts: int, metric: MetricLike = "euclidean") -> Values:
    return {"eps": positive("eps", eps), "min_pts": whole("min_pts", min_pts, 1)}
