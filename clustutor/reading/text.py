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
POINT = re.compile(r"(?:\b([^\W\d]\w*)[ \t]*[=:,]?[ \t]*)?[(\[]([-+−–\d.,; \teE]+)[)\]]")
BROKEN_POINT = re.compile(
    r"[(\[][^()\[\]\n]*(\d[^()\[\]\n]*[,;]|[,;][^()\[\]\n]*\d)[^()\[\]\n]*[)\]]?"
)
LIST = re.compile(r"[{\[(]([-+−–\d.,; ]+)[}\])]")
WRAPPED = re.compile(r"([-−–\d. ]+,){5,} *")  # a line of a list that goes on
LABELLED = re.compile(r"\s*([^\W\d]\w*)(\s*[:=]\s*|\s+)([-+−–\d][-+−–\d.,;\s]*)")
Row = tuple[int, list[object]]  # with the number that its author sees


class Rows(NamedTuple):
    numbered: list[Row]
    separator: str = ""


def rows_in(text: str) -> Rows:
    """Points as a question prints them, if that is what the text holds, and otherwise a table."""
    return _printed_points(text) or _list_of_numbers(text) or _labelled_lines(text) or split(text)


def split(text: str) -> Rows:
    """Cut text into cells, at the first separator that most of its lines have."""
    text = DECORATION.sub("", io.StringIO(text.lstrip("\ufeff"), newline=None).read())
    lines = [line for line in text[:100_000].splitlines() if line.strip()]
    sample = ([line for line in lines if not line.startswith("#")] or lines)[:200]
    try:
        for separator in SEPARATORS:
            cut = [_is_cut(cells, separator) for _, cells in _cut(sample, separator)]
            if 2 * sum(cut) >= len(cut) and any(cut[-2:]):
                break
        else:
            separator = "\t"
        return Rows(filled(_cut(io.StringIO(text), separator)), separator)
    except csv.Error as error:
        raise InputError(f"The text is not a table ({error}). Look for a stray quote.") from None


def _is_cut(cells: list[str], separator: str) -> bool:
    """In 1,72 65 the comma is a decimal mark, and the space is the separator."""
    has_two_numbers = any(re.fullmatch(r"\d+ +[-−]?\d+", cell) for cell in cells[1:])
    return len(cells) > 1 and not (separator == "," and has_two_numbers)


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
    if broken := BROKEN_POINT.search(
        POINT.sub(lambda m: ")" if _coordinates(m[2]) else m[0], text)
    ):
        raise InputError(f"{quoted(broken[0])} cannot be read as a point. Write plain numbers.")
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


def _list_of_numbers(text: str) -> Rows | None:
    """One line, such as "Given {2, 4, 10}, k = 2" or "Cluster the data 2, 4 and 10"."""
    line = text.strip()
    if not line.endswith(",") and all(WRAPPED.fullmatch(each) for each in line.splitlines()[:-1]):
        line = " ".join(line.splitlines())
    if len(line.splitlines()) > 1 or not re.search(r"\d[\s,;]+[-−–]?\d", line):
        return None
    bracketed = LIST.findall(line)
    numbers = bracketed[0] if len(bracketed) == 1 else re.sub(r"^([^\W\d]\w*[\s,:=]+)+", "", line)
    joint = next((mark for mark in ";," if f"{mark} " in numbers), " ")
    rows = split(re.sub(r"[,;]? and ", f"{joint} ", numbers).rstrip("."))
    may_be_pairs = rows.separator == " " and "," in numbers
    if may_be_pairs or not all(looks_numeric(cell) for _, cells in rows.numbered for cell in cells):
        raise InputError(
            f"{quoted(line)} is not a plain list of numbers. Write 2, 4, 10 for points on a line, "
            "or put each point in brackets: (1, 2) (3, 4)."
        )
    return rows


def _labelled_lines(text: str) -> Rows | None:
    """Lines such as "P1: 1, 2" or "A 1, 2", whose label is set off unlike their numbers."""
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            if not (match := LABELLED.fullmatch(line)):
                return None
            found.append((number, match))
    if not found or len({match[1] for _, match in found}) < len(found):
        return None  # as in "Store 1, 45", where the number is part of the name
    if not all(match[2].strip() or re.search("[,;] ", match[3]) for _, match in found):
        return None
    rows = split("\n".join(match[3].strip() for _, match in found))
    labelled = zip(found, rows.numbered, strict=True)
    return Rows([(at, [match[1], *cells]) for (at, match), (_, cells) in labelled], rows.separator)


def _coordinates(inside: str) -> list[str]:
    cells = inside.split(";") if ";" in inside else re.split(r"[,\s]+", inside.strip())
    return [cell.strip() for cell in cells] if all(map(looks_numeric, cells)) else []
