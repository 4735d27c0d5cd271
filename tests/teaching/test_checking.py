"""Each wrong answer here was worked by hand, or comes from another library."""

from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from catalogue import FIVE, METHODS
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import silhouette_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

import clustutor as ct
from clustutor import measures as m

S = ct.load("table-10-10")
OF1, OF2 = ct.distance_outliers(S, 2), ct.density_outliers(S, 2)
SHARED = ct.dbscan([0, 1, 2, 5, 8, 9, 10], 3, 4)
LINE = ct.kmeans([0, 2, 3, 10], 2, [0, 2])
TIED = ct.agglomerative([0, 2, 4, 7], "complete")
NOISY = [-20, 0, 1, 5, 6, 30], [-1, 0, 0, 1, 1, -1]
CLASSES = [0, 0, 0, 0, 1, 1, -1, -1], list("aabbaaab")


@pytest.mark.parametrize(
    ("run", "answer", "at"),
    [
        *[(OF1, x, "X9") for x in (1.28, 1.27, 1.3, 1.276, "1,28", " 1.2761 ", "OF1 = 1.28")],
        (OF1, 1, "X5"), (OF1, "5/2", "x11"), (OF1, {"X9": 1.27, "X7": 3.54}, None),
        (OF1, {"X6", "X4", "X5"}, "X9"), (OF1, "{x4, x5 and x6}", "X9"),
        (OF1, "X7 X10 X11", None), (OF1, "X7 X10 X11 X9 X8 X6 X1", None),
        (OF2, 0.95, "X5"), (OF2, 2.11, "X7"), (ct.lof([0, 1, 3, 7], 2), "11/6", "X4"),
        (ct.threshold(OF1), 1.27, None), (ct.threshold(OF1), ["X11", "X7", "X10"], None),
        (ct.threshold(OF1, 6), "X7 X10 X11 X9 X8 X3", None),
        (SHARED, [5, 5, 5, 2, 2, 2, 2], None), (SHARED, "{X1 X2 X3 X4} {X5 X6 X7}", None),
        (SHARED, "Border", "X4"), (SHARED, "X3 X5", None), (SHARED, {"core": ["X3", "X5"]}, None),
        (SHARED, SHARED.core, None), (ct.dbscan(S, 1, 3), "X7 X10 X11", None),
        (LINE, [1, 1, 1, 0], None), (LINE, [10, 1.67], None), (LINE, 4.67, None),
        (LINE, [0, 1, 1, 1], 1), (LINE, 38, 1), (LINE, [[0], [5]], 1),
        (ct.kmeans([0, 1, 2], 2, [0, 2]), [{"X1"}, {"X2", "X3"}], None),
        (TIED, [2, 3, 7], None), (TIED, "2, 4, 7", None), (TIED, 4, 2),
        (TIED, "X1 X2 X3 | X4", None), (ct.agglomerative([0, 2, 7], "ward"), [2, 6.93], None),
        (ct.diana(FIVE), [10, 5, 3, 2], None), (ct.diana(FIVE), "{a b} {c d e}", None),
        (m.silhouette(*NOISY), 0.8, None), (m.silhouette(*NOISY), "9/11", "X2"),
        (m.purity(*CLASSES), "67%", None),
    ],
)  # fmt: skip
def test_every_valid_answer_is_accepted(run, answer, at):
    verdict = ct.check(run, answer, at)
    assert verdict.correct and verdict.diagnosis is None, verdict


