"""The parameters that an explorer offers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Slider:
    """Whole-number bounds make a whole-number slider."""

    name: str
    label: str
    low: float
    high: float
    step: float = 1
    optional: bool = False  # the low end stands for None


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: Sequence[str]


Control = Slider | Choice


def round_step(span: float, count: int) -> float:
    """A step of 1, 2 or 5 times a power of ten that cuts the span into at least count parts."""
    rough = span / count if span > 0 else 1 / count
    power = math.floor(math.log10(rough))
    steps = (float(f"{leading}e{power}") for leading in (1, 2, 5))
    return max(step for step in steps if step <= rough * 1.001)


def slider_up_to(name: str, label: str, step: float, high: float) -> Slider:
    """A slider from one step up to about `high`."""
    return Slider(name, label, step, step * round(high / step), step)
