"""Grid clustering: count the points in each cell, and join the dense cells that touch."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ...core import ties
from ...core.arrays import Flags, Floats, Ints, labelled
from ...core.checks import positive, whole, within_limit
from ...core.controls import round_step
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method

MAX_COLUMNS = 6
SPECK = 0.02  # of the points


@method(title="Grid clustering")
def grid_clusters(data: Dataset, cell: float, min_count: int, note: Note) -> Values:
    """Cluster by the counts in a grid of square cells. Cells touch at a corner too.

    Parameters
    ----------
    data : anything that load() takes, with up to 6 columns
    cell : float, optional
        The side of a cell. Cells are counted from 0, and a point on an edge is in the upper one.
        By default it is the finest round size that leaves no cluster under 2% of the points.
    min_count : int, optional
        How many points make a cell dense. By default, half the mean count of the cells in use.

    Returns
    -------
    A run with `labels` (noise is -1), `cells` and `counts`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.grid_clusters([0.1, 0.2, 1.5, 1.6, 5.1, 5.2, 9], cell=1, min_count=2).labels
    array([ 0,  0,  0,  0,  1,  1, -1])
    """
    cells, cell_of = occupied_cells(data.points, cell)
    counts = note("counts", np.bincount(cell_of))
    dense = note("dense", counts >= min_count)
    groups = note("groups", touching_groups(cells, dense))
    labels = labelled(groups[cell_of], inside=dense[cell_of])
    return {"labels": labels, "cells": cells, "counts": counts, "cell_of": cell_of}


def occupied_cells(points: Floats, side: float) -> tuple[Floats, Ints]:
    """The cells that hold a point, each as its position in the grid; and each point's cell."""
    onto_edge = ties.slack(side, ties.blur(points) + np.spacing(abs(points)))
    return np.unique(np.floor((points + onto_edge) / side), axis=0, return_inverse=True)


def touching_groups(cells: Floats, dense: Flags) -> Ints:
    """A number for each cell, which dense cells share when a chain of dense cells joins them."""
    rows = np.flatnonzero(dense)
    within_limit("Grid clustering", len(rows) * 3 ** cells.shape[1], 50_000_000, "pairs of cells")
    a, b = rows[KDTree(cells[rows]).query_pairs(1, np.inf, output_type="ndarray").T]
    touching = coo_array((np.ones(len(a)), (a, b)), (len(cells), len(cells)))
    return connected_components(touching, directed=False)[1]


@grid_clusters.settings
def _settings(data: Dataset, cell: float | None = None, min_count: int | None = None) -> Values:
    count, columns = data.numbers().shape
    within_limit("Grid clustering", columns, MAX_COLUMNS, "columns")
    if cell is not None:
        return _filled_in(data, positive("cell", cell), min_count)
    # In too fine a grid, chance alone breaks specks off the edge of a cluster.
    widest = np.ptp(data.points, axis=0).max()
    side = round_step(widest, int(np.clip(count ** (1 / columns) / 1.2, 2, 50)))
    while True:
        labels = grid_clusters.quietly(_filled_in(data, side, None))["labels"]
        coarser = round_step(2.5 * side, 1)
        if np.bincount(labels + 1)[1:].min() >= SPECK * count or coarser > widest / 6:
            return _filled_in(data, side, min_count)
        side = coarser


def _filled_in(data: Dataset, side: float, min_count: int | None) -> Values:
    if min_count is None:
        min_count = max(1, round(len(data) / len(occupied_cells(data.points, side)[0]) / 2))
    return {"data": data, "cell": side, "min_count": whole("min_count", min_count, 1)}
