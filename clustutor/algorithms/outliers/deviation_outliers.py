"""A deviation-based detector: an outlier is a point whose removal calms the data."""

import numpy as np

from ...core.checks import InputError
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method


@method(title="Deviation-based outliers")
def deviation_outliers(data: Dataset, note: Note) -> Values:
    """Score each point by the drop in variance, summed over the columns, when it is left out.

    Parameters
    ----------
    data : anything that load() takes

    Returns
    -------
    A run with `scores`, `ranks` and `ranking`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.deviation_outliers([0, 0, 3]).scores
    array([-0.25, -0.25,  2.  ])
    """
    n = len(data)
    mean = note("mean", data.points.mean(axis=0))
    squares = note("squares", ((data.points - mean) ** 2).sum(axis=1))
    variance = note("variance", float(squares.mean()))
    # A point takes a little more than its own square with it, because the mean moves too.
    left = np.maximum(squares.sum() - squares * n / (n - 1), 0)
    without = note("variance without", left / (n - 1))
    scores = note("score", variance - without)
    return {"scores": scores}


@deviation_outliers.settings
def _settings(data: Dataset) -> Values:
    if len(data.numbers()) < 2:
        raise InputError("Without its only point the data has no variance. Give at least two.")
    return {}
