"""PLDOF and PMLDOF."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.outliers.pldof import pldof
from ...algorithms.outliers.pmldof import pmldof
from ..answers.forms import Names
from ..mistakes import Mistake, replacing
from ..parts import Part, Slot
from ..rounding import places
from ..topic import At, Drill, Problem, Topic, grid_points
from .dbscan import MIN_PTS_WITHOUT
from .neighbours import score_part
from .plain import outliers_part, score_asks

MISTAKES = (
    MIN_PTS_WITHOUT,
    Mistake(
        "not pruned",
        "you score every point",
        "Only DBSCAN's noise points are candidates.",
        replacing("pruned", lambda pruned, _: np.zeros_like(pruned)),
    ),
)
HINT = "Run DBSCAN first. Score only its noise, but take their neighbours from all the points."


def parts(run: Any, at: At) -> Iterator[Part]:
    rows = np.arange(len(run.data))
    slot = Slot(
        "pruned",
        None,
        lambda pruned, _: rows[~pruned],
        lambda _, theirs, __: ~np.isin(rows, theirs),
    )
    yield Part("candidates", "the candidates", Names(run.data), slot, run.steps[1].blocks)
    scored = [row for row in rows[~run.pruned].tolist() if at in (None, run.data.name(row))]
    yield from (score_part(run, row) for row in scored)
    yield outliers_part(run)


def draw(random: RandomState) -> Problem:
    run = pldof(grid_points(random, 7, 16, 1), 2, 1, 1, 3)
    task = "Run PLDOF with Eps = 1, MinPts = 3 and k = 2. Which point is the top outlier?"
    fair = 2 <= len(run.candidates) <= 4 and np.count_nonzero(run.ranks == 1) == 1
    fair = fair and np.nanmax(run.near.sizes) == 2
    return Problem(run, task, "outliers", [MIN_PTS_WITHOUT.name], fair, form="a name, such as X1")


ROUNDED = places("mean distance", "inner distance")
TOPICS = [
    Topic([pldof], score_asks, parts, MISTAKES, ROUNDED, drills={"pldof": Drill(draw, HINT)}),
    Topic([pmldof], score_asks, parts, MISTAKES[1:], ROUNDED),
]
