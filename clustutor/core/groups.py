"""Sums and means by cluster."""

import numpy as np
from scipy.sparse import csc_array

from .arrays import Array


def means(points: Array, labels: Array, count: int) -> Array:
    """The mean of each cluster. Every cluster must have a point."""
    n = len(points)
    if points.shape[1] <= 3 or n < 2000:
        sums = np.column_stack([np.bincount(labels, column, count) for column in points.T])
    else:
        sums = csc_array((np.ones(n), labels, np.arange(n + 1)), (count, n)) @ points
    return sums / np.bincount(labels, minlength=count)[:, None]


def offset(points: Array) -> Array:
    """What all the points share in each column. Sums are more exact with it taken off."""
    return np.array([min(max(0, column.min()), column.max()) for column in points.T])


def squared_errors(points: Array, labels: Array, centres: Array) -> Array:
    """Each point's squared distance from its own centre."""
    errors = points - centres.take(labels, axis=0)
    return np.einsum("ij,ij->i", errors, errors)
