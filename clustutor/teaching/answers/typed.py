"""A number as a learner gives it. The digits typed say how close it claims to be."""

from dataclasses import dataclass
from decimal import Decimal
from math import isfinite

from .tokens import UnreadableError

EXACT = 12  # decimals, for a value such as 11/6 that claims no rounding
FAR = 0.05  # no rounding excuses more than this share of the right value


@dataclass(frozen=True)
class Typed:
    value: float
    decimals: int
    margin: float  # how far rounding to those digits may have moved it
    text: str = ""  # as it was typed, if it was a plain number
    is_position: bool = False  # it came from an array of integers, so it may be a row

    @classmethod
    def of(cls, text: str) -> "Typed":
        decimals = -int(Decimal(text).as_tuple().exponent)
        if abs(decimals) > 300 or abs(float(text)) > 1e300:
            raise UnreadableError("That number is too large, or has too many decimals.")
        return cls(float(text), decimals, 0.5 * 10.0**-decimals, text)

    @property
    def digits(self) -> int:
        """How many significant digits it has."""
        return len(str(round(abs(self.value) * 10.0**self.decimals)))

    @property
    def is_precise(self) -> bool:
        """One digit says too little: 1 is not 1.28."""
        return self.decimals > 1 or self.digits > 1

    def rounds_from(self, right: float, margins: float = 1) -> bool:
        allowed = margins * self.margin * (1 + 1e-9) + 2e-7 * abs(right)
        return isfinite(right) and abs(self.value - right) <= max(allowed, 1e-12)

    def fits(self, right: float) -> bool:
        """Whether this is the right value, rounded. A lone digit must be within 1% of it."""
        close = abs(self.value - right) <= 0.01 * abs(right) + 1e-12
        return self.rounds_from(right) and (self.is_precise or close)

    def is_near(self, right: float) -> bool:
        """Whether it is near enough for rounding on the way to be an excuse."""
        allowed = FAR * abs(right) + self.margin * (1 + 1e-9)
        return isfinite(right) and abs(self.value - right) <= allowed

    def is_beside(self, right: float) -> bool:
        """Whether this is the right value rounded either up or down, at two decimals or more."""
        return self.decimals > 1 and self.rounds_from(right, 1.98) and self.is_near(right)

    def is_cut_from(self, right: float) -> bool:
        """Whether this is the right value with its later digits dropped."""
        return abs(self.value) <= abs(right) and self.is_beside(right)
