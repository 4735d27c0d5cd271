"""Sheets from what Python holds: DataFrames, arrays, lists and data sets."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import issparse

from ..core.arrays import Array
from ..core.checks import InputError, counted, quoted, within_limit
from ..core.dataset import MAX_POINTS, Dataset
from .cells import Cells
from .sheet import Sheet, check_widths

if TYPE_CHECKING:
    import pandas as pd


def sheet_of(source: Any) -> Sheet:
    if isinstance(source, Dataset):
        header = [*source.columns, *source.text, *source.unused]
        columns: list[Cells] = [source.column(title) for title in header]
        rows, names, notes = range(1, len(source) + 1), [*source.names], [*source.notes]
        return Sheet(header, columns, rows, "", names, notes, categorical=[*source.text])
    if issparse(source):
        within_limit("A sparse matrix", np.prod(source.shape), 50_000_000, "cells")
        return _from_array(source.toarray())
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
    return _from_list(list(source))


def _from_list(items: list[Any]) -> Sheet:
    within_limit("A data set", len(items), MAX_POINTS)
    numbers = range(1, len(items) + 1)
    if items and all(isinstance(item, set | frozenset) for item in items):  # baskets
        goods = sorted(set().union(*items), key=str)
        holds: list[Cells] = [np.array([good in item for item in items]) for good in goods]
        return Sheet(list(map(str, goods)), holds, numbers, is_bare=True)
    rows = [
        list(item) if np.iterable(item) and not isinstance(item, str) else [item] for item in items
    ]
    if rows:
        check_widths(list(zip(numbers, rows, strict=True)))
    return Sheet(None, [list(column) for column in zip(*rows, strict=True)], numbers, is_bare=True)


def _from_frame(frame: "pd.DataFrame") -> Sheet:
    titles, places = [str(title) for title in frame.columns], range(frame.shape[1])
    sheet = Sheet(
        None if list(frame.columns) == list(places) else titles, [], range(1, len(frame) + 1)
    )
    for title, (_, column) in zip(titles, frame.items(), strict=True):
        if column.dtype.kind == "m":
            column = column.dt.total_seconds()
            sheet.notes.append(f"The unit of {title} is seconds.")
        elif column.dtype.kind == "M":
            column = column.astype(str)
        elif column.dtype == "category":
            sheet.categorical = [*sheet.categorical, title]
            column = column.astype(object)
        sheet.columns.append(column.to_numpy())
    if frame.index.name or list(frame.index) != list(range(len(frame))):
        has_name_column = frame.index.dtype.kind in "iu" and "name" in map(str.lower, titles)
        sheet.names = None if has_name_column else list(frame.index)
    return sheet


def _from_array(array: Array) -> Sheet:
    if array.ndim not in (1, 2):
        raise InputError(
            f"The array has {counted(array.ndim, 'dimension')}. Give one row for each point."
        )
    rows = range(1, len(array) + 1)
    if array.dtype.names:
        return Sheet(list(array.dtype.names), [array[name] for name in array.dtype.names], rows)
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), np.array(None), array.data)
    array = np.asarray(array)
    return Sheet(None, [array] if array.ndim == 1 else list(array.T), rows, is_bare=True)
