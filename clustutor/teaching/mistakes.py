"""A known mistake: the one implementation, with a setting changed or a quantity replaced."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..core.checks import InputError
from ..core.metrics import METRICS
from ..core.note import Recorder, Value
from ..core.run import Result, Values

Replacement = Callable[[Any, Values], Any]  # from a value, and the latest of each before it


@contextmanager
def may_fail() -> Iterator[None]:
    """Wrong numbers may leave a method nothing to work with. Such a run is simply not made."""
    with np.errstate(all="ignore"), suppress(InputError, ArithmeticError):
        yield


@dataclass(frozen=True)
class Mistake:
    name: str
    slip: str  # completes "This is what you get if ..."
    advice: str
    runs: Callable[
        [Any], Result | Iterable[Result] | None
    ]  # as it then goes, in one way or several

    @property
    def words(self) -> str:
        return f"This is what you get if {self.slip}. {self.advice}".strip()

    def made_in(self, run: Result, most: int = 150) -> list[Result]:
        made: list[Result] = []
        with may_fail():
            runs = self.runs(run)
            made.extend([runs] if isinstance(runs, Result) else islice(runs or (), most))
        return made


class Replacing(Recorder):
    """The note that puts a wrong formula in place of some quantities."""

    def __init__(self, replacements: dict[str, Replacement]) -> None:
        super().__init__()
        self.replacements = replacements
        self.latest: Values = {}

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        if name in self.replacements:
            value = self.replacements[name](value, self.latest)
        self.latest[name] = value
        return super().__call__(name, value, at)


def replacing(name: str, replacement: Replacement) -> Callable[[Result], Result]:
    return lambda run: run.replay(Replacing({name: replacement}))


def _under(metric: str) -> Callable[[Result], Result | None]:
    return lambda run: run.replay(metric=METRICS[metric]) if run.data.matrix is None else None


WRONG_METRICS = (
    Mistake(
        "squared distance",
        "you use squared distances",
        "The square root is missing.",
        _under("sqeuclidean"),
    ),
    Mistake(
        "Manhattan distance",
        "you use Manhattan distance, adding up the differences",
        "",
        _under("manhattan"),
    ),
    Mistake(
        "Euclidean distance",
        "you use Euclidean distance",
        "This asks for another.",
        _under("euclidean"),
    ),
)
