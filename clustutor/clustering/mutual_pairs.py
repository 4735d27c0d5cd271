"""A head start for large hierarchies: merge many pairs at once.

Two clusters that are each other's only nearest will merge with each other whatever happens
elsewhere, provided that no merge brings a cluster nearer than both of its parts were. That holds
for every linkage but the centroid. So such merges can be made first, and sorted into place later.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.space import in_parts

WORTH_IT = 400  # clusters
Update = Callable[[Any, Any, Any, Array, Array, Any], Array]  # three sizes, then three proximities


def merge_mutual_pairs(
    matrix: Array, update: Update, reach: Callable[[Any, Any], Any]
) -> tuple[list[Array], Array, Array, Array]:
    """The merges made, and the matrix, first points and sizes of the clusters that are left."""
    firsts, sizes, merges = np.arange(len(matrix)), np.ones(len(matrix)), []
    while len(matrix) > WORTH_IT:
        np.fill_diagonal(matrix, np.inf)
        nearest, least, second = _two_nearest(matrix)
        rows, alone = np.arange(len(matrix)), second > reach(least, firsts)
        a = np.flatnonzero((nearest[nearest] == rows) & (rows < nearest) & alone & alone[nearest])
        if 12 * len(a) < len(matrix):
            break
        b = nearest[a]
        merges.append(np.column_stack([firsts[a], firsts[b], least[a]]))
        matrix = _merged(matrix, a, b, sizes, least[a], update)
        sizes[a] += sizes[b]
        firsts, sizes = np.delete(firsts, b), np.delete(sizes, b)
    return merges, matrix, firsts, sizes


def _two_nearest(matrix: Array) -> list[Array]:
    def search(part: slice) -> tuple[Array, Array, Array]:
        block = matrix[part]
        at = np.arange(len(block)), block.argmin(axis=1)
        least, block[at] = block[at], np.inf
        second, block[at] = block.min(axis=1), least
        return at[1], least, second

    return [np.concatenate(each) for each in zip(*in_parts(search, len(matrix)), strict=True)]


def _merged(matrix: Array, a: Array, b: Array, sizes: Array, gaps: Array, update: Update) -> Array:
    kept = np.delete(np.arange(len(matrix)), b)
    pair = np.full(len(matrix), -1)
    pair[a] = np.arange(len(a))
    smaller, a_after = np.empty((len(kept), len(kept))), kept.searchsorted(a)

    def fill(part: slice) -> None:
        rows = kept[part]
        block, grown, at = matrix[rows], sizes[rows, None], np.flatnonzero(pair[rows] >= 0)
        p = pair[rows[at]]
        block[at] = update(
            grown[at], sizes[b[p], None], sizes, block[at], matrix[b[p]], gaps[p, None]
        )
        grown[at] += sizes[b[p], None]
        block.take(kept, axis=1, out=smaller[part], mode="clip")
        to_a, to_b = block.take(a, axis=1), block.take(b, axis=1)
        smaller[part, a_after] = update(sizes[a], sizes[b], grown, to_a, to_b, gaps)

    in_parts(fill, len(kept))
    return smaller
