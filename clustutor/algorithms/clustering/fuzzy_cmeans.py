"""Fuzzy c-means: each point belongs to every cluster, and the more to the nearer."""

import numpy as np

from ...core.arrays import divide
from ...core.checks import between
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .soft import spread, with_start
from .starts import Init, Start


@method(title="Fuzzy c-means")
def fuzzy_cmeans(
    data: Dataset, start: Start, fuzzifier: float, max_rounds: int, note: Note
) -> Values:
    """Give each point a membership of each of k clusters. Its memberships add up to 1.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    fuzzifier : float above 1, default 2
        The m of the formulas. Near 1 this is k-means, and a large m shares points evenly.
    init, seed, max_rounds, restarts : as for kmeans(). By default 3 starts are tried.

    Returns
    -------
    A run with `memberships`, `centres`, `labels` (the largest membership), `cost` and `rounds`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.fuzzy_cmeans([0, 1, 4], k=2, init=[0, 4], max_rounds=1).memberships[1]
    array([0.9, 0.1])
    """
    small_move = 1e-6 * spread(data)
    centres = note("start", start.centres)
    power = note("power", 2 / (fuzzifier - 1))
    for turn in range(1, max_rounds + 1):
        distances = note("distances", data.distances_to(centres), at=turn)
        # nearest / d is in proportion to 1 / d, and cannot overflow, even on a centre.
        closeness = divide(distances.min(axis=1, keepdims=True), distances, otherwise=1)
        pulls = note("pulls", closeness**power, at=turn)
        memberships = note("memberships", pulls / pulls.sum(axis=1, keepdims=True), at=turn)
        weights = note("weights", memberships**fuzzifier, at=turn)
        before = centres
        centres = note("centres", data.averages.weighted_means(weights, before), at=turn)
        converged = np.abs(centres - before).max() <= small_move
        if converged:
            break
    cost = note("cost", float((weights * data.distances_to(centres) ** 2).sum()))
    return {
        "labels": memberships.argmax(axis=1),
        "memberships": memberships,
        "centres": centres,
        "cost": cost,
        "converged": converged,
    }


@fuzzy_cmeans.settings
def _settings(
    data: Dataset,
    k: int,
    fuzzifier: float = 2.0,
    init: Init = "k-means++",
    seed: int = 0,
    max_rounds: int = 300,
    restarts: int | None = None,
) -> Values:
    fuzzifier = between("fuzzifier", fuzzifier, 1, 50, ends=False)
    arguments = {"algorithm": fuzzy_cmeans, "data": data, "fuzzifier": fuzzifier}
    return with_start(arguments, k, init, seed, max_rounds, restarts)
