from itertools import combinations

import brute
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.cluster import OPTICS
from sklearn.mixture import GaussianMixture

import clustutor as ct

BASKETS = [
    "abc",
    "abd",
    "abe",
    "acd",
    "ace",
    "ade",
    "bcd",
    "bce",
    "bde",
    "cde",
    "abf",
    "abg",
    "afg",
    "bfg",
]


def cloud(seed, n=120, columns=2):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, columns)) + 3 * random.integers(0, 2, (n, columns))


def groups(labels):
    return sorted(list(np.flatnonzero(labels == c)) for c in set(labels) - {-1})


@pytest.mark.parametrize("seed", range(5))
def test_prototypes_against_the_definition(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "h": random.normal(size=40),
            "a": random.choice(list("uvw"), 40),
            "b": random.choice(list("xy"), 40),
        }
    )
    for run, alpha, numbers in (
        (ct.kprototypes(frame, 3, 0.3), 0.3, ["h"]),
        (ct.kmodes(frame[["a", "b"]], 3), 1, []),
    ):
        costs = np.array(
            [
                alpha * (frame[["a", "b"]] != p[-2:]).sum(axis=1)
                + (1 - alpha) * ((frame[numbers] - p[:-2]) ** 2).sum(axis=1)
                for p in map(list, run.prototypes)
            ],
            dtype=float,
        )
        assert costs[run.labels, range(40)] == approx(costs.min(axis=0)) and run.cost == approx(
            costs.min(axis=0).sum()
        )
        for cluster, prototype in enumerate(run.prototypes):
            assert prototype[-2] in set(frame.a[run.labels == cluster].mode())
        assert (np.diff(run.curve[1]) <= 1e-9).all()


def test_the_real_categorical_data():
    votes = ct.load("house-votes-1984")
    assert (len(votes), len(votes.text), len(ct.load("penguins"))) == (435, 16, 333)
    for run in ct.kmodes(votes, 2), ct.rock(votes, 2):
        assert ct.measures.purity(run, votes.column("Class")).value > 0.8
    with pytest.raises(ct.InputError, match="kmodes, kprototypes and rock"):
        ct.kmeans(votes, 2)


def test_a_birch_feature():
    (feature,) = ct.birch([(3, 4), (2, 6), (4, 5), (4, 7), (3, 8)], 1, threshold=5).features
    assert (feature.n, *feature.ls, *feature.ss) == approx((5, 16, 30, 54, 190))


@pytest.mark.parametrize("seed", range(4))
def test_the_cf_tree_splits_and_its_features_add_up(seed):
    points = cloud(seed)
    run = ct.birch(points, 4, 0.4, branching=3)
    levels = list(run.tree.levels())
    assert len(levels) >= 3 and len(set(run.labels)) == 4
    for nodes in levels:
        assert max(map(len, nodes)) <= 3
        assert sum(e.feature.ss for node in nodes for e in node) == approx((points**2).sum(axis=0))
    for entry, feature in enumerate(run.features):
        members = points[run.entries == entry]
        assert feature.ls == approx(members.sum(axis=0)) and members.var(axis=0).sum() <= 0.4**2
    assert groups(ct.birch(points, 4, 1e-9).labels) == groups(
        ct.agglomerative(points, "ward").cut(4)
    )


@pytest.mark.parametrize("seed", range(4))
def test_cure_against_the_definition_and_its_two_limits(seed):
    points = cloud(seed, 30)

    def representatives(members):
        own = points[members]
        chosen = [cdist([own.mean(axis=0)], own).argmax()]
        while len(chosen) < min(3, len(own)):
            chosen.append(cdist(own[chosen], own).min(axis=0).argmax())
        return 0.7 * own[chosen] + 0.3 * own.mean(axis=0)

    clusters = [[i] for i in range(30)]
    while len(clusters) > 3:
        a, b = min(combinations(clusters, 2), key=lambda p: cdist(*map(representatives, p)).min())
        clusters.remove(b)
        a[:] = sorted(a + b)
    assert groups(ct.cure(points, 3, 3, 0.3).labels) == clusters
    assert (ct.cure(points, 3, 30, 0).labels == ct.agglomerative(points, "single").cut(3)).all()
    assert (ct.cure(points, 3, 1, 1).labels == ct.agglomerative(points, "centroid").cut(3)).all()


def test_rock_on_the_baskets():
    run, sets = ct.rock(list(map(set, BASKETS)), 2, 0.5), list(map(set, BASKETS))
    assert (run.link("X1", "X10"), run.link("X1", "X11")) == (4, 3)
    near = [
        {j for j, b in enumerate(sets) if a != b and 2 * len(a & b) >= len(a | b)} for a in sets
    ]

    def goodness(pair):
        (a, b), e = map(len, pair), 1 + 2 * 0.5 / 1.5
        return round(
            sum(len(near[i] & near[j]) for i in pair[0] for j in pair[1])
            / ((a + b) ** e - a**e - b**e),
            9,
        )

    clusters = [[i] for i in range(14)]
    for turn in range(1, 13):
        a, b = max(combinations(clusters, 2), key=goodness)
        assert run.noted("goodness", turn) == approx(goodness((a, b)))
        clusters.remove(b)
        a[:] = sorted(a + b)
    assert groups(run.labels) == clusters


