"""A depth-based detector: peel convex hulls, and suspect the outer layers."""

import numpy as np
from scipy.spatial import ConvexHull

from ...core import ties
from ...core.arrays import Flags, Floats
from ...core.checks import within_limit
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method


@method(title="Depth-based outliers")
def depth_outliers(data: Dataset, note: Note) -> Values:
    """Score each point by 1 / the layer that it is in. A point on an edge is in that layer.

    Parameters
    ----------
    data : anything that load() takes, with up to 3 columns

    Returns
    -------
    A run with `scores`, `depths`, `ranks` and `ranking`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.depth_outliers([(0, 0), (4, 0), (0, 4), (1, 1)]).depths
    array([1, 1, 1, 2])
    """
    points, blur = in_unit_box(data.points)
    depths = np.zeros(len(data), dtype=int)
    rest, layer = np.arange(len(data)), 0
    while len(rest):
        layer += 1
        outer = on_hull(points[rest], blur)
        depths[note("layer", rest[outer], at=layer)] = layer
        rest = rest[~outer]
    scores = note("score", 1 / depths)
    return {"scores": scores, "depths": depths}


def in_unit_box(points: Floats) -> tuple[Floats, float]:
    """The points, and their blur, with each column from 0 to 1. Stretching changes no hull."""
    spans = np.ptp(points, axis=0)
    spans[spans == 0] = 1
    blur = ties.slack(1.0, (ties.blur(points).max(axis=0) / spans).sum())
    return (points - points.min(axis=0)) / spans, blur


def on_hull(points: Floats, blur: float) -> Flags:
    centred = points - points.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    along = along[:, np.ptp(along, axis=0) > 100 * blur]  # a flat set is peeled within its flat
    if along.shape[1] < 2:
        at_an_end = (along <= along.min(axis=0) + blur) | (along >= along.max(axis=0) - blur)
        return at_an_end.all(axis=1)
    faces = ConvexHull(along).equations
    return (along @ faces[:, :-1].T + faces[:, -1]).max(axis=1) >= -blur


@depth_outliers.settings
def _settings(data: Dataset) -> Values:
    within_limit("Hull peeling", data.numbers().shape[1], 3, "columns")
    within_limit("Hull peeling", len(data), 20_000)
    return {}
