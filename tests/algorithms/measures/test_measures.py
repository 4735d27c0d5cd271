import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.datasets import load_iris

import clustutor as ct
from clustutor import measures as m

INTERNAL = [m.sse, m.ssb, m.tss, m.cohesion, m.separation, m.silhouette, m.calinski_harabasz,
            m.dunn, m.i_index, m.xie_beni, m.similarity_correlation]  # fmt: skip
EXTERNAL = [m.entropy, m.purity, m.error_rate, m.precision, m.recall, m.f_measure, m.rand,
            m.jaccard, m.class_correlation]  # fmt: skip


def sample(seed, n=40):
    random = np.random.default_rng(seed)
    labels = random.integers(0, 4, n)
    return random.normal(size=(n, 3)) + labels[:, None], labels, random.choice(list("abc"), n)


def test_tans_examples():
    assert m.entropy("tan-la-times").value == approx(1.1450, abs=5e-5)
    assert m.purity("tan-la-times").value == approx(0.7203, abs=5e-5)
    metro = {"cluster": 1, "of_class": "Metro"}
    assert m.recall("tan-la-times", **metro).value == approx(0.537, abs=5e-4)
    assert m.f_measure("tan-la-times", **metro).value == approx(0.625, abs=5e-4)
    five = [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]
    assert [f(*five).value for f in (m.rand, m.jaccard, m.class_correlation)] == approx(
        [0.6, 1 / 3, 1 / 6]
    )


def test_iris():
    points, species = load_iris(return_X_y=True)
    assert m.i_index(points, species).value == approx(21.1906, abs=5e-5)
    assert m.xie_beni(points, species).value == approx(0.226702, abs=5e-7)


@pytest.mark.parametrize(("seed", "n"), [(0, 40), (1, 40), (2, 900)])
def test_internal_measures_against_others(seed, n):
    points, labels, _ = sample(seed, n)
    labels[0] = 9  # a cluster of one
    assert m.silhouette(points, labels).scores == approx(metrics.silhouette_samples(points, labels))
    assert m.silhouette(points, labels, "manhattan").value == approx(
        metrics.silhouette_score(points, labels, metric="manhattan")
    )
    assert m.calinski_harabasz(points, labels).value == approx(
        metrics.calinski_harabasz_score(points, labels)
    )
    distances, same = pdist(points), pdist(labels[:, None]) == 0
    assert m.dunn(points, labels).value == approx(distances[~same].min() / distances[same].max())
    assert m.cohesion(points, labels, "graph").value == approx(distances[same].sum())
    assert m.separation(points, labels, "graph").value == approx(distances[~same].sum())
    assert m.similarity_correlation(points, labels).value == approx(
        np.corrcoef(-distances, same)[0, 1]
    )
    sse, ssb = m.sse(points, labels).value, m.ssb(points, labels).value
    assert sse + ssb == approx(m.tss(points, labels).value) == approx(points.var(axis=0).sum() * n)
    assert m.cohesion(points, labels, metric="sqeuclidean").value == approx(sse)
    assert m.separation(points, labels, metric="sqeuclidean").value == approx(ssb)


@pytest.mark.parametrize("seed", range(4))
def test_external_measures_against_others(seed):
    _, labels, classes = sample(seed)
    assert m.rand(labels, classes).value == approx(metrics.rand_score(labels, classes))
    unexplained = metrics.mutual_info_score(classes, classes) - metrics.mutual_info_score(
        labels, classes
    )
    assert m.entropy(labels, classes).value == approx(unexplained / np.log(2))
    together = [
        {p for p in combinations(range(40), 2) if x[p[0]] == x[p[1]]} for x in (labels, classes)
    ]
    assert m.jaccard(labels, classes).value == approx(
        len(set.intersection(*together)) / len(set.union(*together))
    )
    best = {c: max(metrics.f1_score(classes == c, labels == i) for i in range(4)) for c in "abc"}
    assert m.f_measure(labels, classes).value == approx(np.mean([best[c] for c in classes]))
    for measure in EXTERNAL:
        assert measure(pd.crosstab(labels, classes)).value == approx(measure(labels, classes).value)


def test_hierarchical_f():
    points, _, classes = sample(0, 15)
    run = ct.agglomerative(points, "average")
    nodes = [run.cut(k) == c for k in range(1, 16) for c in range(k)]
    best = {c: max(metrics.f1_score(classes == c, node) for node in nodes) for c in "abc"}
    assert m.hierarchical_f(run, classes).value == approx(np.mean([best[c] for c in classes]))


def test_noise_is_left_out():
    labels = [-1, 0, 0, 1, 1, -1]
    measure = m.silhouette([-20, 0, 1, 5, 6, 30], labels)
    assert (measure.value, measure.coverage) == approx((79 / 99, 4 / 6))
    assert "4 of 6" in measure.explain()
    assert m.purity(labels, list("xaabaz")).value == 3 / 4


