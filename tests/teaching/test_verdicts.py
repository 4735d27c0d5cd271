"""Verdicts that are easy to get wrong, and what must hold for every topic at every scale."""

import numpy as np
import pandas as pd
import pytest
from catalogue import FIVE
from scipy.cluster.hierarchy import linkage

import clustutor as ct
from clustutor import measures as m
from clustutor.teaching.answers.typed import Typed

OF1, OF2 = ct.distance_outliers("table-10-10", 2), ct.density_outliers("table-10-10", 2)
HAN = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]
FAR = ct.lof([(0, 0), (100, 200), (300, 100), (200, 400), (900, 900)], 2)
CHAIN, PAIRS = ct.agglomerative([0, 1, 3, 20]), ct.dbscan([0, 1, 5, 6, 20], 1, 2)
CENTRES = ct.kmeans([(4, 1), (5, 2), (5, 3), (20, 20)], 2, ["X1", "X4"])


@pytest.mark.parametrize(
    ("run", "answer", "at"),
    [
        (FAR, "3.35", "X5"), (OF2, "dsty(X9, 2) = 0.7836", None), (FAR, "lof(x5)=3.353", None),
        (ct.lof([0, 1, 3, 7], 2), "lrd = 0.2", "X4"), (CHAIN, "(((X1,X2),X3),X4)", None),
        (ct.kmodes(pd.DataFrame([list("aa"), list("bb"), list("ab")]), 2, ["X1", "X2"]),
         "{X1} {X2 X3}", None),
        (PAIRS, "Cluster 1: X1, X2; Cluster 2: X3, X4", None),
        (ct.dbscan([0, 10, 5, 11], 1, 2), "one cluster: X2 X4", None),
        (ct.dbscan([0, 10], 1, 2), "no clusters", None),
        (ct.dbscan([0, 1, 2, 9], 1, 2), "{X1, X2 X3}", None),
        (ct.kmeans([6, 8, 12, 14], 2), "{8, 6} {12, 14}", None),
        (CENTRES, "centre 1 = (4.67,2), centre 2 = (20,20)", None),
        (CENTRES, "(4,67; 2) (20; 20)", None), (CENTRES, "（4.67，2）（20，20）", None),
        (ct.kmeans([0, 2, 3, 10], 2, [0, 2]), "Iteration 1: {X1} {X2,X3,X4}", None),
        (ct.kmedoids([0, 4, 10, 30], 2), "The final cost is 10", None),
        (ct.birch([0, 9, 1], 1, 1), "entry 1: X1, X3; entry 2: X2", None),
        (m.entropy([0, 0, 0, 1, 1], list("aabba")), "0.95 bits", None),
        (ct.subspace_outliers([(0, 0), (0, 1), (1, 0), (9, 0)], 2, 0), "trivial outlier", "X4"),
        (OF1, "2,5", "X11"), (ct.distance_outliers([0, 4, 6, 7], 3), "5 2/3", "X1"),
        (ct.distance_outliers([(0, 0), (1, 1)], 1), "sqrt(2)", "X1"),
        (ct.distance_outliers([(0, 0), (2, 0), (1, 2), (2, 1)], 2), "(2+2√5)/3", "X1"),
        (m.hopkins_ratio([14], [17]), "H = 14/(14+17)", None), (OF1, "~1.28", "X9"),
    ],
)  # fmt: skip
def test_a_right_answer_as_people_write_it(run, answer, at):
    verdict = ct.check(run, answer, at)
    assert verdict.correct, verdict


@pytest.mark.parametrize(
    ("run", "answer", "at", "words"),
    [
        (FAR, "0.00", "X5", ""), (FAR, "4.00", "X5", ""),
        (CHAIN, "(((X1,X2),X4),X3)", None, "X4"),
        (CHAIN, linkage([[0], [1], [20], [3]]), None, ""),
        (OF1, "OF1(X7) = (5+5)/2 = 3.54", None, "The working is false"),
        (ct.agglomerative([0, 2, 5, 10, 18]), "2, 3, 5, 7", None, "height 4"),
        (ct.kmeans(HAN, 3, ["X1", "X4", "X7"], "manhattan"), "(2,10) (6,6) (1.5,3.5)", 1, "mean"),
        (OF1, 1.21, "X9", "This is what you get if"),
        (ct.threshold(ct.novelty_outliers([9, 3, -3, 2, -2, 1, -1], [0], 1)), "X1 X2 X3", None,
         "bend"),
        (m.silhouette([0, 1, 5, 6], [0, 0, 1, 1]), -0.78, "X3", "X3"),
        (ct.subspace_outliers([(0, 0), (0, 1), (1, 0), (9, 0)], 2, 0), "weak", "X4", "you get if"),
        (OF2, 0.78, "X9", "you get if"),
    ],
)  # fmt: skip
def test_a_wrong_answer_is_refused_for_the_right_reason(run, answer, at, words):
    verdict = ct.check(run, answer, at)
    assert verdict.correct is False and words in " ".join(str(verdict).split()), verdict
    assert "scikit-learn's LOF" not in str(verdict)


