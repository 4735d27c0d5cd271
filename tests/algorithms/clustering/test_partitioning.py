from itertools import combinations

import brute
import numpy as np
import pytest
from catalogue import FIVE
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import clustutor as ct


def test_one_round_as_by_hand():
    run = ct.kmeans([0, 2, 3, 10], 2, init=[0, 2], max_rounds=1)
    assert (list(run.labels), list(run.centres[:, 0]), run.sse) == ([0, 1, 1, 1], [0, 5], 38)
    update = ct.kmeans([0, 2, 3, 10], 2, init=["X1", "X2"]).steps[2]
    assert update.state["cost"] == 38 and "(2 + 3 + 10) / 3 = 5" in str(update)


@pytest.mark.parametrize(("n", "columns"), [(200, 2), (3000, 2), (3000, 6)])
@pytest.mark.parametrize("seed", range(4))
def test_against_scikit_learn(seed, n, columns):
    points = np.random.default_rng(seed).normal(size=(n, columns)) + 100
    theirs = KMeans(5, init=points[:5], n_init=1, tol=0).fit(points)
    run = ct.kmeans(points, 5, init=points[:5])
    assert (run.labels == theirs.labels_).all()
    assert run.centres == approx(theirs.cluster_centers_) and run.sse == approx(theirs.inertia_)


@pytest.mark.parametrize("incremental", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("init", ["random", "farthest", "k-means++", "hierarchical"])
def test_every_start_ends_at_a_fixed_point(init, metric, incremental):
    points = np.random.default_rng(1).normal(size=(60, 3))
    run = ct.kmeans(points, 4, init, metric, incremental=incremental)
    distances = cdist(points, run.centres, metric.replace("manhattan", "cityblock"))
    assert (run.labels == distances.argmin(axis=1)).all()
    for cluster, centre in enumerate(run.centres):
        members = points[run.labels == cluster]
        direction = (members / np.linalg.norm(members, axis=1, keepdims=True)).sum(axis=0)
        right = {
            "manhattan": np.median(members, axis=0),
            "cosine": direction / np.linalg.norm(direction),
        }
        assert centre == approx(right.get(metric, members.mean(axis=0)))
    assert (np.diff(run.curve[1]) <= 1e-9).all()


@pytest.mark.parametrize("seed", range(10))
def test_ties_go_the_same_way_in_any_unit(seed):
    points = brute.grid_points(seed, 30, 9)
    labels = ct.kmeans(points, 3, "farthest").labels
    for disguised, _ in brute.disguises(points):
        if np.abs(disguised).max() < 1e14:  # a mean of larger numbers has no room for its fraction
            assert (ct.kmeans(disguised, 3, "farthest").labels == labels).all()
    assert "A tie for X2" in str(ct.kmeans([0.1, 0.2, 0.3], 2, [0.1, 0.3]).steps[1])


def test_the_chances_of_k_means_plus_plus():
    starts = [ct.kmeans([0, 1, 3], 2, seed=s, restarts=1).noted("start")[:, 0] for s in range(600)]
    from_zero = [second for first, second in starts if first == 0]
    assert np.mean(np.array(from_zero) == 3) == approx(9 / 10, abs=0.06)


@pytest.mark.parametrize(("empty", "point"), [("farthest", "X7"), ("largest-sse", "X1")])
def test_an_empty_cluster_is_reseeded_in_a_step_of_its_own(empty, point):
    # Around 4 the errors are 16, 16, 9, 9; around 50 they are 0, 0, 36.
    run = ct.kmeans([0, 8, 1, 7, 50, 50, 56], 3, [4, 50, 500], empty=empty)
    assert run.steps[2].line == 4 and run.steps[2].sentence.endswith(f"{point}.")
    assert set(run.labels) == {0, 1, 2}


def test_incremental_updates_depend_on_the_order():
    # Whichever of 4 and 6 comes first draws a centre toward 5, and the other then follows it.
    for points, centres in ([0, 10, 4, 5, 6], [3.75, 10]), ([0, 10, 6, 5, 4], [0, 6.25]):
        assert list(ct.kmeans(points, 2, [0, 10], incremental=True).centres[:, 0]) == centres


def test_the_repairs():
    stuck = ct.kmeans([0, 1, 10, 11, 20, 21], 3, [0, 1, 15])
    assert stuck.sse == 101
    for grown in stuck.split(), stuck.add_centre():
        assert (grown.k, grown.sse) == (4, 1) and "Repair" in grown.steps[0].sentence
        for shrunk in grown.merge(), grown.disperse():
            assert (shrunk.k, shrunk.sse) == (3, 1.5)
    with pytest.raises(ct.InputError, match="only one distinct point"):
        stuck.split(0)


def test_bisecting():
    run = ct.bisecting_kmeans([0, 1, 10, 12, 100, 104], 4)
    assert sorted(run.centres[:, 0]) == [0.5, 11, 100, 104] and run.sse == 2.5
    assert len(set(ct.bisecting_kmeans([1, 1, 1, 2, 3], 3).labels)) == 3


def test_pam_on_the_five_objects():
    assert ct.kmedoids(FIVE, 2).cost == 9


@pytest.mark.parametrize("seed", range(15))
def test_no_swap_improves_pam(seed):
    points = np.random.default_rng(seed).integers(0, 20, (15, 2))
    run, matrix = (
        ct.kmedoids(points, 1 + seed % 4, metric="manhattan"),
        cdist(points, points, "cityblock"),
    )
    medoids = {run.data.row(name) for name in run.medoids}
    assert run.cost == matrix[list(medoids)].min(axis=0).sum()
    for rival in combinations(range(15), run.k):
        if len(medoids - set(rival)) == 1:
            assert matrix[list(rival)].min(axis=0).sum() >= run.cost


def test_dragging_a_centre_and_then_changing_k():
    explorer = ct.explore(ct.kmeans([(0, 0), (0, 4), (10, 0), (10, 4)], 2, [(5, 0), (5, 4)]))
    assert explorer.run.sse == 100
    explorer._press(np.array([5, 0]))
    explorer._held(np.array([0, 2]))
    assert explorer.run.sse == 16 and list(explorer.run.noted("start")[0]) == [0, 2]
    explorer.controls["k"].value = 4
    assert explorer.run.sse == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 4}, "from 1 to 3 .the number of distinct points"),
        ({"k": 2, "init": ["X1"]}, "1 centre, but k is 2"),
        ({"k": 1, "init": [(1, 2)]}, "has 2 numbers"),
        ({"k": 2, "init": "best"}, "no start 'best'"),
        ({"k": 2, "metric": "chebyshev"}, "centre='mean'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(ct.InputError, match=message):
        ct.kmeans([1, 1, 2, 3], **settings)


HAN = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]


def test_hans_exercise_with_manhattan_distance_and_means():
    run = ct.kmeans(HAN, 3, ["X1", "X4", "X7"], "manhattan", centre="mean")
    assert run.rerun(max_rounds=1).centres.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert run.centres == approx(np.array([[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]]))


@pytest.mark.parametrize("start", [[0, 0, 1, 1, 1], [{"X1", "X2"}, {"X3", "X4", "X5"}]])
def test_a_start_from_a_partition(start):
    run = ct.kmeans([2, 3, 4, 10, 12], 2, start)
    assert run.noted("start")[:, 0] == approx([2.5, 26 / 3])
    assert list(run.centres[:, 0]) == [3, 11]


def test_weights_in_incremental_updates():
    run = ct.kmeans([0, 4, 20], 2, [0, 20], incremental=True, weights=[3, 1, 1])
    assert list(run.centres[:, 0]) == [1, 20]
