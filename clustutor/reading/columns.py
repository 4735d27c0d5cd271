"""Deciding what each column of a sheet is: names, numbers, categories, or not wanted."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, counted, listed, quoted, suggestion
from ..core.dataset import Dataset
from .cells import MISSING, decimal_mark, looks_numeric, value
from .sheet import NAME_HEADERS, NAME_HEADERS_ANYWHERE, Sheet

SUMMARIES = {"total", "totals", "grand total", "sum", "average", "合计", "总计"}
GAPS_KEPT = "A missing value counts as the category '?'."


def default_columns(count: int) -> list[str]:
    return list("xyz"[:count]) if count <= 3 else [f"x{i}" for i in range(1, count + 1)]


def dataset(sheet: Sheet, wanted: Any, missing: str, decimal: str | None) -> Dataset:
    if not len(sheet.row_numbers) or not sheet.columns:
        raise InputError("The data has no rows, or no columns. Give at least one point.")
    wanted = [wanted] if isinstance(wanted, str | int) else wanted
    names, columns = _split_off_names(sheet, wanted)
    chosen = list(columns) if wanted is None else _chosen(wanted, list(columns))
    if wanted is None and names and len(names) > 1 and chosen == names:
        raise InputError(
            "The rows and the columns have the same names, so this looks like a table of "
            "distances. "
            "Use from_distances(), or --distances. For coordinates, name the columns to use."
        )
    decimal = decimal or decimal_mark(
        (
            pair
            for title in chosen
            if not _is_plain(columns[title])
            for pair in zip(sheet.row_numbers, columns[title], strict=True)
        ),
        sheet.separator,
    )

    def where(row: int, title: str) -> str:
        name = f" ({names[row]})" if names else ""
        return f"Row {sheet.row_numbers[row]}{name}, column {title!r}"

    numbers, text, gaps = {}, {}, {}
    for title in chosen:
        values, is_text = _parsed(columns[title], decimal)
        gaps[title] = np.isnan(values) & ~is_text
        for row in np.flatnonzero(np.isinf(values))[:1].tolist():
            raise InputError(f"{where(row, title)} holds {values[row]}. Give a finite number.")
        if not is_text.any():
            numbers[title] = values
        elif np.isnan(values).all():
            text[title] = np.array([str(cell) for cell in columns[title]], dtype=object)
            if missing == "category" and gaps[title].any():
                text[title][gaps[title]], gaps[title][:] = "?", False
                sheet.notes += [GAPS_KEPT] * (GAPS_KEPT not in sheet.notes)
        else:
            row = int(is_text.argmax())
            raise InputError(
                f"{where(row, title)} holds the text {quoted(columns[title][row])} among numbers. "
                f"Write a plain number, such as 2{decimal}5, or leave the column out with columns=."
            )
        if gaps[title].any() and missing != "drop":
            row = int(gaps[title].argmax())
            raise InputError(
                f"{where(row, title)} is missing ({quoted(columns[title][row])}; empty or NaN). "
                "Fill it in, or pass missing='drop' to leave such rows out."
            )

    if names and names[-1].lower().rstrip(":") in SUMMARIES:
        raise InputError(
            f"Row {sheet.row_numbers[-1]} ({names[-1]}) looks like a summary of the others. "
            "Delete it, or rename it if it is a point."
        )
    dropped = np.any(list(gaps.values()), axis=0)
    kept = np.flatnonzero(~dropped)
    if dropped.any():
        every = names or [f"X{row + 1}" for row in range(len(dropped))]
        gone = [every[row] for row in np.flatnonzero(dropped)]
        sheet.notes.append(f"Left out for a missing value: {listed(gone, most=5)}.")
        names = [every[row] for row in kept]
    unused = {t: np.array(cells, dtype=object) for t, cells in columns.items() if t not in chosen}
    return Dataset(
        np.array(list(numbers.values())).reshape(len(numbers), len(dropped)).T[kept],
        list(numbers),
        names,
        text={title: values[kept] for title, values in text.items()},
        unused={title: values[kept] for title, values in unused.items()},
        notes=sheet.notes,
    )


def titles(sheet: Sheet) -> dict[str, bool]:
    """The columns that there are to choose from, and whether each is mostly numbers."""
    columns = _split_off_names(sheet, None)[1]
    return {
        title: 2 * sum(map(looks_numeric, cells)) >= len(cells) for title, cells in columns.items()
    }


def _split_off_names(sheet: Sheet, wanted: Any) -> tuple[list[str] | None, dict[str, Any]]:
    columns, header = list(sheet.columns), list(sheet.header or [])
    names = sheet.names
    at = None if names or len(columns) < 2 else _name_column(columns, header)
    if at is not None and not (header and header[at] in (wanted if wanted is not None else ())):
        names = columns.pop(at)
        if header and looks_numeric(names[0]):
            sheet.notes.append(f"Column {header[at]!r} names the points.")
        del header[at : at + 1]
        for row, name in zip(sheet.row_numbers, names, strict=True):
            if name is None or str(name).strip() in ("", "<NA>") or name != name:
                raise InputError(f"Row {row} has no name. Name every point, or none.")
    titles = header or default_columns(len(columns))
    titles = [title or f"column {at + 1}" for at, title in enumerate(titles)]
    for title, count in Counter(titles).items():
        if count > 1:
            raise InputError(f"{counted(count, 'column')} are called {title!r}. Rename one.")
    spelled = None if names is None else [str(name).strip() for name in names]
    return spelled, dict(zip(titles, columns, strict=True))


def _name_column(columns: list[Any], header: list[str]) -> int | None:
    for at, title in enumerate(header):
        if title.strip().lower() in (NAME_HEADERS_ANYWHERE if at else NAME_HEADERS):
            return at
    first = columns[0]
    if _is_plain(first) or len(set(map(str, first))) < len(first):
        return None
    # Digits first, as in "1.5 cm", are a dirty number rather than a name.
    words = [c for c in first if isinstance(c, str) and c.lower() not in MISSING]
    named = sum(not looks_numeric(c.lstrip("$€£+-.")[:1]) for c in words)
    return 0 if 2 * named > len(first) else None


def _chosen(wanted: Sequence[Any], titles: list[str]) -> list[str]:
    folded = {title.strip().lower(): title for title in titles}
    chosen = []
    for column in wanted:
        if str(column) in titles:
            chosen.append(str(column))
        elif str(column).strip().lower() in folded:
            chosen.append(folded[str(column).strip().lower()])
        elif isinstance(column, int | np.integer) and 0 <= column < len(titles):
            chosen.append(titles[column])
        else:
            raise InputError(f"There is no column {quoted(column)}. {suggestion(column, titles)}")
    if not chosen or len(set(chosen)) < len(chosen):
        raise InputError(f"columns= must name one or more of {listed(titles)}, each once.")
    return chosen


def _is_plain(cells: Any) -> bool:
    """An array whose numbers all fit a float as they are."""
    if type(cells) is not np.ndarray or cells.dtype.kind not in "fiub":
        return False
    return cells.dtype.kind == "f" or max(-int(cells.min()), int(cells.max())) <= 2**53


def _parsed(cells: Any, decimal: str) -> tuple[Array, Array]:
    """A column's numbers, with NaN where there is none, and which cells are text."""
    if _is_plain(cells):
        return ties.as_written(cells), np.zeros(len(cells), dtype=bool)
    values = [value(cell, decimal) for cell in cells]
    return np.array(values, dtype=float), np.array([v is None for v in values])
