"""Each method beside its peer, in one run, with a check that their answers agree.

    python benchmarks/speed.py [--all] [name ...]

A ratio above 1 means that clustutor is faster. Every call starts from a bare array, and each peer
is timed with one thread and with all, and given the better. --all adds 100,000 points in 8 and 30
columns, which takes hours.
"""

import sys
import time
import warnings
from itertools import product
from statistics import geometric_mean

import dbscan as compiled
import fastcluster
import numpy as np
from pyod.models.knn import KNN
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, metrics, mixture
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from threadpoolctl import ThreadpoolController

import clustutor as ct

K, MIN_PTS, CLUSTERS = 20, 5, 8
KINDS = ("clustered", "uniform", "ties")
POOLS = ThreadpoolController()


def data(kind, n, columns):
    random = np.random.default_rng([n, columns])
    if kind == "clustered":
        return random.uniform(-10, 10, (CLUSTERS, columns))[
            np.arange(n) % CLUSTERS
        ] + random.normal(size=(n, columns))
    if kind == "uniform":
        return random.random((n, columns))
    return random.integers(0, max(3, round((4 * n) ** (1 / columns))), (n, columns)) * 1.0


def timed(work):
    """The result, and the best time of as many calls as fit in a moment."""
    times = []
    while sum(times) < 0.1 and len(times) < 7:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, min(times)


def at_its_best(peer):
    with POOLS.limit(limits=1):
        result, alone = timed(lambda: peer(1))
    return result, min(alone, timed(lambda: peer(-1))[1])


def eps_for(x):
    """An Eps at which most points are core, and which no distance equals."""
    return 1.001 * np.quantile(
        NearestNeighbors().fit(x).kneighbors(x[:200], MIN_PTS)[0][:, -1], 0.8
    )


def lof(x, jobs, k=K):
    return -LocalOutlierFactor(k, n_jobs=jobs).fit(x).negative_outlier_factor_


def neighbours(x, jobs, k=K):
    return NearestNeighbors(n_neighbors=k, n_jobs=jobs).fit(x).kneighbors()


def of2(x, jobs):
    distances, others = neighbours(x, jobs)
    return (1 / distances.mean(axis=1))[others].mean(axis=1) * distances.mean(axis=1)


def noise(x, eps, jobs):
    return cluster.DBSCAN(eps, min_samples=MIN_PTS, n_jobs=jobs).fit_predict(x) < 0


def labels(x):
    return np.arange(len(x)) % CLUSTERS


def start(x):
    return np.array(list({row.tobytes(): row for row in x[:100]}.values())[:CLUSTERS])


def tree(name, peer):
    return (
        5_000,
        lambda x, _: ct.agglomerative(x, name).heights,
        lambda x, _, __: peer(x, name)[:, 2],
    )


def their_mixture(x):
    round_width = metrics.pairwise_distances_argmin_min(x, start(x))[1] ** 2
    first = {"means_init": start(x), "weights_init": np.full(CLUSTERS, 1 / CLUSTERS)}
    first["precisions_init"] = np.array(
        [np.eye(x.shape[1]) * x.shape[1] / round_width.mean()] * CLUSTERS
    )
    return (
        mixture.GaussianMixture(CLUSTERS, max_iter=5, tol=0, init_params="random", **first)
        .fit(x)
        .weights_
    )


# name: the most points, then ours and the peer's as functions of (points, Eps[, jobs])
RACES = {
    "DBSCAN / scikit-learn": (100_000, lambda x, eps: ct.dbscan(x, eps, MIN_PTS).labels < 0, noise),
    "OF1 / PyOD KNN": (
        100_000,
        lambda x, _: ct.distance_outliers(x, K).scores,
        lambda x, _, jobs: KNN(n_neighbors=K, method="mean", n_jobs=jobs).fit(x).decision_scores_,
    ),
    "OF2 / scikit-learn": (
        100_000,
        lambda x, _: ct.density_outliers(x, K).scores,
        lambda x, _, jobs: of2(x, jobs),
    ),
    "LOF / scikit-learn": (
        100_000,
        lambda x, _: ct.lof(x, K).scores,
        lambda x, _, jobs: lof(x, jobs),
    ),
    "silhouette / scikit-learn": (
        5_000,
        lambda x, _: ct.measures.silhouette(x, labels(x)).value,
        lambda x, _, __: metrics.silhouette_score(x, labels(x)),
    ),
    "k-means / scikit-learn": (
        100_000,
        lambda x, _: ct.kmeans(x, CLUSTERS, start(x)).sse,
        lambda x, _, __: cluster.KMeans(CLUSTERS, init=start(x), tol=0).fit(x).inertia_,
    ),
    **{
        f"{name} link / SciPy": tree(name, linkage)
        for name in ("single", "complete", "average", "weighted", "centroid", "ward")
    },
    "OPTICS / scikit-learn": (
        3_000,
        # Reachabilities tie often, and scikit-learn orders those by its rounding error.
        lambda x, _: ct.optics(x, MIN_PTS).core_distances,
        lambda x, _, __: cluster.OPTICS(min_samples=MIN_PTS).fit(x).core_distances_,
    ),
    "mixture / scikit-learn": (
        5_000,
        lambda x, _: ct.gaussian_mixture(x, CLUSTERS, start(x), max_rounds=5).weights,
        lambda x, _, __: their_mixture(x),
    ),
    "Calinski-Harabasz / scikit-learn": (
        100_000,
        lambda x, _: ct.measures.calinski_harabasz(x, labels(x)).value,
        lambda x, _, __: metrics.calinski_harabasz_score(x, labels(x)),
    ),
    # These two differ from their peers in convention, so only the number of clusters must agree.
    "bisecting k-means / scikit-learn": (
        5_000,
        lambda x, _: ct.bisecting_kmeans(x, CLUSTERS).labels.max(),
        lambda x, _, __: (
            cluster.BisectingKMeans(CLUSTERS, n_init=5, random_state=0).fit(x).labels_.max()
        ),
    ),
    "BIRCH / scikit-learn": (
        3_000,
        lambda x, eps: ct.birch(x, CLUSTERS, eps / 2, 50).labels.max(),
        lambda x, eps, _: (
            cluster.Birch(threshold=eps / 2, n_clusters=CLUSTERS).fit(x).labels_.max()
        ),
    ),
    "DBSCAN / compiled dbscan": (
        100_000,
        lambda x, eps: ct.dbscan(x, eps, MIN_PTS).labels < 0,
        lambda x, eps, _: compiled.DBSCAN(x, eps, MIN_PTS)[0] < 0,
    ),
    "ward link / fastcluster": tree("ward", fastcluster.linkage),
}


