from itertools import pairwise
from math import dist

import brute
import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import clustutor as ct


def test_exactly_eps_is_inside():
    assert list(ct.dbscan([0.3, 0.4], 0.1, 2).labels) == [0, 0]
    assert list(ct.dbscan(np.float32([0.3, 1.0]), np.float32(0.7), 2).labels) == [0, 0]
    assert list(ct.dbscan([0, 1.000001], 1, 2).labels) == [-1, -1]


def test_the_table_in_tenths(table):
    assert ct.dbscan(table.points / 10, 0.1, 3).noise == ("X7", "X10", "X11")


def test_min_pts_counts_the_point():
    run = ct.dbscan([0, 1, 2], 1, 3)
    assert list(run.roles) == ["border", "core", "border"] and list(run.labels) == [0, 0, 0]
    assert run.neighbourhood("X2") == ("X1", "X2", "X3")
    assert list(run.rerun(min_pts=4).labels) == [-1, -1, -1]


def test_a_shared_border_point():
    run = ct.dbscan([0, 1, 2, 5, 8, 9, 10], 3, 4)
    assert list(run.labels) == [0, 0, 0, 0, 1, 1, 1]
    assert list(np.flatnonzero(run.core)) == [2, 4]
    assert "A tie" in run.explain("X4")
    assert ct.dbscan([0, 1, 2, 5, 7.9, 9, 10], 3, 4).labels[3] == 1
    assert run.relation("X5", "X4").state["relation"] == "directly reachable"
    assert run.relation("X4", "X7").state["relation"] == "connected"
    assert run.relation("X1", "X7").state["relation"] == "none"


def test_the_k_distance_plot_crosses_eps_where_points_stop_being_core():
    assert list(ct.k_distance_plot([0, 1, 3, 7], 3).k_distances) == [3, 2, 3, 6]
    run = ct.dbscan(np.random.default_rng(0).normal(size=(200, 2)), 0.3, 5)
    assert (run.core == (run.k_distances <= 0.3)).all()


def test_the_suggested_eps_separates_clusters_from_scatter():
    random = np.random.default_rng(0)
    blobs = [random.normal(centre, 0.3, (100, 2)) for centre in (0, 5)]
    points = np.vstack([*blobs, random.uniform(10, 40, (8, 2))])
    run = ct.dbscan(points, ct.k_distance_plot(points, 4).suggested_eps, 4)
    assert run.labels.max() == 1 and (run.labels[200:] == -1).all()
    assert ct.k_distance_plot([1, 1, 1], 2).suggested_eps > 0


@pytest.mark.parametrize("metric", brute.METRICS[:4])
@pytest.mark.parametrize("seed", range(25))
def test_against_the_definition(seed, metric):
    points = brute.grid_points(seed, most=30, side=9)
    eps, min_pts = 1 + seed % 3, 1 + seed % 5
    core, clusters, border = brute.dbscan(
        points, eps**2 if metric == "euclidean" else eps, min_pts, metric
    )
    labels = [-1] * len(points)
    for number, cluster in enumerate(clusters):
        for row in cluster:
            labels[row] = number
    for row, nearest in border.items():
        labels[row] = labels[nearest[0]]
    run = ct.dbscan(points, eps, min_pts, metric)
    assert set(np.flatnonzero(run.core)) == core
    assert list(run.labels) == labels
    for name in run.data.names:
        chain = [run.data.row(link) for link in run.chain(name)]
        assert all(a in core and run.data.name(b) in run.neighbourhood(run.data.name(a))
                   for a, b in pairwise(chain))  # fmt: skip
        assert chain[-1:] == [run.data.row(name)] * (labels[run.data.row(name)] >= 0)


@pytest.mark.parametrize("seed", range(10))
def test_order_unit_offset_and_type_change_no_role(seed):
    points = brute.grid_points(seed, most=40, side=9)
    run = ct.dbscan(points, 2, 4)
    order = np.random.default_rng(seed).permutation(len(points))
    assert (ct.dbscan(points[order], 2, 4).roles == run.roles[order]).all()
    for disguised, unit in brute.disguises(points):
        assert (ct.dbscan(disguised, 2 * unit, 4).labels == run.labels).all()


def longest_link(run, points):
    chains = [[run.data.row(link) for link in run.chain(name)] for name in run.data.names[::90]]
    return np.max([0, *(dist(points[a], points[b]) for c in chains for a, b in pairwise(c))])


@pytest.mark.parametrize("columns", [1, 2, 5])
@pytest.mark.parametrize("seed", range(3))
def test_tight_clumps_against_scikit_learn(seed, columns):
    """A clump fills its own rows of the neighbour table, so links to others must be sought."""
    random = np.random.default_rng(seed)
    centres = random.uniform(0, 40 / columns**2, (40, columns))
    points = centres[random.integers(0, 40, 900)] + random.normal(0, 0.03, (900, columns))
    for data in points, ct.from_distances(cdist(points, points)):
        for eps in (0.05, 0.5, 1, 1.5):
            theirs, run = DBSCAN(eps, min_samples=4).fit(points), ct.dbscan(data, eps, 4)
            assert list(np.flatnonzero(run.core)) == list(theirs.core_sample_indices_)
            assert (run.labels[run.core] == theirs.labels_[run.core]).all()
            assert ((run.labels < 0) == (theirs.labels_ < 0)).all()
            assert longest_link(run, points) <= eps
            assert list(run.table()["within Eps"]) == approx((cdist(points, points) <= eps).sum(1))


@pytest.mark.parametrize("seed", range(3))
def test_large_data_whose_shortest_links_leave_many_pieces(seed):
    random = np.random.default_rng(seed)
    points = random.random((700, 2)).repeat(4, axis=0) + random.normal(0, 0.001, (2800, 2))
    for eps in (0.02, 0.04, 0.06):
        theirs, run = DBSCAN(eps, min_samples=6).fit(points), ct.dbscan(points, eps, 6)
        assert list(np.flatnonzero(run.core)) == list(theirs.core_sample_indices_)
        assert (run.labels[run.core] == theirs.labels_[run.core]).all()
        assert longest_link(run, points) <= eps


def test_the_steps_grow_each_cluster_in_turn():
    run = ct.dbscan([0, 10, 1, 11, 2, 12, 30], 1, 2)
    assert [step.line for step in run.steps] == [1, 2] * 7 + [3, 4, 4, 3, 4, 4, 6, 7]
    assert [step.state["point"] for step in run.steps[14:20]] == [
        "X1",
        "X3",
        "X5",
        "X2",
        "X4",
        "X6",
    ]
    assert "X1 -> X3 -> X5" in run.explain("X5")


@pytest.mark.parametrize("eps", [0, -1, float("nan"), float("inf"), "1", None])
def test_bad_eps(table, eps):
    with pytest.raises(ct.InputError, match="eps must be a positive"):
        ct.dbscan(table, eps, 3)


def test_a_sweep_of_eps_is_as_fresh_runs():
    points = np.random.default_rng(0).integers(0, 90, (1500, 2)) / 10
    run = ct.dbscan(points, 0.1, 5)
    for eps in 0.2, 0.3, 0.1, 0.5, 0.4, 3:
        assert (run.rerun(eps=eps).labels == ct.dbscan(points * 10, eps * 10, 5).labels).all()
