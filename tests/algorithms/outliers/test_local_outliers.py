from functools import partial
from itertools import combinations

import brute
import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.neighbors import LocalOutlierFactor

import clustutor as ct
from clustutor.algorithms.outliers.matching import Matching

# Table 10-10 at k = 2; ELKI 0.7.1 gives the same.
LOF = [0.9687, 0.9393, 1, 0.9531, 1.0104, 1.0374, 2.5503, 1.1339, 1.1846, 2.5503, 2.1122]
LDOF = [0.6213, 0.7071, 0.7071, 0.7071, 0.6213, 0.6213, 0.8333, 1.2071, 0.9571, 0.5, 2.5]


def test_published_values(table):
    assert ct.lof(table, 2).scores == approx(LOF, abs=5e-5)
    assert ct.ldof(table, 2).scores == approx(LDOF, abs=5e-5)
    assert ct.lof([(0, 0), (0, 1), (1, 1), (3, 0)], 2, "manhattan").scores == approx(
        [7 / 8, 4 / 3, 7 / 8, 2]
    )
    assert ct.lof([0, 1, 3, 7], 2).scores == approx([11 / 12, 6 / 5, 11 / 12, 11 / 6])
    with pytest.raises(ct.InputError, match="from 2 to 10"):
        ct.ldof(table, 1)


@pytest.mark.parametrize("metric", brute.METRICS)
@pytest.mark.parametrize("seed", range(24))
def test_against_the_definitions(seed, metric):
    points, k = brute.grid_points(seed), 2 + seed % 2
    right, order = (
        brute.Definitions(points, k, metric),
        np.random.default_rng(seed).permutation(len(points)),
    )
    for score in ("lof", "ldof"):
        assert getattr(ct, score)(points[order] / 10, k, metric).scores == approx(
            np.array(right.ratios(score))[order]
        )
    counts = [sum(i in right.neighbours(j) for j in right.rows) for i in right.rows]
    assert list(ct.indegree_outliers(points, k, metric).indegrees) == counts
    pruned = ct.pldof(points, k, 3, 1e-3, 2, metric)
    kept = ~pruned.pruned
    assert pruned.scores[kept] == approx(np.array(right.ratios("ldof"))[kept])


def test_lof_against_scikit_learn_with_no_ties():
    points = np.random.default_rng(0).normal(size=(500, 4))
    assert ct.lof(points, 10).scores == approx(
        -LocalOutlierFactor(10).fit(points).negative_outlier_factor_
    )


@pytest.mark.parametrize("method", [ct.lof, ct.ldof])
def test_a_pile_does_not_outrank_a_far_point(method):
    cloud = np.random.default_rng(0).normal(size=(60, 2))
    assert method(np.vstack([np.zeros((40, 2)), cloud, [[20, 20]]]), 5).ranking[0] == "X101"


@pytest.mark.parametrize("method", [ct.pldof, partial(ct.pmldof, vary="eps")])
def test_fewer_candidates_than_top(table, method):
    run = method(table, 2, top=5, eps=1.3, min_pts=3)
    assert run.outliers == ("X11", "X7", "X10") and "fewer than top = 5" in str(run)
    assert ct.threshold(run, top=1).outliers == ("X11",)
    assert "pruned" in ct.threshold(run).explain("X1")
    assert method(table, 2, 5, 100, 2).outliers == ()
    assert "k-distance plot set eps and min_pts" in method(table, 2, 5).summary()


def test_pmldof_keeps_an_outlier_that_pldof_prunes():
    assert ct.ldof("local-outlier", 5).ranking[0] == "L"
    assert "L" not in ct.pldof("local-outlier", 5, 1, 3.2, 4).candidates
    assert ct.pmldof("local-outlier", 5, 1, 3.2, 4).outliers == ("L",)


@pytest.mark.parametrize("k", [10, 20])
@pytest.mark.parametrize("seed", range(4))
def test_default_pruning_keeps_the_top_20(seed, k):
    data = ct.generate("blobs", 5000, seed, scatter=50)
    run = ct.pmldof(data, k, 20)
    assert run.pruned.mean() >= 0.8
    assert len(set(run.outliers) & set(ct.ldof(data, k).ranking[:20])) >= 19


