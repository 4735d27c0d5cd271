"""LDOF: how far a point is from its neighbours, against how far they are from each other."""

import numpy as np

from ...core.arrays import Flags, Ints, divide
from ...core.checks import within_limit
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import neighbour_count


@method(title="Local distance-based outlier factor")
def ldof(data: Dataset, k: int, metric: Metric, only: Ints | None, note: Note) -> Values:
    """Score each point by its mean distance to its neighbours, over that between pairs of them.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        How many neighbours to look at. Any that tie with the k-th count too.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `ranks`, `ranking`, `k_distances` and `neighbourhood(name)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.ldof([0, 1, 3, 7], k=2).scores
    array([1. , 0.5, 2.5, 2.5])
    """
    distances = note("distances", data.distances(metric))
    piled = piles(distances, k)
    near = note("neighbourhood", distances.nearest(k, piled, only))  # PLDOF scores only a few
    within_limit("LDOF", near.pairs, 3 * 10**9, "pairs of neighbours")
    outer = note("mean distance", near.mean_per_point(near.distances))
    inner = note("inner distance", near.mean_between_neighbours())
    scores = note("score", divide(outer, np.where(piled, 0, inner), otherwise=1))
    return {"scores": scores}


def piles(distances: Distances, k: int) -> Flags:
    """Identical points that fill a neighbourhood, their own or a lone point's, and so count as one.

    Otherwise the distance within that neighbourhood would be 0.
    """
    copies = distances.pile_sizes
    piled = copies > k
    if (copies == k).any():
        near, place = distances.nearest(1), distances.search.place
        # A lone point has a pile for its whole neighbourhood if all its nearest are in one place.
        one_place = (copies == 1) & (near.sizes == k) & (near.mean_between_neighbours() == 0)
        filling = near.neighbours[
            one_place[near.owners] & (near.distances == near.k_distances[near.owners])
        ]
        piled |= np.isin(place, place[filling]) & (copies == k)
    return piled


@ldof.settings
def _settings(data: Dataset, k: int, metric: MetricLike = "euclidean") -> Values:
    return {"k": neighbour_count(data, k, least=2), "only": None}
