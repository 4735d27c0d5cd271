"""OPTICS: one walk through the data, from which DBSCAN's clusters can be read at any Eps."""

import numpy as np

from ...core.arrays import ALL, NOISE, Ints
from ...core.checks import positive, within_limit
from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Result, Values
from ..method import method
from ..settings import up_to_all_points
from .k_distance_plot import k_distance_plot

MAX_POINTS = 30_000


@method(title="OPTICS")
def optics(data: Dataset, min_pts: int, metric: Metric, note: Note) -> Values:
    """Order the points so that clusters show as valleys in their reachability.

    Parameters
    ----------
    data : anything that load() takes, or a table from from_distances()
    min_pts : int
        As for dbscan(). The point itself counts.
    eps : float, optional
        Where to cut, for `labels`. By default, the Eps that k_distance_plot() suggests.
    metric : str, minkowski(p) or a function of two rows, default "euclidean"

    Returns
    -------
    A run with `ordering` (the rows as visited), `reachability` (infinite for the first point),
    `core_distances`, `labels` and `cut(eps)`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.optics([0, 1, 2, 10, 11, 12], min_pts=2, eps=2)
    >>> run.reachability
    array([inf,  1.,  1.,  8.,  1.,  1.])
    >>> run.labels
    array([0, 0, 0, 1, 1, 1])
    """
    distances = note("distances", data.distances(metric))
    core_distances = note("core distance", distances.to_kth_nearest(min_pts - 1))
    reachability = np.full(len(data), np.inf)  # the cheapest offer that each point has had
    came_from = np.full(len(data), -1)  # which point made that offer
    waiting = np.ones(len(data), dtype=bool)

    ordering = [0]  # the walk starts at the first point
    for turn in range(2, len(data) + 1):
        point = ordering[-1]
        waiting[point] = False
        offers = np.maximum(core_distances[point], distances.between([point])[0])
        cheaper = waiting & (offers < reachability)
        reachability[cheaper] = offers[cheaper]
        came_from[cheaper] = point
        cheapest = note.least(np.where(waiting, reachability, np.inf), distances.tie_rule(point))
        ordering.append(note("visit", int(cheapest), at=turn))
    return {
        "ordering": np.array(ordering),
        "core_distances": core_distances,
        "came_from": note("came from", came_from),
        "reachability": note("reachability", reachability),
    }


def cut(run: Result, eps: float) -> Ints:
    """The valleys under a line at eps. A border point that is visited early comes out as noise."""
    reach = run.noted("distances").reach(eps, ALL)
    far, core = run.reachability > reach, run.core_distances <= reach
    labels = np.empty(len(far), dtype=int)
    labels[run.ordering] = (far & core)[run.ordering].cumsum() - 1
    return np.where(far & ~core, NOISE, labels)


@optics.settings
def _settings(
    data: Dataset, min_pts: int, eps: float | None = None, metric: MetricLike = "euclidean"
) -> Values:
    within_limit("OPTICS", len(data), MAX_POINTS)
    min_pts = up_to_all_points("min_pts", min_pts, data)
    if eps is None:
        eps = k_distance_plot(data, min_pts, metric).suggested_eps
    return {"min_pts": min_pts, "eps": positive("eps", eps)}
