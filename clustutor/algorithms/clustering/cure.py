"""CURE: a cluster is a few scattered points of it, shrunk toward its mean."""

import numpy as np

from ...core.arrays import Floats
from ...core.checks import between, whole, within_limit
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN
from ...core.note import Note
from ...core.run import Values
from ...core.tree import Tree
from ..method import method
from ..settings import cluster_count

MAX_POINTS = 5_000
TINY = 0.02  # of the points


@method(title="CURE")
def cure(data: Dataset, k: int, representatives: int, shrink: float, note: Note) -> Values:
    """Merge the clusters whose representatives are closest, until k are left.

    A cluster that stays under 2% of the points is noise, and is not one of the k.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    representatives : int, default 10
        How many scattered points stand for a cluster.
    shrink : float from 0 to 1, default 0.2
        How far they move toward its mean. With 0 and many of them the merges are those of single
        link, and with 1 those of centroid link.

    Returns
    -------
    A run with `labels` (noise is -1).

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.cure(ct.load("blobs").added((60, 60)), k=3)
    >>> run.summary()
    '3 clusters, of 100, 100 and 100 points; 1 noise.'
    """
    proximity = data.distances().proximities()
    owner = np.arange(len(data))  # each point's cluster, which is named by its first point
    represents = np.ones(len(data), dtype=bool)
    positions = data.points.copy()  # where each representative has been shrunk to

    merges = []
    for turn in range(1, len(data) - k + 1):
        a, b = note("merge", note.choose(proximity.closest_pairs()), at=turn)
        merges.append((a, b, proximity[a][b]))
        owner[owner == b] = a
        members = np.flatnonzero(owner == a)
        mean = note("mean", data.points[members].mean(axis=0), at=turn)
        chosen = note(
            "scattered", members[scattered(data.points[members], representatives, note)], at=turn
        )
        shrunk = note(
            "shrunk", data.points[chosen] + shrink * (mean - data.points[chosen]), at=turn
        )
        represents[members] = False
        represents[chosen], positions[chosen] = True, shrunk

        gaps = EUCLIDEAN.between(shrunk, positions[represents]).min(axis=0)
        to_clusters = np.full(len(data), np.inf)
        np.minimum.at(to_clusters, owner[represents], gaps)
        proximity.merge(a, b, to_clusters)
    tree, labels = Tree(len(data), merges).without_tiny(k, least=TINY * len(data))
    return {"labels": labels, "tree": tree}


def scattered(points: Floats, count: int, note: Note) -> list[int]:
    """The point farthest from the mean, then each time the one farthest from those chosen."""
    if len(points) <= count:
        return list(range(len(points)))
    from_mean = EUCLIDEAN.between(points.mean(axis=0, keepdims=True), points)[0]
    chosen, gaps = [int(note.least(-from_mean))], np.full(len(points), np.inf)
    while len(chosen) < count:
        gaps = np.minimum(gaps, EUCLIDEAN.between(points[chosen[-1:]], points)[0])
        chosen.append(int(note.least(-gaps)))
    return chosen


@cure.settings
def _settings(data: Dataset, k: int, representatives: int = 10, shrink: float = 0.2) -> Values:
    within_limit("CURE", len(data.numbers()), MAX_POINTS)
    return {
        "k": cluster_count(k, data),
        "representatives": whole("representatives", representatives, 1, 100),
        "shrink": between("shrink", shrink, 0, 1),
    }
