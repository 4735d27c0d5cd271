"""A number as a learner gives it. The decimals typed say how close it claims to be."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from ..core.checks import InputError

DECIMAL = r"[+-]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?"
NUMBER = re.compile(rf"({DECIMAL})(?:/({DECIMAL})|(%))?")


@dataclass(frozen=True)
class Typed:
    value: float
    decimals: int

    def rounds_from(self, right: float, units: float = 0.5) -> bool:
        """Whether this is the right value, to within so many units of its last place."""
        allowed = units * 10.0**-self.decimals * (1 + 1e-9) + 2e-7 * abs(right)
        return abs(self.value - right) <= max(allowed, 1e-12)

    def fits(self, right: float) -> bool:
        """As rounds_from(). But one digit says too little, unless it is close: 1 is not 1.28."""
        telling = self.decimals > 1 or (self.decimals == 1 and abs(self.value) >= 1)
        close = abs(self.value - right) <= 0.01 * abs(right) + 1e-12
        return self.rounds_from(right) and (telling or close)

    def is_beside(self, right: float) -> bool:
        """Whether this is the right value rounded either up or down, at two decimals or more."""
        close = abs(self.value - right) <= 0.15 * abs(right)
        return self.decimals > 1 and close and self.rounds_from(right, 0.99)

    def is_cut_from(self, right: float) -> bool:
        """Whether this is the right value with its later digits dropped."""
        return abs(self.value) <= abs(right) and self.is_beside(right)

    def __neg__(self) -> "Typed":
        return Typed(-self.value, self.decimals)


def number(given: Any) -> Typed | None:
    if not isinstance(given, str):
        if isinstance(given, bool | np.bool_) or not hasattr(given, "__float__") or np.ndim(given):
            return None
        if not math.isfinite(float(given)):
            raise InputError(f"An answer must be a finite number, not {given}.")
        as_written = isinstance(given, Decimal | np.float32 | np.float16)
        given = str(given) if as_written else f"{float(given):.12g}"
    match = NUMBER.fullmatch(given.strip().replace("\u2212", "-"))
    if not match or (match[2] and not float(match[2])):
        return None
    decimals = max(-int(Decimal(part).as_tuple().exponent) for part in (match[1], match[2] or "0"))
    if match[2]:  # 11/6 is exact, and 3.83/3 is as good as its 3.83
        return Typed(float(match[1]) / float(match[2]), max(decimals, 2) if decimals else 12)
    shift = 2 * bool(match[3])
    return Typed(float(match[1]) / 10**shift, decimals + shift)


def numbers(answer: Any) -> list[Typed] | None:
    """All the numbers in an answer, in order; None if anything else is in it."""
    if not isinstance(answer, list):
        return None if (typed := number(answer)) is None else [typed]
    parts = [numbers(item) for item in answer]
    return None if None in parts or not parts else [typed for part in parts for typed in part or ()]
