"""k-means: give each point to its nearest centre, move each centre to its points, and repeat."""

from numpy.typing import ArrayLike

from ...core.checks import InputError, one_of, whole, within_limit, yes_or_no
from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike, metric_of
from ...core.note import Note
from ...core.run import Values
from ..method import method
from ..settings import cluster_count
from .centres import centres_of, errors_of, has_empty, kind_of_centre, reseeded
from .incremental_kmeans import incremental_settings
from .starts import Init, Start, Starts


# _settings(), below, has the public parameters. It turns k, init, seed and restarts into a start.
@method(title="k-means")
def kmeans(
    data: Dataset,
    start: Start,
    metric: Metric,
    centre_kind: str,
    empty: str,
    max_rounds: int,
    note: Note,
) -> Values:
    """Split the data into k clusters, each gathered around a centre.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of clusters.
    init : default "k-means++"
        Where to start: "k-means++", "random", "farthest" or "hierarchical"; k point names; k
        centres; or a partition, as a label for each point or as k sets of names.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"
    seed : int, default 0
    empty : "farthest" or "largest-sse", default "farthest"
        An empty cluster is given the point farthest from its centre: of all the points, or of the
        cluster with the largest error.
    incremental : bool, default False
        Move the centres after every point, and not after every round.
    max_rounds : int, default 300
    restarts : int, optional
        How many starts to try. By default k-means++ is tried 8 times, or 3 above 2,000 points.
    centre : "mean", "median" or "direction", optional
        By default, the one that suits the metric: medians for Manhattan distance, and means of
        length 1 for cosine. "mean" may be used with any metric.
    weights : a number for each point, optional
        How much each point counts in a mean, for incremental updates.

    Returns
    -------
    A run with `labels`, `centres`, `rounds`, `sse`, and `cost`: the SSE under Euclidean distance,
    and otherwise the total distance.
    The repairs are `split()`, `add_centre()`, `disperse()` and `merge()`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.kmeans([0, 2, 3, 10], k=2, init=[0, 2], max_rounds=1)
    >>> run.labels, run.centres.ravel(), run.sse
    (array([0, 1, 1, 1]), array([0., 5.]), 38.0)
    """
    tie_rule = data.tie_rule(metric)  # distances that are equal on paper are equal here
    centres = note("start", start.centres)
    k = len(centres)
    for turn in range(1, max_rounds + 1):
        distances = note("distances", data.distances_to(centres, metric), at=turn)
        labels = note("assignment", note.least(distances, tie_rule), at=turn)  # nearest centre
        if has_empty(labels, k):  # move a far point into each empty cluster
            errors = errors_of(data, labels, centres, metric)
            labels = note("reseeded", reseeded(labels, k, errors, empty, note), at=turn)
        before = centres
        centres = note("centres", centres_of(data, labels, k, centre_kind, metric), at=turn)
        converged = note("converged", centres.tolist() == before.tolist(), at=turn)
        if converged:
            break
    errors = note("errors", errors_of(data, labels, centres, metric))  # squared, if Euclidean
    cost = note("cost", float(errors.sum()))
    return {"labels": labels, "centres": centres, "cost": cost, "converged": converged}


@kmeans.settings
def _settings(
    data: Dataset,
    k: int,
    init: Init = "k-means++",
    metric: MetricLike = "euclidean",
    seed: int = 0,
    empty: str = "farthest",
    incremental: bool = False,
    max_rounds: int = 300,
    restarts: int | None = None,
    centre: str | None = None,
    weights: ArrayLike | None = None,
) -> Values:
    data.require_numbers()
    metric = metric_of(metric)
    k = cluster_count(k, data, metric)
    within_limit("k-means", k * len(data), 30_000_000, "points times k")
    kind = kind_of_centre(centre, metric)
    arguments: Values = {
        "algorithm": kmeans,
        "data": data,
        "metric": metric,
        "centre_kind": kind,
        "empty": one_of("policy for an empty cluster", empty, ("farthest", "largest-sse")),
        "max_rounds": whole("max_rounds", max_rounds, 1),
    }
    if yes_or_no("incremental", incremental):
        arguments |= incremental_settings(data, weights, kind)
    elif weights is not None:
        raise InputError("Points have weights only in incremental k-means: pass incremental=True.")
    # Where there are several starts, this runs the algorithm from each, and keeps the best.
    start = Starts.among_points(data, k, metric, kind).best(init, seed, restarts, arguments)
    return arguments | {"k": k, "start": start}
