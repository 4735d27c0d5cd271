"""The loop behind k-means and its relatives: assign points to centres, then update the centres.

Only the centres of each round are recorded. A step gets its assignment by calling assign() again.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..core.arrays import Array, read_only
from ..core.checks import counted, seeded, whole
from ..core.formula import show
from ..core.marks import Centres, Mark, Trails
from ..core.run import Choice, Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark
from . import starts
from .partition import Partition, progress_chart


class Alternating(Partition):
    objective: str
    usual_starts = 8
    points: Array  # the data, in the form that the centres have
    assignment: Any  # the last one
    init: Any

    def fit(self, init: Any, seed: int, max_rounds: int, restarts: int | None) -> None:
        """Alternate from each start, and keep the run that ends best."""
        self.init = read_only(init.copy()) if isinstance(init, np.ndarray) else init
        self.seed, self.max_rounds = seed, whole("max_rounds", max_rounds, 1)
        self.restarts = None if restarts is None else whole("restarts", restarts, 1, 1000)
        usual = (
            (self.usual_starts if len(self.points) <= 2000 else 3) if starts.is_default(init) else 1
        )
        random, best = seeded(seed) if isinstance(init, str) else None, None
        self.tries = self.restarts or usual
        for _ in range(self.tries):
            start = starts.choose(self, init, random)
            trail, assignment = self.alternate(self.begin(start.centres))
            cost = self.cost_of(assignment, trail[-1])
            if best is None or cost < best[0] - 1e-12 * abs(best[0]):
                best = cost, start, trail, assignment
        assert best is not None
        self.cost, self.start, self.trail, self.assignment = best
        self.rounds = len(self.trail) - 1
        self.converged = self.settled(self.trail[-2], self.trail[-1])

    def alternate(self, centres: Any) -> tuple[list[Any], Any]:
        trail, assign = [centres], self.assigner()
        for _ in range(self.max_rounds):
            assignment = assign(trail[-1])
            trail.append(self.update(assignment, trail[-1]))
            if self.settled(trail[-2], trail[-1]):
                break
        return trail, assignment

    # The parts that differ from method to method.

    def begin(self, centres: Array) -> Any:
        return centres

    def assign(self, centres: Any) -> Any:
        raise NotImplementedError

    def assigner(self) -> Callable[[Any], Any]:
        """assign(), or a quicker way to the same result when called round after round."""
        return self.assign

    def update(self, assignment: Any, centres: Any) -> Any:
        raise NotImplementedError

    def settled(self, before: Any, after: Any) -> bool:
        return bool((before == after).all())

    def cost_of(self, assignment: Any, centres: Any) -> float:
        raise NotImplementedError

    def distances(self, centres: Array, rows: Any = slice(None)) -> Array:
        """A row for each centre, and a column for each point."""
        raise NotImplementedError

    def positions(self, centres: Any) -> Array:
        """Where the centres are drawn."""
        return centres

    def painted(self, assignment: Any, centres: Any) -> list[Mark]:
        raise NotImplementedError

    def turns(self) -> Sequence[Loop]:
        """The steps between the start and the result."""
        raise NotImplementedError

    def closing(self) -> list[Block]:
        return self.members(self.labels)

    # The steps.

    def rerun(self, **changes: Any) -> Self:
        if "init" not in changes and not isinstance(self.init, str):
            changes["init"] = starts.resized(self, changes.get("k", self.k))
        return super().rerun(**changes)

    def sliders(self) -> Sequence[Slider | Choice]:
        is_random = isinstance(self.init, str) and self.init != "hierarchical"
        return [*super().sliders(), *[Slider("seed", "seed", 0, max(20, self.seed))] * is_random]

    def summary(self) -> str:
        rounds = counted(self.rounds, "round")
        ending = f"Settled in {rounds}" if self.converged else f"Stopped, unsettled, after {rounds}"
        return (
            f"{ending}: {super().summary()} Final {self.objective}: "
            f"{show(self.reported(self.cost))}."
        )

    def reported(self, cost: float) -> float:
        return cost

    def loops(self) -> Sequence[Loop]:
        return [once(self._start), *self.turns(), once(self._finish)]

    def _start(self) -> Step:
        best = [Remark(f"Of {self.tries} such starts, this one ended best.")] * (self.tries > 1)
        working = self.start.working or self.start.listing() * (not self.data.text)
        state = {"centres": self.start.centres}
        return Step(1, self.start.sentence, [*working, *best], self.picture(None, 0), state)

    def _finish(self) -> Step:
        marks = self.picture(self.assignment, self.rounds)
        state = {"labels": self.labels, "centres": self.positions(self.trail[-1])}
        return Step(len(self.pseudocode), self.summary(), self.closing(), marks, state)

    @cached_property
    def curve(self) -> tuple[Array, list[float]]:
        """The objective after each round; with much data, after a few of them."""
        count = min(self.rounds, max(3, 200_000 // len(self.points)), 40)
        rounds = np.unique(np.geomspace(1, self.rounds, count).round().astype(int))
        rounds = np.arange(1, count + 1) if count == self.rounds else rounds
        return rounds, [self.reported(self.cost_after(int(t))) for t in rounds]

    def cost_after(self, turn: int) -> float:
        if turn == self.rounds:
            return self.cost
        return self.cost_of(self.assign(self.trail[turn - 1]), self.trail[turn])

    def picture(self, assignment: Any, updates: int) -> list[Mark]:
        """The points under an assignment, and the centres after so many updates."""
        trail = np.array([self.positions(centres) for centres in self.trail[: updates + 1]])
        handle = "" if self.data.text else "init"
        marks = self.painted(assignment, self.trail[updates])
        if updates:
            marks += [Trails(trail), Centres(trail[0], "start", "start", parameter=handle)]
        chart = progress_chart("round", self.objective, *self.curve, updates)
        return [*marks, Centres(trail[-1], parameter=handle), chart]
