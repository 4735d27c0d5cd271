"""The centres of clusters: means, medians and directions."""

import numpy as np
from scipy.sparse import csc_array

from .arrays import Flags, Floats, Ints, divide


class Averages:
    """The centres that some points have, under any labelling of them."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        columns = np.ascontiguousarray(points.T)
        # Sums are more exact once what all the points share in a column is taken off.
        self.offset = np.minimum(np.maximum(columns.min(axis=1), 0), columns.max(axis=1))
        self._columns = columns - self.offset[:, None]
        self._rows = np.ascontiguousarray(self._columns.T)

    def means(self, labels: Ints, k: int) -> Floats:
        """The mean of each of k clusters. Every cluster must have a point."""
        count, width = self._rows.shape
        if count * k * width <= 100_000:
            sums = np.eye(k).take(labels, axis=1) @ self._rows
        elif width <= 3:
            sums = np.column_stack([np.bincount(labels, column, k) for column in self._columns])
        else:
            sums = (
                csc_array((np.ones(count), labels, np.arange(count + 1)), (k, count)) @ self._rows
            )
        return self.offset + sums / np.bincount(labels, minlength=k)[:, None]

    def weighted_means(self, weights: Floats | Flags, otherwise: Floats) -> Floats:
        """A mean for each column of weights. One with no weight at all is taken from otherwise."""
        totals = weights.sum(axis=0)[:, None]
        means = self.offset + divide(weights.T @ self._rows, totals, 0)
        return np.where(totals > 0, means, otherwise)

    def medians(self, labels: Ints, k: int) -> Floats:
        return np.array([np.median(self.points[labels == cluster], axis=0) for cluster in range(k)])

    def directions(self, labels: Ints, k: int) -> Floats:
        """The means, scaled to length 1. Where directions cancel, the first point serves."""
        means = self.means(labels, k)
        for cluster in np.flatnonzero(np.linalg.norm(means, axis=1) <= 1e-12):
            means[cluster] = self.points[np.argmax(labels == cluster)]
        return means / np.linalg.norm(means, axis=1, keepdims=True)


def squared_errors(points: Floats, labels: Ints, centres: Floats) -> Floats:
    """Each point's squared distance from its own centre."""
    errors = points - centres.take(labels, axis=0)
    return np.einsum("ij,ij->i", errors, errors)
