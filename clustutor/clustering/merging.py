"""The loop behind every agglomerative method: merge the closest pair, and update its row."""

from collections.abc import Callable, Iterator

import numpy as np

from ..core.arrays import Array

Merge = tuple[int, int, float]


def closest_pairs(
    matrix: Array,
    merged_row: Callable[[int, int], Array],
    reach: Callable[[float, int], float],
) -> Iterator[Merge]:
    """Each merge (a, b, proximity) in turn, until no pair is at a finite proximity.

    A cluster lives in the row of its first point, so b joins a < b. merged_row(a, b) gives the
    new cluster's proximities, and reach(value, row) the largest value that ties with one. Of tied
    pairs the first, reading the matrix row by row, is taken. The matrix is overwritten.
    """
    count = len(matrix)
    np.fill_diagonal(matrix, np.inf)
    floor = matrix.min(axis=1)  # no more than the true minimum of each row, and often equal to it
    gone, row = np.zeros(count), np.empty(count)  # gone is infinite where a cluster has merged away
    # Writing down a column is slow, so a merge writes only its row. Other rows catch up when read.
    written, read, merges = np.zeros(count, dtype=np.int16), [0] * count, 0

    def catch_up(a: int) -> None:
        if read[a] < merges:
            newer = (written > read[a]).nonzero()[0]
            matrix[a][newer], read[a] = matrix[:, a][newer], merges

    while merges < count - 1:
        a = int(floor.argmin())
        if floor[a] == np.inf:
            return
        bound = reach(floor.item(a), a)
        a = int((floor <= bound).argmax())
        catch_up(a)
        np.add(matrix[a], gone, out=row)
        b = int((row <= bound).argmax())
        if row[b] > bound:  # the floor was out of date
            floor[a] = row[row.argmin()]
            continue
        catch_up(b)
        a, b = min(a, b), max(a, b)
        yield a, b, matrix.item(a, b)
        gone[b] = floor[b] = np.inf
        new = np.add(merged_row(a, b), gone, out=matrix[a])
        new[a] = np.inf
        merges += 1
        written[a], written[b], read[a] = merges, 0, merges
        np.minimum(floor, new, out=floor)
        floor[a] = new[new.argmin()]


def owners(pairs: Array, count: int) -> Array:
    """After these merges, the first point of each point's cluster."""
    owner = np.arange(count)
    owner[pairs[:, 1]] = pairs[:, 0]
    while (owner != (above := owner[owner])).any():
        owner = above
    return owner
