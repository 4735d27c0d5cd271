"""What the detectors that are built on D(X, k) share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...core.arrays import Floats, Ints
from ...core.checks import seeded
from ...core.neighbours import Neighbourhoods
from ...core.run import Result
from ..answers.forms import Names
from ..answers.numeric import Number
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import Earlier, Part, Slot, of_point
from ..topic import At, Coding, Problem, grid_points
from .plain import numbers_by_point, score_asks

REDRAWN = 3_000  # points, past which mistakes that redraw every neighbourhood are not tried
USUAL_SLIPS = (
    "own neighbour",
    "squared distance",
    "Manhattan distance",
    "k too large",
    "sum for mean",
)


def neighbourhood_part(run: Any, row: int) -> Part:
    def put(near: Neighbourhoods, theirs: Ints, earlier: Earlier) -> Neighbourhoods:
        return near if np.array_equal(near.members(row), theirs) else near.replaced({row: theirs})

    name = run.data.name(row)
    return Part(
        f"neighbourhood {name}",
        f"the neighbourhood of {name}",
        Names(run.data),
        Slot("neighbourhood", None, lambda near, _: near.members(row), put),
        lambda: run.found(row),
        ("neighbourhood", "neighborhood", "neighbours", "neighbors", "d", "n"),
        row=row,
    )


def number_part(
    run: Any,
    entry: str,
    what: str,
    row: int,
    working: Callable[[int], Any],
    words: Sequence[str] = (),
) -> Part:
    name = run.data.name(row)
    source = of_point(entry, row)
    return Part(
        f"{entry} {name}", what.format(name), Number(), source, lambda: working(row), words, row=row
    )


def score_part(run: Any, row: int) -> Part:
    return number_part(run, "score", f"{run.symbol}({{}})", row, run.formulas)


def asked_rows(run: Any, at: At) -> list[int]:
    return list(range(len(run.data))) if at is None else [run.data.row(at)]


def with_neighbours(run: Any, rows: list[int]) -> list[int]:
    """Some points, then those that are in their neighbourhoods."""
    others = {other for row in rows[:30] for other in run.near.counted(row)[0][:30]}
    return [*rows, *sorted(others - set(rows))]


def neighbour_asks(run: Any, at: At) -> Iterator[Part]:
    yield from score_asks(run, at)
    if at is not None:
        yield neighbourhood_part(run, run.data.row(at))
    words = ("k-distance", "kdistance", "dk", "d#")
    yield numbers_by_point(run, at, "k_distances", "k-distance", "k-distance", words)


def _exactly_k(run: Any) -> Iterator[Result]:
    """Any of the tied neighbours may be the one that was dropped, so try many."""
    near, count, random = run.near, len(run.data), seeded(0)
    if count > REDRAWN or not (near.sizes > near.k).any():
        return
    lists = dict(enumerate(near.links(row)[0] for row in range(count)))
    sure = {}  # how many of a long list are nearer than the tie
    for row in np.flatnonzero(near.sizes > near.k).tolist():
        distances = run.to_neighbours(row)[1]
        sure[row] = np.count_nonzero(run.distances.reach(distances, row) < near.k_distances[row])
    for _ in range(1 + min(12_000 // count, 100)):
        kept = {
            row: np.r_[lists[row][:n], random.permutation(lists[row][n:])][: near.k]
            for row, n in sure.items()
        }
        yield _with_neighbourhoods(run, near.replaced(lists | kept))


def _with_itself(run: Any) -> Iterator[Result]:
    for k in (run.k - 1, run.k) if len(run.data) <= REDRAWN else ():
        near = run.distances.nearest(k, run.near.piled)
        lists = {row: np.array([row, *near.counted(row)[0]]) for row in range(len(run.data))}
        yield _with_neighbourhoods(run, near.replaced(lists))


def _with_neighbourhoods(run: Result, near: Neighbourhoods) -> Result:
    return replacing("neighbourhood", lambda *_: near)(run)


def _with_k(change: int) -> Callable[[Any], Result | None]:
    return lambda run: (
        run.replay(k=k) if run.least_k <= (k := run.k + change) < len(run.data) else None
    )


def scaled_by(factor: Callable[[Neighbourhoods], Floats | float]) -> Callable[[Result], Result]:
    return replacing("score", lambda scores, latest: scores * factor(latest["neighbourhood"]))


def scored_as(entry: str) -> Callable[[Result], Result]:
    """An earlier quantity is given as the score."""
    return replacing("score", lambda _, latest: latest[entry])


NEIGHBOUR_MISTAKES = (
    Mistake(
        "dropped tie",
        "you drop a tied neighbour",
        "Every point at the k-distance counts, though scikit-learn and PyOD keep exactly k.",
        _exactly_k,
    ),
    Mistake(
        "own neighbour",
        "you count the point itself as its own neighbour",
        "D(X, k) holds only other points.",
        _with_itself,
    ),
    *WRONG_METRICS,
    Mistake("k too small", "you take one neighbour too few", "", _with_k(-1)),
    Mistake("k too large", "you take one neighbour too many", "", _with_k(+1)),
    Mistake(
        "sum for mean",
        "you take the sum over the neighbourhood",
        "The mean is needed.",
        scaled_by(lambda near: near.sizes),
    ),
    Mistake(
        "divided by k",
        "you divide by k",
        "With a tie, the neighbourhood holds more than k points.",
        scaled_by(lambda near: near.sizes / near.k),
    ),
)
RATIO_MISTAKES = (
    Mistake(
        "upside down",
        "your ratio is upside down",
        "An outlier should score above 1.",
        replacing("score", lambda scores, _: 1 / scores),
    ),
    Mistake(
        "OF1 for a ratio",
        "you stop at OF1, the mean distance",
        "It has yet to be compared with the neighbours.",
        replacing(
            "score",
            lambda _, latest: (near := latest["neighbourhood"]).mean_per_point(near.distances),
        ),
    ),
)


def draw_score(method: Any, count: int, exposes: Sequence[str], random: RandomState) -> Problem:
    run = method(grid_points(random, count, 6), 2)
    name = run.data.name(run.near.sizes.argmax() if "dropped tie" in exposes else run.order()[0])
    task = f"With k = 2 and Euclidean distance, find {run.symbol}({name})."
    fair = run.near.sizes.max() <= 3
    return Problem(run, task, f"score {name}", exposes, fair, name, guards_rounding=True)


def draw_density(method: Any, exposes: Sequence[str], random: RandomState) -> Problem:
    problem = draw_score(method, 5, exposes, random)
    run = problem.run

    def neighbours_worked() -> list[Any]:
        rows = run.near.members(run.data.row(problem.at))
        working = [block for row in rows for block in run.groundwork(row)]
        return ["The densities of its neighbours come about in the same way:", *working]

    return replace(problem, more_working=neighbours_worked)


def score_coding(method: Any, least_k: int = 1) -> Coding:
    return Coding(
        "points, k",
        "a score for each point",
        "score",
        lambda random, points: (int(random.randint(least_k, 5)),),
        method,
        lambda run: not run.near.piled.any(),
    )
