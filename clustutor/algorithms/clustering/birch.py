"""BIRCH: summarise the data in one pass, as a tree of features, then cluster the summaries."""

import numpy as np

from ...core import ties
from ...core.arrays import Ints, numbered
from ...core.checks import InputError, positive, whole, within_limit
from ...core.controls import round_step
from ...core.dataset import Dataset
from ...core.metrics import SQUARED
from ...core.note import Note
from ...core.proximities import Proximities
from ...core.run import Values
from ...core.tree import Tree
from ..method import method
from ..settings import cluster_count
from .agglomerative import MAX_POINTS as MAX_ENTRIES
from .agglomerative import after_merge
from .cf_tree import CFTree, Feature

MAX_POINTS = 50_000


class TooFewEntriesError(InputError):
    pass


@method(title="BIRCH")
def birch(data: Dataset, k: int, threshold: float, branching: int, note: Note) -> Values:
    """Gather the points into small, tight entries in one pass, then merge those into k clusters.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    threshold : float, optional
        The largest radius of a leaf entry. By default it is about a fifth of the data's.
    branching : int, default 4
        The most entries in a node of the tree.

    Returns
    -------
    A run with `labels`, `entries` (each point's leaf entry), `features` (each leaf entry's n, ls
    and ss) and `tree`.

    Examples
    --------
    >>> import clustutor as ct
    >>> (feature,) = ct.birch([(3, 4), (2, 6), (4, 5), (4, 7), (3, 8)], k=1, threshold=5).features
    >>> feature.n, feature.ls.round(), feature.ss.round()
    (5, array([16., 30.]), array([ 54., 190.]))
    """
    tree = CFTree(branching)
    entries = np.empty(len(data), dtype=int)
    for row, point in enumerate(data.points):
        new, path = Feature.of(point), tree.path_to_nearest(point)
        fits = False
        if path:
            grown = note("grown", note("nearest", path[-1].feature, at=row) + new, at=row)
            fits = grown.radius <= threshold + ties.slack(threshold)
        if note("absorbed", fits, at=row):
            tree.absorb(path, new)
            entries[row] = path[-1].number
        else:
            entries[row] = tree.start_entry(path, new).number
            note("splits", tree.split_full_nodes(path), at=row)
        note("tree", tree, at=row)
    features = [leaf.feature for leaf in tree.leaves]
    labels = numbered(ward_clusters(features, k, note)[entries])[0]
    return {"labels": labels, "entries": entries, "features": features, "tree": tree}


def ward_clusters(features: list[Feature], k: int, note: Note) -> Ints:
    """Merge the entries by Ward's method, each counting for as many points as it holds."""
    if len(features) < k:
        raise TooFewEntriesError(
            f"That threshold leaves too few entries ({len(features)}) for k = {k}. Lower it."
        )
    within_limit("BIRCH", len(features), MAX_ENTRIES, "leaf entries (raise the threshold)")
    sizes = np.array([feature.n for feature in features], dtype=float)
    means = np.array([feature.mean for feature in features])
    squares = SQUARED.between(means, means)
    squares *= 2 / np.add.outer(1 / sizes, 1 / sizes)
    proximity, merges = Proximities(squares, sizes=sizes), []
    while proximity.clusters > k:
        a, b = note.choose(proximity.closest_pairs())
        merges.append((a, b, proximity[a][b]))
        proximity.merge(a, b, after_merge("ward", proximity, a, b))
    return Tree(len(features), merges).cut(k)


@birch.settings
def _settings(data: Dataset, k: int, threshold: float | None = None, branching: int = 4) -> Values:
    within_limit("BIRCH", len(data.numbers()), MAX_POINTS)
    values: Values = {
        "k": cluster_count(k, data),
        "branching": whole("branching", branching, 2, 100),
    }
    if threshold is not None:
        return values | {"threshold": positive("threshold", threshold)}
    values |= {"data": data, "threshold": round_step(data.points.var(axis=0).sum() ** 0.5, 4)}
    # Entries are never taken away, so if the first few points start k of them, so do all.
    while not any(_has_k_entries(values, rows) for rows in (slice(20 * k), slice(None))):
        values["threshold"] /= 2
    return values


def _has_k_entries(values: Values, rows: slice) -> bool:
    try:
        birch.quietly(values | {"data": values["data"].only(rows)})
    except TooFewEntriesError:
        return False
    return True
