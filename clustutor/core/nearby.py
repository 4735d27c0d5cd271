"""The working that neighbour-based methods share: who is near a point, and how near."""

import numpy as np

from .arrays import Array
from .dataset import Dataset
from .formula import Formula, formula, joined, number, telling
from .neighbours import nearest_first
from .space import Space
from .working import Block, Table

MOST = 8  # columns in a table of sorted distances


def sorted_distances(
    data: Dataset, space: Space, row: int, inside: Array, radius: float
) -> tuple[Table, int | None]:
    """The distances from a point, nearest first, with the rows that are inside marked.

    Also the nearest row outside. A long list keeps its start and both sides of the radius.
    """
    distances = space.around(row)
    outside = np.flatnonzero(distances > space.reach(radius, row))
    room = max(MOST - len(inside), 2)
    if len(outside) > room:
        last = np.partition(distances[outside], room)[room]
        outside = outside[distances[outside] <= space.reach(last, row)]
    outside = outside[nearest_first(space, row, distances[outside])]
    inside = inside[nearest_first(space, row, distances[inside])]
    digits = telling(radius, distances[outside[0]]) if len(outside) else 4

    def cells(rows: Array) -> list[tuple[str, str | Formula]]:
        return [(data.name(other), number(distances[other], digits)) for other in rows]

    gap: list[tuple[str, str | Formula]] = [("...", "...")]
    near = cells(inside) if len(inside) <= MOST else cells(inside[:3]) + gap + cells(inside[-2:])
    far = cells(outside[:room]) + gap * (len(outside) > room)
    names, values = zip(("to", "distance"), *near, *far, strict=True)
    table = Table(names, [values], [(0, column + 1) for column in range(len(near))])
    return table, int(outside[0]) if len(outside) else None


def distance_worked(data: Dataset, space: Space, row: int, other: int) -> list[Block]:
    """One distance from its coordinates, where there are any."""
    if data.matrix is not None:
        return []
    terms = space.metric.worked(data.points[row], data.points[other])
    distance = space.between([row], [other])[0, 0]
    return [formula("d(#, #) = # = #", data.name(row), data.name(other), terms, distance)]


def name_set(data: Dataset, rows: Array) -> Formula:
    ends = rows if len(rows) <= MOST else np.concatenate([rows[:MOST], rows[-1:]])
    return formula(r"\{#\}", joined(",", data.named(ends), MOST))
