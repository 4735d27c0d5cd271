"""LDOF."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numpy.random import RandomState

from ...algorithms.outliers.ldof import ldof
from ..mistakes import Mistake, replacing
from ..parts import Part
from ..rounding import places
from ..topic import At, Drill, Problem, Topic
from .neighbours import (
    NEIGHBOUR_MISTAKES,
    RATIO_MISTAKES,
    USUAL_SLIPS,
    asked_rows,
    draw_score,
    neighbour_asks,
    neighbourhood_part,
    number_part,
    score_coding,
    score_part,
    with_neighbours,
)
from .plain import distances_from, sorted_upward

MISTAKES = (
    *NEIGHBOUR_MISTAKES,
    *RATIO_MISTAKES,
    Mistake(
        "pairs miscounted",
        "you sum each pair of neighbours once, but divide by k(k - 1)",
        "That counts each pair twice.",
        replacing("inner distance", lambda inner, _: inner / 2),
    ),
)
HINT = "Compare two means: from the point to its neighbours, and between each two of them."


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = asked_rows(run, at)
    yield from distances_from(run, None if at is None else with_neighbours(run, rows))
    yield from (neighbourhood_part(run, row) for row in rows)
    means = {
        "mean distance": "the mean distance from {} to its neighbours",
        "inner distance": "the mean distance between the neighbours of {}",
    }
    for entry, what in means.items():
        yield from (number_part(run, entry, what, row, run.formulas) for row in rows)
    yield from (score_part(run, row) for row in rows)


def draw(random: RandomState) -> Problem:
    problem = draw_score(ldof, 6, ("upside down", "OF1 for a ratio", *USUAL_SLIPS), random)
    # On a grid this small, the corner of a unit square is by far the commonest answer.
    common = abs(problem.run.scores.max() - (1 + 2**0.5) / 2) < 1e-9
    return replace(problem, fair=problem.fair and not common)


TOPICS = [
    Topic(
        [ldof],
        neighbour_asks,
        parts,
        MISTAKES,
        places("distances", "mean distance", "inner distance"),
        drills={"ldof": Drill(draw, HINT)},
        coding={"ldof": score_coding(ldof, least_k=2)},
        causes=sorted_upward,
    )
]
