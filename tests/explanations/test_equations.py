"""Every equation and inequality that a learner is shown is true."""

from dataclasses import replace

import equations
import numpy as np
import pytest
from catalogue import MEASURES, METHODS
from scipy.spatial.distance import cdist

import clustutor as ct


def tie_heavy(seed):
    random = np.random.default_rng(seed)
    points = random.integers(-2, 4, (random.integers(6, 10), 1 + seed % 3))
    return ct.load(points * (1, 0.1, 30)[seed // 3 % 3])


def shown(run):
    blocks = list(run.explain())
    for step in run.steps:
        blocks += step.working
    for name in getattr(getattr(run, "data", None), "names", ()):
        try:
            blocks += run.explain(name)
        except (ct.InputError, TypeError):  # most measures have no working for one point
            break
    return dict.fromkeys(equations.formulas_in(blocks))


def true_distance(run):
    metric = str(run.params.get("metric") or "euclidean")

    def distance(a, b):
        rows = [run.data.points[[run.data.row(name)]] for name in (a, b)]
        return cdist(*rows, metric.replace("manhattan", "cityblock"))[0, 0]

    return distance


@pytest.mark.parametrize("name", METHODS | MEASURES)
def test_every_displayed_relation_holds(name):
    checked = 0
    for seed in range(9):
        try:
            run = (METHODS | MEASURES)[name](tie_heavy(seed))
        except ct.InputError:  # too few distinct points, or a measure that is undefined here
            continue
        for formula in shown(run):
            verdicts = list(equations.comparisons(formula, true_distance(run)))
            assert all(verdicts), (seed, str(replace(run.steps[0], working=[formula])))
            checked += len(verdicts)
    assert checked


def test_a_planted_number_is_caught():
    *_, formula = ct.distance_outliers("table-10-10", 2).explain("X9")
    wrong = replace(formula.parts[-1], text="1.2771")
    assert list(equations.comparisons(formula)) == [True]
    planted = replace(formula, parts=(*formula.parts[:-1], wrong))
    assert list(equations.comparisons(planted)) == [False]
