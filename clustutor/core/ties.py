"""The one tie rule: values that are equal on paper are equal here.

A float holds 0.1 only nearly, so 0.4 - 0.3 comes out a little above it. Two values tie when they
differ by no more than storing and arithmetic can explain:

    slack = 1e-12 * value + the blur of the coordinates it came from

Blur grows with the size of the coordinates, so the rule holds in any unit and at any offset.
"""

from typing import Any

import numpy as np

from .arrays import Array

ARITHMETIC = 1e-12


def blur(points: Array) -> Array:
    """How far storage may have moved each coordinate. Whole numbers are stored exactly."""
    size = np.abs(points)
    exact = ((size == np.rint(size)) & (size <= 2**53)).all(axis=0)
    # Two distances have four ends, and each end may be off by one step of the float grid.
    return np.spacing(size) * np.where(exact, 0, 4)


def slack(value: Any, blurred: Any = 0.0) -> Any:
    """The largest difference from the value that is still a tie."""
    return ARITHMETIC * abs(value) + blurred


def lowest(values: Array, blurred: Any = 0.0) -> Array:
    """Which values tie for the minimum of their row. Its argmax is the first of them."""
    least = values.min(axis=-1, keepdims=True)
    return values <= least + slack(least, blurred)


def levels(values: Array, allowed: Array) -> Array:
    """0 for the smallest value, 1 for the next, and so on. Tied values share a level."""
    order = np.argsort(values)
    allowed = allowed[order]
    rises = np.diff(values[order]) > np.maximum(allowed[:-1], allowed[1:])
    level = np.zeros(len(values), dtype=np.intp)
    level[order[1:]] = np.cumsum(rises)
    return level


def as_written(values: Array) -> Array:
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
