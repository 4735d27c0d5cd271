from fractions import Fraction
from itertools import combinations
from statistics import mean

import brute
import numpy as np
import pytest
from catalogue import FIVE
from pytest import approx
from scipy.cluster import hierarchy

import clustutor as ct

LINKAGES = ["single", "complete", "average", "weighted", "centroid", "ward"]
TAN = {
    "single": ([0.110, 0.139, 0.148, 0.151, 0.222], 0.445),
    "complete": ([0.110, 0.139, 0.222, 0.342, 0.392], 0.631),
    "average": ([0.110, 0.139, 0.186, 0.263, 0.281], 0.663),
    "ward": ([0.110, 0.139, 0.210, 0.326, 0.374], 0.636),
}


@pytest.mark.parametrize("linkage", TAN)
def test_tans_six_points(linkage):
    run = ct.agglomerative("tan-six-points", linkage)
    assert run.heights == approx(TAN[linkage][0], abs=6e-4)
    assert ct.measures.cophenetic_correlation(run).value == approx(TAN[linkage][1], abs=6e-4)


@pytest.mark.parametrize("n", [2, 40, 900])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_against_scipy(linkage, n):
    points = np.random.default_rng(n).normal(size=(n, 3))
    run = ct.agglomerative(points, linkage)
    assert run.linkage_matrix == approx(hierarchy.linkage(points, linkage))


def test_single_link_takes_the_earlier_of_two_gaps_that_tie_only_on_paper():
    assert 0.4 - 0.3 > 1.2 - 1.1
    run = ct.agglomerative([0.3, 0.4, 1.1, 1.2, 3.0], "single")
    assert run.linkage_matrix[:2, :2].tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("linkage", "rule"), [("single", min), ("complete", max), ("average", mean)]
)
@pytest.mark.parametrize("seed", range(12))
def test_tied_merges_against_exact_fractions(seed, linkage, rule):
    points = brute.grid_points(seed)
    clusters, heights, pairs = [[i] for i in range(len(points))], [], []

    def proximity(pair):
        return rule(
            brute.exact(points[i], points[j], "manhattan")[0] for i in pair[0] for j in pair[1]
        )

    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=proximity)
        heights.append(proximity((a, b)))
        pairs.append([a[0], b[0]])
        clusters.remove(b)
        a += b
    for disguised, unit in [(points, 1), *brute.disguises(points)]:
        run = ct.agglomerative(disguised, linkage, "manhattan")
        assert first_points(run) == pairs and run.heights / unit == approx(heights)
    assert [len(set(run.cut(k))) for k in range(1, len(points) + 1)] == list(
        range(1, len(points) + 1)
    )


def first_points(run):
    """The earliest point of each of the two clusters in each merge."""
    first, pairs = list(range(len(run.data))), []
    for a, b in run.linkage_matrix[:, :2].astype(int):
        pairs.append(sorted([first[a], first[b]]))
        first.append(pairs[-1][0])
    return pairs


def test_wards_scale_and_a_tied_merge():
    ward = ct.agglomerative([0, 2, 7], "ward")
    assert ward.heights == approx([2, 48**0.5])
    assert "= 4 / 2 = 2\n" in ward.explain() and "= 48 / 2 = 24" in ward.explain()
    tied = ct.agglomerative([0, 2, 4, 7], "complete")
    assert list(tied.heights) == [2, 3, 7] and "A tie" in str(tied.steps[1])


def test_diana_on_the_five_objects():
    run = ct.diana(FIVE)
    assert list(run.heights) == [10, 5, 3, 2]
    parts = [sorted(map("".join, step.state["parts"])) for step in run.steps[1::2]]
    assert parts == [["ab", "cde"], ["c", "de"], ["d", "e"], ["a", "b"]]
    assert list(run.cut(3)) == [0, 0, 1, 2, 2] and hierarchy.is_valid_linkage(run.linkage_matrix)


@pytest.mark.parametrize("seed", range(15))
def test_diana_against_exact_fractions(seed):
    points = brute.grid_points(seed)

    def far(i, others):
        distances = [brute.exact(points[i], points[j], "manhattan")[0] for j in others if j != i]
        return mean(distances or [Fraction(0)]), max(distances, default=-1)

    run, clusters = ct.diana(points / 10, "manhattan"), [list(range(len(points)))]
    for k in range(2, len(points) + 1):
        rest, group = max(sorted(clusters), key=lambda c: max(far(i, c)[1] for i in c)), []
        while len(rest) > 1:
            pulls = [far(i, rest)[0] - far(i, group)[0] for i in rest]
            if group and max(pulls) <= 0:
                break
            group.append(rest.pop(pulls.index(max(pulls))))
        clusters.append(sorted(group))
        assert [list(np.flatnonzero(run.cut(k) == c)) for c in range(k)] == sorted(clusters)


def test_bad_settings():
    with pytest.raises(ct.InputError, match="needs metric='euclidean'"):
        ct.agglomerative([1, 2], "ward", "manhattan")
    with pytest.raises(ct.InputError, match="from 1 to 2"):
        ct.agglomerative([1, 2]).cut(3)


@pytest.mark.parametrize(
    ("linkage", "shown"), [("single", "min(7, 5) = 5"), ("complete", "max(7, 5) = 7")]
)
def test_an_update_is_shown_as_it_is_done_by_hand(linkage, shown):
    assert shown in ct.agglomerative([0, 2, 7], linkage).explain()
