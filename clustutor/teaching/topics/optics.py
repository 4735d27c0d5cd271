"""OPTICS."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.optics import optics
from ...core.arrays import Floats, Ints
from ...core.run import Values
from ..answers.forms import Names, Word, points_in, rows_in, some_names
from ..answers.numeric import numbers_in
from ..answers.statements import Group, Name, Reading
from ..answers.tokens import UnreadableError
from ..mistakes import Mistake, replacing
from ..parts import DeadEndError, Guide, Part
from ..topic import At, Drill, Problem, Topic, grid_points
from .dbscan import MIN_PTS_WITHOUT
from .neighbours import number_part
from .plain import clusters_part, numbers_by_point

HINT = "A hop costs its length, or the core distance of the point that it leaves, if that is more."


@dataclass(frozen=True)
class Order(Names):
    """Points in order: all of them, or the first so many."""

    count: int

    @property
    def example(self) -> str:  # type: ignore[override]
        return f"the points in order, such as {some_names(self.data)} ..."

    def read(self, reading: Reading) -> Ints:
        items = points_in(self.data, reading.items)
        numbered = [f"X{typed.text}" for typed in numbers_in(items) if typed]
        if sorted(numbered) == sorted(self.data.names):  # 1, 3, 2 for X1, X3, X2
            items = [*map(Name, numbered)]
        (rows,) = rows_in(self.data, [items])
        if len(rows) != self.count or any(isinstance(item, Group) for item in reading.items[1:]):
            raise UnreadableError("")
        return np.array(rows)

    def fits(self, given: Ints, value: Ints) -> bool:
        return np.array_equal(given, value)

    def suspect(self, given: Ints, value: Ints) -> int | None:
        return int(given[np.argmax(given != value)])

    def show(self, value: Ints) -> str:
        return ", ".join(self.data.named(value[:30]))

    def answer(self, value: Ints) -> object:
        return self.data.named(value)


class Undefined(Word):
    """The reachability of a point that nothing reached. A number is wrong for it."""

    def __init__(self) -> None:
        super().__init__(["undefined", "inf", "infinity", "infinite"])

    def read(self, reading: Reading) -> str:
        return "a number" if any(numbers_in(reading.items)) else super().read(reading)

    def fits(self, given: str, value: str) -> bool:
        return given in self.options


class AlongOrder(Guide):
    def __init__(self, order: Ints) -> None:
        self.order, self.turn = order, 1

    def preferred(self) -> int | None:
        return int(self.order[self.turn]) if self.turn < len(self.order) else None

    def saw(self, name: str, at: Hashable, value: Any) -> Hashable:
        if name == "visit":
            if self.preferred() not in (None, value):
                raise DeadEndError
            self.turn += 1
        return None


def order_part(run: Any, count: int, key: str, what: str) -> Part:
    form = Order(run.data, count)
    return Part(
        key, what, form, lambda each: each.ordering[:count], words=["order"], guide=AlongOrder
    )


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None:
        yield from (order_part(run, len(run.data), "order", "the order"), clusters_part(run))
    elif run.came_from[run.data.row(at)] < 0:
        yield _core_distance(run, at)
        what, words = f"the reachability of {at}", ("reachability", "reach")
        yield Part(f"reachability {at}", what, Undefined(), lambda _: "undefined", words=words)
        return
    yield numbers_by_point(
        run, at, "reachability", "reachability", "reach", ("reachability", "reach")
    )
    yield _core_distance(run, at)


def _core_distance(run: Any, at: At) -> Part:
    return numbers_by_point(
        run, at, "core_distances", "core distance", "core", ("core distance", "core")
    )


def parts(run: Any, at: At) -> Iterator[Part]:
    order = run.ordering.tolist()
    upto = len(order) if at is None else order.index(run.data.row(at))
    for row in order[:upto]:
        yield number_part(
            run, "core distance", "the core distance of {}", row, lambda r: run.about(r).working
        )
    if at is None:
        yield order_part(run, upto, "order", "the order")
    for name in run.data.named(order[1:]) if at is None else [at]:
        yield next(asks(run, name))


def _hops(latest: Values) -> Floats:
    """The distance to each point from the one that reached it."""
    pairs = np.column_stack([latest["came from"], np.arange(len(latest["came from"]))])
    return latest["distances"].search.within_each(pairs)[:, 0, 1]


MISTAKES = (
    replace(MIN_PTS_WITHOUT, runs=lambda run: run.rerun(min_pts=run.min_pts + 1)),
    Mistake(
        "plain distance",
        "you give the plain distance",
        "A hop costs at least the core distance of the point that it leaves.",
        replacing("reachability", lambda _, latest: _hops(latest)),
    ),
    Mistake(
        "own core distance",
        "you use the core distance of the point reached",
        "It takes that of the point that the hop leaves.",
        replacing(
            "reachability", lambda _, latest: np.maximum(_hops(latest), latest["core distance"])
        ),
    ),
)


def draw(random: RandomState) -> Problem:
    run = optics(grid_points(random, 6, 25, 1), 3)
    name = run.data.name(run.ordering[random.randint(2, 5)])
    task = (
        "Run OPTICS with MinPts = 3. Start at X1, and on a tie take the earlier point. "
        f"What is the reachability of {name}?"
    )
    exposes = [mistake.name for mistake in MISTAKES]
    return Problem(run, task, f"reachability {name}", exposes, at=name, form="a number")


TOPICS = [
    Topic([optics], asks, parts, MISTAKES, drills={"optics": Drill(draw, HINT)}, effort=3_000)
]
