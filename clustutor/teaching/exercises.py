"""exercise(): a problem for pencil and paper, on which the usual mistakes show."""

import re
from collections.abc import Sequence

import numpy as np

from ..core.checks import one_of, seeded
from ..core.working import Block, Shown, Table, Working
from .answers.numeric import Number, Numeric
from .answers.typed import Typed
from .checking import judged
from .parts import Part
from .questions import Question
from .rounding import USUAL
from .topic import Problem
from .topics import DRILLS, topic_of
from .verdict import Claim, Verdict

MOST_HINTS = 4
TOO_CLOSE = 0.035  # to tell apart at two decimals


class Exercise(Shown):
    """The same topic and seed give the same exercise anywhere. A notebook shows a practice box."""

    def __init__(self, topic: str, seed: int = 0) -> None:
        self.topic, self.seed = one_of("topic", topic, DRILLS), seed
        random = seeded(seed, stream=sum(self.topic.encode()))
        draws = (DRILLS[self.topic].draw(random) for _ in range(5_000))
        self.problem = next(filter(_is_good, draws))
        self.run, self.at, self._part = self.problem.run, self.problem.at, _asked(self.problem)
        self.answer = self._part.form.answer(self._part.value_in(self.run))

    @property
    def question(self) -> str:
        return str(self)

    def blocks(self) -> Sequence[Block]:
        data = getattr(self.run, "data", None)
        lines = dict(zip(data.columns, data.points.T, strict=True)) | data.text if data else {}
        rows = [[title, *values] for title, values in (lines | dict(self.problem.given)).items()]
        if not rows:
            return [self.problem.task]
        return [self.problem.task, Table(["", *(f"X{i}" for i in range(1, len(rows[0])))], rows)]

    def check(self, answer: object) -> Verdict:
        return judged(self.run, answer, self.at, key=self.problem.key, form=self.problem.form)

    def in_steps(self) -> Question:
        """The same problem as a question in parts, up to the one that it asks for."""
        whole = Question(self.run, self.at)
        keys = list(whole.parts)
        last = self.problem.last_step or self.problem.key
        return Question(self.run, self.at, keys[: keys.index(last) + 1]) if last in keys else whole

    def hints(self) -> list[str]:
        """The method, then values from the first half of the working. None is the answer."""
        steps = [asked.part for asked in self.in_steps().parts.values()]
        early = [
            part for part in steps[: len(steps) // 2 + 1][:-1] or steps[:-1] if self._is_safe(part)
        ]
        return [DRILLS[self.topic].hint, *(part.stated(self.run) for part in early[:MOST_HINTS])]

    def _is_safe(self, part: Part) -> bool:
        def pieces(each: Part) -> set[str]:
            return set(
                re.findall(r"\{.*?\}|\(.*?\)|[\w.-]+", each.form.show(each.value_in(self.run)))
            )

        return not pieces(part) & pieces(self._part)

    def solution(self) -> Working:
        answer = self._part.form.show(self._part.value_in(self.run))
        return Working(
            f"Answer: {answer}", *self.run.explain(self.at), *self.problem.more_working()
        )

    def _ipython_display_(self) -> None:
        self.renderers["practice"](self)


def exercise(topic: str, seed: int = 0) -> Exercise:
    """A problem for pencil and paper. The same topic and seed give the same one anywhere.

    It has `question`, `run`, `answer`, `check(answer)`, `hints()`, `solution()` and `in_steps()`.

    >>> import clustutor as ct
    >>> problem = ct.exercise("kmeans", seed=7)
    >>> problem.check(problem.answer).correct
    True
    """
    return Exercise(topic, seed)


def _asked(problem: Problem) -> Part:
    parts = topic_of(problem.run).asks(problem.run, problem.at)
    return next(part for part in parts if part.key == problem.key)


def _is_good(problem: Problem) -> bool:
    """Whether each mistake that it is to expose gives an answer that cannot be taken for right."""
    if not problem.fair:
        return False
    run, topic, part = problem.run, topic_of(problem.run), _asked(problem)
    form, right = part.form, part.value_in(run)
    slips = []
    for mistake in topic.mistakes:
        if mistake.name in problem.exposes:
            values = [part.value_in(wrong) for wrong in mistake.made_in(run, most=4)]
            if not values:
                return False
            slips += values
    if not isinstance(form, Numeric):
        given = form.read_back(right, run.data)
        return not any(form.fits(given, slip) for slip in slips)
    if any((np.abs(slip - right) < TOO_CLOSE).all() for slip in slips):
        return False
    if not (slips and isinstance(form, Number)):
        return True
    # Nor may a tie, or rounding by hand, turn a right answer into a mistaken one.
    typed = [Typed.of(f"{slip:.2f}") for slip in slips if np.isfinite(slip)]
    if any(Claim(topic, run, part, [[each]]).by_another_tie() for each in typed):
        return False
    by_hand = topic.by_hand(run, USUAL) if problem.guards_rounding else ()
    rounded = [part.value_in(again) for again in by_hand]
    return not any(each.fits(value) for each in typed for value in rounded)
