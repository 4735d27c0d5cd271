"""A topic: all that marking knows about one method. Each file in topics/ makes one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import RandomState

from ..core.arrays import Floats, Ints
from ..core.run import Algorithm, Result
from ..core.working import Block
from .mistakes import Mistake
from .parts import Part
from .rounding import Rounder, Rounding, by_hand

At = str | int | None  # a point, a round or a merge
NUMBER = "a number, to two decimals"
SETS = "sets, such as {X1 X2} {X3 X4}"


@dataclass(frozen=True)
class Problem:
    """One draw of an exercise."""

    run: Result
    task: str
    key: str  # of the part that is asked for
    exposes: Sequence[str] = ()  # the mistakes that must give another answer
    fair: bool = True  # false for a draw that is degenerate or dull
    at: str | None = None
    given: Mapping[str, Iterable[object]] = field(default_factory=dict)  # more rows of the table
    form: str = NUMBER  # how to type the answer
    guards_rounding: bool = False  # no rounding by hand may lead to an exposed mistake's answer
    last_step: str = ""  # the part that ends its working, if that has another key
    more_working: Callable[[], Sequence[Block]] = list  # for the solution, beyond explain()


@dataclass(frozen=True)
class Drill:
    """A kind of exercise. A printed key names a seed, so draw() must keep to its questions."""

    draw: Callable[[RandomState], Problem]
    hint: str  # the first one, which recalls the method


@dataclass(frozen=True)
class Coding:
    """What check_code() asks of a learner's function."""

    signature: str
    returns: str
    key: str  # of the part that it returns
    settings: Callable[[RandomState, Floats], tuple[Any, ...]]  # drawn to suit the points
    run: Callable[..., Result]  # ours, from the same arguments
    is_settled: Callable[[Any], bool] = lambda run: True  # no mere convention of ours comes into it
    per_point: Sequence[int] = ()  # which of the settings have a value for each point


@dataclass(frozen=True)
class Topic:
    methods: Sequence[Algorithm]
    asks: Callable[[Any, At], Iterable[Part]]  # what check() takes; the first that reads wins
    parts: Callable[[Any, At], Iterable[Part]]  # the working, in the order that it is done
    mistakes: Sequence[Mistake] = ()
    rounded: Mapping[str, Rounding] = field(default_factory=dict)  # where a hand may round
    drills: Mapping[str, Drill] = field(default_factory=dict)
    coding: Mapping[str, Coding] = field(default_factory=dict)
    counts: str = "point"  # what `at` is: a "point", a "round" or a "merge"
    upto: Callable[[Any, At], Result] = lambda run, at: run  # the run, as far as `at` takes it
    setting: Callable[[Any], list[Block]] = lambda run: []  # what a question gives besides the data
    effort: int = 4_000  # replays times points, that may go into following ties
    # Other causes of a wrong answer, which only the answer itself can show.
    causes: Callable[[Any, Part, Any], Iterable[Mistake]] = lambda run, part, given: ()
    worked_by_hand: Callable[[Any, Sequence[Rounder]], Iterator[Result]] | None = None

    def by_hand(self, run: Result, rounders: Sequence[Rounder]) -> Iterator[Result]:
        if self.worked_by_hand:
            return self.worked_by_hand(run, rounders)
        return by_hand(run, self.rounded, rounders)

    def replays(self, run: Result) -> int:
        """How many ways through the ties to try, so that a verdict comes within a second."""
        count = len(getattr(run, "data", "1"))
        cost = count * (1 + count // 150)  # with many points, each tie has more options too
        return max(1, min(self.effort // cost, 500))


def grid_points(random: RandomState, count: int, side: int, columns: int = 2) -> Ints:
    """Different points with whole coordinates."""
    cells = random.permutation(side**columns)[:count]
    return np.column_stack(np.unravel_index(cells, [side] * columns))
