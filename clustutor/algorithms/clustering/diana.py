"""DIANA, the divisive hierarchy: a splinter group breaks away from the widest cluster."""

import numpy as np

from ...core import ties
from ...core.arrays import Ints
from ...core.checks import within_limit
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ...core.tree import Tree
from ..method import method
from ..settings import up_to_all_points

MAX_POINTS = 2_000


@method(title="DIANA")
def diana(data: Dataset, metric: Metric, note: Note) -> Values:
    """Build a tree of clusters from the top down, by splitting until each is one point.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances() or from_similarities()
    metric : str, minkowski(p) or a function of two rows, default "euclidean"
    k : int, optional
        Cut the tree into k clusters, so that the run has `labels`.

    Returns
    -------
    A run with `heights` (the diameter of each cluster that is split, in turn), `linkage_matrix`,
    `cut(k)` and `cut(height=)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> five = ct.from_distances([[2], [6, 5], [10, 9, 4], [9, 8, 5, 3]], names="abcde")
    >>> ct.diana(five).heights
    array([10.,  5.,  3.,  2.])
    """
    distances = note("distances", data.distances(metric))
    clusters = {0: np.arange(len(data))}  # each is kept under its first point
    diameters = np.full(len(data), -1.0)  # -1 where there is no cluster that can be split
    diameters[0] = distances.diameter(clusters[0])

    splits = []
    for turn in range(1, len(data)):
        widest = int(note.least(-diameters, distances.tie_rule_for(terms=1)))
        members = note("widest", clusters[widest], at=turn)
        height = note("height", diameters[members[0]], at=turn)
        group = note("splinter group", splinter_group(distances, members, height, note), at=turn)
        rest = np.setdiff1d(members, group)
        for part in (group, rest):
            clusters[part[0]] = part
            diameters[part[0]] = distances.diameter(part) if len(part) > 1 else -1
        splits.append((min(group[0], rest[0]), max(group[0], rest[0]), height))
    return {"tree": Tree(len(data), splits[::-1])}


def splinter_group(distances: Distances, members: Ints, diameter: float, note: Note) -> Ints:
    """Move out the point with the largest pull, for as long as that is above 0.

    A point's pull is its mean distance to the rest, less its mean distance to the group.
    """
    blur = ties.slack(diameter, 2 * distances.search.blur.max())
    to_rest, to_group = distances.sums(members), np.zeros(len(members))
    moved = np.zeros(len(members), dtype=bool)
    for size in range(len(members) - 1):
        pulls = to_rest / (len(members) - size - 1) - to_group / max(size, 1)
        pulls = note("pulls", np.where(moved, -np.inf, pulls))
        if size > 0 and pulls.max() <= blur:
            break
        mover = note("moves", int(note.least(-pulls, ties.rule(blur))))
        moved[mover] = True
        to_mover = distances.between([members[mover]], members)[0]
        to_rest, to_group = to_rest - to_mover, to_group + to_mover
    return members[moved]


@diana.settings
def _settings(data: Dataset, metric: MetricLike = "euclidean", k: int | None = None) -> Values:
    within_limit("DIANA", len(data), MAX_POINTS)
    return {"k": None if k is None else up_to_all_points("k", k, data)}