@pytest.mark.parametrize("seed", range(4))
def test_optics_against_scikit_learn(seed):
    points = cloud(seed)
    run, theirs = (
        ct.optics(points, 5),
        OPTICS(min_samples=5, cluster_method="dbscan", eps=0.6).fit(points),
    )
    assert (run.ordering == theirs.ordering_).all() and (run.cut(0.6) == theirs.labels_).all()
    assert run.reachability == approx(theirs.reachability_)
    assert run.core_distances == approx(theirs.core_distances_)


@pytest.mark.parametrize("seed", range(10))
def test_an_optics_cut_has_dbscans_core_clusters(seed):
    points = brute.grid_points(seed, 40, 9) / 10
    for eps in 0.1, 0.2, 0.3:
        density = ct.dbscan(points, eps, 3)
        assert groups(ct.optics(points, 3).cut(eps)[density.core]) == groups(
            density.labels[density.core]
        )


def test_grid():
    run = ct.grid_clusters(
        [(0.3, 0), (0.35, 0), (0.4, 0.1), (0.45, 0.1), (0.6, 0), (0.65, 0), (0.9, 0)], 0.1, 2
    )
    assert list(run.labels) == [0, 0, 0, 0, 1, 1, -1]
    assert (
        ct.measures.purity(ct.grid_clusters("moons"), ct.load("moons").column("group")).value == 1
    )


@pytest.mark.filterwarnings("ignore:Best performing")
@pytest.mark.parametrize("seed", range(3))
def test_a_mixture_against_scikit_learn_from_the_same_start(seed):
    points = cloud(seed, 300)
    weights, means, covariances = [0.2, 0.3, 0.5], points[:3], np.c_[[1, 2, 3]][:, None] * np.eye(2)
    run = ct.gaussian_mixture(points, 3, means, max_rounds=10, weights=weights, variances=[1, 2, 3])
    theirs = GaussianMixture(
        3,
        tol=0,
        reg_covar=0,
        max_iter=10,
        weights_init=weights,
        means_init=means,
        precisions_init=np.linalg.inv(covariances),
    ).fit(points)
    assert run.means == approx(theirs.means_) and run.covariances == approx(theirs.covariances_)
    assert run.log_likelihood == approx(theirs.score(points) * 300)


def test_fuzzy_and_rough_by_hand():
    fuzzy = ct.fuzzy_cmeans([0, 1, 4], 2, init=[0, 4], max_rounds=1)
    assert fuzzy.memberships[:, 0] == approx([1, 0.9, 0])
    assert fuzzy.centres[:, 0] == approx([0.81 / 1.81, 4.01 / 1.01])
    rough = ct.rough_kmeans([0, 2, 4, 10], 2, init=[0, 10], max_rounds=1)  # 6 is exactly 1.5 * 4
    assert rough.upper.sum(axis=1).tolist() == [1, 1, 2, 1]
    assert rough.centres[:, 0] == approx([0.7 * 1 + 0.3 * 4, 0.7 * 10 + 0.3 * 4])


@pytest.mark.parametrize("method", [ct.gaussian_mixture, ct.fuzzy_cmeans, ct.rough_kmeans])
@pytest.mark.parametrize(
    "points", [cloud(0), np.c_[cloud(1), np.ones(120)], [0, 0, 0, 0, 5, 6, 7, 50]]
)
def test_soft_invariants(method, points):
    run = method(points, 3)
    assert run.memberships.sum(axis=1) == approx(1) and np.isfinite(run.cost)
    if method is not ct.rough_kmeans:  # which minimises nothing
        run = run.rerun(restarts=1)
        costs = [run.rerun(max_rounds=rounds).cost for rounds in range(1, 9)]
        assert (np.diff(costs) <= 1e-7).all()


def test_cure_drops_a_cluster_that_stays_tiny():
    labels = ct.cure(np.vstack([ct.load("blobs").points, [60, 60]]), 3).labels
    assert list(np.bincount(labels[:-1])) == [100, 100, 100] and labels[-1] == -1


def test_in_rock_a_missing_value_is_no_item_and_near_numbers_are_alike():
    votes = pd.DataFrame([list("y???"), list("n???"), list("y???"), list("nyyy")])
    assert ct.rock(ct.load(votes, missing="category"), 1, 0.5).neighbours[0].tolist() == [
        False,
        False,
        True,
        False,
    ]
    mixed = pd.DataFrame({"size": [1.0, 1.1, 9.0, 9.1], "kind": list("aaaa")})
    assert ct.rock(mixed, 2, 0.9).neighbours[0].tolist() == [False, True, False, False]


@pytest.mark.parametrize("seed", range(6))
def test_a_default_grid_finds_three_clean_blobs(seed):
    assert ct.grid_clusters(ct.generate("blobs", 2000, seed)).labels.max() == 2


def test_a_mixture_with_its_variances_and_weights_held():
    run = ct.gaussian_mixture(
        [0, 1, 2], 2, [0, 2], variances=1, max_rounds=1, fixed=["variances", "weights"]
    )
    first = 1 / (1 + np.exp([-2, 0, 2]))  # the two densities differ by e^(2 - 2x)
    assert run.means[0, 0] == approx(first @ [0, 1, 2] / first.sum())
    assert (list(run.covariances.ravel()), list(run.weights)) == ([1, 1], [0.5, 0.5])
