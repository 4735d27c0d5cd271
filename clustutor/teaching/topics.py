"""The kinds of exercise. Each draws a problem at random, and names the mistakes it must expose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from .. import measures
from ..clustering.agglomerative import Agglomerative
from ..clustering.birch import BIRCH
from ..clustering.dbscan import DBSCAN
from ..clustering.diana import Diana
from ..clustering.fuzzy import FuzzyCMeans
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..clustering.kprototypes import KModes
from ..clustering.optics import OPTICS
from ..core.arrays import Array
from ..core.checks import listed
from ..core.dataset import Dataset
from ..outliers.density import DensityOutliers
from ..outliers.deviation import DeviationOutliers
from ..outliers.distance import DistanceOutliers
from ..outliers.ldof import LDOF
from ..outliers.lof import LOF
from ..outliers.pldof import PLDOF
from ..outliers.subspaces import SubspaceOutliers
from ..outliers.threshold import Threshold
from .about_clusters import clusters
from .about_points import KINDS

NUMBER, SETS = "a number, to two decimals", "sets, such as {X1 X2} {X3 X4}"


@dataclass(frozen=True)
class Problem:
    run: Any
    task: str
    answer: Any
    form: str  # how to type the answer
    exposes: tuple[str, ...]  # the mistakes that must give another answer
    fair: Any = True  # false for a draw that is degenerate or dull
    at: str | None = None
    given: dict[str, Any] | None = None  # rows to print under the coordinates
    what: str | None = None  # as check() takes it


def _points(random: RandomState, count: int, side: int, columns: int = 2) -> Array:
    """Different points with whole coordinates."""
    return np.column_stack(
        np.unravel_index(random.permutation(side**columns)[:count], [side] * columns)
    )


def _score(method: Any, exposes: tuple[str, ...], random: RandomState) -> Problem:
    run = method(_points(random, 6 if method in (DistanceOutliers, LDOF) else 5, 6), 2)
    row = int(run.near.sizes.argmax() if "dropped tie" in exposes else run.order()[0])
    name = run.data.name(row)
    task = f"With k = 2 and Euclidean distance, find {run.symbol}({name})."
    return Problem(
        run, task, float(run.scores[row]), NUMBER, exposes, run.near.sizes.max() <= 3, name
    )


def _threshold(random: RandomState) -> Problem:
    run = Threshold(DistanceOutliers(_points(random, 7, 30, 1), 1))
    task = "Score the points by OF1 with k = 1, and cut at the bend. Which are the outliers?"
    fair = 0 < run.count < 3 and len(run.bend.tied) == 1
    return Problem(run, task, run.outliers, "names, such as X1 X2", ("bend included",), fair)


def _dbscan(random: RandomState) -> Problem:
    run = DBSCAN(_points(random, 8, 6), 2, 4)
    task = "Run DBSCAN with Eps = 2 and MinPts = 4. Give the clusters, and leave out the noise."
    exposes = ("MinPts without the point", "< for <=", "expanded from a border", "border as noise")
    return Problem(
        run,
        task,
        clusters(run, run.labels),
        SETS,
        exposes,
        len(run.seeds) and run.noise,
        what="labels",
    )


def _kmeans(random: RandomState) -> Problem:
    run = KMeans(_points(random, 6, 9), 2, ["X1", "X2"])
    task = "Run k-means with k = 2, from X1 and X2, until it settles. Give the two centres."
    untied = all(run.tying(run.distances(c), slice(None)).sum() == 6 for c in run.trail)
    fair = run.rounds == 3 and untied and np.bincount(run.labels).min() > 1
    return Problem(
        run,
        task,
        run.centres.tolist(),
        "centres, such as (1, 2.5) (4, 3.33)",
        ("stopped early",),
        fair,
    )


def _kmedoids(random: RandomState) -> Problem:
    run = KMedoids(_points(random, 5, 9), 2, ["X1", "X2"], "manhattan")
    task = "Run PAM with k = 2 and Manhattan distance, from X1 and X2. What is the final cost?"
    fair = len(run.stages) == 2 and run.rerun(init=None).cost == run.cost
    return Problem(run, task, run.cost, "a number", ("Euclidean distance",), fair)


def _agglomerative(random: RandomState) -> Problem:
    linkages = ["single", "complete", "average"]
    run = Agglomerative(_points(random, 5, 9), linkages.pop(random.randint(3)), "manhattan")
    task = f"Cluster with {run.linkage} linkage and Manhattan distance. Give the four heights."
    untied = all(
        (np.tril(run.window(t)[1] <= p + 1e-9, -1)).sum() == 1 for t, p in enumerate(run.heights)
    )
    exposes = tuple(f"{name} linkage" for name in linkages)
    return Problem(
        run, task, run.heights.tolist(), "heights, such as 1, 2, 3.5, 7", exposes, untied
    )


def _diana(random: RandomState) -> Problem:
    run = Diana(_points(random, 5, 9), "manhattan", 2)
    task = "With Manhattan distance, which two clusters does DIANA's first split give?"
    fair = np.bincount(run.labels).min() > 1 and "A tie" not in str(run.steps[1])
    return Problem(run, task, clusters(run, run.labels), SETS, (), fair)


def _internal(measure: Any, exposes: tuple[str, ...], random: RandomState) -> Problem:
    run, labels = (
        measure(np.sort(_points(random, 6, 16, 1), axis=0), [0, 0, 0, 1, 1, 1]),
        [0, 0, 0, 1, 1, 1],
    )
    at = f"X{random.randint(1, 7)}" if measure is measures.Silhouette else None
    task = (
        f"Find the silhouette of {at}."
        if at
        else f"Find the {run.title}{' index' * ('index' not in run.title)}."
    )
    answer = float(run.scores[run.data.row(at)]) if at else run.value
    return Problem(run, task, answer, NUMBER, exposes, abs(answer) > 0.1, at, {"cluster": labels})


def _external(measure: Any, exposes: tuple[str, ...], random: RandomState) -> Problem:
    labels = random.permutation([0, 0, 0, 1, 1, 1, 1, random.randint(2), -1])
    classes = random.permutation(list("aaaabbbb") + [random.choice(list("abc"))])
    run = measure(labels, classes)
    task = (
        f"Find the {run.title if 'Rand' in run.title else run.title.lower()}. Cluster -1 is noise."
    )
    return Problem(
        run,
        task,
        run.value,
        NUMBER,
        exposes,
        0 < run.value < 1,
        None,
        {"cluster": labels, "class": classes},
    )


def _hopkins(random: RandomState) -> Problem:
    w, u = random.randint(1, 10, (2, 3)).tolist()
    task = (
        f"Three sampled points are {listed(w)} from their nearest neighbours. Three random probes "
        f"are {listed(u)} from their nearest points. Find the Hopkins statistic."
    )
    run = measures.HopkinsRatio(w, u)
    return Problem(run, task, run.value, NUMBER, ("Hopkins' direction",))


def _pldof(random: RandomState) -> Problem:
    run = PLDOF(_points(random, 7, 16, 1), 2, 1, 1, 3)
    task = "Run PLDOF with Eps = 1, MinPts = 3 and k = 2. Which point is the top outlier?"
    fair = 2 <= len(run.candidates) <= 4 and np.count_nonzero(run.ranks == 1) == 1
    return Problem(
        run,
        task,
        run.outliers,
        "a name, such as X1",
        ("MinPts without the point",),
        fair and run.ldof.near.sizes.max() == 2,
    )


def _subspaces(random: RandomState) -> Problem:
    run = SubspaceOutliers(_points(random, 6, 9), 1, 0, "chebyshev")
    name, sought = f"X{random.randint(1, 7)}", KINDS[random.randint(3)]
    task = (
        "A point is an outlier in some columns if no other point is within 1 of it in all of them. "
        f"In x and y together, what kind of outlier is {name}?"
    )
    kind = run.kinds.get((name, run.data.columns))
    return Problem(run, task, kind, "trivial, weak, strong or normal", (), kind == sought, name)


def _deviation(random: RandomState) -> Problem:
    run = DeviationOutliers(_points(random, 5, 21, 1))
    row = run.order()[0]
    task = (
        "The variance is the mean squared distance to the mean. "
        f"By how much does it drop when {run.data.name(row)} is left out?"
    )
    exposes, fair = ("variance without", "mean not moved"), not run.mean[0] % 1
    return Problem(run, task, float(run.scores[row]), NUMBER, exposes, fair, run.data.name(row))


def _kmodes(random: RandomState) -> Problem:
    menu = {"drink": ["tea", "milk"], "food": ["egg", "bun", "rice"], "time": ["early", "late"]}
    menu["seat"] = ["in", "out"]
    text = {column: random.choice(values, 6) for column, values in menu.items()}
    data = Dataset(np.empty((6, 0)), (), text=text)
    run = KModes(data, 2, ["X1", "X2"])
    task = "Run k-modes with k = 2, from X1 and X2, until it settles. Give the two clusters."
    untied = all(run.tying(run.distances(c), slice(None)).sum() == 6 for c in run.trail)
    odd = all((np.bincount(run.assign(centres)) == 3).all() for centres in run.trail)
    clear = all(
        (run.points[run.labels == c] == run.trail[-1][c]).sum(axis=0).min() > 1 for c in (0, 1)
    )
    return Problem(
        run, task, clusters(run, run.labels), SETS, (), untied and odd and clear and run.rounds > 1
    )


def _birch(random: RandomState) -> Problem:
    run = BIRCH(_points(random, 6, 20, 1), 1, 1.5, 6)
    task = (
        "BIRCH reads these points in order, with a threshold of 1.5 on the radius, and its one "
        "node never splits. Which points share each leaf entry?"
    )
    run = run.rerun(k=len(run.features))
    # A tie, between entries or with the threshold, would go the other way under some small shake.
    shaken = (
        run.rerun(data=run.data.points + shake, k=1)
        for shake in 1e-4 * np.r_[np.eye(6), -np.eye(6)][:, :, None]
    )
    fair = (
        run.k == 3
        and np.bincount(run.labels).max() > 2
        and all((each.entries == run.entries).all() for each in shaken)
    )
    return Problem(run, task, clusters(run, run.labels), SETS, (), fair)


def _optics(random: RandomState) -> Problem:
    run = OPTICS(_points(random, 6, 25, 1), 3)
    row = run.ordering[random.randint(2, 5)]
    name = run.data.name(row)
    task = (
        "Run OPTICS with MinPts = 3. Start at X1, and on a tie take the earlier point. "
        f"What is the reachability of {name}?"
    )
    exposes = ("plain distance", "own core distance", "MinPts without the point")
    return Problem(run, task, float(run.reachability[row]), "a number", exposes, True, name)


def _fuzzy(random: RandomState) -> Problem:
    run = FuzzyCMeans(_points(random, 4, 7), 3, init=["X1", "X2", "X3"], max_rounds=1)
    task = "The centres are at X1, X2 and X3, and m = 2. Find the largest membership of X4."
    return Problem(run, task, float(run.memberships[3].max()), NUMBER, ("power of m",), True, "X4")


USUAL = ("own neighbour", "squared distance", "Manhattan distance", "k too large", "sum for mean")
NOISE = ("noise as a cluster", "n for the clustered count")
TOPICS: dict[str, Callable[[RandomState], Problem]] = {
    "distance_outliers": partial(
        _score, DistanceOutliers, ("dropped tie", "k-distance", "k too small", *USUAL[:3], USUAL[4])
    ),
    "threshold": _threshold,
    "density_outliers": partial(
        _score,
        DensityOutliers,
        ("upside down", "misprint 10-30", "LOF for OF2", "OF1 for a ratio", *USUAL),
    ),
    "dbscan": _dbscan,
    "kmeans": _kmeans,
    "kmedoids": _kmedoids,
    "agglomerative": _agglomerative,
    "diana": _diana,
    "silhouette": partial(_internal, measures.Silhouette, ("own companion", "squared distance")),
    "dunn": partial(_internal, measures.Dunn, ("index upside down", "squared distance")),
    "calinski_harabasz": partial(_internal, measures.CalinskiHarabasz, ("degrees of freedom",)),
    "entropy": partial(_external, measures.Entropy, ("natural log", *NOISE)),
    "purity": partial(_external, measures.Purity, ("purity for error", *NOISE)),
    "rand": partial(_external, measures.Rand, ("Jaccard for Rand", NOISE[0])),
    "hopkins": _hopkins,
    "lof": partial(_score, LOF, ("own k-distance", "OF2 for LOF", "upside down", *USUAL)),
    "ldof": partial(_score, LDOF, ("upside down", "OF1 for a ratio", *USUAL)),
    "pldof": _pldof,
    "subspace_outliers": _subspaces,
    "deviation_outliers": _deviation,
    "kmodes": _kmodes,
    "birch": _birch,
    "optics": _optics,
    "fuzzy_cmeans": _fuzzy,
}
