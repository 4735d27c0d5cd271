"""Semi-supervised detection: score new points against data that is known to be normal."""

import numpy as np

from ...core.arrays import Floats
from ...core.checks import InputError, listed, whole, within_limit
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ...core.threads import in_parts
from ...reading.loading import load
from ..method import method


@method(title="Novelty")
def novelty_outliers(data: Dataset, normal: Dataset, k: int, metric: Metric, note: Note) -> Values:
    """Score new points by OF1, with neighbours from the normal data alone. So none masks another.

    Parameters
    ----------
    data : the new points, as anything that load() takes
    normal : the normal points, with the same columns
    k : int
        How many neighbours to look at. Any that tie with the k-th count too.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `scores`, `ranks` and `ranking`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.novelty_outliers([9, 1], normal=[0, 2, 3], k=1).scores
    array([6., 1.])
    """
    together = Dataset(np.vstack([data.points, normal.points]), data.columns)
    distances = note("distances", together.distances(metric))

    def mean_distances(rows: slice) -> Floats:
        return np.nanmean(to_neighbours(distances, len(data), rows, k), axis=1)

    scores = note("score", np.concatenate(in_parts(mean_distances, len(data), len(normal))))
    return {"scores": scores}


def to_neighbours(distances: Distances, new: int, part: slice, k: int) -> Floats:
    """From some of the new points to the normal ones, with NaN outside each neighbourhood."""
    rows = np.arange(new)[part]
    table = distances.between(rows, slice(new, None))
    k_distances = np.partition(table, k - 1, axis=1)[:, k - 1]
    return np.where(table <= distances.reach(k_distances, rows)[:, None], table, np.nan)


@novelty_outliers.settings
def _settings(data: Dataset, normal: object, k: int, metric: MetricLike = "euclidean") -> Values:
    known = load(normal)
    reordered = data.columns != known.columns and set(data.columns) == set(known.columns)
    if data.numbers().shape[1] != known.numbers().shape[1] or reordered:
        raise InputError(
            f"The new points have the columns {listed(data.columns)}, and the normal ones "
            f"{listed(known.columns)}. Give both the same, in one order."
        )
    within_limit("novelty_outliers", len(data) * len(known), 2 * 10**9, "new times normal points")
    return {"normal": known, "k": whole("k", k, 1, len(known), " (the number of normal points)")}
