"""k-modes: k-means for categories, with mismatches for distance and modes for means."""

import numpy as np

from ...core.checks import whole, within_limit
from ...core.dataset import Dataset
from ...core.note import SILENT, Note
from ...core.run import Values
from ..method import method
from ..settings import up_to_distinct
from .categories import MAX_POINTS, coded, mismatches, modes
from .centres import has_empty, reseeded
from .starts import Init, Start, Starts


@method(title="k-modes")
def kmodes(data: Dataset, start: Start, max_rounds: int, note: Note) -> Values:
    """Split data with categories into k clusters. Numbers are read as categories too.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    init : default "k-means++"
        "k-means++", "random" or "farthest"; k point names; or a partition.
    seed, max_rounds, restarts : as for kmeans()

    Returns
    -------
    A run with `labels`, `prototypes` (the modes), `cost` (the mismatches in all) and `rounds`.

    Examples
    --------
    >>> import clustutor as ct
    >>> meals = [("tea", "toast"), ("tea", "egg"), ("tea", "toast"), ("milk", "rice")]
    >>> ct.kmodes(meals, k=2, init=["X1", "X4"]).prototypes
    [('tea', 'toast'), ('milk', 'rice')]
    """
    points, rows = coded(data), np.arange(len(data))
    centres = note("start", start.centres)
    k = len(centres)
    for turn in range(1, max_rounds + 1):
        distances = note("distances", mismatches(points, centres), at=turn)
        labels = note("assignment", note.least(distances), at=turn)
        if has_empty(labels, k):
            errors = distances[rows, labels]
            labels = note("reseeded", reseeded(labels, k, errors, "farthest", note), at=turn)
        before = centres
        centres = note("centres", modes(points, labels, before, note), at=turn)
        converged = note("converged", centres.tolist() == before.tolist(), at=turn)
        if converged:
            break
    errors = note("errors", mismatches(points, centres)[rows, labels])
    cost = note("cost", float(errors.sum()))
    return {"labels": labels, "cost": cost, "converged": converged}


@kmodes.settings
def _settings(
    data: Dataset,
    k: int,
    init: Init = "k-means++",
    seed: int = 0,
    max_rounds: int = 300,
    restarts: int | None = None,
) -> Values:
    within_limit("k-modes", len(data), MAX_POINTS)
    data = _as_categories(data)
    points = coded(data)
    k = up_to_distinct(k, len(np.unique(points, axis=0)))
    starts = Starts(
        data,
        k,
        points,
        lambda centres: mismatches(points, centres),
        lambda labels: modes(points, labels, np.zeros((k, points.shape[1])), SILENT),
    )
    arguments = {
        "algorithm": kmodes,
        "data": data,
        "max_rounds": whole("max_rounds", max_rounds, 1),
    }
    return arguments | {"k": k, "start": starts.best(init, seed, restarts, arguments)}


def _as_categories(data: Dataset) -> Dataset:
    if data.text and not data.columns:
        return data
    numbers = data.points if data.text else data.numbers()
    spelled = np.char.mod("%.15g", numbers.T + 0)  # adding 0 turns -0 into 0
    text = dict(zip(data.columns, spelled, strict=True)) | data.text
    notes = [*data.notes, "Numbers are read as categories."]
    return Dataset(numbers[:, :0], (), data.names, text=text, unused=data.unused, notes=notes)
