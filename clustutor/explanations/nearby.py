"""The working that neighbour-based methods share: who is near a point, and how near."""

import numpy as np

from ..core.arrays import Ints
from ..core.dataset import Dataset
from ..core.distances import Distances
from ..core.formula import Formula, digits_to_differ, formula, joined, number
from ..core.metrics import Metric
from ..core.working import Block, Table

MOST = 8  # columns in a table of sorted distances
Cell = tuple[str, str | Formula]


def sorted_distances(
    data: Dataset, distances: Distances, row: int, inside: Ints, radius: float
) -> Table:
    """The distances from a point, nearest first, with the rows that are inside marked.

    A long list keeps its start and both sides of the radius.
    """
    around = distances.around(row)
    outside = np.flatnonzero(around > distances.reach(radius, row))
    room = max(MOST - len(inside), 2)
    if len(outside) > room:
        last = np.partition(around[outside], room)[room]
        outside = outside[around[outside] <= distances.reach(last, row)]
    inside, outside = distances.nearest_first(row, inside), distances.nearest_first(row, outside)
    digits = digits_to_differ(radius, around[outside[0]]) if len(outside) else 4

    def cells(rows: Ints) -> list[Cell]:
        return [(data.name(other), number(around[other], digits)) for other in rows]

    gap: Cell = ("...", "...")
    near = cells(inside) if len(inside) <= MOST else [*cells(inside[:3]), gap, *cells(inside[-2:])]
    far = cells(outside) if len(outside) <= room else [*cells(outside[:room]), gap]
    names, values = zip(("to", "distance"), *near, *far, strict=True)
    return Table(names, [values], [(0, column + 1) for column in range(len(near))])


def distance_worked(data: Dataset, metric: Metric, row: int, other: int) -> list[Block]:
    """One distance from its coordinates, or from a similarity."""
    names, distance = data.named([row, other]), data.distances(metric).between([row], [other])[0, 0]
    if data.top_similarity is not None:
        values = data.top_similarity, data.as_given(distance), distance
        return [formula("d(#, #) = # − similarity = # − # = #", *names, values[0], *values)]
    if data.matrix is not None:
        return []
    points = data.coordinates(metric)
    return [formula("d(#, #) = # = #", *names, metric.worked(points[row], points[other]), distance)]


def name_set(data: Dataset, rows: Ints) -> Formula:
    ends = rows if len(rows) <= MOST else np.concatenate([rows[:MOST], rows[-1:]])
    return formula(r"\{#\}", joined(",", data.named(ends), MOST))
