"""Four ways out of a poor k-means result. Each gives the centres to start again from."""

from typing import TYPE_CHECKING

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, whole
from ..core.formula import show
from ..core.working import Table
from .starts import Start

if TYPE_CHECKING:
    from .kmeans import KMeans


def split(run: "KMeans", cluster: int | None) -> Start:
    errors = np.bincount(run.labels, run.errors(run.labels, run.centres))
    cluster = _chosen(run, cluster, -errors)
    members = run.data.points[run.labels == cluster]
    if len(np.unique(run.space.place[run.labels == cluster])) < 2:
        raise InputError(f"Cluster {cluster} has only one distinct point, so it cannot be split.")
    halves = type(run)(members, 2, metric=run.metric, seed=run.seed).centres
    centres = np.vstack([run.centres, halves[1]])
    centres[cluster] = halves[0]
    sentence = f"Repair: split cluster {cluster} with 2-means, and start again."
    return Start(centres, sentence, [_by_cluster(run.objective, errors, cluster)])


def add_centre(run: "KMeans") -> Start:
    gaps = run.distances(run.centres).min(axis=0)
    row = ties.lowest(-gaps).argmax()
    sentence = (
        f"Repair: add a centre at {run.data.name(row)}, which at {show(gaps[row])} is the point "
        "farthest from any centre, and start again."
    )
    return Start(np.vstack([run.centres, run.points[row]]), sentence)


def disperse(run: "KMeans", cluster: int | None) -> Start:
    _needs_two(run)
    fewer = [np.delete(run.centres, c, axis=0) for c in range(run.k)]
    rises = np.array([run.cost_of(run.nearest(centres), centres) for centres in fewer]) - run.cost
    cluster = _chosen(run, cluster, rises)
    sentence = f"Repair: disperse cluster {cluster} among the others, and start again."
    return Start(fewer[cluster], sentence, [_by_cluster("rise without it", rises, cluster)])


def merge(run: "KMeans", a: int | None, b: int | None) -> Start:
    _needs_two(run)
    apart = run.space.metric.between(run.centres, run.centres) + np.diag([np.inf] * run.k)
    a = _chosen(run, a, apart.min(axis=1))
    b = _chosen(run, b, apart[a])
    if a == b:
        raise InputError(f"Cluster {a} cannot be merged with itself. Name two clusters.")
    centres = run.centres.copy()
    centres[a] = run.centre_of(np.isin(run.labels, (a, b)), centres[a])
    sentence = (
        f"Repair: merge clusters {a} and {b}, whose centres are {show(apart[a, b])} apart, "
        "and start again."
    )
    return Start(np.delete(centres, b, axis=0), sentence)


def _chosen(run: "KMeans", cluster: int | None, costs: Array) -> int:
    if cluster is None:
        return int(ties.lowest(costs).argmax())
    return whole("cluster", cluster, 0, run.k - 1)


def _needs_two(run: "KMeans") -> None:
    if run.k < 2:
        raise InputError("This repair removes a cluster, so it needs a run with at least two.")


def _by_cluster(what: str, values: Array, cluster: int) -> Table:
    return Table(["cluster", *range(len(values))], [[what, *values]], [(0, cluster + 1)])
