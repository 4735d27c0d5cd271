"""The one tie rule: values that are equal on paper are equal here.

A float holds 0.1 only nearly, so 0.4 - 0.3 comes out a little above it. Two values tie when they
differ by no more than storing and arithmetic can explain:

    slack = 1e-12 * value + the blur of the coordinates it came from

Blur grows with the size of the coordinates, so the rule holds in any unit and at any offset.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from .arrays import Array, Flags, Floats, Ints

ARITHMETIC = 1e-12
Values = TypeVar("Values", float, Floats)
TieRule = Callable[[Floats], Floats]  # from some values to the largest that tie with them


def blur(points: Floats) -> Floats:
    """How far storage may have moved each coordinate. Whole numbers are stored exactly."""
    size = np.abs(points)
    exact = ((size == np.rint(size)) & (size <= 2**53)).all(axis=0)
    # Two distances have four ends, and each end may be off by one step of the float grid.
    return np.spacing(size) * np.where(exact, 0, 4)


def slack(value: Values, blurred: float | Floats = 0.0) -> Values:
    """The largest difference from the value that is still a tie."""
    return ARITHMETIC * abs(value) + blurred  # type: ignore[return-value]


def rule(blurred: float | Floats = 0.0) -> TieRule:
    """The tie rule for values that storage may have moved by this much."""
    return lambda values: values + slack(values, blurred)


ARITHMETIC_ONLY = rule()


def lowest(values: Floats, tie_rule: TieRule = ARITHMETIC_ONLY) -> Flags:
    """Which values tie for the minimum of their row."""
    return values <= tie_rule(values.min(axis=-1))[..., None]


def first(tied: Flags) -> Ints:
    """The first place that is marked in each row."""
    if tied.size < 4_000 or tied.ndim == 1 or tied.shape[1] > 255:
        return tied.argmax(axis=-1)
    # argmax is slow along a short row, and a maximum is not.
    width = tied.shape[1]
    countdown = np.arange(width, 0, -1, dtype=np.uint8)
    return (width - (tied * countdown).max(axis=1)).astype(np.intp)


def levels(values: Floats, allowed: Floats) -> Ints:
    """0 for the smallest value, 1 for the next, and so on. Tied values share a level."""
    order = np.argsort(values)
    allowed = allowed[order]
    rises = np.diff(values[order]) > np.maximum(allowed[:-1], allowed[1:])
    level = np.zeros(len(values), dtype=np.intp)
    level[order[1:]] = np.cumsum(rises)
    return level


def ranks(scores: Floats, blurred: float | Floats) -> Ints:
    """1 for the highest score. Tied scores share a rank, and NaN comes last."""
    level = levels(np.nan_to_num(-scores, nan=1e300), np.nan_to_num(slack(scores, blurred)))
    sharing = np.bincount(level)
    return (sharing.cumsum() - sharing + 1)[level]


def as_written(values: Array) -> Floats:
    """Short floats as the decimals they stand for: float32's 0.1 becomes 0.1, not 0.10000000149."""
    wide = values.astype(float)
    if values.dtype.kind != "f" or values.dtype.itemsize >= 8 or not np.isfinite(wide).all():
        return wide
    exponent = np.floor(np.log10(np.abs(wide), where=wide != 0, out=np.zeros_like(wide)))
    sure = np.finfo(values.dtype).precision
    written = wide
    for digits in range(sure + 2, sure - 1, -1):  # the shortest decimal that fits wins
        shift = 10.0 ** (digits - 1 - exponent)
        decimal = np.rint(wide * shift) / shift
        written = np.where(decimal.astype(values.dtype) == values, decimal, written)
    # Arithmetic in a short float, such as 7 * 0.1, lands a step or two beside the decimal.
    beside = (np.abs(decimal - wide) <= 2 * np.spacing(np.abs(values))).all(axis=0)
    written = np.where(beside, decimal, written)
    return np.where((wide == np.rint(wide)).all(axis=0) & (np.abs(wide) <= 2**24), wide, written)