def race(name, n, columns, kind):
    _, ours, peer = RACES[name]
    x = data(kind, n, columns)
    eps = eps_for(x)
    mine, our_time = timed(lambda: ours(x, eps))
    threaded = "jobs" in peer.__code__.co_varnames or name.startswith(
        ("k-means", "bisecting", "silhouette", "mixture")
    )
    theirs, their_time = (
        at_its_best(lambda jobs: peer(x, eps, jobs)) if threaded else timed(lambda: peer(x, eps, 1))
    )
    # On ties the peers drop neighbours, or choose otherwise, so only DBSCAN's noise must agree.
    if kind != "ties" or name.startswith(("DBSCAN", "silhouette")):
        assert np.allclose(mine, theirs, atol=1e-3 * name.startswith("mixture") + 1e-8), (
            name,
            n,
            columns,
            kind,
        )
    return their_time / our_time


def brief(ratio):
    return f"{ratio:.{1 if ratio >= 0.1 else 2}f}"


def table(names, everything):
    print("| Method / peer | Points | 2 columns | 8 columns | 30 columns | Geometric mean |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, size in product(names, (300, 5_000, 100_000)):
        n = min(size, RACES[name][0])
        if n < size > 5_000:
            continue
        # In 8 columns the compiled dbscan's core points are not those of the definition.
        wide = (2, 8, 30) if (everything or n < 100_000) and "compiled" not in name else (2,)
        ratios = {c: [race(name, n, c, kind) for kind in KINDS] for c in wide}
        cells = [" / ".join(map(brief, ratios.get(c, []))) or "-" for c in (2, 8, 30)]
        mean = geometric_mean(r for each in ratios.values() for r in each)
        print(f"| {name} | {n:,} | {' | '.join(cells)} | {brief(mean)} |", flush=True)


def sweeps():
    x = data("clustered", 20_000, 2)
    values = eps_for(x) * np.linspace(0.5, 2.4, 20)

    def sweep(first, name, settings):
        return [first.rerun(**{name: value}) for value in settings][-1]

    print(
        "\n| Sweep of 20 values, 20,000 points | clustutor (ms) | Refitting (ms) | Ratio "
        "|\n|---|--:|--:|--:|"
    )
    for name, ours, peer in [
        (
            "OF1, k",
            lambda: sweep(ct.distance_outliers(x, 1), "k", range(2, 21)),
            lambda jobs: [neighbours(x, jobs, k)[0].mean(axis=1) for k in range(1, 21)],
        ),
        (
            "LOF, k",
            lambda: sweep(ct.lof(x, 1), "k", range(2, 21)),
            lambda jobs: [lof(x, jobs, k) for k in range(1, 21)],
        ),
        (
            "DBSCAN, Eps",
            lambda: sweep(ct.dbscan(x, values[0], MIN_PTS), "eps", values[1:]),
            lambda jobs: [noise(x, eps, jobs) for eps in values],
        ),
    ]:
        mine, theirs = timed(ours)[1], at_its_best(peer)[1]
        print(
            f"| {name} | {mine * 1000:.0f} | {theirs * 1000:.0f} | {theirs / mine:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers warn of duplicates, and of stopping at 5 rounds
    words = [word for word in sys.argv[1:] if word != "--all"]
    table(
        [name for name in RACES if any(word in name for word in words or [""])], "--all" in sys.argv
    )
    if not words or "sweep" in words:
        sweeps()
