"""The threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.outliers.distance_outliers import distance_outliers
from ...algorithms.outliers.threshold import threshold, top_n
from ...core.run import Result
from ...core.working import Block
from ..answers.numeric import Numbers
from ..mistakes import Mistake, replacing
from ..parts import Earlier, Part, Slot
from ..rounding import Rounder
from ..topic import At, Drill, Problem, Topic, grid_points
from . import density_outliers, ldof, lof
from . import distance_outliers as of1
from .plain import Cost, outliers_part

SCORING = [topic for module in (of1, density_outliers, lof, ldof) for topic in module.TOPICS]
HINT = "Sort the scores downward, and find the one that lies farthest below the chord."


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None:
        yield Part(
            "threshold", "the threshold", Cost(), lambda each: each.value, words=["threshold"]
        )
        yield outliers_part(run)


def parts(run: Any, at: At) -> Iterator[Part]:
    count = len(run.noted("sorted"))
    if count <= 30:
        form = Numbers([f"score {place + 1}" for place in range(count)], "score")
        working = run.steps[0].blocks
        yield Part("scores", "the scores, sorted downward", form, Slot("sorted"), working)
    value, outliers = asks(run, None)
    yield value if run.top else replace(value, source=Slot("outliers", None, _next_down, _above))
    yield outliers


def _next_down(count: int, earlier: Earlier) -> float:
    return earlier("sorted")[0][min(count, len(earlier("sorted")[0]) - 1)]


def _above(count: int, theirs: float, earlier: Earlier) -> int:
    return int(np.count_nonzero(earlier("sorted")[0] > theirs))


def _bend_included(run: Any) -> Result | None:
    if run.top:
        return None
    ranks, order = run.run.ranks, run.order()
    return replacing("outliers", lambda *_: int((ranks <= ranks[order[run.bend.at]]).sum()))(run)


def _in_the_scores(topic: Topic, mistake: Mistake, run: Any) -> Iterator[Result]:
    if run.run.call.algorithm in topic.methods:
        yield from _cut(run, mistake.made_in(run.run))


def _by_hand(run: Any, rounders: Sequence[Rounder]) -> Iterator[Result]:
    for topic in SCORING:
        if run.run.call.algorithm in topic.methods:
            yield from _cut(run, topic.by_hand(run.run, rounders))


def _cut(run: Result, scorings: Any) -> Iterator[Result]:
    return (run.replay(run=each) for each in scorings if np.isfinite(each.scores).all())


def _setting(run: Any) -> list[Block]:
    return [f"The scores are {run.run.symbol}."]


MISTAKES = [
    Mistake(
        "bend included",
        "you use >= for >, and so count the bend itself",
        "Outliers lie strictly above the threshold.",
        _bend_included,
    ),
    *(
        replace(mistake, runs=partial(_in_the_scores, topic, mistake))
        for topic in SCORING
        for mistake in topic.mistakes
    ),
]


def draw(random: RandomState) -> Problem:
    run = threshold(distance_outliers(grid_points(random, 7, 30, 1), 1))
    task = "Score the points by OF1 with k = 1, and cut at the bend. Which are the outliers?"
    fair = 0 < len(run.outliers) < 3 and not run.bend.tied
    return Problem(run, task, "outliers", ["bend included"], fair, form="names, such as X1 X2")


TOPICS = [
    Topic(
        [threshold, top_n],
        asks,
        parts,
        MISTAKES,
        drills={"threshold": Drill(draw, HINT)},
        setting=_setting,
        worked_by_hand=_by_hand,
    )
]
