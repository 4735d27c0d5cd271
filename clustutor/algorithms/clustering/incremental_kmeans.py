"""Incremental k-means: the centres move after every point, so the order of the rows matters."""

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Flags, Floats
from ...core.checks import InputError, within_limit
from ...core.dataset import Dataset
from ...core.metrics import Metric
from ...core.note import Note
from ...core.run import Values
from ...reading.loading import load
from ..method import method
from .centres import errors_of, points_for
from .starts import Start

MAX_POINTS = 5_000
UNPLACED = -1


@method(title="Incremental k-means")
def incremental_kmeans(
    data: Dataset,
    start: Start,
    metric: Metric,
    centre_kind: str,
    mass: Floats,
    max_rounds: int,
    note: Note,
) -> Values:
    """What kmeans(incremental=True) runs. mass has the weight of each point."""
    points = points_for(data, centre_kind, metric)
    centres = note("start", start.centres).copy()
    labels = np.full(len(data), UNPLACED)
    for cluster, to_centre in enumerate(data.distances_to(centres, metric).T):
        founder = np.where(labels == UNPLACED, to_centre, np.inf).argmin()
        labels[founder], centres[cluster] = cluster, points[founder]
    note("founders", labels)
    note("moved", centres)

    for turn in range(1, max_rounds + 1):
        converged = True
        for row in range(len(data)):
            distances = note("distances", data.distances_to(centres, metric, [row]), at=(turn, row))
            old, new = labels[row], note.least(distances, data.tie_rule(metric, [row]))[0]
            if new != old and (old == UNPLACED or np.count_nonzero(labels == old) > 1):
                labels[row] = note("joins", new, at=(turn, row))
                for cluster in {old, new} - {UNPLACED}:
                    centres[cluster] = centre_of(points, labels == cluster, centre_kind, mass)
                note("moved", centres, at=(turn, row))
                converged = False
        note("centres", centres, at=turn)
        errors = note("errors", mass * errors_of(data, labels, centres, metric))
        cost = note("cost", float(errors.sum()), at=turn)
        if converged:
            break
    return {"labels": labels, "centres": centres, "cost": cost, "converged": converged}


def centre_of(points: Floats, members: Flags, kind: str, mass: Floats) -> Floats:
    own = points[members]
    if kind == "median":
        return np.median(own, axis=0)
    mean = own[0] + mass[members] @ (own - own[0]) / mass[members].sum()
    if kind == "mean":
        return mean
    length = np.linalg.norm(mean)
    return mean / length if length > 1e-12 else own[0]  # opposite directions cancel


def incremental_settings(data: Dataset, weights: ArrayLike | None, kind: str) -> Values:
    within_limit("Incremental k-means", len(data), MAX_POINTS)
    mass = np.ones(len(data)) if weights is None else load(weights).numbers().ravel()
    if len(mass) != len(data) or mass.min() <= 0:
        raise InputError(f"weights must be {len(data):,} positive numbers, one for each point.")
    if weights is not None and kind == "median":
        raise InputError(
            "Weights act on a mean, and these centres are medians. Pass centre='mean'."
        )
    return {"algorithm": incremental_kmeans, "mass": mass}
