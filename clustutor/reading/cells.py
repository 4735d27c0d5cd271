"""What a cell holds: a number, nothing, or text."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..core.checks import InputError, quoted

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "-", "--"}
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf(inity)?", re.IGNORECASE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,}|(\s\d{3})+(\.\d+)?)")
WITH_COMMA = re.compile(r"[+-]?\d*([.\s]\d{3})*,\d+([eE][+-]?\d+)?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")


def value(cell: Any, decimal: str = ".") -> float | None:
    """The cell's number, NaN if it is empty, and None if it is text."""
    if isinstance(cell, str):
        text = cell.strip().replace("\u2212", "-")
        if decimal == ",":
            text = text.translate({ord(","): ".", ord("."): ","})
        if GROUPED.fullmatch(text):
            text = re.sub(r"[,\s]", "", text)
        if NUMBER.fullmatch(text):
            return _exactly(int(text)) if text.isdigit() and len(text) < 99 else float(text)
        return math.nan if text.lower() in MISSING else None
    if isinstance(cell, Integral):
        return _exactly(int(cell))
    if isinstance(cell, np.floating):
        return float(str(cell))  # float32 as written
    if isinstance(cell, Real | Decimal | np.bool_):
        return float(cell)
    return math.nan if str(cell).lower() in MISSING else None


def _exactly(integer: int) -> float:
    if abs(integer) > 1e100 or float(integer) != integer:
        raise InputError(
            f"{quoted(integer)} has more digits than a float can hold, so distances would be "
            "wrong. Subtract a common offset, or leave its column out with columns=."
        )
    return float(integer)


def decimal_mark(cells: Iterable[tuple[int, Any]], separator: str) -> str:
    """Whether these cells, each with its row number, write a half as 0.5 or as 0,5."""
    commas = [(row, c) for row, c in cells if isinstance(c, str) and WITH_COMMA.fullmatch(c)]
    if commas and separator != ";" and all(THOUSANDS.fullmatch(cell) for _, cell in commas):
        row, cell = commas[0]
        raise InputError(
            f"In row {row}, the comma of {cell!r} may mark decimals or thousands. "
            "Pass decimal=',' for decimals, or remove the thousands marks."
        )
    return "," if commas else "."


def looks_numeric(cell: Any) -> bool:
    """A number under either decimal mark. An empty cell is not one."""
    if isinstance(cell, str):
        return any(number == number for mark in ".," if (number := value(cell, mark)) is not None)
    return isinstance(cell, Real | Decimal)
