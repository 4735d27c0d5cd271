"""question(): a run as a question in parts, which is marked line by line."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np

from ..core.checks import InputError, positive, quoted, suggestion, within_limit
from ..core.formula import show
from ..core.run import Result
from ..core.working import Block, Heading, Shown, Table, Working
from .checking import normal
from .marking import Marked, mark
from .parts import Part
from .topic import At
from .topics import topic_of

MAX_POINTS, MAX_PARTS = 300, 1_500
Choice = str | float | tuple[str, float] | Mapping[str, Any] | None


@dataclass(frozen=True, repr=False)
class Asked(Shown):
    """One part of a question."""

    prompt: str
    answer: Any  # as plain Python
    marks: float
    part: Part

    @property
    def example(self) -> str:
        return self.part.form.example

    def blocks(self) -> Sequence[Block]:
        return [f"{self.prompt} [{show(self.marks)}]"]


class Question(Shown):
    """`parts` maps each key to its `prompt`, `answer` and `marks`. A notebook shows a form."""

    def __init__(
        self, run: Result, at: At = None, parts: Iterable[str] | Mapping[str, Choice] | None = None
    ) -> None:
        if not isinstance(run, Result):
            raise InputError(f"question() takes a run or a measure, not a {type(run).__name__}.")
        within_limit("A question in parts", len(getattr(run, "data", ())), MAX_POINTS)
        self.topic = topic_of(run)
        self.at = normal(self.topic, run, at)
        self.run = self.topic.upto(run, self.at)
        every = {
            part.key: part for part in islice(self.topic.parts(self.run, self.at), MAX_PARTS + 1)
        }
        if not every:
            raise InputError(f"{run.title} has nothing that can be asked in parts.")
        chosen = dict.fromkeys(every) if parts is None else _chosen(parts, every)
        within_limit("A question", len(chosen), MAX_PARTS, "parts")
        self.parts = MappingProxyType(
            {key: self._asked(part, chosen[key]) for key, part in every.items() if key in chosen}
        )

    def mark(self, answers: Mapping[str, object]) -> Marked:
        """Mark some answers, by key. One slip costs one part, and what follows is credited."""
        if not isinstance(answers, Mapping):
            example = f"{{{next(iter(self.parts))!r}: ...}}"
            raise InputError(f"mark() takes a dict from keys to answers, such as {example}.")
        given = {_key(key, self.parts): answer for key, answer in answers.items()}
        parts = {asked.part: asked.marks for asked in self.parts.values()}
        return mark(self.topic, self.run, parts, given)

    def statement(self) -> list[Block]:
        """What the learner is given."""
        heading = getattr(self.run, "heading", lambda: self.run.title)()
        return [Heading(heading), *self._data(), *self.topic.setting(self.run)]

    def blocks(self) -> Sequence[Block]:
        lines = [f"{key}: {each.prompt} [{show(each.marks)}]" for key, each in self.parts.items()]
        return [*self.statement(), *lines]

    def solution(self) -> Working:
        """The answer to each part."""
        return Working(*(asked.part.stated(self.run) for asked in self.parts.values()))

    def _data(self) -> list[Block]:
        if not hasattr(self.run, "data"):
            return []
        table = self.run.data.table()
        if self.run.data.matrix is None and len(table) <= 12:  # few points fit across the page
            table = table.T
        rows = [[name, *values] for name, values in zip(table.index, table.to_numpy(), strict=True)]
        return [Table(["", *table.columns], rows)]

    def _asked(self, part: Part, choice: Choice) -> Asked:
        if isinstance(choice, Mapping):
            settings = {_key(name, ("prompt", "marks"), "setting"): v for name, v in choice.items()}
        else:
            given = choice if isinstance(choice, tuple | list) else [choice]
            settings = {
                "prompt" if isinstance(v, str) else "marks": v for v in given if v is not None
            }
        marks = settings.get("marks", 1)
        positive(f"The marks for {part.key!r}", marks)
        answer = part.form.answer(part.value_in(self.run))
        prompt = str(settings.get("prompt", f"Give {part.what}."))
        return Asked(prompt, answer, marks.item() if isinstance(marks, np.generic) else marks, part)

    def _ipython_display_(self) -> None:
        self.renderers["form"](self)


def question(
    run: Result, at: At = None, parts: Iterable[str] | Mapping[str, Choice] | None = None
) -> Question:
    """Turn a run into a question in parts: the distances, each round or merge, and the result.

    Parameters
    ----------
    run : a run or a measure
    at : optional
        A point, to ask for its working alone; or the last round or merge to ask for.
    parts : optional
        The keys to keep. A quantity alone, such as "centres", keeps it everywhere. As a dict, each
        key may have its own wording, its marks, or both: {"sse": {"prompt": "...", "marks": 2}}.

    Examples
    --------
    >>> import clustutor as ct
    >>> asked = ct.question(ct.kmeans([0, 2, 3, 10], k=2, init=[0, 2]), at=1)
    >>> list(asked.parts)
    ['distances 1', 'assignment 1', 'centres 1', 'sse']
    >>> marked = asked.mark({"centres 1": "0, 6", "sse": 41})
    >>> marked.first_slip, marked.parts["sse"].status
    ('centres 1', 'follows')
    """
    return Question(run, at, parts)


def _chosen(
    parts: Iterable[str] | Mapping[str, Choice], every: Mapping[str, Part]
) -> dict[str, Choice]:
    if not isinstance(parts, Mapping):
        parts = dict.fromkeys([parts] if isinstance(parts, str) else parts)
    chosen: dict[str, Choice] = {}
    for name, choice in parts.items():
        family = [key for key in every if key.lower().startswith(f"{name} ".lower())]
        keys = family if family and name not in every else [_key(name, every)]
        chosen |= dict.fromkeys(keys, choice)
    if not chosen:
        raise InputError(f"Choose at least one part. {suggestion('', every)}")
    return chosen


def _key(given: object, keys: Iterable[str], what: str = "part") -> str:
    """The key that is meant, in any letter case."""
    keys, spelled = list(keys), " ".join(str(given).split())
    alike = [key for key in keys if key.lower() == spelled.lower()]
    if spelled in keys or len(alike) == 1:
        return spelled if spelled in keys else alike[0]
    raise InputError(f"There is no {what} {quoted(given)}. {suggestion(given, keys)}")
