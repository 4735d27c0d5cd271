"""Agglomerative clustering: merge the two closest clusters, until one is left."""

import numpy as np

from ...core.arrays import Floats
from ...core.checks import InputError, one_of, within_limit, yes_or_no
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN, Metric, MetricLike
from ...core.note import Note
from ...core.proximities import Proximities
from ...core.run import Values
from ...core.tree import Tree
from ..method import method
from ..settings import up_to_all_points

MAX_POINTS = 8_000
LINKAGES = ("single", "complete", "average", "weighted", "centroid", "ward")
ON_SQUARES = ("centroid", "ward")  # these work on squared distances


@method(title="Agglomerative clustering")
def agglomerative(data: Dataset, linkage: str, metric: Metric, note: Note) -> Values:
    """Build a tree of clusters from the bottom up.

    Similarities are turned into distances first, and `heights` turns them back. k and
    lance_williams change no merge: they say how the tree is cut and shown.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances() or from_similarities()
    linkage : str, default "single"
        How far apart two clusters are: "single" (their nearest points), "complete" (their
        farthest), "average" (the mean over all pairs), "weighted" (each half counts the same),
        "centroid" (their means) or "ward" (a height is the root of twice the rise in SSE, as in
        SciPy). The last two need Euclidean distance.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"
    k : int, optional
        Cut the tree into k clusters, so that the run has `labels`.
    lance_williams : bool, default False
        Show each update in the Lance-Williams form, and not as it is written by hand.

    Returns
    -------
    A run with `heights` (one for each merge), `linkage_matrix`, `cut(k)` and `cut(height=)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.agglomerative([0, 2, 7, 20], "complete")
    >>> run.heights
    array([ 2.,  7., 20.])
    >>> run.cut(height=5)
    array([0, 0, 1, 2])
    """
    distances = note("distances", data.distances(metric))
    squared = linkage in ON_SQUARES
    proximity = distances.proximities(squared)  # each point is a cluster

    merges = []
    for turn in range(1, len(data)):
        note("proximities", proximity, at=turn)
        a, b = note("merge", note.choose(proximity.closest_pairs()), at=turn)
        between = proximity[a][b]
        # Float error can leave a square just under 0, hence abs().
        height = note("height", abs(between) ** 0.5 if squared else between, at=turn)
        merges.append((a, b, height))
        new_row = note("update", after_merge(linkage, proximity, a, b), at=turn)
        proximity.merge(a, b, new_row)  # the merged cluster keeps row a
    return {"tree": Tree(len(data), merges)}


def after_merge(linkage: str, proximity: Proximities, a: int, b: int) -> Floats:
    """The proximity of the merged cluster A + B to every other cluster Q, all at once."""
    to_a, to_b, between = proximity[a], proximity[b], proximity[a][b]
    n_a, n_b, n_q = proximity.sizes[a], proximity.sizes[b], proximity.sizes
    n = n_a + n_b
    match linkage:
        case "single":
            return np.minimum(to_a, to_b)
        case "complete":
            return np.maximum(to_a, to_b)
        case "average":
            return n_a / n * to_a + n_b / n * to_b
        case "weighted":
            return (to_a + to_b) / 2
        case "centroid":
            return n_a / n * to_a + n_b / n * to_b - n_a * n_b / n**2 * between
        case _:  # Ward
            return ((n_a + n_q) * to_a + (n_b + n_q) * to_b - n_q * between) / (n + n_q)


@agglomerative.settings
def _settings(
    data: Dataset,
    linkage: str = "single",
    metric: MetricLike = "euclidean",
    k: int | None = None,
    lance_williams: bool = False,
) -> Values:
    within_limit("Agglomerative clustering", len(data), MAX_POINTS)
    linkage = one_of("linkage", linkage, LINKAGES)
    if linkage in ON_SQUARES and (metric != EUCLIDEAN or data.top_similarity is not None):
        raise InputError(
            f"{linkage} linkage works with means, so it needs metric='euclidean', and cannot take "
            "similarities."
        )
    return {
        "linkage": linkage,
        "k": None if k is None else up_to_all_points("k", k, data),
        "lance_williams": yes_or_no("lance_williams", lance_williams),
    }
