"""Reading what a learner gives as an answer. Text is parsed, and never run as code."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from ..core.checks import InputError, quoted
from ..core.dataset import Dataset
from ..core.formula import show

DECIMAL = r"[+-]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?"
NUMBER = re.compile(rf"({DECIMAL})(?:/({DECIMAL})|(%))?")
ROLES = ("core", "border", "noise")
FITTED = ("negative_outlier_factor_", "decision_scores_", "labels_")  # of scikit-learn and PyOD


@dataclass(frozen=True)
class Typed:
    """A number, and the decimals that it was written with."""

    value: float
    decimals: int

    def fits(self, right: float, units: float = 0.5) -> bool:
        """Whether this is the right value, to within so many units of its last place."""
        error = abs(self.value - right)
        if not error <= units * 10.0**-self.decimals * (1 + 1e-9) + 2e-7 * abs(right):
            return error <= 1e-12
        # One digit says too little, unless it happens to be very close: 1 is not 1.28.
        digits = len(str(round(abs(self.value) * 10**self.decimals)))
        return (
            error <= 0.01 * abs(right) + 1e-12
            or (self.decimals > 0 and digits > 1)
            or self.decimals > 1
        )

    def is_cut_from(self, right: float) -> bool:
        """Whether this is the right value with its later digits dropped, not rounded."""
        return self.decimals >= 2 and abs(self.value) <= abs(right) and self.fits(right, 0.999)

    def __neg__(self) -> "Typed":
        return Typed(-self.value, self.decimals)


def number(given: Any) -> Typed | None:
    if isinstance(given, Typed):
        return given
    if (
        isinstance(given, bool | np.bool_)
        or not isinstance(given, str)
        and not hasattr(given, "__float__")
        or np.ndim(given)
    ):
        return None
    if not isinstance(given, str):
        if not math.isfinite(float(given)):
            raise InputError(f"An answer must be a finite number, not {given}.")
        given = str(given) if isinstance(given, Decimal) else f"{float(given):.12g}"
    match = NUMBER.fullmatch(given.strip().replace("\u2212", "-"))
    if not match or (match[2] and not float(match[2])):
        return None
    if match[2]:
        return Typed(float(match[1]) / float(match[2]), 12)
    decimals, shift = -int(Decimal(match[1]).as_tuple().exponent), 2 * bool(match[3])
    return Typed(float(match[1]) / 10**shift, max(decimals + shift, 0))


def unpacked(answer: Any, data: Dataset | None, single: bool = False) -> Any:
    """The answer as nested lists, or a dict, of words and numbers. One item alone stays bare."""
    for attribute in FITTED:
        answer = getattr(answer, attribute, answer)
    if hasattr(answer, "iloc"):
        named = answer.ndim == 1 and data is not None and set(answer.index) <= set(data.names)
        answer = answer.to_dict() if named else answer.to_numpy()
    if isinstance(answer, str):
        return _parsed(answer, data, single)
    if isinstance(answer, Mapping):
        return {str(key): unpacked(value, data) for key, value in answer.items()}
    if np.iterable(answer):
        return [
            item if isinstance(item, str) or not np.iterable(item) else unpacked(item, data)
            for item in answer
        ]
    return answer


def _parsed(text: str, data: Dataset | None, single: bool) -> Any:
    text = text.strip()
    if not text or len(text) > 100_000:
        raise InputError(
            "Type an answer first." if not text else "That answer is too long to read."
        )
    if data is not None and text in data and number(text) is None:
        return text
    text = re.sub(r"\s*/\s*", "/", text)
    if single and re.fullmatch(r"[+-]?\d+,\d+", text):
        return text.replace(",", ".")
    if text.lower() in ("none", "{}", "[]"):
        return []
    pairs = re.findall(r"([^\s,;:={}]+)\s*[:=]\s*([^\s,;{}]+)", text)
    if pairs:
        return pairs[0][1] if len(pairs) == 1 and not _is_name(pairs[0][0], data) else dict(pairs)
    groups = [words for part in re.split(r"[{}()\[\]|;\n]", text) if (words := _words(part, data))]
    flat = [word for group in groups for word in group]
    return groups if len(groups) > 1 else flat[0] if len(flat) == 1 else flat


def _words(text: str, data: Dataset | None) -> list[str]:
    cells = [cell.strip().strip("'\"") for cell in text.split(",")]
    words = [word for cell in cells for word in ([cell] if _is_name(cell, data) else cell.split())]
    return [word for word in words if word != "and" or _is_name(word, data)]


def _is_name(word: str, data: Dataset | None) -> bool:
    return data is not None and (word in data or word.upper() in data)


def row(data: Dataset, name: Any) -> int:
    """A point by its name. Letter case is forgiven where that leaves no doubt."""
    if str(name) not in data:
        alike = [other for other in data.names if other.lower() == str(name).lower()]
        name = alike[0] if len(alike) == 1 else name
    return data.row(name)


def rows(data: Dataset, names: Any) -> list[int]:
    found = [row(data, name) for name in (names if isinstance(names, list) else [names])]
    if len(set(found)) < len(found):
        raise InputError("The answer names a point twice. Give each once.")
    return found


def numbers(answer: Any) -> list[Typed] | None:
    """All the numbers in an answer, in order; None if anything else is in it."""
    if not isinstance(answer, list):
        return None if (typed := number(answer)) is None else [typed]
    parts = [numbers(item) for item in answer]
    return None if None in parts or not parts else [typed for part in parts for typed in part or ()]


def spelled(value: Any) -> str:
    """A value in a sentence."""
    if isinstance(value, str):
        return value
    if not isinstance(value, Iterable):
        return show(value)
    items = [spelled(item) for item in list(value)[:13]]
    inner = ", ".join(items if len(items) <= 12 else [*items[:8], "..."])
    return f"{{{inner}}}" if isinstance(value, tuple) else f"({inner})"


def unreadable(answer: Any, forms: str) -> InputError:
    return InputError(f"{quoted(answer)} cannot be read as an answer here. Give {forms}.")