@pytest.mark.parametrize("measure", INTERNAL + EXTERNAL)
def test_each_working_ends_in_the_value(measure):
    points, labels, classes = sample(3)
    run = ct.kmeans(points, 3)
    result = measure(points, run) if measure in INTERNAL else measure(run, classes)
    shown = re.findall(r"= (-?[\d.]+)\.( |$)", str(result.explain()), re.MULTILINE)[-1][0]
    assert float(shown) == approx(result.value, abs=5e-5)
    assert "<math" in result.explain()._repr_html_()
    if measure in INTERNAL:
        ct.plot(result).figure.canvas.draw()
        assert measure(points, [f"c{label}" for label in run.labels]).value == approx(result.value)


@pytest.mark.parametrize(
    ("measure", "labels", "message"),
    [
        (m.silhouette, [0, 0, 0, 0], "one cluster"),
        (m.silhouette, [-1] * 4, "Every point is noise"),
        (m.silhouette, [0, 1], "wrong length"),
        (m.silhouette, [0, 1, None, 1], "Point 3 is missing"),
        (m.dunn, [0, 1, 2, 3], "single place"),
        (m.calinski_harabasz, [0, 1, 2, 3], "at its cluster's centre"),
        (m.xie_beni, [0, 1, 1, 0], "same centre"),
    ],
)
def test_undefined(measure, labels, message):
    with pytest.raises(ct.InputError, match=message):
        measure([0.1, 0.2, 0.3, 0.4], labels)


def test_hopkins():
    assert m.hopkins_ratio([1, 1], [5, 5]).value == approx(1 / 6)
    assert m.hopkins(ct.generate("uniform", 3000)).value == approx(0.5, abs=0.04)
    assert "looks random" in m.hopkins("uniform").explain()
    assert "looks clustered" in m.hopkins("blobs").explain()


def test_significance():
    assert m.significance(ct.kmeans("blobs", 3, restarts=1), trials=19).value == 1 / 20
    assert m.significance(ct.kmeans("blobs", 3, restarts=1), m.sse, 19).value == 1 / 20
    by_chance = [
        m.significance(
            ct.kmeans(ct.generate("uniform", 40, s), 3, restarts=1), trials=19, seed=99
        ).value
        for s in range(12)
    ]
    assert 0.3 < np.mean(by_chance) < 0.8


def test_choose_k():
    choice = ct.choose_k("blobs")
    assert choice.picks == dict.fromkeys(choice.curves, 3) | {"rule_of_thumb": 12}
    assert len(ct.plot(choice).figure.axes) == 8
    assert "sqrt(8 / 2) = 2, and k < sqrt(8) = 2.8284" in ct.choose_k(np.arange(8) ** 2).explain()


def test_compare():
    moons = ct.load("moons")
    runs = {
        "k-means": ct.kmeans(moons, 2),
        "DBSCAN": ct.dbscan(moons, 0.6, 4),
        "none": ct.dbscan(moons, 1e-3, 4),
    }
    comparison = ct.compare(runs, moons.column("group"))
    table = comparison.table()
    assert table.loc["DBSCAN", "purity"] == 1 > table.loc["k-means", "purity"]
    assert "Every point is noise" in str(comparison) and len(ct.plot(comparison).figure.axes) == 3
    with pytest.raises(ct.InputError, match="one data set"):
        ct.compare([runs["k-means"], ct.kmeans("blobs", 2)])


@pytest.mark.parametrize("seed", range(8))
def test_adjusted_rand_and_nmi_against_scikit_learn(seed):
    labels, classes = np.random.default_rng(seed).integers(0, 1 + seed, (2, 30))
    assert m.adjusted_rand(labels, classes).value == approx(
        metrics.adjusted_rand_score(classes, labels)
    )
    assert m.nmi(labels, classes).value == approx(
        metrics.normalized_mutual_info_score(classes, labels)
    )


def test_cohesion_uses_the_runs_own_kind_of_centre():
    medians = ct.kmeans([0, 1, 8, 50], 2, [0, 50], "manhattan")
    assert m.cohesion(medians).value == 1 + 0 + 7
    directions = ct.kmeans([(1, 0), (0, 2), (-5, -5)], 2, [(1, 1), (-1, -1)], "cosine")
    assert m.cohesion(directions).value == approx(2 * (1 - 0.5**0.5))


def test_separation_of_two_clusters_and_the_weights_of_a_sum():
    points, labels = [1, 3, 6, 10, 20], [0, 0, 1, 1, 2]
    assert m.separation(points, labels, "graph", between=(0, 1)).value == 5 + 9 + 3 + 7
    assert m.cohesion(points, labels, "graph", weights="1/size").value == 2 / 2 + 4 / 2


def test_the_rule_of_thumb_is_at_least_two():
    assert ct.choose_k([0, 1, 9, 10]).picks["rule_of_thumb"] == 2
