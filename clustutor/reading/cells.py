"""What a cell holds: a number, nothing, or text."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral, Real

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, Remedy, quoted

Cells = Array | list[object]  # a column, or a row
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "-", "--"}
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf(inity)?", re.IGNORECASE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}((,\d{3})+|(\s\d{3})+)(\.\d+)?")
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")  # its mark may be of decimals or thousands
SWAPPED_MARKS = str.maketrans(",.", ".,")
OTHER_SIGNS = str.maketrans("−–－．，", "---.,")
WITH_UNIT = re.compile(r"([$€£¥])\s?([-\d.,]+)|([-\d.,]+)(\s?[%$€£°][CF]?|\s[^\W\d]\S*|[ckm]?[mg])")


def value(cell: object, decimal: str = ".") -> float | None:
    """The cell's number, NaN if it is empty, and None if it is text.

    decimal is the mark that is meant where it could be either, as in 1,200.
    """
    if isinstance(cell, str):
        text = cell.strip().translate(OTHER_SIGNS)
        if text.lower() in MISSING:
            return math.nan
        number = _written_with(decimal, text)
        return _written_with(_other(decimal), text) if number is None else number
    if isinstance(cell, Integral):
        return _exactly(int(cell))
    if isinstance(cell, np.floating):
        return float(str(cell))  # float32 as written
    if isinstance(cell, Real | Decimal | np.bool_):
        return float(cell)
    return math.nan if str(cell).lower() in MISSING else None


def _other(mark: str) -> str:
    return mark.translate(SWAPPED_MARKS)


def _written_with(decimal: str, text: str) -> float | None:
    if decimal == ",":
        text = text.translate(SWAPPED_MARKS)
    if not NUMBER.fullmatch(text):
        if not GROUPED.fullmatch(text):
            return None
        text = re.sub(r"[,\s]", "", text)
    return _exactly(int(text)) if text.isdigit() and len(text) < 99 else float(text)


def _exactly(integer: int) -> float:
    if abs(integer) > 1e100 or float(integer) != integer:
        raise InputError(
            f"{quoted(integer)} has more digits than a float can hold, so distances would be "
            "wrong. Subtract a common offset.",
            Remedy("leave its column out", "columns"),
        )
    return float(integer)


def decimal_mark(every: Iterable[object], used: Iterable[object], separator: str) -> str:
    """Whether a table writes a half as 0.5 or as 0,5. Its cells settle that for the used ones."""
    doubt = next((c for c in used if isinstance(c, str) and EITHER_WAY.fullmatch(c)), None)
    if doubt is None:
        return "."
    cells = {cell for cell in every if isinstance(cell, str)}
    shown: set[str] = set()
    for cell in cells:
        marks = [mark for mark in ".," if _is_written_with(mark, cell)]
        shown.update(marks if len(marks) == 1 else ())
    if len(shown) == 1:
        return shown.pop()
    has_commas = any("," in cell for cell in cells if EITHER_WAY.fullmatch(cell))
    if not (shown or has_commas):
        return "."
    if not shown and separator == ";":
        return ","
    raise InputError(
        f"The mark in {quoted(doubt)} may be for decimals or thousands.",
        Remedy("read 1,5 as one and a half", "decimal", ","),
        Remedy("read 1.5 as one and a half", "decimal", "."),
    )


def _is_written_with(decimal: str, text: str) -> bool:
    text = text.translate(OTHER_SIGNS)
    if decimal == ",":
        text = text.translate(SWAPPED_MARKS)
    return bool(NUMBER.fullmatch(text) or GROUPED.fullmatch(text))


def looks_numeric(cell: object) -> bool:
    """A number under either decimal mark. An empty cell is not one."""
    if isinstance(cell, str):
        return _is_written_with(".", cell.strip()) or _is_written_with(",", cell.strip())
    return isinstance(cell, Real | Decimal | np.bool_) and not is_missing(cell)


def is_missing(cell: object) -> bool:
    return str(cell).strip().lower() in MISSING


def is_plain(cells: Cells) -> bool:
    """An array whose numbers all fit a float as they are."""
    if type(cells) is not np.ndarray or cells.dtype.kind not in "fiub":
        return False
    return cells.dtype.kind == "f" or max(-int(cells.min()), int(cells.max())) <= 2**53


def number_and_unit(cell: object) -> tuple[str, str] | None:
    """The two halves of a cell such as "39.1 mm" or "$5"."""
    found = WITH_UNIT.fullmatch(cell) if isinstance(cell, str) else None
    if not found or not looks_numeric(found[2] or found[3]):
        return None
    return found[2] or found[3], (found[1] or found[4]).strip()
