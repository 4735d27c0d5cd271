"""load(): a data set from whatever holds one."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..core.checks import InputError, counted, one_of, quoted, suggestion, within_limit
from ..core.dataset import MAX_POINTS, Dataset
from . import files
from .columns import dataset, default_columns
from .shapes import SHAPES, generate
from .sheet import Sheet, check_widths, from_rows


@dataclass(frozen=True)
class Bundled:
    note: str = ""
    missing: str = "refuse"
    answer: str = ""  # a class column, which is used only if it is asked for


BUNDLED = {
    "house-votes-1984": Bundled(missing="category", answer="Class"),
    "breast-cancer": Bundled(answer="diagnosis"),
    "tan-six-points": Bundled("Tan prints these to two decimals; his distances need these four."),
    "tan-la-times": Bundled("These are counts of documents, by cluster and class."),
    "penguins": Bundled(missing="drop"),
    "local-outlier": Bundled(),
    "table-10-10": Bundled("X1 to X6 are reconstructed from the chapter's text."),
    "table-10-14-stand-in": Bundled(
        "This is a stand-in for the lost Table 10-14: its numbers are not the book's."
    ),
}


def load(
    source: Any,
    columns: Any = None,
    *,
    missing: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """A data set from a bundled name, a path, pasted text, a DataFrame, an array or a list.

    columns picks columns, by name or position. missing="drop" leaves out incomplete rows, and
    "category" keeps a gap in a text column as the value "?"; the data set says so. The rest settle
    what a file leaves in doubt, and an error names the one to pass.
    """
    if isinstance(source, str) and source.lower() in SHAPES:
        source = generate(source)
    if isinstance(source, Dataset) and columns is None:
        return source
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', but it is {quoted(decimal)}.")
    if _is_ready(source) and columns is None:
        return Dataset(source, default_columns(source.shape[1]))
    if isinstance(source, str) and source.lower() in BUNDLED:
        bundled = BUNDLED[source.lower()]
        text = (files.shipped("data") / f"{source.lower()}.csv").read_text(encoding="utf-8")
        cells = from_rows(*files.split(text))
        cells.notes += [bundled.note] * bool(bundled.note)
        missing = missing or bundled.missing
        if columns is None and bundled.answer:
            columns = [title for title in cells.header or () if title != bundled.answer]
    elif isinstance(source, str | os.PathLike):
        cells = from_rows(*rows_of(source, sheet, encoding), header)
    else:
        cells = _in_memory(source)
    missing = one_of(
        "policy for missing values", missing or "refuse", ("refuse", "drop", "category")
    )
    return dataset(cells, columns, missing, decimal)


def rows_of(
    source: str | os.PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> tuple[files.NumberedRows, str]:
    """The rows of a file, or of text with a line break in it."""
    if isinstance(source, str) and "\n" in source:
        return files.split(source)
    path = Path(source).expanduser()
    if not os.path.lexists(path):
        raise InputError(
            f"There is no file or bundled data set called {os.fspath(source)!r}. "
            f"Give the path of a file, or a bundled name. {suggestion(source, [*BUNDLED, *SHAPES])}"
        )
    return files.read(path, sheet, encoding)


def _is_ready(source: Any) -> bool:
    matrix = type(source) is np.ndarray and source.ndim == 2 and source.dtype == float
    return matrix and source.size > 0 and not np.isnan(source).any()


def _in_memory(source: Any) -> Sheet:
    if isinstance(source, Dataset):
        header = [*source.columns, *source.text, *source.unused]
        columns = [source.column(title) for title in header]
        rows = range(1, len(source) + 1)
        return Sheet(header, columns, rows, names=list(source.names), notes=list(source.notes))
    if isinstance(source, Mapping):
        raise InputError(
            "A dict may hold columns or points. Pass pandas.DataFrame(d) for columns, or "
            "pandas.DataFrame(d).T for points."
        )
    if hasattr(source, "iloc"):
        return _from_frame(source.to_frame() if source.ndim == 1 else source)
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(
            f"{quoted(source)} is not a data set. Give a bundled name, a path, a DataFrame, an "
            "array, or a list such as [(1, 2), (3, 4)]."
        )
    items = list(source)
    within_limit("A data set", len(items), MAX_POINTS)
    if items and all(isinstance(item, set | frozenset) for item in items):  # baskets
        goods = sorted(set().union(*items), key=str)
        holds = [np.array([good in item for item in items]) for good in goods]
        return Sheet(list(map(str, goods)), holds, range(1, len(items) + 1))
    rows_given = [
        (number, list(item) if np.iterable(item) and not isinstance(item, str) else [item])
        for number, item in enumerate(items, 1)
    ]
    if rows_given:
        check_widths(rows_given)
    turned = [list(c) for c in zip(*(cells for _, cells in rows_given), strict=True)]
    return Sheet(None, turned, range(1, len(items) + 1))


def _from_frame(frame: Any) -> Sheet:
    header = None if list(frame.columns) == list(range(frame.shape[1])) else list(frame.columns)
    return Sheet(
        header and [str(title) for title in header],
        [frame.iloc[:, at].to_numpy() for at in range(frame.shape[1])],
        range(1, len(frame) + 1),
        names=list(frame.index) if frame.index.dtype.kind not in "iu" or frame.index.name else None,
    )


def _from_array(array: Any) -> Sheet:
    if array.ndim not in (1, 2):
        raise InputError(
            f"The array has {counted(array.ndim, 'dimension')}. Give one row for each point."
        )
    rows = range(1, len(array) + 1)
    if array.dtype.names:
        return Sheet(list(array.dtype.names), [array[name] for name in array.dtype.names], rows)
    if np.ma.is_masked(array):
        array = np.where(np.ma.getmaskarray(array), None, array.data)
    array = np.asarray(array)
    return Sheet(None, [array] if array.ndim == 1 else list(array.T), rows)