def test_a_silhouette_with_a_and_b_swapped_is_named():
    assert ct.check(m.silhouette([0, 1, 5, 6], [0, 0, 1, 1]), -0.78, "X3").mistakes == (
        "a and b swapped",
    )


def test_sse_after_scaling_by_n_minus_1_is_named():
    points = np.array(HAN, dtype=float)
    run = ct.kmeans(ct.load(points).scaled(), 3, ["X1", "X4", "X7"])
    assert ct.check(run, f"{run.sse * 7 / 8:.3f}").mistakes


def test_rounding_early_in_fuzzy_cmeans_is_accepted_or_named():
    verdict = ct.exercise("fuzzy_cmeans", 8).check("0.69")
    assert verdict.correct or verdict.mistakes == ("early rounding",)


@pytest.mark.parametrize(
    "answer", [10**400, "9^9^9^9", "(" * 5000, "1e999", "1 " * 100_000, "not 1.28", "1.28 or 2"],
    ids=range(7),
)  # fmt: skip
def test_what_cannot_be_read_is_not_marked_and_gets_an_example(answer):
    with pytest.raises(ct.InputError, match="such as"):
        ct.check(OF1, answer, "X9")


@pytest.mark.parametrize("points", [range(16), [1] * 14 + [2]])
def test_many_ties_in_a_hierarchy(points):
    run = ct.agglomerative(list(points))
    assert ct.check(run, run.heights) and ct.check(run, run.heights + 1).correct is False


NUMBERS = {
    "OF1": lambda p: ct.distance_outliers(p, 2),
    "OF2": lambda p: ct.density_outliers(p, 2),
    "LOF": lambda p: ct.lof(p, 2),
    "LDOF": lambda p: ct.ldof(p, 2),
    "deviation": ct.deviation_outliers,
    "Mahalanobis": ct.mahalanobis_outliers,
    "k-means": lambda p: ct.kmeans(p, 2, ["X1", "X2"]),
    "PAM": lambda p: ct.kmedoids(p, 2, ["X1", "X2"]),
    "average": lambda p: ct.agglomerative(p, "average"),
    "DIANA": ct.diana,
    "OPTICS": lambda p: ct.optics(p, 3),
    "fuzzy": lambda p: ct.fuzzy_cmeans(p, 2, init=["X1", "X2"], max_rounds=1),
    "silhouette": lambda p: m.silhouette(p, [0, 0, 0, 1, 1, 1]),
    "Dunn": lambda p: m.dunn(p, [0, 0, 0, 1, 1, 1]),
    "Calinski-Harabasz": lambda p: m.calinski_harabasz(p, [0, 0, 0, 1, 1, 1]),
    "Hopkins": lambda p: m.hopkins_ratio(p[:, 0], p[:, 1]),
}


def one_number(run):
    """Something to ask of a run, and where."""
    if hasattr(run, "heights"):
        return run.heights[2], 3
    for name in "scores", "reachability", "memberships":
        if hasattr(run, name):
            return getattr(run, name)[3].max(), "X4"
    return run.cost if hasattr(run, "cost") else run.value, None


@pytest.mark.parametrize("scale", [0.001, 0.1, 1, 30, 1000])
@pytest.mark.parametrize("name", NUMBERS)
def test_the_right_number_is_accepted_and_none_that_is_far_off(name, scale):
    for seed in range(2):
        run = NUMBERS[name](np.random.default_rng(seed).uniform(0, 10, (6, 2)) * scale)
        right, at = one_number(run)
        assert ct.check(run, f"{right:.3g}", at) and ct.check(run, right, at)
        for factor in 0.01, 0.5, 0.93, 1.07, 1.3:
            for typed, last in (f"{right * factor:.2f}", 0.01), (f"{right * factor:.5e}", 0):
                if abs(float(typed) - right) > 0.05 * abs(right) + last:
                    assert ct.check(run, typed, at).correct is False, typed


@pytest.mark.parametrize(
    "method",
    [
        lambda p: ct.kmeans(p, 2, p[np.lexsort(p.T)][[0, -1]]),
        lambda p: ct.kmedoids(p, 2, metric="manhattan"),
        lambda p: ct.agglomerative(p, "complete", "manhattan", k=3),
        lambda p: ct.agglomerative(p, "average", k=2),
        lambda p: ct.diana(p, "manhattan", k=3),
        lambda p: ct.dbscan(p, 1.01 * np.ptp(p) / 3, 4),
    ],
)
@pytest.mark.parametrize("seed", range(12))
def test_the_answer_from_shuffled_rows_is_another_side_of_the_ties(method, seed):
    random = np.random.default_rng(seed)
    points = random.permutation(np.argwhere(np.ones((4, 4))))[:7] * (0.001, 1, 1000)[seed % 3]
    order = random.permutation(7)
    assert ct.check(method(points), method(points[order]).labels[np.argsort(order)])


