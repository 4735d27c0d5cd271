"""One way to call each method, for the tests that every method must pass."""

import numpy as np
from scipy.spatial.distance import cdist

import clustutor as ct

AWKWARD = ["<b>", "a_1 & 50%", "$x$", "=1+1", "$\\bad{", "{#}", "_x"]
FIVE = ct.from_distances([[2], [6, 5], [10, 9, 4], [9, 8, 5, 3]], "abcde")
FROM_DISTANCES = {
    "distance_outliers": lambda data: ct.distance_outliers(data, 2),
    "density_outliers": lambda data: ct.density_outliers(data, 2),
    "threshold": lambda data: ct.threshold(ct.distance_outliers(data, 2)),
    "dbscan": lambda data: ct.dbscan(data, 1.5, 3),
    "k_distance_plot": lambda data: ct.k_distance_plot(data, 3),
    "lof": lambda data: ct.lof(data, 2),
    "ldof": lambda data: ct.ldof(data, 2),
    "pldof": lambda data: ct.pldof(data, 2, 2, 1.2, 3),
    "pmldof": lambda data: ct.pmldof(data, 2, 2),
    "indegree_outliers": lambda data: ct.indegree_outliers(data, 2),
    "optics": lambda data: ct.optics(data, 3),
    "rock": lambda data: ct.rock(data, 2),
    "kmedoids": lambda data: ct.kmedoids(data, 2),
    "single": lambda data: ct.agglomerative(data),
    "complete": lambda data: ct.agglomerative(data, "complete"),
    "average": lambda data: ct.agglomerative(data, "average"),
    "weighted": lambda data: ct.agglomerative(data, "weighted"),
    "centroid": lambda data: ct.agglomerative(data, "centroid"),
    "ward": lambda data: ct.agglomerative(data, "ward", k=2),
    "diana": lambda data: ct.diana(data),
}
FROM_POINTS = {
    "subspace_outliers": lambda data: ct.subspace_outliers(data, 1, 1),
    "mahalanobis_outliers": ct.mahalanobis_outliers,
    "cluster_outliers": lambda data: ct.cluster_outliers(data, 2),
    "depth_outliers": ct.depth_outliers,
    "boxplot_outliers": ct.boxplot_outliers,
    "deviation_outliers": ct.deviation_outliers,
    "novelty_outliers": lambda data: ct.novelty_outliers(data, ct.load(data).points[:3], 2),
    "kmodes": lambda data: ct.kmodes(data, 2),
    "kprototypes": lambda data: ct.kprototypes(data, 2),
    "cure": lambda data: ct.cure(data, 2),
    "gaussian_mixture": lambda data: ct.gaussian_mixture(data, 2),
    "fuzzy_cmeans": lambda data: ct.fuzzy_cmeans(data, 2),
    "rough_kmeans": lambda data: ct.rough_kmeans(data, 2),
    "birch": lambda data: ct.birch(data, 2, branching=2),
    "grid_clusters": ct.grid_clusters,
    "kmeans": lambda data: ct.kmeans(data, 3),
    "k-medians": lambda data: ct.kmeans(data, 2, "random", "manhattan"),
    "incremental": lambda data: ct.kmeans(data, 2, "farthest", incremental=True),
    "bisecting_kmeans": lambda data: ct.bisecting_kmeans(data, 3),
}
METHODS = FROM_DISTANCES | FROM_POINTS

INTERNAL = ["sse", "ssb", "tss", "cohesion", "separation", "silhouette", "calinski_harabasz",
            "dunn", "i_index", "xie_beni", "similarity_correlation"]  # fmt: skip
EXTERNAL = ["entropy", "purity", "error_rate", "precision", "recall", "f_measure", "rand",
            "jaccard", "class_correlation", "adjusted_rand", "nmi"]  # fmt: skip


def alternate(data, count):
    return np.arange(len(data)) % count


def internal(name, **settings):
    return lambda data: getattr(ct.measures, name)(data, alternate(data, 2), **settings)


def external(name):
    return lambda data: getattr(ct.measures, name)(alternate(data, 2), alternate(data, 3))


MEASURES = {
    **{name: internal(name) for name in INTERNAL},
    **{name: external(name) for name in EXTERNAL},
    "graph cohesion": internal("cohesion", based_on="graph"),
    "graph separation": internal("separation", based_on="graph"),
    "hopkins": ct.measures.hopkins,
    "cophenetic": lambda data: ct.measures.cophenetic_correlation(ct.agglomerative(data)),
    "hierarchical_f": lambda data: ct.measures.hierarchical_f(
        ct.agglomerative(data), alternate(data, 2)
    ),
    "significance": lambda data: ct.measures.significance(ct.kmeans(data, 2), trials=3),
    "choose_k": lambda data: ct.choose_k(data, 3),
}

_table = ct.load("table-10-10").points
DATA = {
    "table": "table-10-10",
    "one column": [0, 1, 2, 5, 8, 9, 10],
    "three columns": np.random.default_rng(0).normal(size=(9, 3)),
    "piles": [[0, 0]] * 4 + [[1, 0], [1, 0], [0, 2], [4, 4]],
    "distances": ct.from_distances(cdist(_table[3:], _table[3:])),
}
CASES = [(m, d) for m in METHODS for d in DATA if d != "distances" or m in FROM_DISTANCES]
