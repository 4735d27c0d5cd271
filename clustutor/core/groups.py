"""Sums and means by cluster."""

import numpy as np
from scipy.sparse import csc_array

from .arrays import Array


def means(points: Array, labels: Array, count: int) -> Array:
    """The mean of each cluster. Every cluster must have a point."""
    n = len(points)
    if n * count <= 20_000:
        sums = (labels == np.arange(count)[:, None]) @ points
    elif points.shape[1] <= 3:
        sums = np.column_stack([np.bincount(labels, column, count) for column in points.T])
    else:
        sums = csc_array((np.ones(n), labels, np.arange(n + 1)), (count, n)) @ points
    return sums / np.bincount(labels, minlength=count)[:, None]


def offset(points: Array) -> Array:
    """What all the points share in each column. Sums are more exact with it taken off."""
    columns = np.ascontiguousarray(points.T)
    return np.minimum(np.maximum(columns.min(axis=1), 0), columns.max(axis=1))


def squared_errors(points: Array, labels: Array, centres: Array) -> Array:
    """Each point's squared distance from its own centre."""
    errors = points - centres.take(labels, axis=0)
    return np.einsum("ij,ij->i", errors, errors)
