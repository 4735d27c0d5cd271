"""Finding the table in rows of cells: its title, its header and its columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..core.checks import InputError, Remedy, counted, listed, quoted
from .cells import Cells, looks_numeric, number_and_unit
from .text import Row, Rows

CORNERS = {"", "name", "names", "id", "point", "points", "object", "unnamed: 0"}  # over the names
COORDINATE = re.compile(r"[xyz]|x\d+")
OF_A_POINT = re.compile(r"[xyz]|x\d|value|cluster|class|label", re.IGNORECASE)
HEADER_OR_NOT = (
    Remedy("take it as the names of the columns", "header", True),
    Remedy("take it as data", "header", False),
)


@dataclass
class Sheet:
    """Columns of raw cells, on their way to being a data set."""

    header: list[str] | None
    columns: list[Cells]
    row_numbers: Sequence[int]
    separator: str = ""
    names: Sequence[object] | None = None  # from outside the columns, as in a DataFrame's index
    notes: list[str] = field(default_factory=list)
    categorical: Sequence[str] = ()  # the titles of the columns that say so themselves
    is_bare: bool = False  # an array or a list, which is taken as it is

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def titled(self) -> dict[str, Cells]:
        """Each column by its title. One that has none is called by its place."""
        if not len(self) or not self.columns:
            raise InputError("The data has no rows, or no columns. Give at least one point.")
        header = self.header or [""] * len(self.columns)
        titles = [title or f"column {at + 1}" for at, title in enumerate(header)]
        for title, count in Counter(titles).items():
            if count > 1:
                raise InputError(f"{counted(count, 'column')} are called {title!r}. Rename one.")
        return dict(zip(titles, self.columns, strict=True))


def from_rows(given: Rows, header: bool | None = None) -> Sheet:
    """A sheet from what a person saved: maybe a title, maybe a header, and then the data."""
    rows, titles = without_titles(given.numbered)
    notes = [f"Read as a title: row {listed(number for number, _ in titles)}."] if titles else []
    rows = _evened(_without_empty_columns(rows))
    if titles and header is None and given.separator == ",":
        _refuse_split_decimals(rows)
    check_widths(rows)
    if header is None and _has_points_across(rows):
        turned = zip(*(cells for _, cells in rows), strict=True)
        rows = [(number, list(cells)) for number, cells in enumerate(turned, 1)]
        notes.append("The points were read across.")
    if header is None:
        header = _has_header(rows)
    body = rows[1:] if header else rows
    return Sheet(
        [str(cell) for cell in rows[0][1]] if header else None,
        [[cells[at] for _, cells in body] for at in range(len(rows[0][1]))],
        [number for number, _ in body],
        given.separator,
        notes=notes,
    )


def check_widths(rows: list[Row]) -> None:
    first, width = rows[0][0], len(rows[0][1])
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"Row {number} has {counted(len(cells), 'value')}, but row {first} has {width}. "
                "Every row needs the same number of values.",
                *([Remedy("read a triangle", "holds", "distances")] if _is_triangle(rows) else []),
            )


def _is_triangle(rows: list[Row]) -> bool:
    return len({len(cells) for _, cells in rows}) >= max(3, len(rows) - 1)


def without_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows of the table, less its comments; and the titles above it."""
    if not rows:
        raise InputError("The data has no rows. Give at least one point.")
    plain = [row for row in rows if not _is_hashed(row[1])] or rows
    width = Counter(_count(cells) for _, cells in plain[-200:][::-1]).most_common(1)[0][0]
    rows = _without_comments(rows, plain, width)
    start = 0
    while start < len(rows) - 1 and _is_title(rows[start][1], rows[start + 1][1], width):
        start += 1
    return rows[start:], rows[:start]


def _count(cells: list[object]) -> int:
    return len(cells) - cells.count("")


def _are_our_names(cells: list[object]) -> bool:
    return cells == [f"X{at + 1}" for at in range(len(cells))]


def _is_hashed(cells: list[object]) -> bool:
    return str(cells[0]).startswith("#")


def _without_comments(rows: list[Row], plain: list[Row], width: int) -> list[Row]:
    """A line that starts with # is a comment, unless it has the shape of a point or a header."""
    if len(plain) == len(rows):
        return rows
    first, has_header = plain[0][0], not any(map(looks_numeric, plain[0][1]))
    kept = []
    for at, (number, cells) in enumerate(rows):
        if not _is_hashed(cells):
            kept.append((number, cells))
        elif len(cells) == width and re.match(r"#\S", str(cells[0])) and looks_numeric(cells[-1]):
            kept.append((number, cells))  # a name such as #7
        elif number < first and rows[at + 1][0] == first and not has_header:
            titles = [str(cells[0]).lstrip("# ") or "#", *cells[1:]]
            titles = titles[1:] if len(titles) > width and titles[0] == "#" else titles
            if len(titles) == width > 1 and not any(map(looks_numeric, titles)):
                kept.append((number, titles))
    return kept


