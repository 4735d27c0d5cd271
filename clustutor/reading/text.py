"""Cutting text into rows of cells: a table, or points as an exam paper prints them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..core.checks import InputError, quoted
from .cells import looks_numeric

SEPARATORS = "\t;|, "  # a comma comes late because it may be a decimal comma
# Lines that hold no data: Excel's hint, and Markdown's fences and rules.
DECORATION = re.compile(r"\Asep=.$|^ *```.*$|^[ |:+]*-(-|[ :]*\|)[ |:+-]*[-|][ :]*$", re.MULTILINE)
POINT = re.compile(r"(?:\b([^\W\d]\w*)[ \t]*[=:,]?[ \t]*)?[(\[]([-+−\d.,; \teE]+)[)\]]")
LIST = re.compile(r"(?:[^\W\d]\w* *= *)?[{\[(]([-+−\d.,; ]+)[}\])]\.?")
Row = tuple[int, list[object]]  # with the number that its author sees


class Rows(NamedTuple):
    numbered: list[Row]
    separator: str = ""


def rows_in(text: str) -> Rows:
    """Points in brackets, if that is what the text holds, and otherwise a table."""
    if bracketed := LIST.fullmatch(text.strip()):
        return split(bracketed[1])
    return _printed_points(text) or split(text)


def split(text: str) -> Rows:
    """Cut text into cells, at the first separator that most of its lines have."""
    text = DECORATION.sub("", io.StringIO(text.lstrip("\ufeff"), newline=None).read())
    lines = [line for line in text[:100_000].splitlines() if line.strip()]
    sample = ([line for line in lines if not line.startswith("#")] or lines)[:200]
    try:
        for separator in SEPARATORS:
            cut = [len(cells) > 1 for _, cells in _cut(sample, separator)]
            if 2 * sum(cut) >= len(cut) and any(cut[-2:]):
                break
        else:
            separator = "\t"
        return Rows(filled(_cut(io.StringIO(text), separator)), separator)
    except csv.Error as error:
        raise InputError(f"The text is not a table ({error}). Look for a stray quote.") from None


def filled(rows: Iterable[tuple[int, Iterable[object]]]) -> list[Row]:
    """The rows that hold something, with their cells trimmed."""
    trimmed = (
        (number, [cell.strip() if isinstance(cell, str) else cell for cell in cells])
        for number, cells in rows
    )
    return [(number, cells) for number, cells in trimmed if any(cell != "" for cell in cells)]


def _cut(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (line.strip() for line in lines) if separator == " " else lines
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


def _printed_points(text: str) -> Rows | None:
    """Such as "A1(2, 10), A2 = (2, 5) and A3: (8, 4)", with or without the names."""
    if "(" not in text and "[" not in text:
        return None
    found = [each for each in POINT.finditer(text) if _coordinates(each[2])]
    if len(found) < 2 or re.search(r"^\w*[\s,;]*-?\d[-\d\s.,;]*$", text[found[-1].end() :], re.M):
        return None  # numbers follow, so the brackets were in a header
    for before, after in pairwise(found):
        between = text[before.end() : after.start()]
        if len(re.findall(r"\b[a-z]+ ", between)) > 2:
            raise InputError(f"{quoted(between.strip())} stands among the points. Give only them.")
        if not re.fullmatch(r"[\s,;.&\"]*(and\s*)?", between):
            return None
    # In a list of bare points, a word may still come before the first and the last.
    named = any(each[1] not in (None, "and") for each in found[1:])
    rows: list[Row] = [
        (number, [each[1] or "", *_coordinates(each[2])] if named else [*_coordinates(each[2])])
        for number, each in enumerate(found, 1)
    ]
    return Rows(rows, ";" if ";" in found[0][2] else ",")


def _coordinates(inside: str) -> list[str]:
    cells = inside.split(";") if ";" in inside else re.split(r"[,\s]+", inside.strip())
    return [cell.strip() for cell in cells] if all(map(looks_numeric, cells)) else []