@pytest.mark.parametrize("method", [ct.diana, ct.agglomerative])
def test_with_no_ties_a_wrong_tree_is_not_left_in_doubt(method):
    run = method(np.random.default_rng(0).normal(size=(200, 2)))
    assert ct.check(run, np.r_[run.heights[:-1], 99]).correct is False


ROLES, JOINS = ct.dbscan([1, 2, 3, 10], 1, 3), ct.agglomerative([1, 2, 5, 10, 20])
SQUARE = ct.kmeans([(1, 1), (2, 1), (8, 8), (9, 8)], 2)


@pytest.mark.parametrize(
    ("run", "right", "wrong", "at"),
    [
        (ct.distance_outliers([0, 1, 2, 5], 2), "X4 > X1 = X3 > X2", "X2 > X1 = X3 > X4", None),
        (JOINS, "{X1,X2} {X3}", "{X1,X3} {X2}", 2), (JOINS, "{X1,X2,X3}", "{X4,X5}", 2),
        (ROLES, "border point of cluster 1", "core point of cluster 1", "X1"),
        (ROLES, "border (neighbour of core X2)", "noise", "X1"),
        (ct.agglomerative([(0, 0), (1, 0), (3, 0), (7, 0)]), "{1, 2, 4}", "{1, 2, 3}", None),
        (ROLES, "Cluster 1: X1, X2, X3; Outliers: X4", "Cluster 1: X1 X2; Outliers: X3 X4", None),
        (ct.distance_outliers([1, 2, 4, 8, 20], 2), "2-distance = 16", "k-dist = 14", "X5"),
        (ct.optics([1, 2, 4, 8, 9], 2), "∞", "reachability = 1", "X1"),
        (ct.optics([(0, 0), (1, 0), (3, 0), (7, 0)], 2), "1,2,3,4", "1,3,2,4", None),
        (JOINS, "h2 = 3, h1 = 1, h3 = 5, h4 = 10", "h2 = 1, h1 = 3, h3 = 5, h4 = 10", None),
        (ROLES, "1 1 1 N", "1 1 N N", None), (SQUARE, "{1,2},{3,4}", "{1,3},{2,4}", None),
        (ct.diana([0, 1, 8, 9, 10], k=2), "{X1,X2}", "{X1,X3}", None),
    ],
)  # fmt: skip
def test_shorthand_is_judged(run, right, wrong, at):
    assert ct.check(run, right, at) and ct.check(run, wrong, at).correct is False


@pytest.mark.parametrize(
    ("run", "answer", "at"),
    [
        (ct.kmedoids([1, 2, 3, 10, 11, 15], 2), "medoids X1, X4, cost 7", None),
        (JOINS, "{X4,X5} at 3", 2), (ROLES, "isn't border", "X1"),
        (ROLES, "Cluster 1: X1,X2,X3; no noise", None), (ROLES, "{X1,X2,X3}; noise: none", None),
        (SQUARE, "{X1 X2} {X3}", None),
        (ct.agglomerative(FIVE), "((((2,5),3),4),1)", None),
    ],
)  # fmt: skip
def test_no_part_of_an_answer_is_passed_over(run, answer, at):
    with pytest.raises(ct.InputError):
        ct.check(run, answer, at)


def test_names_beside_numbers_count():
    def status(run, key, answer):
        return ct.question(run).mark({key: answer}).parts[key].status

    line, three = ct.kmeans([0, 2, 5], 2, [0, 2]), ct.agglomerative([0, 2, 5])
    assert status(line, "distances 1", "X3: 5, 3; X1: 0, 2; X2: 2, 0") == "right"
    assert status(line, "distances 1", "X3: 0, 2; X2: 2, 0; X1: 5, 3") == "wrong"
    assert status(three, "distances", "d(X2,X3) = 3, d(X1,X2) = 2, d(X1,X3) = 5") == "right"
    assert status(three, "distances", "d(X2,X3) = 2, d(X1,X2) = 5, d(X1,X3) = 3") == "wrong"
    assert status(JOINS, "update 1", "X5: 3, X4: 8, X3: 18") == "blank"
    rand = m.rand([[5, 1, 0], [1, 4, 1], [2, 0, 3]])  # from Manning's textbook
    assert status(rand, "pairs", "TP=20, FP=20, FN=24, TN=72") == "right"
    assert status(rand, "pairs", "TP=20, FP=24, FN=20, TN=72") == "wrong"


def test_no_number_is_near_an_infinite_one():
    typed = Typed.of("1.28")
    assert not typed.fits(np.inf) and not typed.is_near(np.inf)
