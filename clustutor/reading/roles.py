"""What each column is for: numbers, categories, the points' names, their classes, or nothing."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from ..core.checks import InputError, listed, quoted, suggestion
from .cells import Cells, is_missing, is_plain, looks_numeric, number_and_unit
from .sheet import COORDINATE, CORNERS, Sheet

Role = Literal["number", "category", "name", "class", "unused"]
Roles = dict[str, Role]  # by title
Column = str | int  # a title or a position
Wanted = Column | Iterable[Column] | None

IDENTIFIER = re.compile(
    r"(.* )?(id|no|nr|name|names)|id .*|row ?(names?|id|number)|index|idx|s ?no|serial( number)?|"
    r"(customer|client|user|student|patient|passenger|employee|sample|order|product|item|case|code)"
    r"( code)? ?(id|no|number)|unnamed 0|.*(编号|序号|学号|姓名|名称)"
)
CLASS = re.compile(
    r"(true )?(class|label)(es|s| label)?|target|species|variety|cultivar|diagnosis|outcome|"
    r"ground truth|类别|标签"
)
GRADE = re.compile(r"[<>]=?\d+|\d+ ?(\+|-\d+|(or )?more)|more")  # among numbers, such as 5more
UNITS_OF_STUDY = {
    "subject", "individual", "instance", "student", "item", "record", "observation", "obs",
    "sample", "case", "row", "example", "customer", "person", "data point", "i", "pt", "sr", "sl",
}  # fmt: skip
ALWAYS_NAMES = {"name", "id"}


def found_in(sheet: Sheet) -> Roles:
    """The role that each column seems to have."""
    roles: Roles = {}
    for at, (title, cells) in enumerate(sheet.titled.items()):
        roles[title] = "category" if title in sheet.categorical else kind_of(cells)
        if len(sheet.columns) > 1:
            roles[title] = _special(sheet, at, roles[title]) or roles[title]
    identifiers = [title for title, role in roles.items() if role == "name"]
    for title in identifiers if sheet.names else identifiers[1:]:
        roles[title] = "unused"
    for title in [title for title, role in roles.items() if role == "class"][:-1]:
        roles[title] = "unused"
    if not features(roles):
        return {title: kind_of(cells) for title, cells in sheet.titled.items()}
    return roles


def features(roles: Roles) -> list[str]:
    return [title for title, role in roles.items() if role in ("number", "category")]


def overruled(sheet: Sheet, roles: Roles, columns: Wanted, classes: Wanted, text: Wanted) -> Roles:
    """The roles, with what the user has said of them. The features come in the order asked."""
    roles = dict(roles)
    titles = [title for title, role in roles.items() if role != "name"]
    if classes is not None:
        roles |= {title: "unused" for title, role in roles.items() if role == "class"}
        roles[_chosen([classes], titles, roles)[0]] = "class"  # type: ignore[list-item]
    if columns is not None:
        chosen = _chosen(columns, titles, roles)
        used: Roles = {
            title: roles[title] if title in features(roles) else kind_of(sheet.titled[title])
            for title in chosen
        }
        roles |= dict.fromkeys(features(roles), "unused")
        roles = used | {title: role for title, role in roles.items() if title not in used}
    if text is not None:
        roles |= dict.fromkeys(_chosen(text, titles, roles), "category")
    return roles


def kind_of(cells: Cells) -> Role:
    """A column with a stray word among its numbers is of numbers, so that the word is reported."""
    if is_plain(cells):
        return "number"
    distinct = {str(cell): cell for cell in cells if not is_missing(cell)}
    words = [text for text, cell in distinct.items() if not looks_numeric(cell)]
    if not words or all(map(number_and_unit, words)):
        return "number"
    if 2 * len(words) > len(distinct) or all(map(GRADE.fullmatch, words)):
        return "category"
    return "number"


def _special(sheet: Sheet, at: int, kind: Role) -> Role | None:
    cells, title = sheet.columns[at], sheet.header[at] if sheet.header else ""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)).strip().lower()
    first_words = at == 0 and kind == "category" and _are_distinct(cells)
    first_words = first_words and title not in sheet.categorical
    if sheet.is_bare:
        return "name" if first_words and kind_of(sheet.columns[1]) == "number" else None
    if words in ALWAYS_NAMES or (at == 0 and sheet.header and not words):
        return "name"
    numbers = (cell for cell in cells if looks_numeric(cell))
    if IDENTIFIER.fullmatch(words) and (kind == "category" or _are_whole(numbers)):
        if _are_distinct(cells, 0.8):
            return "name"
        if words.endswith(" id") and kind == "number":  # a code for a group, and no measurement
            return "unused"
    if first_words or (at == 0 and kind == "number" and _numbers_the_rows(title, cells)):
        return "name"
    if at == 0 and not sheet.header and _is_serial_number(sheet):
        return "name"
    at_an_end = at in (0, len(sheet.columns) - 1) and len(sheet.columns) > 4
    if CLASS.fullmatch(words) or (at_an_end and kind == "number" and _is_sorted_code(cells)):
        return "class"
    return None


def _are_distinct(cells: Cells, share: float = 1) -> bool:
    given = [str(cell) for cell in cells if not is_missing(cell)]
    return len(set(given)) >= max(share * len(given), len(cells) / 2)


def _are_whole(cells: Iterable[object]) -> bool:
    return all(is_missing(cell) or re.fullmatch(r"\d+(\.0)?", str(cell)) for cell in cells)


def _steps(cells: Cells) -> set[float]:
    """The differences from each cell to the next, if they hold whole numbers."""
    return set(np.diff(np.array(cells, dtype=float))) if _are_all_whole(cells) else set()


def _are_all_whole(cells: Cells) -> bool:
    return _are_whole(cells) and not any(map(is_missing, cells))


def _numbers_the_rows(title: str, cells: Cells) -> bool:
    if title.lower() in CORNERS - {""} or title.lower() in UNITS_OF_STUDY:
        return min(_steps(cells), default=0) > 0
    if all(str(cell) == f"{number}." for number, cell in enumerate(cells, 1)):
        return True
    return len(cells) >= 10 and not COORDINATE.fullmatch(title.lower()) and _steps(cells) == {1}


def _is_serial_number(sheet: Sheet) -> bool:
    """Long whole numbers, nearly all different, that stand before many short ones."""
    first, *others = sheet.columns
    if len(first) < 10 or len(others) < 4 or not _are_all_whole(first):
        return False
    are_short = all(len(str(cell).split(".")[0]) <= 2 for cells in others for cell in cells[:50])
    return are_short and min(len(str(cell)) for cell in first) >= 5 and _are_distinct(first, 0.8)


def _is_sorted_code(cells: Cells) -> bool:
    """Such as 1, 1, ..., 2, 2, ..., 3: published data sets are listed class by class."""
    few = len(cells) >= 30 and str(cells[0]) in ("0", "1") and len(set(map(str, cells))) <= 10
    return few and _steps(cells) == {0, 1}


def _chosen(wanted: Column | Iterable[Column], titles: list[str], every: Roles) -> list[str]:
    """A position counts the columns other than the names."""
    folded = {title.strip().lower(): title for title in every}
    chosen = []
    for column in [wanted] if isinstance(wanted, str | int) else wanted:
        if str(column) in every:
            chosen.append(str(column))
        elif str(column).strip().lower() in folded:
            chosen.append(folded[str(column).strip().lower()])
        elif isinstance(column, int | np.integer) and 0 <= column < len(titles):
            chosen.append(titles[column])
        else:
            raise InputError(f"There is no column {quoted(column)}. {suggestion(column, every)}")
    if not chosen or len(set(chosen)) < len(chosen):
        raise InputError(f"Name one or more of {listed(titles)}, each once.")
    return chosen
