"""Cohesion and separation: distances within clusters and between them, summed with weights."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import NOISE, Floats, Ints
from ...core.checks import InputError, one_of, within_limit
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN, Metric, MetricLike, metric_of
from ...core.note import Note
from ...core.run import Run, Values
from ...reading.loading import load
from ..clustering.centres import SUITED, centres_of, kind_of_centre
from ..clustering.kmedoids import costs_if_added
from ..method import method
from .inputs import MAX_PAIRWISE, Clusters, Labels, clustered

Weights = str | Sequence[float] | None


@method(title="Cohesion", loads=False)
def cohesion(
    data: Dataset, clusters: Clusters, kind: str | None, metric: Metric, by: Floats, note: Note
) -> Values:
    """The distances within each cluster, summed. Lower is tighter.

    Parameters
    ----------
    data, labels : the data and its labels, or a run alone
    based_on : "prototype" or "graph", default "prototype"
        From each point to its centre, or between each pair of points. The centres are of the run's
        own kind, or else of the kind that suits the metric.
    metric : optional
        By default that of a run with centres, and otherwise "euclidean".
    weights : "equal", "size", "1/size", or a number for each cluster, default "equal"
        What each cluster's sum is multiplied by, in the overall value.

    Examples
    --------
    >>> from clustutor import measures
    >>> measures.cohesion([1, 3, 6, 10], [0, 0, 1, 1], based_on="graph").value
    6.0
    """
    if kind is None:
        sums = data.distances(metric).by_cluster(clusters.labels).sum_to_own
        each = np.bincount(clusters.own, sums[clusters.rows]) / 2  # each pair was met twice
    else:
        members = data.only(clusters.rows)
        centres = note("centres", prototypes(members, clusters.own, kind, metric))
        each = np.empty(clusters.k)
        for cluster in range(clusters.k):
            rows = np.flatnonzero(clusters.own == cluster)
            each[cluster] = members.distances_to(centres[[cluster]], metric, rows).sum()
    return {"value": note("value", by @ note("by cluster", each))}


@method(title="Separation", loads=False)
def separation(
    data: Dataset, clusters: Clusters, kind: str | None, metric: Metric, by: Floats, note: Note
) -> Values:
    """The distances between clusters, summed. Higher is better.

    Parameters
    ----------
    data, labels, metric : as for cohesion()
    based_on : "prototype" or "graph", default "prototype"
        From each centre to the centre of all the points, or between each pair of points that are
        in different clusters.
    weights : as for cohesion(), but "size" by default for prototypes
    between : two labels, optional
        The separation of these two clusters alone: the distance between their centres, or the sum
        over the pairs that have a point in each.

    Examples
    --------
    >>> from clustutor import measures
    >>> measures.separation([1, 3, 6, 10, 20], [0, 0, 1, 1, 2], between=(0, 1)).value
    6.0
    """
    if kind is None:
        sums = data.distances(metric).by_cluster(clusters.labels).sum_to_others
        each = np.bincount(clusters.own, sums[clusters.rows]) / 2  # each pair was met twice
    else:
        members = data.only(clusters.rows)
        centres = note("centres", prototypes(members, clusters.own, kind, metric))
        middle = note("middle", prototypes(members, np.zeros_like(clusters.own), kind, metric))
        each = Dataset(centres, data.columns).distances_to(middle, metric)[:, 0]
    return {"value": note("value", by @ note("by cluster", each))}


@method(title="Separation", loads=False)
def separation_of_two(
    data: Dataset, pair: Clusters, kind: str | None, metric: Metric, note: Note
) -> Values:
    """What separation(between=) runs. Every point outside the two clusters is left out."""
    if kind is None:
        sums = data.distances(metric).by_cluster(pair.labels).sum_to_others
        value = note("sums", sums[pair.labels == 0]).sum()
    else:
        centres = note("centres", prototypes(data.only(pair.rows), pair.own, kind, metric))
        value = Dataset(centres[:1], data.columns).distances_to(centres[1:], metric)[0, 0]
    return {"value": note("value", value)}


def prototypes(members: Dataset, labels: Ints, kind: str, metric: Metric) -> Floats:
    k = int(labels.max()) + 1
    if kind != "medoid":
        return centres_of(members, labels, k, kind, metric)
    groups = [members.only(labels == cluster) for cluster in range(k)]
    return np.array([g.points[costs_if_added(g.distances(metric), []).argmin()] for g in groups])


@cohesion.settings
def _cohesion_settings(
    data: object,
    labels: Labels | None = None,
    based_on: str = "prototype",
    metric: MetricLike | None = None,
    weights: Weights = None,
) -> Values:
    values = _shared(clustered(data, labels, least=1), based_on, metric)
    return values | {"by": _weights("equal" if weights is None else weights, values["clusters"])}


@separation.settings
def _separation_settings(
    data: object,
    labels: Labels | None = None,
    based_on: str = "prototype",
    metric: MetricLike | None = None,
    weights: Weights = None,
    between: Sequence[object] | None = None,
) -> Values:
    values = _shared(clustered(data, labels, least=2), based_on, metric)
    clusters, usual = values["clusters"], "size" if values["kind"] else "equal"
    if between is None:
        return values | {"by": _weights(usual if weights is None else weights, clusters)}
    if np.shape(between) != (2,) or between[0] == between[1] or weights is not None:  # type: ignore[arg-type]
        raise InputError("between names two clusters, as in between=(0, 2), and takes no weights.")
    a, b = map(clusters.number, between)
    labels_of_two = np.select([clusters.labels == a, clusters.labels == b], [0, 1], NOISE)
    pair = Clusters(labels_of_two, [clusters.names[a], clusters.names[b]])
    return values | {"algorithm": separation_of_two, "pair": pair}


def _shared(values: Values, based_on: str, metric: MetricLike | None) -> Values:
    within_limit("A measure over all pairs", len(values["clusters"].rows), MAX_PAIRWISE)
    run = values["labels"] if isinstance(values["labels"], Run) else None
    own_kind = "medoid" if hasattr(run, "medoids") else getattr(run, "centre_kind", None)
    own_metric = run.metric if run and own_kind else EUCLIDEAN
    metric = own_metric if metric is None else metric_of(metric)
    based_on = one_of("basis", based_on, ("prototype", "graph"))
    values |= {"based_on": based_on, "metric": metric, "kind": None}
    if based_on == "graph":
        return values
    values["data"].require_numbers()
    if own_kind and metric == own_metric:
        return values | {"kind": own_kind}
    return values | {"kind": kind_of_centre(None if metric.name in SUITED else "mean", metric)}


def _weights(weights: str | Sequence[float], clusters: Clusters) -> Floats:
    named = {"equal": np.ones(clusters.k), "size": clusters.sizes, "1/size": 1 / clusters.sizes}
    if isinstance(weights, str):
        return named[one_of("weighting", weights.replace(" ", ""), named)].astype(float)
    values = load(weights).numbers().ravel()
    if len(values) != clusters.k:
        raise InputError(f"weights has {len(values)} numbers, for {clusters.k} clusters.")
    return values
