"""The outlines of areas in the plane."""

from collections.abc import Iterator

import numpy as np
from contourpy import contour_generator

from ..core.arrays import Array

_TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def around(points: Array, margin: float) -> Array:
    """The convex hull, pushed out by a margin: in each direction, just past the farthest point."""
    return points[(points @ CIRCLE.T).argmax(axis=0)] + margin * CIRCLE


def ellipse(covariance: Array) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    return (CIRCLE * np.sqrt(np.maximum(variances, 0))) @ axes.T


def regions(
    centres: Array, p: float, across: tuple[float, float], up: tuple[float, float]
) -> Iterator[tuple[int, Array]]:
    """For each centre, the outline of where it is the nearest under the Minkowski length p."""
    if not 1 < len(centres) <= 20:
        return
    x, y = np.meshgrid(np.linspace(*across, 70), np.linspace(*up, 70))
    lengths = np.array([np.abs(x - a) ** p + np.abs(y - b) ** p for a, b in centres])
    for cluster, own in enumerate(lengths):
        lead = np.delete(lengths, cluster, axis=0).min(axis=0) - own
        for outline in contour_generator(x, y, lead, fill_type="OuterCode").filled(0, np.inf)[0]:
            yield cluster, np.asarray(outline)