@pytest.mark.parametrize(
    ("run", "answer", "at", "mistake"),
    [
        (OF1, 1.21, "X9", "dropped tie"), (OF1, ["X5", "X6"], "X9", "dropped tie"),
        (OF1, 0.71, "X7", "own neighbour"), (OF1, 17, "X7", "squared distance"),
        (OF1, 1.8, "X9", "Manhattan distance"), (OF1, 1.41, "X7", "k too small"),
        (OF1, 4.38, "X7", "k too large"), (OF1, 7.07, "X7", "sum for mean"),
        (OF1, 1.91, "X9", "divided by k"), (OF1, 5.66, "X7", "k-distance"),
        (OF2, 0.64, "X10", "upside down"), (OF2, 1, "X11", "misprint 10-30"),
        (OF2, 2.55, "X7", "LOF for OF2"), (ct.lof(S, 2), 2.09, "X7", "OF2 for LOF"),
        (ct.lof([0, 1, 3, 7], 2), [1.25, 2 / 3, 1.25, 2.5], None, "own k-distance"),
        (ct.threshold(OF1), "X7 X9 X10 X11", None, "bend included"),
        (ct.dbscan([0, 1, 2], 1.5, 3), [-1, -1, -1], None, "MinPts without the point"),
        (ct.dbscan([0, 1, 1.5], 1, 2), "noise", "X1", "< for <="),
        (SHARED, [0] * 7, None, "expanded from a border"),
        (LINE, [0, 5], None, "stopped early"), (LINE, [0, 0, 1, 1], 1, "half a round ahead"),
        (LINE, 10, 1, "errors not squared"), (TIED, [2, 2, 3], None, "single linkage"),
        (ct.agglomerative([0, 2, 7], "ward"), [2, 24], None, "Ward's scale"),
        (m.entropy(*CLASSES), 0.462, None, "natural log"),
        (m.entropy(*CLASSES), 0.5, None, "n for the clustered count"),
        (m.silhouette(*NOISY), 0.349, None, "noise as a cluster"),
        (m.silhouette(*NOISY), "10/11", "X2", "own companion"),
        (m.hopkins_ratio([1, 1], [5, 5]), 5 / 6, None, "Hopkins' direction"),
        (m.hopkins_ratio([1, 1], [5, 5]), "25/26", None, "Hopkins with powers"),
        (m.rand([0, 0, 0, 1, 1], [0, 0, 1, 1, 1]), 0.33, None, "Jaccard for Rand"),
    ],
)  # fmt: skip
def test_a_known_mistake_is_named(run, answer, at, mistake):
    verdict = ct.check(run, answer, at)
    assert not verdict.correct and mistake in verdict.mistakes, verdict
    assert "part ways" in str(verdict) and "<p" in verdict._repr_html_()


def test_where_the_ways_part():
    assert "neighbourhood of X9: it is {X4, X5, X6}" in str(ct.check(OF1, 1.21, "X9"))
    assert "centres in round 2" in str(ct.check(LINE, [0, 5]))


def test_several_mistakes_or_none():
    assert "Several mistakes" in ct.check(ct.dbscan([0, 1, 2], 1, 3), [-1] * 3).diagnosis
    for number in (1.29, 1.25, 42):
        verdict = ct.check(OF1, number, "X9")
        assert not verdict.correct and verdict.diagnosis is None
        assert "Check the neighbourhood of X9" in str(verdict)
    assert not ct.check(OF1, 1, "X9").correct and not ct.check(OF1, "X10 X7").correct
    assert not ct.check(TIED, [2, 3.4, 7]).correct and not ct.check(TIED, [0, 1, 0, 1]).correct


@pytest.mark.parametrize("seed", range(6))
def test_scikit_learns_lof_is_explained(seed):
    random = np.random.default_rng(seed)
    points = random.permutation(
        S.points if seed < 4 else np.argwhere(random.random((15, 15)) < 0.4)
    )
    theirs, run = LocalOutlierFactor(2).fit(points), ct.lof(points, 2)
    assert "dropped tie" in ct.check(run, -theirs.negative_outlier_factor_).mistakes
    assert {"dropped tie", "sign"} <= set(ct.check(run, theirs).mistakes)


