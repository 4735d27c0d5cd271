"""Tukey's fences: an outlier lies well outside the box of a box plot, in some column."""

import numpy as np

from ...core import ties
from ...core.arrays import Floats, divide
from ...core.checks import one_of, positive
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method


@method(title="Box-plot outliers")
def boxplot_outliers(data: Dataset, whisker: float, quartiles: str, note: Note) -> Values:
    """Find the points that lie beyond a fence in any column. One on a fence is inside.

    Parameters
    ----------
    data : anything that load() takes
    whisker : float, default 1.5
        How many interquartile ranges the fences stand from the quartiles.
    quartiles : "linear", "halves" or "hinges", default "linear"
        Books differ. "linear" interpolates, as NumPy, pandas and matplotlib do. The other two take
        the median of each half; with an odd count, "hinges" has the middle value in both halves,
        and "halves" in neither.

    Returns
    -------
    A run with `outliers`, `fences` (a row of lower ones, and a row of upper), and `scores`: how
    far a point is beyond a fence, in interquartile ranges, or in whole ranges where those are 0.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.boxplot_outliers([1, 2, 3, 4, 20])
    >>> run.fences.ravel(), run.outliers
    (array([-1.,  7.]), ('X5',))
    """
    points = data.points
    q1, q3 = note("quartiles", quartiles_of(points, quartiles))
    iqr = note("IQR", q3 - q1)
    lower, upper = fences = note("fences", np.array([q1 - whisker * iqr, q3 + whisker * iqr]))
    beyond = np.maximum(lower - points, points - upper)
    beyond[beyond <= ties.slack(iqr, (2 + 2 * whisker) * ties.blur(points).max(axis=0))] = 0
    unit = note("unit", np.where(iqr > 0, iqr, np.ptp(points, axis=0)))
    scores = note("score", note("beyond", divide(beyond, unit, otherwise=0)).max(axis=1))
    return {"scores": scores, "fences": fences, "outliers": data.named(np.flatnonzero(scores))}


def quartiles_of(points: Floats, how: str) -> Floats:
    if how == "linear":
        return np.quantile(points, [0.25, 0.75], axis=0)
    rising = np.sort(points, axis=0)
    half = (len(points) + 1) // 2 if how == "hinges" else max(len(points) // 2, 1)
    return np.median([rising[:half], rising[-half:]], axis=1)


@boxplot_outliers.settings
def _settings(data: Dataset, whisker: float = 1.5, quartiles: str = "linear") -> Values:
    data.require_numbers()
    return {
        "whisker": positive("whisker", whisker),
        "quartiles": one_of("kind of quartile", quartiles, ("linear", "halves", "hinges")),
    }