def test_the_four_cases_of_matching():
    reference = np.array([1] * 4 + [0] * 4 + [2] * 6 + [-1] * 5)
    labels = np.array([0] * 4 + [1, 1, 2, 2] + [3, 3, 3, 4, 4, 4] + [3, 4] + [5] * 3)
    matching = Matching(labels, reference)
    cases = [
        "renumbered",
        "split",
        "split",
        "mostly contained",
        "mostly contained",
        "no counterpart",
    ]
    assert [matching.case(c) for c in range(6)] == cases
    assert list(matching.votes) == [1] * 4 + [0] * 4 + [2] * 8 + [-1] * 3
    assert sorted(matching.similarity) == approx([3 / 7, 3 / 7, 1 / 2, 1 / 2, 1])


@pytest.mark.parametrize("seed", range(12))
def test_kinds_against_the_definition(seed):
    points = np.random.default_rng(seed).integers(0, 7, (25, 3))
    sets = [c for size in (1, 2, 3) for c in combinations(range(3), size)]
    odd = {
        c: {
            i
            for i, p in enumerate(points)
            if (((points - p)[:, c] ** 2).sum(1) <= 4).sum() - 1 <= seed % 4
        }
        for c in sets
    }
    right = {}
    for c in sets:
        below = set().union(*(odd[s] for s in sets if set(s) < set(c)))
        for i in odd[c]:
            right[f"X{i + 1}", tuple("xyz"[j] for j in c)] = (
                "trivial" if i in below else "weak" if below else "strong"
            )
    assert ct.subspace_outliers(points / 10, 0.2, seed % 4).kinds == right


def test_too_many_columns():
    with pytest.raises(ct.InputError, match="at most 10 columns"):
        ct.subspace_outliers("breast-cancer", 1, 1)


def test_the_small_detectors():
    points = np.random.default_rng(0).normal(size=(30, 2)) @ [[1, 500], [0, 100]]
    inverse = np.linalg.inv(np.cov(points.T))
    right = cdist(points, [points.mean(axis=0)], "mahalanobis", VI=inverse)[:, 0]
    assert ct.mahalanobis_outliers(points).scores == approx(right)
    assert ct.mahalanobis_outliers(np.c_[points, points[:, 0], np.ones(30)]).scores == approx(right)
    drops = [
        points.var(axis=0).sum() - np.delete(points, i, 0).var(axis=0).sum() for i in range(30)
    ]
    assert ct.deviation_outliers(points).scores == approx(drops)
    assert ct.cluster_outliers([0, 1, 5, 100, 102], 2).scores == approx([2, 1, 3, 1, 1])
    grid = np.argwhere(np.ones((5, 5)))
    assert list(ct.depth_outliers(grid / 10).depths) == list(3 - np.abs(grid - 2).max(axis=1))
    assert list(ct.depth_outliers([(i, i) for i in range(5)]).depths) == [1, 2, 3, 2, 1]
    assert ct.novelty_outliers([9, 9.5, 1], [0, 2, 3], 1).scores == approx([6, 6.5, 1])


def test_the_default_ensemble_has_the_central_pair_and_differs_from_one_dbscan():
    data = ct.generate("unequal-densities", 600, scatter=20)
    one, several = ct.pldof(data, 10, 5), ct.pmldof(data, 10, 5)
    assert (one.eps, one.min_pts) in [(run.eps, run.min_pts) for run in several.runs]
    assert (one.pruned != several.pruned).any()


@pytest.mark.parametrize("seed", range(5))
def test_row_order_changes_no_cluster_score_and_no_hopkins(seed):
    random = np.random.default_rng(seed)
    points, order = random.integers(0, 30, (80, 2)), random.permutation(80)
    scores = ct.cluster_outliers(points, 5).scores
    assert ct.cluster_outliers(points[order], 5).scores == approx(scores[order])
    assert ct.measures.hopkins(points[order]).value == approx(ct.measures.hopkins(points).value)


@pytest.mark.parametrize("seed", range(5))
def test_fences_against_matplotlib(seed):
    points = np.random.default_rng(seed).standard_t(2, (41 + seed, 3))
    fliers = [np.isin(own, boxplot_stats(own)[0]["fliers"]) for own in points.T]
    run = ct.boxplot_outliers(points)
    assert set(run.outliers) == set(run.data.named(np.flatnonzero(np.any(fliers, axis=0))))


@pytest.mark.parametrize(("rule", "fences"), [("halves", [-4, 12]), ("hinges", [-2, 10])])
def test_quartiles_as_medians_of_halves(rule, fences):
    run = ct.boxplot_outliers([1, 2, 3, 4, 5, 6, 11], quartiles=rule)
    assert list(run.fences.ravel()) == fences
