"""What k-means and its relatives share: kinds of centre, errors, and mending an empty cluster."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.centres import Averages, squared_errors
from ...core.checks import InputError, listed, one_of
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN, SQUARED, Hamming, Jaccard, Metric
from ...core.note import Note

# The kind of centre that has the least total distance to its points, or for means the least SSE.
SUITED = {
    "euclidean": "mean",
    "sqeuclidean": "mean",
    "manhattan": "median",
    "cosine": "direction",
    "correlation": "direction",
}


def kind_of_centre(asked: str | None, metric: Metric) -> str:
    if isinstance(metric, Hamming | Jaccard):
        raise InputError(
            f"An average has no {metric} distance to a point, so this cannot take that metric. "
            "Use kmodes() or kmedoids()."
        )
    if asked is not None:
        kinds = dict.fromkeys(["mean", "median", SUITED.get(metric.name, "mean")])
        return one_of(f"centre for the metric {metric} called", asked, kinds)
    if metric.name not in SUITED:
        raise InputError(
            f"No kind of centre suits the metric {metric}. Pass centre='mean' to use means anyway, "
            f"use kmedoids(), or choose from {listed(SUITED, last='or')}."
        )
    return SUITED[metric.name]


def points_for(data: Dataset, kind: str, metric: Metric) -> Floats:
    """The points in the form that centres have. For directions, that is with length 1."""
    return data.embedded(metric) if kind == "direction" else data.points


def centres_of(data: Dataset, labels: Ints, k: int, kind: str, metric: Metric) -> Floats:
    if kind == "mean":
        return data.averages.means(labels, k)
    if kind == "median":
        return data.averages.medians(labels, k)
    return Averages(data.embedded(metric)).directions(labels, k)


def counts_squares(metric: Metric) -> bool:
    return metric in (EUCLIDEAN, SQUARED)


def errors_of(data: Dataset, labels: Ints, centres: Floats, metric: Metric) -> Floats:
    """Each point's distance to its centre; squared, if that is Euclidean."""
    if counts_squares(metric):
        return squared_errors(data.points, labels, centres)
    return data.distances_to(centres, metric)[np.arange(len(labels)), labels]


def has_empty(labels: Ints, k: int) -> bool:
    return bool(np.count_nonzero(np.bincount(labels)) < k)


def reseeded(labels: Ints, k: int, errors: Floats, empty: str, note: Note) -> Ints:
    """The labels, with the point of largest error moved into each empty cluster."""
    labels = labels.copy()
    for cluster in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        may_move = np.bincount(labels)[labels] > 1  # taking a lone point would empty its cluster
        if empty == "largest-sse":
            may_move &= labels == note.least(-np.bincount(labels, errors * may_move))
        labels[note.least(-np.where(may_move, errors, -1))] = cluster
    return labels
