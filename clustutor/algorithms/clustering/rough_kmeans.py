"""Lingras and West's rough k-means: a point is surely in one cluster, or possibly in several."""

import numpy as np

from ...core.checks import between
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .soft import spread, with_start
from .starts import Init, Start


@method(title="Rough k-means")
def rough_kmeans(
    data: Dataset, start: Start, ratio: float, lower_weight: float, max_rounds: int, note: Note
) -> Values:
    """Give each of k clusters the points that are surely in it, and those that may be.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    ratio : float of at least 1, default 1.5
        A point may be in any cluster whose centre is at most this many times as far as its nearest.
    lower_weight : float from 0 to 1, default 0.7
        How much the sure points count in a centre. The boundary points have the rest.
    init, seed, max_rounds, restarts : as for kmeans(). By default 3 starts are tried.

    Returns
    -------
    A run with the approximations `lower` and `upper` (n by k Booleans), `memberships` (shared
    equally in a boundary), `centres`, and `labels` (the nearest centre).

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.rough_kmeans([0, 2, 4, 10], k=2, init=[0, 10], max_rounds=1).upper.sum(axis=1)
    array([1, 1, 2, 1])
    """
    tie_rule, means = data.distances().tie_rule(), data.averages.weighted_means
    centres = note("start", start.centres)
    for turn in range(1, max_rounds + 1):
        distances = note("distances", data.distances_to(centres), at=turn)
        upper = distances <= tie_rule(ratio * distances.min(axis=1))[:, None]
        memberships = note("memberships", upper / upper.sum(axis=1, keepdims=True), at=turn)
        lower = memberships == 1
        # A cluster that lacks sure points, or a boundary, uses the mean of the kind that it has.
        before = centres
        sure = note("sure means", means(lower, otherwise=means(upper, before)), at=turn)
        boundary = note("boundary means", means(upper & ~lower, otherwise=sure), at=turn)
        centres = note("centres", boundary + lower_weight * (sure - boundary), at=turn)
        converged = np.abs(centres - before).max() <= 1e-12 * spread(data)
        if converged:
            break
    cost = note("cost", float((memberships * data.distances_to(centres) ** 2).sum()))
    return {
        "labels": distances.argmin(axis=1),
        "lower": lower,
        "upper": upper,
        "memberships": memberships,
        "centres": centres,
        "cost": cost,
        "converged": converged,
    }


@rough_kmeans.settings
def _settings(
    data: Dataset,
    k: int,
    ratio: float = 1.5,
    lower_weight: float = 0.7,
    init: Init = "k-means++",
    seed: int = 0,
    max_rounds: int = 300,
    restarts: int | None = None,
) -> Values:
    arguments = {
        "algorithm": rough_kmeans,
        "data": data,
        "ratio": between("ratio", ratio, 1, 100),
        "lower_weight": between("lower_weight", lower_weight, 0, 1),
    }
    return with_start(arguments, k, init, seed, max_rounds, restarts)
