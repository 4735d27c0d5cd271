"""The Dunn index: the smallest gap between clusters, over the largest diameter."""

import numpy as np

from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .inputs import Clusters, pairwise, undefined


@method(title="Dunn index", loads=False)
def dunn(data: Dataset, clusters: Clusters, metric: Metric, note: Note) -> Values:
    """The smallest gap between clusters over the largest diameter (equation 10-27).

    Takes data and labels, or a run; and metric=. The measure has `value` and `explain()`.

    >>> from clustutor import measures
    >>> measures.dunn([0, 2, 7, 8], [0, 0, 1, 1]).value
    2.5
    """
    distances = note("distances", data.distances(metric))
    to_clusters = distances.by_cluster(clusters.labels)
    gap = note("gap", np.nanmin(note("to others", to_clusters.least_to_others)))
    diameter = note("diameter", np.nanmax(note("to own", to_clusters.greatest_to_own)))
    if diameter <= distances.blur_at(0):
        raise undefined("The Dunn index", "every cluster is a single place")
    return {"value": note("value", gap / diameter)}


dunn.settings(pairwise)