def test_other_libraries_are_explained():
    distances = NearestNeighbors(n_neighbors=2).fit(S.points).kneighbors()[0]  # as PyOD's KNN
    assert ct.check(OF1, distances.max(axis=1)).mistakes == ("k-distance",)
    assert ct.check(OF1, distances.mean(axis=1)).mistakes == ("dropped tie",)
    tenths = S.points / 10
    assert (
        "float error"
        in ct.check(ct.dbscan(tenths, 0.1, 3), DBSCAN(0.1, min_samples=3).fit(tenths)).mistakes
    )
    one_round = KMeans(2, init=[[0], [2]], max_iter=1).fit([[0], [2], [3], [10]])
    assert "half a round ahead" in ct.check(LINE, one_round, at=1).mistakes
    score = silhouette_score(np.c_[NOISY[0]], NOISY[1])
    assert ct.check(m.silhouette(*NOISY), score).mistakes == ("noise as a cluster",)
    stuck = ct.kmeans([(0, 0), (0, 4), (10, 0), (10, 4)], 2)
    assert ct.check(stuck, [0, 1, 0, 1]).mistakes == ("other start",)
    for name in ("single", "complete", "average", "ward"):
        run, backward = ct.agglomerative(S, name), linkage(S.points[::-1], name)
        assert ct.check(run, linkage(S.points, name)) and not ct.check(run, backward)
        assert ct.check(run, fcluster(backward, 5, "maxclust")[::-1])


@pytest.mark.parametrize(
    "answer", ["", "__import__('os').getcwd()", "1/0", None, [1, 2], float("nan")]
)
def test_text_is_never_run(answer):
    with pytest.raises(ct.InputError):
        ct.check(OF1, answer, "X9")


P = [(0, 0), (1, 0), (0, 1), (8, 8), (9, 8), (8, 9), (20, 0)]
TWO, ROLES = ct.dbscan(P, 1.5, 3), ct.dbscan(S, 1, 4)
CENTRES, CUT = ct.kmeans(P, 2, ["X1", "X4"]), ct.threshold(OF1)
WALK = ct.optics([0, 1, 2, 4, 10, 12, 14, 25], 3, 4)
FUZZY = ct.fuzzy_cmeans([0, 1, 4], 2, init=[0, 4], max_rounds=1)


@pytest.mark.parametrize(
    ("run", "right", "wrong", "at"),
    [
        (ROLES, "core: X5, X1, X6", "core: X1", None),
        (ROLES, "noise points: X7 X10 X11; core: X1 X5 X6", "noise: X7 X10; core: X1 X5 X6", None),
        (ROLES, "border point", "core point", "X2"),
        (TWO, "{X1,X2,X3} {X4,X5,X6}, noise: X7", "{X1,X4} {X2,X3,X5,X6} noise: X7", None),
        (TWO, "C1 = {X1,X2,X3}, C2 = {X4,X5,X6}", "C1 = {X1,X2}, C2 = {X3,X4,X5,X6}", None),
        (TWO, "cluster 1: X1 X2 X3\ncluster 2: X4 X5 X6", "X1 X4, X2 X3 X5 X6", None),
        (TWO, pd.Series([0, 0, 0, 1, 1, 1, -1]).sort_values(), [1, 1, 1, 2, 2, 2, 0], None),
        (CUT, "outliers: X7, X10 and X11", "outliers: X7, X1, X2", None),
        (CUT, OF1.scores > 2, 1 * (OF1.scores > 2.6), None),
        (OF1, "D(X9,2) = {X4, X5, X6}", "D = X4, X5", "X9"),
        (OF1, "OF1(X9) = (1 + 1.41 + 1.41) / 3 = 1.27", "OF1(X9) = 2.41 / 2 = 1.21", None),
        (OF1, "3.83/3", "3.93/3", "X9"), (OF1, np.float32(1.28), [1.29], "X9"),
        (OF1, "X7: 3,54", "X7: 3.54, X10: 2.38", None),
        (OF1, "X7 > X10 > X11", "X11 > X10 > X7", None),
        (CENTRES, "c1 = (0.33, 0.33), c2 = (11.25, 6.25)", "c1 = (0.33, 0.33), c2 = (1, 6)", None),
        (CENTRES, "(0.3, 0.3) (11.3, 6.3)", "(0.4, 0.3) (11.3, 6.3)", None),
        (ct.agglomerative([0, 2, 7], "ward"), "h1 = 2, h2 = 6.93", "h1 = 2, h2 = 7.93", None),
        (ct.agglomerative([0, 2, 7, 20]), "{X1 X2 X3} {X4}", "{X1 X2} {X3} {X4}", 2),
        (ct.agglomerative(P), cut_tree(linkage(P), 3), [0, 0, 1, 1, 1, 1, 2], None),
        (ct.kmedoids([0, 1, 2, 9, 10, 11], 2), "X5 X2", "X1 X5", None),
        (WALK, "X1 X3 X2 X4 X5 X6 X7 X8", "X1 X2 X4 X3 X5 X6 X7 X8", None), (WALK, 6, 4, "X5"),
        (FUZZY, 0.9, 0.75, "X2"), (FUZZY, "0.1, 0.9", "0.2, 0.8", "X2"),
        (ct.novelty_outliers([(3, 4), (4, 4)], P, 1), 4.24, 9.9, "X1"),
        (m.purity([0, 0, 0, 1, 1], [0, 0, 1, 1, 1]), "4/5", 0.79, None),
        (m.purity([0, 0, 1, 1], [0, 0, 1, 1]), 1, 1.01, None),
        (m.xie_beni(P, [0, 0, 0, 1, 1, 1, -1]), 0.003, 0.01, None),
    ],
)  # fmt: skip
def test_the_whole_of_an_answer_is_read(run, right, wrong, at):
    assert ct.check(run, right, at).correct and not ct.check(run, wrong, at).correct


