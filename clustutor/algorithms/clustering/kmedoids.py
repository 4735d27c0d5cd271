"""k-medoids by PAM: centres are points of the data, so distances are all that it needs."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from ...core.arrays import ALL, Floats
from ...core.checks import InputError, within_limit
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import cluster_count

MAX_POINTS = 5_000


@method(title="k-medoids")
def kmedoids(
    data: Dataset, k: int, init: Sequence[str] | None, metric: Metric, note: Note
) -> Values:
    """Choose k points, the medoids, so that the total distance to the nearest one is least.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    k : int
        The number of clusters.
    init : k point names, optional
        The first medoids. By default they are added one at a time, each the best there is.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `labels`, `medoids` and `cost`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.kmedoids([0, 1, 2, 9, 10, 11], k=2)
    >>> sorted(run.medoids), run.cost
    (['X2', 'X5'], 4.0)
    """
    distances = note("distances", data.distances(metric))
    tie_rule = distances.tie_rule_for(terms=len(data))
    medoids = [data.row(name) for name in init or ()]
    for size in range(len(medoids) + 1, k + 1):
        costs = note("costs if added", costs_if_added(distances, medoids), at=size)
        medoids.append(note("added", int(note.least(costs, tie_rule)), at=size))

    for turn in count(1):
        medoids = note("medoids", medoids, at=turn)
        to_medoids = note("to medoids", distances.between(ALL, medoids), at=turn)
        labels = note("assignment", note.least(to_medoids, distances.tie_rule()), at=turn)
        cost = note("cost", float(to_medoids[np.arange(len(data)), labels].sum()), at=turn)
        costs = note("costs if swapped", costs_if_swapped(distances, medoids), at=turn)
        if tie_rule(costs.min()) >= cost:
            break
        leaving, joining = divmod(int(note.least(costs.ravel(), tie_rule)), len(data))
        medoids = [*medoids[:leaving], joining, *medoids[leaving + 1 :]]
    return {"labels": labels, "medoids": data.named(medoids), "cost": cost}


def costs_if_added(distances: Distances, medoids: list[int]) -> Floats:
    """The cost, were each point a medoid as well. It is infinite for one that is already."""
    nearest = distances.between(medoids).min(axis=0, initial=np.inf)
    costs = distances.in_blocks(lambda to_new: np.minimum(to_new, nearest).sum(axis=1))
    return np.where(nearest > 0, costs, np.inf)


def costs_if_swapped(distances: Distances, medoids: list[int]) -> Floats:
    """The cost, were each medoid (a row) swapped for each point (a column)."""
    to_medoids = np.vstack([distances.between(medoids), np.full(len(distances), np.inf)])
    nearest, second = np.sort(to_medoids, axis=0)[:2]
    served_by = np.eye(len(medoids))[to_medoids.argmin(axis=0)]

    def costs(to_new: Floats) -> Floats:
        # A point whose medoid leaves falls back on its second. The rest keep their nearest.
        if_it_stays, if_it_leaves = np.minimum(to_new, nearest), np.minimum(to_new, second)
        return if_it_stays.sum(axis=1, keepdims=True) + (if_it_leaves - if_it_stays) @ served_by

    return np.where(nearest > 0, distances.in_blocks(costs).T, np.inf)


@kmedoids.settings
def _settings(
    data: Dataset, k: int, init: Sequence[str] | None = None, metric: MetricLike = "euclidean"
) -> Values:
    within_limit("k-medoids", len(data), MAX_POINTS)
    k = cluster_count(k, data, metric)
    if init is None:
        return {"k": k}
    if isinstance(init, str) or not np.iterable(init):
        raise InputError(f"init must be a list of k = {k} point names, or be left out.")
    rows = [data.row(name) for name in init]
    if len(rows) != k or len(set(data.distances(metric).search.place[rows])) != k:
        raise InputError(f"init must name k = {k} points that are not at the same place.")
    return {"k": k, "init": data.named(rows)}
