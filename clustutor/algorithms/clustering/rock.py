"""ROCK: two points belong together if they have many neighbours in common."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ...core import ties
from ...core.arrays import ALL, Flags, Floats, Rows, divide
from ...core.checks import between, whole, within_limit
from ...core.dataset import MISSING, Dataset
from ...core.note import Note
from ...core.proximities import Proximities
from ...core.run import Values
from ...core.tree import Tree
from ..method import method
from ..settings import MAX_K

MAX_POINTS = 4_000
TINY = 0.02  # of the points


@method(title="ROCK")
def rock(data: Dataset, k: int, theta: float, note: Note) -> Values:
    """Merge the clusters that share the most neighbours for their size, until k are left.

    Similarity is Jaccard's: of the items, for sets or 0/1 columns, or of the (column, value) pairs,
    for categories. A missing value is no item. A number among categories matches by 1 - the gap
    over its column's range. For numbers alone, similarity is 1 - distance / largest distance.
    A point with no links is noise, and so is a cluster of under 2% of the points.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances() or from_similarities()
    k : int
        The number of clusters. There are more if no two of them are linked.
    theta : float between 0 and 1, optional
        The least similarity of neighbours. By default a share 1 / 2k of all pairs are neighbours.

    Returns
    -------
    A run with `labels` (noise is -1) and `link(a, b)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> baskets = [set("abc"), set("abd"), set("acd"), set("xyz"), set("xyw"), set("xzw")]
    >>> ct.rock(baskets, k=2, theta=0.5).labels
    array([0, 0, 0, 1, 1, 1])
    """
    neighbours = note("similarity", similarities(data)) >= theta - ties.slack(1.0)
    np.fill_diagonal(neighbours, False)
    as_numbers = neighbours.astype(np.float32)
    links = (as_numbers @ as_numbers).astype(float)  # the neighbours that two points share
    least = TINY * len(data)
    linked = in_large_groups(links > 0, max(least, 2))
    links[~linked] = links[:, ~linked] = 0

    e = note("exponent", 1 + 2 * (1 - theta) / (1 + theta))
    proximity = Proximities(minus_goodness(links, 1, 1, e))
    merges = []
    for turn in range(1, linked.sum() - k + 1):
        if proximity.least() == np.inf:
            break
        a, b = note("merge", note.choose(proximity.closest_pairs()), at=turn)
        note("links", links[a, b], at=turn)
        merges.append((a, b, note("goodness", -proximity[a][b], at=turn)))
        links[a] = links[:, a] = links[a] + links[b]
        size = proximity.sizes[a] + proximity.sizes[b]
        proximity.merge(a, b, minus_goodness(links[a], size, proximity.sizes, e))
    tree, labels = Tree(len(data), merges).without_tiny(k, least, among=linked)
    return {"labels": labels, "tree": tree, "neighbours": neighbours}


def minus_goodness(links: Floats, a: float, b: float | Floats, e: float) -> Floats:
    """Goodness with its sign turned, so that the best pair is the closest. No links: infinite."""
    expected = (a + b) ** e - a**e - b**e
    return np.where(links > 0, -links / expected, np.inf)


def in_large_groups(linked: Flags, least: float) -> Flags:
    """Whether chains of links join each point to enough others for a cluster."""
    group = connected_components(csr_array(linked), directed=False)[1]
    return np.bincount(group)[group] >= least


def similarities(data: Dataset, rows: Rows = ALL) -> Floats:
    if data.text:
        return _of_records(data, rows)
    if data.matrix is None and np.isin(data.points, (0, 1)).all():
        shared, items = data.points[rows] @ data.points.T, data.points.sum(axis=1)
        return divide(shared, items[rows, None] + items - shared, otherwise=1)
    distances = data.distances().matrix()
    if data.top_similarity is not None:
        return data.as_given(distances[rows])
    return 1 - distances[rows] / (distances.max() or 1)


def _of_records(data: Dataset, rows: Rows) -> Floats:
    items = np.full(len(data), len(data.columns))
    matches = np.zeros((len(items[rows]), len(data)), dtype=np.int16)
    for values, codes in data.categories.values():
        known = values[codes] != MISSING
        items += known
        matches += (codes[rows, None] == codes) & known
    shared = matches.astype(float)
    for column in data.points.T:
        shared += 1 - np.abs(column[rows, None] - column) / (np.ptp(column) or 1)
    return divide(shared, items[rows, None] + items - shared, otherwise=0)


@rock.settings
def _settings(data: Dataset, k: int, theta: float | None = None) -> Values:
    within_limit("ROCK", len(data), MAX_POINTS)
    k = whole("k", k, 1, min(len(data), MAX_K))
    if theta is None:
        sample = similarities(data, slice(None, None, len(data) // 200 + 1))
        theta = np.floor(100 * np.clip(np.quantile(sample, 1 - 0.5 / k), 0.01, 0.99)) / 100
    return {"k": k, "theta": between("theta", theta, 0, 1, ends=False)}
