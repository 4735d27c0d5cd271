"""Bisecting k-means: keep splitting the worst cluster in two."""

import numpy as np

from ...core.centres import squared_errors
from ...core.checks import seeded, whole
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import cluster_count
from .kmeans import kmeans


@method(title="Bisecting k-means")
def bisecting_kmeans(data: Dataset, k: int, trials: int, seed: int, note: Note) -> Values:
    """Split the cluster with the largest SSE by 2-means, until there are k.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    trials : int, default 5
        How many runs of 2-means each split takes the best of.
    seed : int, default 0

    Returns
    -------
    A run with `labels`, `centres` and `sse`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.bisecting_kmeans([0, 1, 10, 12, 100, 104], k=4).sse
    2.5
    """
    labels = np.zeros(len(data), dtype=int)
    for count in range(1, k + 1):
        note("clusters", labels, at=count)
        centres = note("centres", data.averages.means(labels, count), at=count)
        errors = squared_errors(data.points, labels, centres)
        sse = note("sse", np.bincount(labels, errors), at=count)
        if count < k:
            worst = note("worst", int(note.least(-sse)), at=count)
            members = np.flatnonzero(labels == worst)
            halves = kmeans(data.points[members], 2, seed=seed, restarts=trials)
            labels[members[halves.labels == 1]] = count
    return {"labels": labels, "centres": centres, "sse": float(sse.sum())}


@bisecting_kmeans.settings
def _settings(data: Dataset, k: int, trials: int = 5, seed: int = 0) -> Values:
    data.require_numbers()
    seeded(seed)
    return {"k": cluster_count(k, data), "trials": whole("trials", trials, 1, 1000)}
