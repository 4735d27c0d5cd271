"""The one error that bad input raises, and the checks that parameters share."""

import math
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from numbers import Real
from typing import NamedTuple, TypeGuard

import numpy as np
from numpy.random import RandomState


class Remedy(NamedTuple):
    """A setting that would cure an error. Each interface words it in its own terms."""

    purpose: str  # completes "To ..."
    option: str
    value: object = None  # None if that is for the user to choose


def in_python(remedy: Remedy) -> str:
    _, option, value = remedy
    if option == "holds":
        return "call load(..., as_points=True)" if value == "points" else f"use from_{value}()"
    given = f"{option}=" if value is None else f"{option}={value!r}"
    return f"pass {given}" if option == "overwrite" else f"call load(..., {given})"


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong, where, and what would work."""

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        self.cause, self.remedies = cause, remedies
        super().__init__(self.worded(in_python))

    def worded(self, wording: Callable[[Remedy], str | None]) -> str:
        """The message, with each remedy that an interface has a wording for."""
        ways = [(remedy.purpose, wording(remedy)) for remedy in self.remedies]
        return " ".join([self.cause, *(f"To {purpose}, {how}." for purpose, how in ways if how)])

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the sentence, with no traceback."""
        return [f"InputError: {self}"]


def _is_number(value: object) -> TypeGuard[float]:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    return value.bit_length() < 1000 if isinstance(value, int) else math.isfinite(value)


def whole(name: str, value: object, low: int, high: int | None = None, why: str = "") -> int:
    """The value as an int, if it is a whole number from low to high."""
    top = math.inf if high is None else high
    if _is_number(value) and value == int(value) and low <= value <= top:
        return int(value)
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise InputError(f"{name} must be a whole number {span}{why}, but it is {quoted(value)}.")


def positive(name: str, value: object) -> float:
    """The value as a float, if it is finite and above zero."""
    if _is_number(value) and value > 0:
        return float(str(value)) if hasattr(value, "dtype") else float(value)  # float32 as written
    raise InputError(f"{name} must be a positive, finite number, but it is {quoted(value)}.")


def between(name: str, value: object, low: float, high: float, ends: bool = True) -> float:
    """The value as a float, if it lies from low to high, or without ends strictly between them."""
    if _is_number(value) and (low < value < high or (ends and value in (low, high))):
        return float(value)
    span = f"from {low:g} to {high:g}" if ends else f"above {low:g} and below {high:g}"
    raise InputError(f"{name} must be a number {span}, but it is {quoted(value)}.")


def yes_or_no(name: str, value: object) -> bool:
    if np.ndim(value) or value not in (True, False):  # type: ignore[arg-type]
        raise InputError(f"{name} must be True or False, but it is {quoted(value)}.")
    return bool(value)


def one_of(name: str, value: object, options: Collection[str]) -> str:
    """The option that the value spells, in any letter case."""
    if isinstance(value, str) and value.lower() in options:
        return value.lower()
    raise InputError(f"There is no {name} {quoted(value)}. {suggestion(value, options)}")


def seeded(seed: object, stream: int = 0) -> RandomState:
    """NumPy promises that this generator, unlike its newer ones, will never change its numbers.

    Another stream gives other numbers from the same seed.
    """
    seed = whole("seed", seed, 0, 2**32 - 1)
    return RandomState([seed, stream] if stream else seed)


def within_limit(method: str, count: int, limit: int, what: str = "points") -> None:
    """Refuse work that would exhaust a small machine, before anything is allocated."""
    if count > limit:
        cause = f"{method} takes at most {limit:,} {what}, and this needs {count:,}."
        if what == "columns":
            raise InputError(cause, Remedy("pick fewer", "columns"))
        raise InputError(f"{cause} Try a sample.")


def suggestion(given: object, options: Collection[str]) -> str:
    """What the user may have meant, then what there is to choose from."""
    spelled = {option.lower(): option for option in list(options)[:1000]}
    close = get_close_matches(str(given).lower(), spelled, n=1, cutoff=0.85)
    guess = f"Did you mean {spelled[close[0]]!r}? " if close else ""
    return f"{guess}Choose from {listed(options, most=20, last='or')}."


def quoted(value: object) -> str:
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """Items as a sentence lists them: "a, b and c", or "a, b and 98 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
