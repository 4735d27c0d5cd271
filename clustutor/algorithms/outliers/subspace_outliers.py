"""Knorr and Ng's kinds of outlier: in which columns is a point odd, and is that news?"""

from itertools import combinations

import numpy as np

from ...core.arrays import Flags
from ...core.checks import InputError, positive, whole, within_limit
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.metrics import Metric, MetricLike, metric_of
from ...core.note import Note
from ...core.run import Values
from ..method import method

MAX_COLUMNS = 10
ColumnSet = tuple[str, ...]


@method(title="Subspace outliers")
def subspace_outliers(
    data: Dataset, radius: float, max_neighbours: int, metric: Metric, note: Note
) -> Values:
    """Find the outliers in every set of columns, and say of what kind each is.

    An outlier is trivial if it is also one in a smaller subset of those columns. Otherwise it is
    strong if no smaller subset holds any outlier, and weak if one does.

    Parameters
    ----------
    data : anything that load() takes, with up to 10 columns
    radius : float
    max_neighbours : int
        A point is an outlier if at most this many others lie within the radius.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `kinds`, which maps (name, columns) to "trivial", "weak" or "strong".

    Examples
    --------
    >>> import clustutor as ct
    >>> points = [(0, 0), (0, 1), (5, 5), (5, 6), (0, 5)]
    >>> ct.subspace_outliers(points, radius=1, max_neighbours=0).kinds
    {('X5', ('x', 'y')): 'strong'}
    """
    kinds = {}
    odd: dict[ColumnSet, Flags] = {}  # the outliers in each set of columns
    odd_below: dict[ColumnSet, Flags] = {}  # those in any of its subsets
    for columns in column_sets(data):
        crowded = distances_in(data, columns, metric).has_within(radius, max_neighbours + 1)
        odd[columns] = note("outliers", ~crowded, at=columns)
        below = np.zeros(len(data), dtype=bool)
        for subset in one_fewer(columns):
            below |= odd[subset] | odd_below[subset]
        odd_below[columns] = note("outliers below", below, at=columns)
        for row in np.flatnonzero(odd[columns]).tolist():
            if below[row]:
                kinds[data.name(row), columns] = "trivial"
            else:
                kinds[data.name(row), columns] = "weak" if below.any() else "strong"
    return {"kinds": note("kinds", kinds), "odd": odd, "odd_below": odd_below}


def column_sets(data: Dataset) -> list[ColumnSet]:
    """Every set of columns, the smallest first."""
    sizes = range(1, len(data.columns) + 1)
    return [columns for size in sizes for columns in combinations(data.columns, size)]


def one_fewer(columns: ColumnSet) -> list[ColumnSet]:
    return list(combinations(columns, len(columns) - 1)) if len(columns) > 1 else []


def distances_in(data: Dataset, columns: ColumnSet, metric: Metric) -> Distances:
    points = data.points[:, [data.columns.index(column) for column in columns]]
    return Dataset(points, columns).distances(metric)


@subspace_outliers.settings
def _settings(
    data: Dataset, radius: float, max_neighbours: int, metric: MetricLike = "euclidean"
) -> Values:
    count, width = data.numbers().shape
    within_limit("subspace_outliers", width, MAX_COLUMNS, "columns")
    within_limit("subspace_outliers", count * (2**width - 1), 2_000_000, "points times column sets")
    if metric_of(metric).name in ("haversine", "correlation"):
        raise InputError(f"This measures one column at a time, which the metric {metric} cannot.")
    return {
        "radius": positive("radius", radius),
        "max_neighbours": whole("max_neighbours", max_neighbours, 0),
    }
