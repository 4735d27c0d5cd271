"""Kinds of outlier."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.outliers.subspace_outliers import ColumnSet, subspace_outliers
from ...core.checks import InputError, listed
from ...core.run import Result
from ..answers.forms import Names, Word
from ..mistakes import Mistake, replacing
from ..parts import Part, Slot
from ..topic import At, Drill, Problem, Topic, grid_points

KINDS = ("trivial", "weak", "strong", "normal")
HINT = "Find the outliers in each column alone first. They decide what kind one in both can be."


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None:
        raise InputError(f"Say which point, with at=. The answer is {listed(KINDS, last='or')}.")
    row = run.data.row(at)

    def kind(each: Any) -> str:
        return each.kinds.get((at, run.data.columns), "normal")

    yield Part(
        f"kind {at}",
        f"the kind of {at}",
        Word(KINDS),
        kind,
        lambda: run.about(row).working,
        row=row,
    )


def parts(run: Any, at: At) -> Iterator[Part]:
    yield from (_outliers_in(run, columns) for columns in run.odd)
    for name in run.data.names if at is None else [at]:
        yield from asks(run, name)


def _outliers_in(run: Any, columns: ColumnSet) -> Part:
    rows, where = np.arange(len(run.data)), listed(columns, most=10)
    slot = Slot(
        "outliers", columns, lambda odd, _: rows[odd], lambda _, theirs, __: np.isin(rows, theirs)
    )
    return Part(f"outliers {','.join(columns)}", f"the outliers in {where}", Names(run.data), slot)


def _called(**others: str) -> Callable[[Result], Result]:
    return replacing(
        "kinds", lambda kinds, _: {key: others.get(kind, kind) for key, kind in kinds.items()}
    )


MISTAKES = (
    Mistake(
        "itself within the radius",
        "you count the point itself among its neighbours",
        "Only other points count.",
        lambda run: (
            run.replay(max_neighbours=run.max_neighbours - 1) if run.max_neighbours else None
        ),
    ),
    Mistake(
        "weak for strong",
        "you have weak and strong the wrong way round",
        "Strong means that no smaller set of columns has any outlier.",
        _called(weak="strong", strong="weak"),
    ),
    Mistake(
        "weak for trivial",
        "you have weak and trivial the wrong way round",
        "Trivial means that this point is an outlier in a smaller set of columns. Weak means that "
        "only some other point is.",
        _called(weak="trivial", trivial="weak"),
    ),
)


def draw(random: RandomState) -> Problem:
    sought = KINDS[random.randint(4)]  # chosen first, or the rare kinds would hardly come up
    names: list[str] = []
    while not names:
        run = subspace_outliers(grid_points(random, 6, 7), 1, 0, "chebyshev")
        names = [
            n for n in run.data.names if run.kinds.get((n, run.data.columns), "normal") == sought
        ]
    name = names[random.randint(len(names))]
    task = (
        "A point is an outlier in some columns if no other point is within 1 of it in all of them. "
        f"In x and y together, what kind of outlier is {name}?"
    )
    return Problem(run, task, f"kind {name}", at=name, form=listed(KINDS, last="or"))


TOPICS = [
    Topic(
        [subspace_outliers], asks, parts, MISTAKES, drills={"subspace_outliers": Drill(draw, HINT)}
    )
]
