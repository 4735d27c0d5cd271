"""The deviation-based detector."""

from collections.abc import Iterator
from typing import Any

from numpy.random import RandomState

from ...algorithms.outliers.deviation_outliers import deviation_outliers
from ..answers.numeric import Number
from ..mistakes import Mistake, replacing
from ..parts import Part, Slot
from ..rounding import places
from ..topic import At, Drill, Problem, Topic, grid_points
from .neighbours import asked_rows, number_part, score_part, scored_as
from .plain import score_asks, sorted_upward

MISTAKES = (
    Mistake(
        "variance without",
        "you give the variance without the point",
        "The score is how far the variance drops.",
        scored_as("variance without"),
    ),
    Mistake(
        "mean not moved",
        "you keep the old mean",
        "With the point left out, the mean moves too.",
        replacing(
            "variance without",
            lambda _, latest: ((s := latest["squares"]).sum() - s) / (len(s) - 1),
        ),
    ),
)
HINT = "Find the variance twice: of all the points, and of the others around their own mean."


def parts(run: Any, at: At) -> Iterator[Part]:
    rows, working = asked_rows(run, at), run.steps[0].blocks
    yield Part("variance", "the variance of all the points", Number(), Slot("variance"), working)
    yield from (
        number_part(run, "variance without", "the variance without {}", r, run.formulas)
        for r in rows
    )
    yield from (score_part(run, row) for row in rows)


def draw(random: RandomState) -> Problem:
    run = deviation_outliers(grid_points(random, 5, 21, 1))
    name = run.ranking[0]
    task = (
        "The variance is the mean squared distance to the mean. "
        f"By how much does it drop when {name} is left out?"
    )
    exposes, fair = [mistake.name for mistake in MISTAKES], not run.noted("mean")[0] % 1
    return Problem(run, task, f"score {name}", exposes, fair, name)


TOPICS = [
    Topic(
        [deviation_outliers],
        score_asks,
        parts,
        MISTAKES,
        places("mean", "squares", "variance", "variance without"),
        drills={"deviation_outliers": Drill(draw, HINT)},
        causes=sorted_upward,
    )
]
