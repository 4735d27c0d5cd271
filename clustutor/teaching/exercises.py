"""exercise(): a problem for pencil and paper, on which the usual mistakes show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.checks import InputError, one_of, seeded
from ..core.working import Block, Shown, Table, Working
from .answers import spelled
from .checking import Verdict, accepted, check
from .checkpoints import checkpoints
from .mistakes import MISTAKES
from .questions import question
from .topics import TOPICS, Problem
from .typed import Typed


class Exercise(Shown):
    """The same topic and seed give the same exercise anywhere. A notebook shows a practice box."""

    def __init__(self, topic: str, seed: int = 0) -> None:
        self.topic, self.seed = one_of("topic", topic, TOPICS), seed
        random = seeded(seed, stream=sum(self.topic.encode()))
        problem = next(filter(_is_good, (TOPICS[self.topic](random) for _ in range(5_000))))
        self.problem, self.run, self.answer, self.at = (
            problem,
            problem.run,
            problem.answer,
            problem.at,
        )

    @property
    def question(self) -> str:
        return str(self)

    def blocks(self) -> Sequence[Block]:
        data = getattr(self.run, "data", None)
        lines = dict(zip(data.columns, data.points.T, strict=True)) if data else {}
        lines |= (data.text if data else {}) | (self.problem.given or {})
        rows = [[title, *values] for title, values in lines.items()]
        table = [Table(["", *(f"X{i}" for i in range(1, len(row)))], rows) for row in rows[:1]]
        return [self.problem.task, *table]

    def check(self, answer: Any) -> Verdict:
        what = self.problem.what
        read, wanted = (question(self.run, a, self.at, what).what for a in (answer, self.answer))
        if read != wanted:
            raise InputError(f"That reads as {read}, which is not asked. Give {self.problem.form}.")
        return check(self.run, answer, self.at, what)

    def hints(self) -> list[str]:
        """Intermediate values, in the order that they are needed. None gives the answer away."""
        row = None if self.at is None else self.run.data.row(self.at)
        points = list(checkpoints(self.run, row))[:-1]
        early = points[: min(4, (len(points) + 1) // 2)]
        values = [f"Check {point.label}: it is {spelled(point.read(self.run))}." for point in early]
        definition = " ".join((type(self.run).__doc__ or "").split("\n\n")[0].split())
        steps = "; ".join(line.strip() for line in getattr(self.run, "pseudocode", ()))
        return [f"The method: {steps}." if steps else definition, *values]

    def solution(self) -> Working:
        working = list(self.run.explain(self.at))
        row = None if self.at is None else self.run.data.row(self.at)
        if hasattr(self.run, "densities"):
            working += ["The densities of its neighbours come about in the same way:"]
            working += [
                b for other in self.run.near.members(row) for b in self.run.groundwork(other)
            ]
        return Working(f"Answer: {spelled(self.answer)}", *working)

    def _ipython_display_(self) -> None:
        self.renderers["practice"](self)


def _is_good(problem: Problem) -> bool:
    if not problem.fair:
        return False
    run = problem.run
    asked = question(run, problem.answer, problem.at, problem.what)

    def close(typed: Typed, value: float) -> bool:  # too near to tell apart at two decimals
        return abs(typed.value - value) < 0.035

    slips = []
    for mistake in MISTAKES:
        if mistake.name in problem.exposes:
            made = mistake.made_in(run, most=4)
            if not made or any(np.all(asked.agrees(wrong, close)) for wrong in made):
                return False
            slips += [asked.read(wrong) for wrong in made]
    # Nor may rounding by hand turn a right answer into a mistaken one.
    rounded = [f"{slip:.2f}" for slip in slips if isinstance(slip, float) and np.isfinite(slip)]
    return not any(accepted(run, question(run, slip, problem.at, problem.what)) for slip in rounded)
