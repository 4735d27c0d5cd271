"""The further metrics, and data that is known only by its similarities."""

from math import pi

import numpy as np
import pytest
from pytest import approx
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics.pairwise import haversine_distances

import clustutor as ct

RANDOM = np.random.default_rng(0)
REAL, BITS = RANDOM.normal(size=(400, 4)), RANDOM.integers(0, 2, (60, 12))
PLACES = RANDOM.uniform((-89, -180), (89, 180), (400, 2))
CASES = {
    "jaccard": (BITS, "jaccard", cdist(BITS, BITS, "jaccard")),
    "hamming": (BITS, "hamming", cdist(BITS, BITS, "hamming") * 12),
    "correlation": (REAL, "correlation", cdist(REAL, REAL, "correlation")),
    "haversine": (PLACES, "haversine", haversine_distances(PLACES * pi / 180) * 6371),
    "minkowski": (REAL, ct.minkowski(3), cdist(REAL, REAL, "minkowski", p=3)),
    "function": (
        REAL[:40],
        lambda a, b: abs(a - b).max(),
        cdist(REAL[:40], REAL[:40], "chebyshev"),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_against_scipy_and_scikit_learn(name):
    points, metric, right = CASES[name]
    run = ct.distance_outliers(points, 3, metric)
    assert run.k_distances == approx(np.sort(right)[:, 3], rel=1e-5) and "d(X1, " in run.explain(
        "X1"
    )
    eps = np.median(run.k_distances) * 1.001
    assert (ct.dbscan(points, eps, 4, metric).core == ((right <= eps).sum(axis=1) >= 4)).all()
    heights = linkage(right[np.triu_indices(len(right), 1)])[:, 2]
    assert ct.agglomerative(points, "single", metric).heights == approx(
        heights, rel=1e-5, abs=1e-12
    )


def test_a_method_that_cannot_take_a_metric_says_so():
    with pytest.raises(ct.InputError, match="euclidean"):
        ct.agglomerative(BITS, "ward", "jaccard")
    with pytest.raises(ct.InputError, match="no parameter 'metric'"):
        ct.birch(REAL, 2, metric="manhattan")
    with pytest.raises(ct.InputError, match="(?i)latitude"):
        ct.dbscan(REAL, 1, 3, "haversine")


# Tan's Table 8.13, for Exercise 16.
SIMILAR = [[1], [0.1, 1], [0.41, 0.64, 1], [0.55, 0.47, 0.44, 1], [0.35, 0.98, 0.85, 0.76, 1]]


def test_hierarchies_merge_the_most_similar_pair():
    data = ct.from_similarities(SIMILAR)
    assert ct.agglomerative(data).heights == approx([0.98, 0.85, 0.76, 0.55])
    complete = ct.agglomerative(data, "complete")
    assert complete.heights == approx([0.98, 0.64, 0.55, 0.1])
    assert list(complete.cut(height=0.6)) == [0, 1, 1, 2, 1]
    assert ct.check(complete, "0.98, 0.64, 0.55, 0.1")


def test_a_cut_at_a_height_keeps_the_merges_up_to_it():
    run = ct.agglomerative([0.1, 0.4, 1, 2])
    assert [len(set(run.cut(height=h))) for h in (0.29, 0.3, 0.6, 5)] == [4, 3, 2, 1]
    assert run.heights == approx(linkage(pdist([[0.1], [0.4], [1], [2]]))[:, 2])


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine", "correlation"])
def test_a_large_table_of_distances_to_centres(metric):
    points = np.random.default_rng(0).normal(size=(25_000, 3))
    assert np.allclose(
        ct.load(points).distances_to(points[:5], metric), cdist(points, points[:5], metric)
    )