def _is_title(cells: list[object], below: list[object], width: int) -> bool:
    held = [cell for cell in cells if cell != ""]
    if looks_numeric(held[0]):
        return False
    # Words above a row that has no number in it: the header is still to come.
    header_below = not any(map(looks_numeric, below)) and _count(below) >= width - 1
    if width == 1:
        return header_below and (len(held) > 1 or " " in str(held[0]) or str(held[0])[-1] == ":")
    if len(held) == 1:  # or the header of one column, beside a column of names
        return header_below or not (width == 2 == len(cells) and cells[0] == "")
    is_header = len(held) == width - 1 and (cells[0] == "" or _are_our_names(held))
    return header_below and len(held) != width and _count(below) >= width - 1 and not is_header


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    widest = max(len(cells) for _, cells in rows)
    empty = {
        at for at in range(widest) if all(at >= len(cells) or cells[at] == "" for _, cells in rows)
    }
    if not empty:
        return rows
    return [(n, [cell for at, cell in enumerate(cells) if at not in empty]) for n, cells in rows]


def _evened(rows: list[Row]) -> list[Row]:
    """Rows that were uneven from doubled separators, or from a header with no corner."""
    if len({len(cells) for _, cells in rows}) == 1:
        return rows
    (number, top), *body = rows
    if len({_count(cells) for _, cells in body}) == 1 and _count(top) <= _count(body[0][1]):
        top = [cell for cell in top if cell != ""]
        body = [(at, [cell for cell in cells if cell != ""]) for at, cells in body]
    is_short = {len(cells) for _, cells in body} == {len(top) + 1}
    if is_short and not any(map(looks_numeric, top)):
        firsts = [cells[0] for _, cells in body]
        if len(set(firsts)) == len(firsts) and not any("." in str(cell) for cell in firsts):
            top = ["", *top]  # as R writes it
    return [(number, top), *body]


def _has_points_across(rows: list[Row]) -> bool:
    """A list of numbers on one line; or names along the top, and x and y down the side."""
    top, side = rows[0][1][1:], [str(cells[0]) for _, cells in rows[1:50]]
    if len(rows) == 1:
        return bool(top) and all(map(looks_numeric, top))
    if len(top) < 2 or len(rows) > 50:
        return False
    if all(map(OF_A_POINT.fullmatch, [str(rows[0][1][0]), *side])):  # there are no names
        return all(map(looks_numeric, top)) and len(top) > len(rows)
    if _are_our_names(top) and len(top) > len(side):
        return all(word.isalpha() and word.islower() for word in side) and rows[0][1][0] == ""
    are_coordinates = any(COORDINATE.fullmatch(str(cell)) for cell in top)
    return (
        all(map(OF_A_POINT.fullmatch, side))
        and side[0].lower() in ("x", "value")
        and not (are_coordinates or list(top) == side)
    )


def _has_header(rows: list[Row]) -> bool:
    (number, top), below = rows[0], [cells for _, cells in rows[1:200]]

    def is_number(cell: object) -> bool:
        return looks_numeric(cell) or number_and_unit(cell) is not None

    numeric = [at for at in range(len(top)) if any(is_number(cells[at]) for cells in below)]
    numbers = [str(cell) for cell in top if is_number(cell)]
    has_corner = str(top[0]).lower() in CORNERS
    if not numbers:
        verdict = True if numeric or has_corner or not below else _heads_categories(top, below)
    elif has_corner and (top[0] != "" or numbers[:2] in (["0"], ["0", "1"], ["1", "2"])):
        verdict = True
    else:
        years = [int(n) for n in numbers if n.isdigit() and 1900 <= int(n) <= 2100]
        rising = len(years) == len(numbers) > 1 and years == sorted(set(years))
        words = [at for at in numeric if not is_number(top[at]) and _is_odd(top[at], below, at)]
        verdict = None if (rising and below) or words else False
    if verdict is None:
        doubt = f"Row {number} ({listed(map(quoted, top))}) may be a header or a point."
        raise InputError(doubt, *HEADER_OR_NOT)
    return verdict


def _is_odd(cell: object, below: list[list[object]], at: int) -> bool:
    return cell not in ("", "?", "NA") and all(cells[at] != cell for cells in below)


def _heads_categories(top: list[object], below: list[list[object]]) -> bool | None:
    """A category comes again further down its column, and a title does not. None is a doubt."""
    columns = list(zip(*below, strict=True))
    recurring = sum(cell in column for cell, column in zip(top, columns, strict=True))
    if recurring:
        return False if 2 * recurring >= len(top) else None
    chance = math.prod(len(set(column)) / len(column) for column in columns)  # of all being new
    return True if chance < 0.1 else None


def _refuse_split_decimals(rows: list[Row]) -> None:
    halves = (cells for _, cells in rows)
    if all(len(each) == 2 and str(each[1]).isdigit() and looks_numeric(each[0]) for each in halves):
        number, (whole, fraction) = rows[0]
        raise InputError(
            f"Row {number}, '{whole},{fraction}', may be one number with a decimal comma, or two "
            "numbers. For one, write a decimal point.",
            Remedy("read two", "header", False),
        )
