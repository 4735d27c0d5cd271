"""choose_k(): k-means for each k, and what each criterion makes of the results."""

import numpy as np
from scipy.special import logsumexp

from ...core import ties
from ...core.arrays import Floats, Ints
from ...core.checks import InputError, seeded, whole, within_limit
from ...core.dataset import Dataset
from ...core.metrics import SQUARED
from ...core.note import Note
from ...core.run import Run, Values
from ..bend import find_bend
from ..clustering.kmeans import kmeans
from ..method import method
from .dunn import dunn
from .inputs import progress
from .prototypes import calinski_harabasz, i_index, xie_beni
from .silhouette import silhouette

MAX_POINTS, FOLDS = 20_000, 5
INDICES = (silhouette, calinski_harabasz, dunn, i_index, xie_beni)
LOWEST_WINS = ("xie_beni", "bic")


@method(title="Choosing k")
def choose_k(data: Dataset, k_max: int, seed: int, note: Note) -> Values:
    """Run k-means for each k up to k_max (by default 10), and see which each criterion picks.

    The result has `curves`, which maps each criterion to its value at each of `ks`; `picks`, which
    maps it to its k; and the `runs`.

    >>> import clustutor as ct
    >>> ct.choose_k("blobs").picks["silhouette"]
    3
    """
    n, columns = data.points.shape
    folds = np.array_split(seeded(seed).permutation(n), min(FOLDS, n))
    names = ["elbow", *(index.name for index in INDICES), "cross_validation", "bic"]
    curves = {name: np.full(k_max, np.nan) for name in names}
    runs, standard_errors = {}, np.zeros(k_max)
    for k in progress(range(1, k_max + 1), "Values of k"):
        runs[k] = run = kmeans(data, k, seed=seed)
        curves["elbow"][k - 1] = run.sse
        if k > 1:
            for index in INDICES:
                curves[index.name][k - 1] = index(run).value
        parameters = note("parameters", k * columns + k, at=k)  # centres, k - 1 weights, a variance
        likelihood = note("ln L", log_densities(run, data.points).sum(), at=k)
        curves["bic"][k - 1] = parameters * np.log(n) - 2 * likelihood
        held = held_out(data, folds, k, seed)
        curves["cross_validation"][k - 1], standard_errors[k - 1] = held.mean(), held.std() / n**0.5

    picks = {"elbow": note("bend", find_bend(curves["elbow"], 0, note)).at + 1}
    for name in names[1:]:
        costs = np.nan_to_num(curves[name] if name in LOWEST_WINS else -curves[name], nan=np.inf)
        margin = standard_errors[costs.argmin()] if name == "cross_validation" else 0
        picks[name] = int(note.least(costs, ties.rule(np.nan_to_num(margin)))) + 1
    picks["rule_of_thumb"] = int(np.clip(round((n / 2) ** 0.5), 2, n - 1))
    return {"ks": np.arange(1, k_max + 1), "curves": curves, "picks": picks, "runs": runs}


def log_densities(run: Run, points: Floats) -> Floats:
    """The log-density of some points, under round Gaussians at the centres of a run."""
    count, columns = run.data.points.shape
    variance = run.sse / (columns * (count - run.k))
    weights = np.log(np.bincount(run.labels) / count)
    exponents = weights - SQUARED.between(points, run.centres) / (2 * variance)
    return logsumexp(exponents, axis=1) - columns / 2 * np.log(2 * np.pi * variance)


def held_out(data: Dataset, folds: list[Ints], k: int, seed: int) -> Floats:
    """Each point's log-density under a clustering of the other folds; NaN if k is too many."""
    densities = []
    for fold in folds:
        rest = Dataset(np.delete(data.points, fold, axis=0), data.columns)
        if rest.distances().distinct <= k:
            return np.full(len(data), np.nan)
        densities.append(log_densities(kmeans(rest, k, seed=seed, restarts=3), data.points[fold]))
    return np.concatenate(densities)


@choose_k.settings
def _settings(data: Dataset, k_max: int | None = None, seed: int = 0) -> Values:
    within_limit("choose_k", len(data.numbers()), MAX_POINTS)
    distinct = data.distances().distinct
    if distinct < 4:
        raise InputError(f"choose_k needs at least 4 distinct points, and there are {distinct}.")
    usual = min(10, distinct - 1)
    return {"k_max": whole("k_max", usual if k_max is None else k_max, 3, min(distinct - 1, 50))}
