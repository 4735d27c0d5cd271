"""Four ways out of a poor k-means result. Each gives the centres to start again from."""

import numpy as np

from ...core import ties
from ...core.arrays import Array
from ...core.checks import InputError, whole
from ...core.run import Result
from .centres import centres_of, errors_of, points_for
from .kmeans import kmeans
from .starts import Start


def split(run: Result, cluster: int | None) -> Start:
    errors = np.bincount(run.labels, run.noted("errors"))
    cluster = _chosen(cluster, -errors)
    members = run.data.only(run.labels == cluster)
    if members.distances(run.metric).distinct < 2:
        raise InputError(f"Cluster {cluster} has only one distinct point, so it cannot be split.")
    halves = kmeans(members, 2, metric=run.metric, seed=run.seed, centre=run.centre_kind).centres
    centres = np.vstack([run.centres, halves[1]])
    centres[cluster] = halves[0]
    return Start(centres, "split", {"cluster": cluster, "values": errors})


def add_centre(run: Result) -> Start:
    gaps = run.data.distances_to(run.centres, run.metric).min(axis=1)
    row = _chosen(None, -gaps)
    centres = np.vstack([run.centres, points_for(run.data, run.centre_kind, run.metric)[row]])
    return Start(centres, "add", {"row": row, "gap": gaps[row]})


def disperse(run: Result, cluster: int | None) -> Start:
    _needs_two(run)
    fewer = [np.delete(run.centres, each, axis=0) for each in range(run.k)]
    costs = []
    for centres in fewer:
        labels = run.data.distances_to(centres, run.metric).argmin(axis=1)
        costs.append(errors_of(run.data, labels, centres, run.metric).sum())
    rises = np.array(costs) - errors_of(run.data, run.labels, run.centres, run.metric).sum()
    cluster = _chosen(cluster, rises)
    return Start(fewer[cluster], "disperse", {"cluster": cluster, "values": rises})


def merge(run: Result, a: int | None, b: int | None) -> Start:
    _needs_two(run)
    embedded = run.metric.embed(run.centres)
    apart = run.metric.between(embedded, embedded)
    np.fill_diagonal(apart, np.inf)
    a = _chosen(a, apart.min(axis=1))
    b = _chosen(b, apart[a])
    if a == b:
        raise InputError(f"Cluster {a} cannot be merged with itself. Name two clusters.")
    labels = np.unique(np.where(run.labels == b, a, run.labels), return_inverse=True)[1]
    centres = centres_of(run.data, labels, run.k - 1, run.centre_kind, run.metric)
    return Start(centres, "merge", {"pair": (a, b), "gap": apart[a, b]})


def _chosen(cluster: int | None, costs: Array) -> int:
    if cluster is None:
        return int(ties.first(ties.lowest(costs)))
    return whole("cluster", cluster, 0, len(costs) - 1)


def _needs_two(run: Result) -> None:
    if run.k < 2:
        raise InputError("This repair removes a cluster, so it needs a run with at least two.")
