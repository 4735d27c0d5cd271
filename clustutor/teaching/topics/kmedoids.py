"""PAM."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.kmedoids import kmedoids
from ...core.arrays import Ints
from ...core.checks import listed
from ...core.working import Block
from ..answers.forms import Names
from ..answers.numeric import Number, numbers_in
from ..answers.statements import Group, Reading
from ..answers.tokens import UnreadableError
from ..mistakes import WRONG_METRICS
from ..parts import Earlier, Part, Slot
from ..rounding import places
from ..topic import At, Drill, Problem, Topic, grid_points
from .plain import Cost, clusters_part, distance_table
from .rounds import COST_WORDS, assignment_part

HINT = "Find the cost of every swap of a medoid for another point, make the best, and go again."


@dataclass(frozen=True)
class Medoids(Names):
    k: int

    def read(self, reading: Reading) -> Ints:
        if not reading.named and len(numbers_in(reading.items)) == len(self.data):
            raise UnreadableError("")  # a label for each point, though it may look like flags
        rows = super().read(reading)
        brackets = sum(isinstance(item, Group) for item in reading.items)
        if len(rows) != self.k or (
            not reading.named and (brackets > 1 and self.k == len(self.data))
        ):
            raise UnreadableError(f"There are {self.k} medoids." if reading.named else "")
        return rows


def asks(run: Any, at: At) -> Iterator[Part]:
    if at is not None:
        return
    yield Part("cost", "the cost", Cost(), lambda each: each.cost, words=COST_WORDS)
    form = Medoids(run.data, run.k)
    yield Part(
        "medoids",
        "the medoids",
        form,
        lambda each: each.noted("medoids", each.rounds),
        words=("medoids", "medoid"),
    )
    yield clusters_part(run)


def _in_place(ours: list[int], theirs: Ints, earlier: Earlier) -> list[int]:
    """Their medoids, each that we have too in the place where we have it."""
    new = iter([row for row in theirs.tolist() if row not in ours])
    return [row if row in theirs else next(new) for row in ours]


def medoids_part(run: Any, turn: int) -> Part:
    what = f"the medoids after swap {turn - 1}" if turn > 1 else "the first medoids"
    working = (lambda: run.swapped(turn - 1).working) if turn > 1 else list
    return Part(
        f"medoids {turn}",
        what,
        Medoids(run.data, run.k),
        Slot("medoids", turn, put=_in_place),
        working,
    )


def parts(run: Any, at: At) -> Iterator[Part]:
    yield from distance_table(run)
    for turn in range(1, run.rounds + 1):
        if turn > 1 or not run.init:
            yield medoids_part(run, turn)
        yield assignment_part(run, turn)
        yield Part(f"cost {turn}", f"the cost in round {turn}", Number(), Slot("cost", turn))


def _setting(run: Any) -> list[Block]:
    return [f"Start from {listed(run.init, most=200)}."] if run.init else []


def draw(random: RandomState) -> Problem:
    run = kmedoids(grid_points(random, 5, 9), 2, ["X1", "X2"], "manhattan")
    task = "Run PAM with k = 2 and Manhattan distance, from X1 and X2. What is the final cost?"
    fair = run.rounds == 2 and np.isclose(run.rerun(init=None).cost, run.cost)
    return Problem(
        run, task, "cost", ["Euclidean distance"], fair, form="a number", last_step="cost 2"
    )


TOPICS = [
    Topic(
        [kmedoids],
        asks,
        parts,
        WRONG_METRICS,
        places("distances"),
        drills={"kmedoids": Drill(draw, HINT)},
        setting=_setting,
        effort=3_000,
    )
]
