import brute
import numpy as np
import pytest
from pytest import approx

import clustutor as ct

# Table 10-10 at k = 2, from the definitions; ELKI 0.7.1 gives the same OF2.
OF1 = [1, 1, 1, 1, 1, 1, 3.5355, 1.2071, 1.2761, 2.8284, 2.5]
DSTY = [1, 1, 1, 1, 1, 1, 0.2828, 0.8284, 0.7836, 0.3536, 0.4]
OF2 = [1, 1, 1, 1, 0.9459, 0.9428, 2.0895, 1.2071, 1.2761, 1.5716, 2.2295]
METHODS = [ct.distance_outliers, ct.density_outliers]


def test_the_chapters_table(table):
    distance, density = (method(table, k=2) for method in METHODS)
    assert distance.scores == approx(OF1, abs=5e-5)
    assert density.densities == approx(DSTY, abs=5e-5)
    assert density.scores == approx(OF2, abs=5e-5)
    assert distance.neighbourhood("X5") == ("X1", "X4", "X6", "X9")
    assert (distance.ranking[0], density.ranking[0]) == ("X7", "X11")
    assert list(distance.table().index[:4]) == ["X7", "X10", "X11", "X9"]


@pytest.mark.parametrize("metric", brute.METRICS)
@pytest.mark.parametrize("seed", range(20))
def test_against_the_definitions(seed, metric):
    points = brute.grid_points(seed)
    k = 1 + seed % 3
    right = brute.Definitions(points, k, metric)
    run = ct.distance_outliers(points, k, metric)
    assert run.scores == approx([right.of1(i) for i in right.rows])
    assert run.k_distances == approx([right.kth(i)[1] for i in right.rows])
    for i, name in enumerate(run.data.names):
        assert run.neighbourhood(name) == run.data.named(right.neighbours(i))
    assert ct.density_outliers(points, k, metric).scores == approx(right.ratios("of2"))


@pytest.mark.parametrize("seed", range(10))
def test_order_unit_offset_and_type_change_nothing(seed):
    points = brute.grid_points(seed, most=40, side=7)
    order = np.random.default_rng(seed).permutation(len(points))
    distance, density = (method(points, 3) for method in METHODS)
    assert ct.distance_outliers(points[order], 3).scores == approx(distance.scores[order])
    assert ct.density_outliers(points[order], 3).scores == approx(density.scores[order])
    for disguised, unit in brute.disguises(points):
        assert ct.distance_outliers(disguised, 3).scores / unit == approx(distance.scores)
        again = ct.density_outliers(disguised, 3)
        assert again.scores == approx(density.scores)
        assert again.ranking == density.ranking
        assert ct.threshold(again).outliers == ct.threshold(density).outliers


@pytest.mark.parametrize("far", [[], [1e12]])
def test_distances_that_differ_on_paper_differ(far):
    run = ct.distance_outliers([0, 1, -1.000001, *far], 1)
    assert run.neighbourhood("X1") == ("X2",)
    assert "1.000001" in run.explain("X1")


def test_a_tie_wider_than_the_neighbour_table():
    run = ct.distance_outliers(np.eye(40), 1)
    assert len(run.neighbourhood("X7")) == 39


@pytest.mark.parametrize(
    ("gap", "unit", "offset"), [(1, 1, 0), (590, 1, 0), (10**5, 1, 10**9), (1, 0.1, 3)]
)
def test_many_columns_keep_every_tie_as_k_moves(gap, unit, offset):
    random = np.random.default_rng(gap)
    whole = random.integers(0, 2, (200, 12)) + gap * random.integers(0, 2, (200, 1))
    whole = np.unique(whole, axis=0)
    squares = ((whole[:, None] - whole) ** 2).sum(axis=2)
    run = ct.distance_outliers(whole * unit + offset, 1)
    for k in (1, 7, 2, 30, 110):
        inside = (squares <= np.sort(squares)[:, [k]]) & (squares > 0)
        right = (np.sqrt(squares) * inside).sum(axis=1) / inside.sum(axis=1)
        assert run.rerun(k=k).scores == approx(right * unit, rel=1e-10)


def test_distances_alone_give_the_same_scores(table):
    matrix = np.linalg.norm(table.points[:, None] - table.points, axis=2)
    assert ct.density_outliers(ct.from_distances(matrix), 2).scores == approx(OF2, abs=5e-5)


def test_a_pile_counts_once_and_the_working_says_so():
    cloud = np.random.default_rng(0).normal(size=(60, 2))
    run = ct.density_outliers(np.vstack([np.zeros((40, 2)), cloud, [[20, 20]]]), 5)
    once = ct.density_outliers(np.vstack([np.zeros((1, 2)), cloud, [[20, 20]]]), 5)
    assert run.ranking[0] == "X101"
    assert run.scores == approx([1] * 40 + list(once.scores[1:]))
    beside = run.data.name(40 + np.linalg.norm(cloud, axis=1).argmin())
    assert "pile of 40" in run.explain("X3") and "pile of 40" in run.explain(beside)


def test_points_that_are_equal_on_paper_make_a_pile():
    assert ct.density_outliers([0.3, 0.1 + 0.2, 0.3, 0.4, 0.6], 2).scores.max() < 3


def test_the_working_has_every_stage(table):
    text = str(ct.distance_outliers(table, 2).explain("X9"))
    for part in ["sqrt((3 - 2)^2 + (2 - 1)^2)", "A tie: X4 and X6", "(1 + 1.4142 + 1.4142) / 3"]:
        assert part in text
    assert text.endswith("= 1.2761") and text.isascii()


def test_steps_follow_the_pseudocode(table):
    distance, density = ([step.line for step in method(table, 2).steps] for method in METHODS)
    assert distance == [1, 2, 3] * 11 + [4]
    assert density == [1, 2, 3] * 11 + [4, 5] * 11 + [6]


def test_a_rerun_is_as_a_fresh_run():
    points = np.random.default_rng(1).random((200, 2))
    run = ct.distance_outliers(points, 10)
    for k in 4, 60, 11:
        assert run.rerun(k=k).scores == approx(ct.distance_outliers(points, k).scores)


@pytest.mark.parametrize("k", [0, -1, 11, 2.5, "2", None, True, float("nan")])
def test_bad_k(table, k):
    with pytest.raises(ct.InputError, match="k must be a whole number from 1 to 10"):
        ct.distance_outliers(table, k)


def test_unknown_names_and_parameters(table):
    run = ct.distance_outliers(table, 2)
    with pytest.raises(ct.InputError, match="Did you mean 'X7'"):
        run.explain("x7")
    with pytest.raises(ct.InputError, match="no parameter 'eps'"):
        run.rerun(eps=1)
    with pytest.raises(ct.InputError, match="no metric 'taxi'.*manhattan"):
        run.rerun(metric="taxi")
    with pytest.raises(ct.InputError, match="X1, which is all zeros"):
        ct.distance_outliers([(0, 0), (1, 1)], 1, "cosine")
