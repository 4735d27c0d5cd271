"""k-prototypes: k-means on the numbers and k-modes on the categories, at once."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.checks import between, whole, within_limit
from ...core.dataset import Dataset
from ...core.metrics import SQUARED
from ...core.note import SILENT, Note
from ...core.run import Values
from ..method import method
from ..settings import up_to_distinct
from .categories import MAX_POINTS, coded, mismatches, modes
from .centres import has_empty, reseeded
from .starts import Init, Start, Starts


@method(title="k-prototypes")
def kprototypes(data: Dataset, start: Start, alpha: float, max_rounds: int, note: Note) -> Values:
    """Split data with both numbers and categories into k clusters.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    alpha : float from 0 to 1, default 0.5
        A distance is alpha * the mismatches + (1 - alpha) * the squared numeric distance.
    init, seed, max_rounds, restarts : as for kmodes()

    Returns
    -------
    A run with `labels`, `prototypes` (the means, then the modes), `cost` and `rounds`.

    Examples
    --------
    >>> import clustutor as ct
    >>> people = [(20, "tea"), (22, "tea"), (60, "milk")]
    >>> ct.kprototypes(people, k=2, init=["X1", "X3"]).prototypes
    [(21.0, 'tea'), (60.0, 'milk')]
    """
    rows = np.arange(len(data))
    centres = note("start", start.centres)
    k = len(centres)
    for turn in range(1, max_rounds + 1):
        distances = note("distances", mixed_distances(data, centres, alpha), at=turn)
        labels = note("assignment", note.least(distances), at=turn)
        if has_empty(labels, k):
            errors = distances[rows, labels]
            labels = note("reseeded", reseeded(labels, k, errors, "farthest", note), at=turn)
        before = centres
        centres = note("centres", means_and_modes(data, labels, before, note), at=turn)
        converged = note("converged", centres.tolist() == before.tolist(), at=turn)
        if converged:
            break
    errors = note("errors", mixed_distances(data, centres, alpha)[rows, labels])
    cost = note("cost", float(errors.sum()))
    return {"labels": labels, "cost": cost, "converged": converged}


def mixed_distances(data: Dataset, centres: Floats, alpha: float) -> Floats:
    numeric = len(data.columns)  # the numbers come first
    squares = SQUARED.between(data.points, centres[:, :numeric]) if numeric else 0
    differing = mismatches(coded(data)[:, numeric:], centres[:, numeric:])
    return alpha * differing + (1 - alpha) * squares


def means_and_modes(data: Dataset, labels: Ints, before: Floats, note: Note) -> Floats:
    numeric = len(data.columns)
    means = data.averages.means(labels, len(before))
    return np.hstack([means, modes(coded(data)[:, numeric:], labels, before[:, numeric:], note)])


@kprototypes.settings
def _settings(
    data: Dataset,
    k: int,
    alpha: float = 0.5,
    init: Init = "k-means++",
    seed: int = 0,
    max_rounds: int = 300,
    restarts: int | None = None,
) -> Values:
    within_limit("k-prototypes", len(data), MAX_POINTS)
    if not data.text:
        data.require_numbers()
    alpha, points = between("alpha", alpha, 0, 1), coded(data)
    weights = np.repeat([1 - alpha, alpha], [len(data.columns), len(data.text)])
    k = up_to_distinct(k, len(np.unique(points * (weights > 0), axis=0)))
    starts = Starts(
        data,
        k,
        points,
        lambda centres: mixed_distances(data, centres, alpha),
        lambda labels: means_and_modes(data, labels, np.zeros((k, points.shape[1])), SILENT),
    )
    arguments = {
        "algorithm": kprototypes,
        "data": data,
        "alpha": alpha,
        "max_rounds": whole("max_rounds", max_rounds, 1),
    }
    return arguments | {"k": k, "start": starts.best(init, seed, restarts, arguments)}
