"""check_code(), on right functions and on each with one bug put into its text."""

import inspect

import numpy as np
import pytest
import solutions
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import silhouette_score

import clustutor as ct

TOPICS = [
    "dbscan", "kmeans", "distance_outliers", "density_outliers", "lof", "ldof", "agglomerative",
    "silhouette",
]  # fmt: skip


def edited(topic, right, wrong):
    source, names = inspect.getsource(solutions), {}
    assert source.count(right) == 1
    exec(compile(source.replace(right, wrong), "learner", "exec"), names)
    return names[topic]


@pytest.mark.parametrize(
    ("topic", "function"),
    [
        *[(topic, getattr(solutions, topic)) for topic in TOPICS],
        ("dbscan", lambda p, eps, n: DBSCAN(eps, min_samples=n).fit_predict(p)),
        ("dbscan", lambda p, eps, n: solutions.dbscan(p[::-1], eps, n)[::-1]),
        ("kmeans", lambda p, c: solutions.kmeans(p, c[::-1])),
        ("kmeans", lambda p, c: KMeans(len(c), init=c, n_init=1, tol=0).fit_predict(p)),
        ("agglomerative", lambda p, how: linkage(p, how)[:, 2]),
        ("agglomerative", lambda p, how: solutions.agglomerative(p[::-1], how)),
        ("silhouette", silhouette_score),
    ],
)
def test_a_right_function_passes_on_either_side_of_a_tie(topic, function):
    verdict = ct.check_code(function, topic)
    assert verdict and verdict.example is None, verdict


BUGS = [
    ("dbscan", "row <= eps", "row < eps", "< for <="),
    ("dbscan", ">= min_pts", "> min_pts", "MinPts without the point"),
    ("dbscan", "if core[y]:", "if True:", "expanded from a border"),
    ("dbscan", "if core[y]:", "if False:", None),
    ("dbscan", "if labels[y] == -1:", "if labels[y] == -1 and core[y]:", None),
    ("dbscan", "cdist(points, points)]", "cdist(points, points) ** 2]", "squared distance"),
    ("dbscan", "cluster += 1", "cluster += 0", None),
    ("kmeans", "range(100)", "range(1)", "stopped early"),
    ("kmeans", "cdist(points, centres)", "cdist(points, centres, 'cityblock')", None),
    ("kmeans", "np.mean(points[labels == c]", "np.median(points[labels == c]", None),
    ("kmeans", "np.array(moved)", "np.array(moved).astype(int)", None),
    ("distance_outliers", "np.flatnonzero(row <= np.sort(row)[k - 1])", "np.argsort(row)[:k]",
     "dropped tie"),
    ("distance_outliers", "np.inf)", "0)", "own neighbour"),
    ("distance_outliers", "np.sort(row)[k - 1]", "np.sort(row)[min(k, len(row) - 2)]", None),
    ("distance_outliers", "[d[x, own].mean() for", "[d[x, own].sum() / k for", "divided by k"),
    ("distance_outliers", "[d[x, own].mean() for", "[d[x, own].max() for", "k-distance"),
    ("density_outliers", "density[own].mean() / density[x]", "density[x] / density[own].mean()",
     "upside down"),
    ("density_outliers", "relative(near, d)", "lof(points, k)", "LOF for OF2"),
    ("lof", "np.maximum(d, kth)", "np.maximum(d, kth[:, None])", "own k-distance"),
    ("lof", "np.maximum(d, kth)", "d", "OF2 for LOF"),
    ("lof", "np.maximum(d, kth)", "np.minimum(d, kth)", None),
    ("ldof", "pdist(points[own]).mean()", "cdist(points[own], points[own]).mean()", None),
    ("ldof", "pdist(points[own]).mean()", "pdist(points[own]).sum()", None),
    ("agglomerative", '"complete": np.max', '"complete": np.min', "single linkage"),
    ("agglomerative", '"average": np.mean', '"average": np.median', None),
    ("silhouette", "/ (len(own) - 1)", "/ len(own)", "own companion"),
    ("silhouette", "(b - a)", "(a - b)", "a and b swapped"),
    ("silhouette", "b = min(row", "b = max(row", None),
    ("silhouette", "/ max(a, b)", "/ b", None),
    ("kmeans", "centres = np.array(moved)", "centres[:] = moved", "changed input"),
    ("dbscan", "return labels  # -1 is noise", "return labels[1:]", "wrong shape"),
    ("dbscan", "return labels  # -1 is noise", "print(labels)", "wrong shape"),
    ("lof", "np.maximum(d, kth)", "max(d, kth)", "exception"),
]  # fmt: skip


@pytest.mark.parametrize(("topic", "right", "wrong", "mistake"), BUGS)
def test_a_bug_is_caught_on_a_few_points(topic, right, wrong, mistake):
    verdict = ct.check_code(edited(topic, right, wrong), topic)
    assert verdict.correct is False and len(verdict.example.data) <= 8
    assert mistake is None or mistake in verdict.mistakes, verdict


def test_an_endless_loop_is_stopped():
    def forever(points, k):
        while True:
            k += 1

    assert ct.check_code(forever, "lof").mistakes == ("endless loop",)


def test_their_result_is_drawn_beside_ours():
    verdict = ct.check_code(lambda points, eps, min_pts: np.zeros(len(points)), "dbscan")
    assert [view.title for view in verdict.picture] == ["yours", "right"]
