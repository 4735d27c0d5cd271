import brute
import pytest
from pytest import approx

import clustutor as ct


def test_example_10_13(table):
    cut = ct.threshold(ct.distance_outliers(table, 2))
    assert cut.outliers == ("X7", "X10", "X11")
    assert cut.value == approx((1 + 2 * 2**0.5) / 3)


def test_top_n_and_a_tie_at_the_cut(table):
    run = ct.distance_outliers(table, 2)
    assert ct.threshold(run, top=2).outliers == ("X7", "X10")
    assert ct.threshold(run, top=6).outliers[-1] == "X1"
    assert "A tie at the cut" in ct.threshold(run, top=6).explain()
    assert len(ct.threshold(run, top=11).outliers) == 11


@pytest.mark.parametrize("seed", range(30))
def test_the_bend_is_farthest_from_the_chord(seed):
    run = ct.distance_outliers(brute.grid_points(seed, side=20), 2)
    scores = sorted(run.scores, reverse=True)
    across, down = len(scores) - 1, scores[-1] - scores[0]
    below = [round(i * down - across * (s - scores[0]), 9) for i, s in enumerate(scores)]
    value = scores[below.index(max(below))]
    cut = ct.threshold(run)
    assert cut.value == approx(value)
    assert set(cut.outliers) == {
        name for name, s in zip(run.data.names, run.scores, strict=True) if s > value + 1e-9
    }


def test_equal_scores_have_no_outliers():
    cut = ct.threshold(ct.distance_outliers([0.1, 0.2, 0.3, 0.4, 0.5], 1))
    assert cut.outliers == () and "no bend" in cut.summary()


def test_rerun_reaches_the_scores(table):
    cut = ct.threshold(ct.distance_outliers(table, 2), top=1).rerun(k=1)
    assert cut.outliers == ("X11",)  # 2 from X9, while X7 and X10 are 1.41 apart


def test_bad_input(table):
    with pytest.raises(ct.InputError, match="top must be a whole number from 1 to 11"):
        ct.threshold(ct.distance_outliers(table, 2), top=12)
    with pytest.raises(ct.InputError, match="given a DBSCAN"):
        ct.threshold(ct.dbscan(table, 1, 3))


@pytest.mark.parametrize(("shape", "count"), [("blobs", 18), ("moons", 8), ("uniform", 9)])
def test_plain_data_has_few_outliers(shape, count):
    assert len(ct.threshold(ct.distance_outliers(shape, 5)).outliers) == count
