"""Fuzzy c-means, and the other methods that share a point among the clusters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.fuzzy_cmeans import fuzzy_cmeans
from ...algorithms.clustering.gaussian_mixture import gaussian_mixture
from ...algorithms.clustering.rough_kmeans import rough_kmeans
from ...core.arrays import Floats
from ...core.run import Values
from ..answers.numeric import Number, Numbers, Table
from ..mistakes import Mistake
from ..parts import Earlier, Part, Slot
from ..rounding import Rounder, places
from ..topic import At, Drill, Problem, Topic, grid_points
from .plain import centres_part, partition_asks
from .rounds import start_given

HINT = "With m = 2, each centre pulls with 1 / d^2. A membership is one pull's share of them all."


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is None:
        yield from partition_asks(run, None)
        return
    row, working = run.data.row(at), lambda: run.about(run.data.row(at)).working
    what, every = (
        f"the largest membership of {at}",
        Table([f"c{c}" for c in range(run.k)], ["the share"], 0, f"{run.k} memberships"),
    )
    yield Part(
        f"membership {at}",
        what,
        Number(),
        lambda each: each.memberships[row].max(),
        working,
        row=row,
    )
    yield Part(
        f"memberships {at}",
        f"the memberships of {at}",
        every,
        lambda each: each.memberships[row, :, None],
        working,
        row=row,
    )


def fuzzy_parts(run: Any, at: At) -> Iterator[Part]:
    for name in run.data.names if at is None else [str(at)]:
        yield _distances_part(run, name)
    yield from soft_parts(run, at)


def soft_parts(run: Any, at: At) -> Iterator[Part]:
    for name in run.data.names if at is None else [at]:
        part = next(asks(run, name))
        is_noted = run.trace.positions("memberships", run.rounds)
        yield replace(part, source=_largest(run, run.data.row(name))) if is_noted else part
    if at is None:
        yield centres_part(run)


def _largest(run: Any, row: int) -> Slot:
    def put(table: Floats, theirs: float, earlier: Earlier) -> Floats:
        """The other memberships share what is left, as they did before."""
        changed, largest = table.copy(), table[row].argmax()
        others = np.delete(table[row], largest) + 1e-300
        changed[row] = np.insert(others / others.sum() * (1 - theirs), largest, theirs)
        return changed

    return Slot("memberships", run.rounds, lambda table, _: table[row].max(), put)


def _distances_part(run: Any, name: str) -> Part:
    row = run.data.row(name)

    def put(table: Floats, theirs: Floats, earlier: Earlier) -> Floats:
        changed = table.copy()
        changed[row] = theirs
        return changed

    slot = Slot("distances", run.rounds, lambda table, _: table[row], put)
    form = Numbers([f"to c{cluster}" for cluster in range(run.k)], "distance")
    last = " in the last round" if run.rounds > 1 else ""
    return Part(f"distances {name}", f"the distances from {name} to the centres{last}", form, slot)


def _pulls_by_hand(pulls: Floats, rounder: Rounder, latest: Values) -> Floats:
    """By hand, it is 1 / d^p itself that is rounded. The method scales that by the nearest."""
    distances = latest["distances"]
    nearest = distances.min(axis=1, keepdims=True)
    return np.where(nearest > 0, rounder(distances ** -latest["power"]), pulls)


POWER = Mistake(
    "power of m",
    "you raise the distances to 1 / (m - 1)",
    "The power is 2 / (m - 1), so with m = 2 they are squared.",
    lambda run: run.replay(fuzzifier=2 * run.fuzzifier - 1),
)


def draw(random: RandomState) -> Problem:
    run = fuzzy_cmeans(grid_points(random, 4, 7), 3, init=["X1", "X2", "X3"], max_rounds=1)
    task = "The centres are at X1, X2 and X3, and m = 2. Find the largest membership of X4."
    return Problem(run, task, "membership X4", [POWER.name], at="X4")


TOPICS = [
    Topic(
        [fuzzy_cmeans],
        asks,
        fuzzy_parts,
        [POWER],
        places("distances", "memberships") | {"pulls": _pulls_by_hand},
        drills={"fuzzy_cmeans": Drill(draw, HINT)},
        setting=start_given,
    ),
    Topic([gaussian_mixture, rough_kmeans], asks, soft_parts, setting=start_given),
]
