"""Checks that several methods make of their settings."""

from ..core.checks import InputError, whole
from ..core.dataset import Dataset
from ..core.metrics import MetricLike
from ..core.run import Values

MAX_K = 200


def neighbour_settings(data: Dataset, k: int, metric: MetricLike = "euclidean") -> Values:
    return {"k": neighbour_count(data, k, least=1)}


def neighbour_count(data: Dataset, k: int, least: int) -> int:
    count = len(data)
    if count <= least:
        raise InputError(
            f"This compares a point with its neighbours, so it needs at least {least + 1} points, "
            f"and the data has {count}."
        )
    return whole("k", k, least, count - 1, f" (there are {count} points)")


def cluster_count(k: int, data: Dataset, metric: MetricLike = "euclidean") -> int:
    return up_to_distinct(k, data.distances(metric).distinct)


def up_to_distinct(k: int, distinct: int) -> int:
    why = " (the number of distinct points)" if distinct < MAX_K else ""
    return whole("k", k, 1, min(distinct, MAX_K), why)


def up_to_all_points(name: str, value: int, data: Dataset) -> int:
    return whole(name, value, 1, len(data), " (the number of points)")
