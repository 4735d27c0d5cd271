"""Measures that compare the data with random points in the same box."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from ...core import ties
from ...core.arrays import Floats
from ...core.checks import InputError, seeded, whole
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Result, Run, Values
from ...reading.loading import load
from ..method import method
from .inputs import progress
from .silhouette import silhouette

PROBES = 1  # their own stream, or they would land on data that was made from the same seed


def uniform_like(points: Floats, count: int, random: RandomState) -> Floats:
    return random.uniform(points.min(axis=0), points.max(axis=0), (count, points.shape[1]))


@method(title="Hopkins statistic", loads=False)
def hopkins_ratio(w: Floats, u: Floats, note: Note) -> Values:
    """The Hopkins statistic from distances that are given: w from points, and u from probes.

    >>> from clustutor import measures
    >>> round(measures.hopkins_ratio(w=[1, 1], u=[5, 5]).value, 4)
    0.1667
    """
    sum_w, sum_u = note("sum of w", note("w", w).sum()), note("sum of u", note("u", u).sum())
    return {"value": note("value", sum_w / (sum_w + sum_u))}


@hopkins_ratio.settings
def _ratio_settings(w: ArrayLike, u: ArrayLike) -> Values:
    near, far = (load(each).numbers().ravel() for each in (w, u))
    if len(near) != len(far) or min(near.min(), far.min()) < 0 or not (near + far).any():
        raise InputError("w and u must be equally many distances, and not all 0.")
    return {"w": near, "u": far}


@method(title="Hopkins statistic")
def hopkins(data: Dataset, samples: int, seed: int, note: Note) -> Values:
    """Are there any clusters? Near 0 says yes, and 0.5 says that the data might be random.

    Takes the data, and optionally samples= (a tenth of the points, and at least 30) and seed=.
    Many tools report 1 minus this.

    >>> from clustutor import measures
    >>> measures.hopkins("blobs").value < 0.2
    True
    """
    random, tree = seeded(seed, PROBES), KDTree(data.points)
    # Drawn from the sorted points, so that the order of the rows does not matter.
    sampled = note("sampled", data.sorted_rows()[random.choice(len(data), samples, replace=False)])
    probes = note("probes", uniform_like(data.points, samples, random))
    w = tree.query(data.points[sampled], k=2)[0][:, 1]  # the nearest is the point itself
    u = tree.query(probes)[0]
    return hopkins_ratio.function(w, u, note)


@hopkins.settings
def _hopkins_settings(data: Dataset, samples: int | None = None, seed: int = 0) -> Values:
    if not np.ptp(data.numbers(), axis=0).any():
        raise InputError("The Hopkins statistic is undefined when all the points are at one place.")
    usual = min(len(data), max(30, len(data) // 10))
    return {"samples": whole("samples", usual if samples is None else samples, 1, len(data))}


@method(title="p-value", loads=False)
def significance(
    run: Run, measure: Callable[..., Result], trials: int, seed: int, note: Note
) -> Values:
    """The chance that the same method does as well on random points. `value` is that p-value.

    Takes a run, a measure (by default the silhouette), trials= (99) and seed=.

    >>> import clustutor as ct
    >>> ct.measures.significance(ct.kmeans("blobs", 3, restarts=1), trials=19).value
    0.05
    """
    observed, random = note("observed", measure(run.data, run)), seeded(seed, PROBES)
    values = []
    for _ in progress(range(trials), "Random data sets"):
        points = uniform_like(run.data.numbers(), len(run.data), random)
        again = run.rerun(data=Dataset(points, run.data.columns))
        try:
            values.append(measure(again.data, again).value)
        except InputError:  # one cluster, or all noise: no rival to the real result
            continue
    simulated = note("simulated", np.array(values))
    lead = simulated - observed.value if observed.higher_is_better else observed.value - simulated
    as_good = note("as good", int((lead >= -ties.slack(observed.value)).sum()))
    value = note("value", (as_good + 1) / (trials + 1))
    return {"value": value, "simulated": simulated, "data": run.data}


@significance.settings
def _significance_settings(
    run: Run, measure: Callable[..., Result] = silhouette, trials: int = 99, seed: int = 0
) -> Values:
    if not isinstance(run, Run):
        raise InputError("significance() repeats a method on random data, so it needs a run.")
    if not callable(measure):
        raise InputError("Give the measure itself, such as measures.silhouette, not its name.")
    return {"trials": whole("trials", trials, 1, 100_000)}
