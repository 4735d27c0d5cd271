"""A statistical detector: distance from the mean, in deviations of the data's own shape."""

import numpy as np

from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method


@method(title="Mahalanobis outliers")
def mahalanobis_outliers(data: Dataset, note: Note) -> Values:
    """Score each point by its Mahalanobis distance, under the sample mean and covariance.

    A direction in which the data does not vary is left out.

    Parameters
    ----------
    data : anything that load() takes

    Returns
    -------
    A run with `scores`, `ranks` and `ranking`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.mahalanobis_outliers([1, 3, 5]).scores.round(4)
    array([1., 0., 1.])
    """
    note("mean", data.numbers().mean(axis=0))
    # The SVD turns the offsets from the mean into uncorrelated directions, as S^-1 does. Scaling
    # first changes no score, and keeps a column in large units from hiding the others.
    along, spreads, _ = np.linalg.svd(data.scaled().points, full_matrices=False)
    varying = spreads > 1e-8 * spreads.max()
    deviations = note("deviations", along[:, varying] * (len(data) - 1) ** 0.5)
    scores = note("score", np.linalg.norm(deviations, axis=1))
    return {"scores": scores}
