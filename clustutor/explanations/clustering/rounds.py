"""What k-means and its relatives share: a start, rounds that move the centres, and a result."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...algorithms.clustering.starts import Start, Starts
from ...core.arrays import Floats, Ints
from ...core.checks import counted, whole
from ...core.controls import Control, Slider
from ...core.formula import show
from ...core.marks import Centres, Mark, Points, Trails
from ...core.steps import Loop, Step, once
from ...core.working import Block
from ..partition import Partition, members, progress_chart
from .starts import start_worked


class Rounds(Partition):
    objective: str  # what the method makes better, round by round
    start: Start
    init: object
    seed: int
    cost: float
    converged: bool

    @cached_property
    def rounds(self) -> int:
        return len(self.trace.named("centres"))

    def centres_after(self, turn: int) -> Any:
        """The centres, in whatever form the method has them, after so many rounds."""
        return self.noted("centres", turn) if turn else self.noted("start")

    def one_round(self, turn: int) -> Self:
        """The run of one round alone, from the centres that this run had before it."""
        return self.replay(start=Start(self.centres_after(turn - 1)), max_rounds=1)

    def again(self, position: int) -> object:
        """A large table is got again from its own round, not from the start."""
        entry = self.trace[position]
        if not isinstance(entry.at, int) or entry.at == 1 or entry.name == "centres":
            return super().again(position)
        return self.one_round(entry.at).noted(entry.name, 1)

    def objective_after(self, turn: int) -> float:
        return (self if turn == self.rounds else self.one_round(turn)).final

    @property
    def final(self) -> float:
        """The objective at the end."""
        return self.cost

    def rerun(self, **changes: object) -> Self:
        """A start that was given is kept, with centres added or dropped to suit a new k."""
        k = changes.get("k", self.k)
        if "init" in changes or isinstance(self.init, str):
            return super().rerun(**changes)
        if self.data.text:
            return super().rerun(**changes, init=self.init if k == self.k else "k-means++")
        starts = Starts.among_points(self.data, whole("k", k, 1, len(self.data)))
        return super().rerun(**changes, init=starts.resized(self.start.centres))

    def sliders(self) -> Sequence[Control]:
        if not isinstance(self.init, str) or self.start.how == "hierarchical":
            return super().sliders()
        return [*super().sliders(), Slider("seed", "seed", 0, max(20, self.seed))]

    def summary(self) -> str:
        rounds = counted(self.rounds, "round")
        ending = f"Settled in {rounds}" if self.converged else f"Stopped, unsettled, after {rounds}"
        return f"{ending}: {super().summary()} Final {self.objective}: {show(self.final)}."

    def loops(self) -> Sequence[Loop]:
        return [once(self._start), *self.turns(), once(self.finished)]

    def turns(self) -> Sequence[Loop]:
        """The steps between the start and the result."""
        raise NotImplementedError

    def painted(self, turn: int) -> list[Mark]:
        """The points, as a round has assigned them."""
        raise NotImplementedError

    def positions(self, centres: Any) -> Floats:
        """Where the centres are drawn."""
        return centres

    def around(self, centres: Any) -> list[Mark]:
        """What is drawn around the centres."""
        return []

    def closing(self) -> list[Block]:
        return members(self.data, self.labels)

    def _start(self) -> Step:
        sentence, working = start_worked(self.data, self.start, self.objective)
        marks = self.picture([Points(range(len(self.data)), "faint")], 0)
        return Step(1, sentence, working, marks, {"centres": self.start.centres})

    def finished(self) -> Step:
        marks = self.picture(self.painted(self.rounds), self.rounds)
        state = {"labels": self.labels, "centres": self.positions(self.centres_after(self.rounds))}
        return Step(len(self.pseudocode), self.summary(), self.closing(), marks, state)

    @cached_property
    def curve(self) -> tuple[Ints, list[float]]:
        """The objective after each round; with much data, after a few of them."""
        count = min(self.rounds, max(3, 200_000 // len(self.data)), 40)
        turns = np.arange(1, count + 1)
        if count < self.rounds:
            turns = np.unique(np.geomspace(1, self.rounds, count).round().astype(int))
        return turns, [self.objective_after(turn) for turn in turns.tolist()]

    def picture(self, points: list[Mark], updates: int) -> list[Mark]:
        """Some marks for the points, with the centres after so many updates."""
        trail = np.array([self.positions(self.centres_after(turn)) for turn in range(updates + 1)])
        handle = "" if self.data.text else "init"
        marks = [*self.around(self.centres_after(updates)), *points]
        if updates:
            marks += [Trails(trail), Centres(trail[0], "start", "start", parameter=handle)]
        chart = progress_chart("round", self.objective, *self.curve, updates)
        return [*marks, Centres(trail[-1], parameter=handle), chart]