def by_hand(number):
    return float(Decimal(f"{number:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


@pytest.mark.parametrize("seed", range(12))
def test_rounding_every_intermediate_value_is_accepted(seed):
    points = np.random.default_rng(seed).permutation(np.argwhere(np.ones((7, 7))))[:7]
    exact = cdist(points, points) + np.diag([np.inf] * 7)
    near = [np.flatnonzero(row <= np.sort(row)[1]) for row in exact]
    d = np.vectorize(by_hand)(cdist(points, points))
    reach = np.maximum(d, [d[y, near[y]].max() for y in range(7)])
    for method, lengths in (ct.density_outliers, d), (ct.lof, reach):
        dense = np.array([by_hand(1 / by_hand(lengths[x, near[x]].mean())) for x in range(7)])
        scores = [f"{by_hand(by_hand(dense[near[x]].mean()) / dense[x]):.2f}" for x in range(7)]
        assert ct.check(method(points, 2), scores).correct
    run = ct.kmeans(points, 2)
    centres, middle = (np.vectorize(by_hand)(each) for each in (run.centres, points.mean(axis=0)))
    sse = sum(map(by_hand, ((points - centres[run.labels]) ** 2).sum(axis=1)))
    ssb = np.bincount(run.labels) @ ((centres - middle) ** 2).sum(axis=1)
    assert ct.check(run, f"{sse:.2f}").correct
    assert ct.check(m.calinski_harabasz(run), f"{ssb / (sse / 5):.2f}").correct


@pytest.mark.parametrize("method", METHODS)
def test_any_answer_gets_a_verdict_or_a_clear_error(method):
    run = METHODS[method](S)
    answers = [
        1.5,
        "X1",
        "X1 X2",
        [[0, 1, 2], [3, 4]],
        {"X1": 2},
        "core",
        [0] * 11,
        run.table(),
        [],
    ]
    for answer, at, what in product(answers, [None, "X2", 2], [None, "labels", "centres", "rank"]):
        with suppress(ct.InputError):
            assert str(ct.check(run, answer, at, what)).startswith(("Right", "Not right", "Cannot"))
