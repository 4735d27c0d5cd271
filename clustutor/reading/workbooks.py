"""The rows of a sheet in an xlsx workbook."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile

from ..core.checks import InputError, Remedy, listed, suggestion
from .text import Rows, filled


def sheet_names(content: bytes, name: str) -> list[str]:
    """The sheets that are on show and hold something."""
    with _opened(content, name, stored_values=False) as book:
        shown = [page for page in book.worksheets if page.sheet_state == "visible"]
        return [page.title for page in shown if any(_lines(page))]


def sheet_rows(content: bytes, name: str, sheet: str | None) -> Rows:
    names = sheet_names(content, name)
    if sheet is None and len(names) > 1:
        raise InputError(f"{name} has the sheets {listed(names)}.", Remedy("choose one", "sheet"))
    if not names:
        return Rows([])
    if sheet is not None and sheet not in names:
        raise InputError(f"{name} has no data in a sheet {sheet!r}. {suggestion(sheet, names)}")
    with _opened(content, name, stored_values=False) as book:
        lines = list(_lines(book[sheet or names[0]]))
    if any(str(cell).startswith("=") for line in lines for cell in line):
        with _opened(content, name, stored_values=True) as book:
            formulas, lines = lines, list(_lines(book[sheet or names[0]]))
        _require_values(formulas, lines)
    width = max(map(len, lines))
    padded = ((at, line + [""] * (width - len(line))) for at, line in enumerate(lines, 1) if line)
    return Rows(filled(padded))


@contextmanager
def _opened(content: bytes, name: str, stored_values: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        yield load_workbook(io.BytesIO(content), read_only=True, data_only=stored_values)
    except (BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InputError(f"{name} is not an xlsx workbook. Save it as one, or as CSV.") from None


def _lines(page: Any) -> Iterator[list[object]]:
    """Each row, as far as its last value."""
    page.reset_dimensions()  # a formatted empty cell would stretch the sheet to reach it
    for cells in page.values:
        last = max((at for at, cell in enumerate(cells) if cell is not None), default=-1)
        yield ["" if cell is None else cell for cell in cells[: last + 1]]


def _require_values(formulas: list[list[object]], values: list[list[object]]) -> None:
    for number, (written, stored) in enumerate(zip(formulas, values, strict=True), 1):
        for at, cell in enumerate(written):
            if cell != "" and stored[at : at + 1] in ([], [""]):
                raise InputError(
                    f"Row {number}, column {at + 1} is a formula with no stored value. Open the "
                    "workbook in a spreadsheet program, and save it there."
                )
