"""Near neighbours in many columns, where a k-d tree ends up visiting every point.

A quick, rough matrix product rules out most pairs, with a margin for its own error. The few that
are left are measured exactly, so the result is the tree's.
"""

import numpy as np

from .arrays import Floats, Ints


class Sieve:
    def __init__(self, points: Floats) -> None:
        self.points = points
        columns = points.shape[1]
        centred = points - points[0]
        # With small whole numbers every sum in the product is exact, and needs no second look.
        self.exact = columns * np.abs(centred).max() ** 2 < 2**22 and not (points % 1).any()
        self.unit = 1.0
        if not self.exact:
            centred -= centred.mean(axis=0)
            self.unit = np.abs(centred).max() or 1.0
        short = (centred / self.unit).astype(np.float32)
        self.squares = np.einsum("ij,ij->i", short, short)
        precision = 0 if self.exact else 4 * (columns + 4) * np.finfo(np.float32).eps
        self.error = precision * (self.squares + self.squares.max())
        self.left = np.column_stack([short, np.ones_like(self.squares)])
        self.right = np.vstack([-2 * short.T, self.squares])

    def nearest(self, rows: Ints, width: int) -> tuple[Floats, Ints]:
        """The Euclidean lengths from each row to its nearest points, and those points."""
        count = len(self.points)
        rough = self.left[rows] @ self.right  # squared lengths, less the row's own square
        # The least of each of many groups: at least `width` points lie within the width-th of them.
        layers = max(1, min(32, count // (4 * width)))
        groups = rough[:, : count - count % layers].reshape(len(rows), layers, count // layers)
        bounds = np.partition(groups.min(axis=1), width - 1, axis=1)[:, width - 1]
        own, other, squares = self._under(rows, rough, bounds)
        starts = own.searchsorted(np.arange(len(rows)))
        column = np.arange(len(own)) - starts[own]
        table = np.full((len(rows), column.max(initial=width - 1) + 1), np.inf)
        table[own, column] = squares
        order = table.argsort(axis=1)[:, :width]
        return np.sqrt(np.take_along_axis(table, order, 1)), other[starts[:, None] + order]

    def within(self, rows: Ints, length: float) -> tuple[Ints, Ints, Floats]:
        """Every pair of one of the rows and a point within the length, and perhaps a few more."""
        bound = min(length / self.unit, 1e15) ** 2 * (1 + 1e-6)
        bounds = (bound - self.squares[rows].astype(float)).astype(np.float32)
        own, other, squares = self._under(rows, self.left[rows] @ self.right, bounds)
        return rows[own], other, np.sqrt(squares)

    def _under(self, rows: Ints, rough: Floats, bounds: Floats) -> tuple[Ints, Ints, Floats]:
        """The cells that may be under their row's bound, with their exact squared lengths."""
        cells = np.flatnonzero(rough <= (bounds + self.error[rows])[:, None])
        own, other = np.divmod(cells, len(self.points))
        if self.exact:
            return own, other, (rough.take(cells) + self.squares[rows[own]]).astype(float)
        squares = np.empty(len(cells))
        step = 1 + 15_000 // self.points.shape[1]  # a part stays in the cache
        for start in range(0, len(cells), step):
            part = slice(start, start + step)
            gaps = self.points.take(rows[own[part]], axis=0)
            gaps -= self.points.take(other[part], axis=0)
            squares[part] = np.einsum("ij,ij->i", gaps, gaps)
        return own, other, squares
