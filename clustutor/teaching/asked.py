"""A question: what an answer is an answer to, and whether a given run agrees with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError
from .answers import unreadable
from .typed import Typed

Fits = Callable[[Typed, float], bool]


@dataclass(frozen=True)
class Answer:
    raw: Any  # as it was handed in
    given: Any  # as nested lists, or a dict
    typed: list[Typed]  # its numbers, if it holds nothing else
    at: Any
    what: str | None

    def refused(self, forms: str) -> InputError:
        return unreadable(self.raw, forms)


@dataclass(frozen=True)
class Question:
    what: str
    read: Callable[[Any], Any]  # a run's own answer
    agrees: Callable[[Any, Fits], Any]  # a Boolean, or one for each number in the answer
    row: int | None = None  # the point that it is about
    rows: Any = None  # or the point that each number is about
    labels: Any = None  # the answer, if it is a partition
    typed: tuple[Typed, ...] = ()


def numerical(what: str, read: Callable[[Any], Any], typed: list[Typed], **about: Any) -> Question:
    def agrees(run: Any, fits: Fits) -> Array:
        return np.array([fits(a, b) for a, b in zip(typed, np.ravel(read(run)), strict=True)])

    return Question(what, read, agrees, typed=tuple(typed), **about)


def exact(what: str, read: Callable[[Any], Any], given: Any, row: int | None = None) -> Question:
    return Question(what, read, lambda run, _: read(run) == given, row)
