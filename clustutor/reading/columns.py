"""From a sheet, and the role of each of its columns, to a data set."""

import re
from collections import Counter
from itertools import chain

import numpy as np

from ..core import ties
from ..core.arrays import Array, Flags, Floats
from ..core.checks import InputError, Remedy, listed, quoted
from ..core.dataset import MISSING, Dataset
from .cells import Cells, decimal_mark, is_missing, is_plain, looks_numeric, number_and_unit, value
from .roles import Roles, features
from .sheet import Sheet

SUMMARIES = {"total", "totals", "grand total", "sum", "average", "mean", "median", "合计", "总计"}


def dataset(sheet: Sheet, roles: Roles, missing: str, decimal: str | None) -> Dataset:
    if not features(roles):
        raise InputError("No column is in use.", Remedy("use some", "columns"))
    names, notes = point_names(sheet, roles)
    reader = _Reader(sheet, names, notes)
    numeric = [title for title, role in roles.items() if role == "number"]
    cells = {title: reader.without_unit(title) for title in numeric}
    decimal = decimal or mark_of(sheet, list(cells.values()))
    numbers = {title: reader.numbers(title, cells[title], decimal) for title in numeric}
    text = {
        title: _categories(sheet.titled[title]) for title in features(roles) if title not in cells
    }

    gaps = {title: np.isnan(values) for title, values in numbers.items()}
    text_gaps = {title: values == MISSING for title, values in text.items()}
    if missing != "category":
        gaps |= text_gaps
    elif any(each.any() for each in text_gaps.values()):
        notes.append(f"A missing value counts as the category {MISSING!r}.")
    kept = reader.complete_rows(gaps, may_drop=missing == "drop", texts=list(text))
    if names is None and len(kept) < len(sheet):
        names = [f"X{row + 1}" for row in range(len(sheet))]
    aside = [title for title, role in roles.items() if role in ("class", "unused")]
    return Dataset(
        np.array(list(numbers.values())).reshape(len(numbers), len(sheet)).T[kept],
        numeric,
        names and [names[row] for row in kept],
        text={title: values[kept] for title, values in text.items()},
        unused={title: np.array(sheet.titled[title], dtype=object)[kept] for title in aside},
        classes=next((title for title in aside if roles[title] == "class"), None),
        notes=notes,
    )


def mark_of(sheet: Sheet, used: list[Cells]) -> str:
    """The decimal mark of the sheet, for the columns that are used."""
    every = chain(*(cells for cells in [*sheet.columns, *used] if not is_plain(cells)))
    return decimal_mark(every, chain(*(c for c in used if not is_plain(c))), sheet.separator)


def point_names(sheet: Sheet, roles: Roles) -> tuple[list[str] | None, list[str]]:
    """A different name for each row, if the sheet has names; and the notes on the sheet."""
    notes = list(sheet.notes)
    title = next((title for title, role in roles.items() if role == "name"), None)
    given = sheet.names if title is None else sheet.titled[title]
    if given is None:
        return None, notes
    names = [_spelled(cell) or f"X{row + 1}" for row, cell in enumerate(given)]
    if title and (looks_numeric(names[0]) or (sheet.header and title.lower() != "name")):
        notes.append(f"The points are named by {title}.")
    if names[-1].lower().rstrip(":") in SUMMARIES:
        raise InputError(
            f"Row {sheet.row_numbers[-1]} ({names[-1]}) looks like a summary of the others. "
            "Delete it, or rename it if it is a point."
        )
    taken, seen = set(names), Counter[str]()
    if len(taken) < len(names):
        notes.append("A name that is repeated is given a number in brackets.")
        for row, name in enumerate(names):
            seen[name] += 1
            while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[row] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names, notes


def _spelled(cell: object) -> str:
    """A cell as a name or a category. A gap in a column of whole numbers has made them floats."""
    if isinstance(cell, str):
        return re.sub(r"^(\d+)\.0$", r"\1", cell.strip())
    return "" if is_missing(cell) else str(cell).removesuffix(".0")


def _categories(cells: Cells) -> Array:
    """The word "none" is a category like any other."""
    texts = [_spelled(cell) for cell in cells]
    kept = [MISSING if is_missing(text) and text.lower() != "none" else text for text in texts]
    return np.array(kept, dtype=object)


class _Reader:
    """Reads the columns of one sheet, and says where a fault is."""

    def __init__(self, sheet: Sheet, names: list[str] | None, notes: list[str]) -> None:
        self.sheet, self.names, self.notes = sheet, names, notes

    def where(self, row: int, title: str) -> str:
        name = f" ({self.names[row]})" if self.names else ""
        return f"Row {self.sheet.row_numbers[row]}{name}, column {title!r}"

    def without_unit(self, title: str) -> Cells:
        """A column's cells, less the unit if they all have the same."""
        cells = self.sheet.titled[title]
        first = None if is_plain(cells) else next((c for c in cells if not is_missing(c)), None)
        if not number_and_unit(first):
            return cells
        halves = [number_and_unit(cell) or (cell, "") for cell in cells]
        units = dict.fromkeys(unit for number, unit in halves if not is_missing(number))
        if len(units) > 1:
            raise InputError(
                f"Column {title!r} mixes the units {listed(unit or 'none' for unit in units)}. "
                "Write them all in one.",
                Remedy("take them as categories", "categorical", [title]),
            )
        self.notes.append(f"The unit of {title} is {listed(units)}.")
        return [number for number, _ in halves]

    def numbers(self, title: str, cells: Cells, decimal: str) -> Floats:
        """A column's numbers, with NaN where there is none."""
        if is_plain(cells):
            numbers = ties.as_written(np.asarray(cells))
        else:
            values = [value(cell, decimal) for cell in cells]
            if None in values:
                row = values.index(None)
                raise InputError(
                    f"{self.where(row, title)} holds the text {quoted(cells[row])} among numbers. "
                    "Write a plain number there.",
                    Remedy("leave the column out", "columns"),
                    Remedy("take it as categories", "categorical", [title]),
                )
            numbers = np.array(values, dtype=float)
        if np.isinf(numbers).any():
            row = int(np.isinf(numbers).argmax())
            raise InputError(
                f"{self.where(row, title)} holds {numbers[row]}. Give a finite number."
            )
        return numbers

    def complete_rows(self, gaps: dict[str, Flags], may_drop: bool, texts: list[str]) -> list[int]:
        dropped = np.zeros(len(self.sheet), dtype=bool)
        for title, is_gap in gaps.items():
            dropped |= is_gap
            if is_gap.any() and not may_drop:
                row, remedies = (
                    int(is_gap.argmax()),
                    [Remedy("leave such rows out", "missing", "drop")],
                )
                if title in texts:
                    remedies.append(Remedy("count a gap as a category", "missing", "category"))
                raise InputError(f"{self.where(row, title)} is missing.", *remedies)
        if dropped.any():
            rows = np.flatnonzero(dropped).tolist()
            gone = [self.names[row] if self.names else f"X{row + 1}" for row in rows]
            self.notes.append(f"Left out for a missing value: {listed(gone, most=5)}.")
        return np.flatnonzero(~dropped).tolist()
