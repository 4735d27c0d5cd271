"""load(): a data set from whatever holds one."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core.checks import InputError, Remedy, one_of, quoted, suggestion
from ..core.dataset import Dataset
from . import in_memory, roles
from .columns import dataset
from .files import File, shipped
from .roles import Column, Roles, Wanted
from .shapes import SHAPES, generate
from .sheet import Sheet, from_rows
from .text import Rows


@dataclass(frozen=True)
class Bundled:
    note: str = ""
    missing: str = "refuse"


BUNDLED = {
    "house-votes-1984": Bundled(missing="category"),
    "breast-cancer": Bundled(),
    "tan-six-points": Bundled("Tan prints these to two decimals; his distances need these four."),
    "tan-la-times": Bundled("These are counts of documents, by cluster and class."),
    "penguins": Bundled(missing="drop"),
    "local-outlier": Bundled(),
    "table-10-10": Bundled("X1 to X6 are reconstructed from the chapter's text."),
    "table-10-14-stand-in": Bundled(
        "This is a stand-in for the lost Table 10-14: its numbers are not the book's."
    ),
}
POLICIES = ("refuse", "drop", "category")
AS_POINTS = Remedy("take them as coordinates", "holds", "points")


def load(
    source: object,
    columns: Wanted = None,
    *,
    classes: Column | None = None,
    categorical: Wanted = None,
    missing: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    as_points: bool = False,
) -> Dataset:
    """A data set from a bundled name, a path, pasted text, a DataFrame, an array or a list.

    In a file or a DataFrame, an identifier names the points, and a column of classes is set aside.
    The data set's summary says which they are.

    Parameters
    ----------
    columns, categorical : titles or positions, optional
        The columns to use; and those to take as categories, though they hold numbers.
    classes : a title or a position, optional
        The column that holds the true classes.
    missing : "drop" or "category", optional
        Leave out incomplete rows; or keep a gap in a text column as the value "?".
    header, decimal, sheet, encoding, as_points : optional
        These settle what a file leaves in doubt. An error names the one to pass.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.load("A1(2, 10), A2(2, 5), A3(8, 4)").names
    ('A1', 'A2', 'A3')
    """
    if isinstance(source, str) and source.lower() in SHAPES:
        source = generate(source)
    as_it_is = columns is None and classes is None and categorical is None
    if isinstance(source, Dataset) and as_it_is:
        return source
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', but it is {quoted(decimal)}.")
    if as_it_is and isinstance(source, np.ndarray) and _is_ready(source):
        data = Dataset(source, default_columns(source.shape[1]))
    else:
        cells, found = laid_out(source, header, sheet, encoding)
        if isinstance(source, str) and (bundled := BUNDLED.get(source.lower())):
            cells.notes.extend(filter(None, [bundled.note]))
            missing = missing or bundled.missing
        missing = one_of("policy for missing values", missing or "refuse", POLICIES)
        if columns is None and not as_points:
            refuse_labelled_matrix(cells, found)
        chosen = roles.overruled(cells, found, columns, classes, categorical)
        data = dataset(cells, chosen, missing, decimal)
    if columns is None and not as_points:
        refuse_matrix(data)
    return data


def laid_out(
    source: object,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> tuple[Sheet, Roles]:
    """The source as a sheet whose columns all have titles, and the role that each seems to have."""
    if isinstance(source, str | os.PathLike | File):
        source = file_of(source).table(sheet, encoding)
    cells = from_rows(source, header) if isinstance(source, Rows) else in_memory.sheet_of(source)
    found = roles.found_in(cells)
    if cells.header is not None:
        return cells, found
    letters = iter(default_columns(len(roles.features(found))))
    titles = [next(letters) if role in ("number", "category") else t for t, role in found.items()]
    return replace(cells, header=titles), dict(zip(titles, found.values(), strict=True))


def file_of(source: str | os.PathLike[str] | File) -> File:
    """The file that a path or a bundled name leads to, or one that holds pasted text."""
    if isinstance(source, File):
        return source
    if isinstance(source, str) and source.lower() in BUNDLED:
        return File.at(shipped("data") / f"{source.lower()}.csv")
    path = os.path.expanduser(source)  # noqa: PTH111, since pasted text may be no valid Path
    if os.path.lexists(path):
        return File.at(Path(path))
    if isinstance(source, str) and ("\n" in source or _is_one_line_of_data(source)):
        return File(source.encode("utf-8-sig"), "The text")
    raise InputError(
        f"There is no file or bundled data set called {os.fspath(source)!r}. "
        f"Give the path of a file, or a bundled name. {suggestion(source, [*BUNDLED, *SHAPES])}"
    )


def default_columns(count: int) -> list[str]:
    return list("xyz"[:count]) if count <= 3 else [f"x{i}" for i in range(1, count + 1)]


def refuse_labelled_matrix(sheet: Sheet, found: Roles) -> None:
    side = next((sheet.titled[t] for t, role in found.items() if role == "name"), sheet.names)
    top = [title for title, role in found.items() if role != "name"]
    if side is not None and len(top) > 1 and list(map(str, side)) == top:
        raise InputError(
            "The rows and the columns have the same names, so this looks like a table of "
            "distances, or of similarities.",
            Remedy("read distances", "holds", "distances"),
            Remedy("read similarities", "holds", "similarities"),
            AS_POINTS,
        )


def refuse_matrix(data: Dataset) -> None:
    square = data.points
    if not (2 < len(square) == square.shape[1] and (square == square.T).all()):
        return
    others = square[~np.eye(len(square), dtype=bool)]
    are_distances = not square.diagonal().any() and others.min() >= 0 and others.any()
    are_similarities = (square.diagonal() == 1).all() and 0 < np.abs(others).max() < 1
    if are_distances or are_similarities:
        kind = "distances" if are_distances else "similarities"
        raise InputError(
            f"The table is square and symmetric, with a diagonal of {square[0, 0]:.0f}, so it "
            f"looks like a table of {kind}.",
            Remedy(f"read {kind}", "holds", kind),
            AS_POINTS,
        )


def _is_one_line_of_data(text: str) -> bool:
    has_two_numbers = re.search(r"\d[\s,;]+[-−–]?\d", text)
    return bool(has_two_numbers and not re.search(r"\.[a-zA-Z]+$", text))


def _is_ready(source: np.ndarray) -> bool:
    matrix = type(source) is np.ndarray and source.ndim == 2 and source.dtype == float
    return matrix and source.size > 0 and not np.isnan(source).any()
