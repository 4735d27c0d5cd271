"""Finding the table in rows of cells: its title, its header and its columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.checks import InputError, counted, listed, quoted
from .cells import looks_numeric
from .files import NumberedRows

NAME_HEADERS = {"", "name", "names", "id", "point", "points", "object", "unnamed: 0"}
NAME_HEADERS_ANYWHERE = {"name", "id"}


@dataclass
class Sheet:
    """Columns of raw cells, on their way to being a data set."""

    header: list[str] | None
    columns: list[Any]
    row_numbers: Sequence[int]
    separator: str = ""
    names: list[Any] | None = None
    notes: list[str] = field(default_factory=list)


def from_rows(rows: NumberedRows, separator: str = "", header: bool | None = None) -> Sheet:
    """A sheet from what a person saved: maybe a title, maybe a header, and then the data."""
    if not rows:
        raise InputError("The data has no rows. Give at least one point.")
    width = Counter(_count(cells) for _, cells in rows[-200:][::-1]).most_common(1)[0][0]
    start = 0
    while start < len(rows) - 1 and _is_title(rows[start][1], rows[start + 1][1], width):
        start += 1
    titles, rows = rows[:start], rows[start:]
    rows = _without_empty_columns(rows)
    if header is None:
        header = _has_header(rows)
        if titles and not header and separator == "," and width == 2:
            _refuse_split_decimals(rows)
    check_widths(rows)
    body = rows[header:]
    return Sheet(
        [str(cell) for cell in rows[0][1]] if header else None,
        [[cells[at] for _, cells in body] for at in range(len(rows[0][1]))],
        [number for number, _ in body],
        separator,
        notes=[f"Read as a title: row {listed(number for number, _ in titles)}."] * bool(titles),
    )


def check_widths(rows: NumberedRows) -> None:
    first, width = rows[0][0], len(rows[0][1])
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"Row {number} has {counted(len(cells), 'value')}, but row {first} has {width}. "
                "Every row needs the same number of values."
            )


def _count(cells: list[Any]) -> int:
    return len(cells) - cells.count("")


def _is_title(cells: list[Any], below: list[Any], width: int) -> bool:
    held = [cell for cell in cells if cell != ""]
    if str(held[0]).startswith("#") and len(held) != width:
        return True
    if looks_numeric(held[0]):
        return False
    # Words above a row that has no number in it: the header is still to come.
    header_below = not any(map(looks_numeric, below)) and _count(below) >= width - 1
    if width == 1:
        return header_below and (len(held) > 1 or " " in str(held[0]) or str(held[0])[-1] == ":")
    if len(held) == 1:  # or the header of one column, beside a column of names
        return header_below or not (width == 2 == len(cells) and cells[0] == "")
    return header_below and len(held) != width and _count(below) >= width


def _without_empty_columns(rows: NumberedRows) -> NumberedRows:
    widest = max(len(cells) for _, cells in rows)
    empty = {
        at for at in range(widest) if all(at >= len(cells) or cells[at] == "" for _, cells in rows)
    }
    if not empty:
        return rows
    return [(n, [cell for at, cell in enumerate(cells) if at not in empty]) for n, cells in rows]


def _has_header(rows: NumberedRows) -> bool:
    (number, top), below = rows[0], [cells for _, cells in rows[1:50]]
    numeric = [
        at
        for at in range(len(top))
        if any(at < len(cells) and looks_numeric(cells[at]) for cells in below)
    ]
    numbers = [str(cell) for cell in top if looks_numeric(cell)]
    if not numbers:
        return True
    if str(top[0]).lower() in NAME_HEADERS and (top[0] != "" or numbers[0] == "0"):
        return True
    years = [int(n) for n in numbers if n.isdigit() and 1900 <= int(n) <= 2100]
    rising = len(years) == len(numbers) > 1 and years == sorted(set(years))
    words = [top[at] for at in numeric if top[at] != "" and not looks_numeric(top[at])]
    if (rising and top != rows[-1][1]) or words:
        raise InputError(
            f"Row {number} ({listed(map(quoted, top))}) may be a header or a point. "
            "Pass header=True if it names the columns, or header=False if it is data."
        )
    return False


def _refuse_split_decimals(rows: NumberedRows) -> None:
    if all(str(cells[-1]).isdigit() and looks_numeric(cells[0]) for _, cells in rows):
        number, cells = rows[0]
        raise InputError(
            f"Row {number}, {','.join(cells)!r}, may be one number with a decimal comma, or two "
            "numbers. Write decimal points for the first, or pass header=False for the second."
        )
