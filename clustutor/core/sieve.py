"""Nearest neighbours in many columns, where a k-d tree ends up visiting every point.

A quick, rough matrix product rules out most pairs, with a margin for its own error. The few that
are left are measured exactly, so the result is the tree's.
"""

from collections.abc import Callable

import numpy as np

from .arrays import Array


def sieve(points: Array, width: int) -> Callable[[Array], tuple[Array, Array]]:
    """A search that gives the Euclidean lengths from some rows to their nearest, and those."""
    count, columns = points.shape
    centred = points - points[0]
    # With small whole numbers, every sum in the product is exact, and nothing is measured twice.
    exact = columns * np.abs(centred).max() ** 2 < 2**22 and (points == np.rint(points)).all()
    if not exact:
        centred -= centred.mean(axis=0)
        centred /= np.abs(centred).max() or 1
    centred = centred.astype(np.float32)
    squares = np.einsum("ij,ij->i", centred, centred)
    error = 4 * (columns + 4) * np.finfo(np.float32).eps * (squares + squares.max())
    left, right = np.c_[centred, np.ones_like(squares)], np.r_[-2 * centred.T, squares[None]]
    layers = max(1, min(32, count // (4 * width)))

    def measured(these: Array, those: Array) -> Array:
        parts, step = [], 1 + 15_000 // columns  # a part stays in the cache
        for at in range(0, len(these), step):
            gaps = points.take(these[at : at + step], axis=0)
            gaps -= points.take(those[at : at + step], axis=0)
            parts.append(np.einsum("ij,ij->i", gaps, gaps))
        return np.concatenate(parts)

    def search(rows: Array) -> tuple[Array, Array]:
        rough = left[rows] @ right  # squared distances, less a constant for each row
        # The least of each of many groups: at least `width` points lie within the width-th of them.
        least = rough[:, : count - count % layers].reshape(len(rows), layers, -1).min(axis=1)
        bound = np.partition(least, width - 1, axis=1)[:, width - 1] + error[rows] * (not exact)
        kept = np.flatnonzero(rough <= bound[:, None])
        own, other = np.divmod(kept, count)
        starts = own.searchsorted(np.arange(len(rows)))
        at = np.arange(len(own)) - starts[own]
        lengths = np.full((len(rows), at.max() + 1), np.inf)
        lengths[own, at] = (
            rough.take(kept) + squares[rows[own]] if exact else measured(rows[own], other)
        )
        nearest = lengths.argsort(axis=1)[:, :width]
        return np.sqrt(np.take_along_axis(lengths, nearest, 1)), other[starts[:, None] + nearest]

    return search
