"""Where each point goes in a flat picture, and what that picture can be trusted for."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import eigsh

from ..core.arrays import Array, divide
from ..core.dataset import Dataset


class Plane:
    """Two directions through the data. It outlives edits, so that a drag does not turn the view."""

    def __init__(self, data: Dataset) -> None:
        count = data.drawn.shape[1]
        self.faithful = 1 <= count <= 2 and not data.text  # distances look as long as they are
        self.flat = count == 1 and not data.text
        self.origin, self.axes = np.zeros(count), np.eye(count, 2)
        self.labels = (*data.columns, "")[:2]
        self.caption = "One column: the points lie on a line" if self.flat else ""
        if data.matrix is not None:
            self.labels = ("", "")
            self.caption = "Only distances are known: a map fitted to them"
        elif not self.faithful:
            self.origin = data.drawn.mean(axis=0)
            centred = data.drawn - self.origin
            width = len(data.columns) + len(data.text)
            self.axes, share = _principal(centred)
            self.labels = ("first principal component", "second principal component")
            self.caption = f"A flat view of {width} columns ({share:.0%} of the variance)"

    def place(self, data: Dataset) -> Array:
        """The position of every point."""
        if data.matrix is None:
            return self.project(data.drawn)
        products = data.matrix**2 / -2  # classical scaling
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        axes, _ = _leading(products)
        return axes * np.sqrt(np.maximum((axes * (products @ axes)).sum(axis=0), 0))

    def project(self, coordinates: Array) -> Array:
        return (coordinates - self.origin) @ self.axes

    def shifted(self, point: Array, to: Any) -> Array:
        """The point, moved within the plane until it shows at the given position."""
        return point + self.axes @ (np.asarray(to) - self.project(point))


def _principal(centred: Array) -> tuple[Array, float]:
    """The first two principal directions, from whichever of the two products is smaller."""
    if centred.shape[1] <= max(len(centred), 200):
        return _leading(centred.T @ centred)
    mixes, share = _leading(centred @ centred.T)
    axes = centred.T @ mixes
    return divide(axes, np.linalg.norm(axes, axis=0), otherwise=0), share


def _leading(symmetric: Array) -> tuple[Array, float]:
    """The two leading eigenvectors, and their share of the trace."""
    size, total = len(symmetric), np.trace(symmetric)
    if size > 200 and total > 0:
        values, vectors = eigsh(symmetric, 2, which="LA", v0=np.cos(np.arange(size)))
    else:
        values, vectors = np.linalg.eigh(symmetric)
    axes = np.zeros((size, 2))
    axes[:, :size] = vectors[:, ::-1][:, :2]
    axes *= np.where(
        axes[np.abs(axes).round(9).argmax(axis=0), [0, 1]] < 0, -1, 1
    )  # never mirrored
    return axes, values[-2:].sum() / total if total > 0 else 1.0


def bounds(positions: Array, shape: float) -> tuple[float, float, float, float]:
    """Left, right, bottom and top of a view with a margin, shape times as wide as it is high."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    (x, y), (width, height) = (low + high) / 2, high - low
    half = 0.61 * max(width, height * shape) or max(abs(x), 1)
    return x - half, x + half, y - half / shape, y + half / shape
