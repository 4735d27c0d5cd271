"""A short cut for single link: its merges are the edges of a minimum spanning tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array


def spanning_merges(matrix: Array, reach: Callable[[Any, Any], Any]) -> Array | None:
    """A row for each merge, by Prim's algorithm. None if heights tie: a tree cannot order them."""
    count = len(matrix)
    to_tree, taken, row = np.full(count, np.inf), np.zeros(count), np.empty(count)
    order, edges = [0], dict[float, None]()  # an ordered set of lengths, to see a tie at once
    while len(order) < count:
        taken[order[-1]] = to_tree[order[-1]] = np.inf
        np.minimum(to_tree, np.add(matrix[order[-1]], taken, out=row), out=to_tree)
        order.append(int(to_tree.argmin()))
        if (length := to_tree.item(order[-1])) in edges:
            return None
        edges[length] = None

    # Every cluster is a stretch of Prim's order, so an edge joins the stretches on its two sides.
    # Each end of a stretch knows the other end, and the cluster's first point.
    other_end, first, merges = list(range(count)), order, []
    for length, at in sorted(zip(edges, range(count), strict=False)):
        left, right = other_end[at], other_end[at + 1]
        a, b = sorted((first[at], first[at + 1]))
        other_end[left], other_end[right], first[left], first[right] = right, left, a, a
        merges.append((a, b, length))
    table = np.reshape(merges, (-1, 3))
    heights = table[:, 2]
    most_blurred = reach(0.0, np.arange(count)).argmax()
    return table if (heights[1:] > reach(heights[:-1], most_blurred)).all() else None
