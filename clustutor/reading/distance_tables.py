"""from_distances(): a data set from a table of distances, square or triangular."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, counted, quoted, within_limit
from ..core.dataset import LARGEST, Dataset
from ..core.formula import show
from .cells import decimal_mark, looks_numeric, value
from .loading import rows_of

MAX_POINTS = 5_000


def from_distances(matrix: Any, names: Sequence[Any] | None = None) -> Dataset:
    """A data set known only by its distances.

    The matrix is square, or either triangle, with or without its diagonal of zeros. It may be an
    array, a list of rows, a DataFrame, a file or pasted text.
    """
    square, spelled = _read(matrix, names, diagonal=0)
    return Dataset(np.empty((len(square), 0)), (), spelled, matrix=_symmetric(square, spelled))


def from_similarities(matrix: Any, names: Sequence[Any] | None = None) -> Dataset:
    """A data set known only by how similar its points are. The matrix is as for from_distances().

    Methods work on the distances 1 - similarity; if a similarity is above 1, on the highest less
    each. A hierarchy merges the most similar pair, and its heights are similarities.
    """
    square, spelled = _read(matrix, names, diagonal=None)
    if np.isnan(square).all() or np.isinf(square).any():
        raise InputError("Give a finite similarity for every pair of points.")
    top = max(1.0, float(np.nanmax(square)))
    for half in (np.triu_indices(len(square), 1), np.tril_indices(len(square), -1)):
        if not square[half].any() and square[half[::-1]].any():  # a triangle padded with zeros
            square[half] = np.nan
    own = square.diagonal()
    if (own < top - ties.slack(top)).any():
        row = int(np.nanargmin(own))
        raise InputError(
            f"{spelled[row]} has similarity {show(own[row])} to itself, which is not the highest, "
            f"{show(top)}. If these are distances, use from_distances()."
        )
    np.fill_diagonal(square, top)
    distances = _symmetric(top - square, spelled, top)
    return Dataset(np.empty((len(square), 0)), (), spelled, matrix=distances, top_similarity=top)


def _read(
    matrix: Any, names: Sequence[Any] | None, diagonal: float | None
) -> tuple[Array, list[str]]:
    found, decimal = None, "."
    if isinstance(matrix, str | os.PathLike):
        numbered, separator = rows_of(matrix)
        decimal = decimal_mark(((n, cell) for n, cells in numbered for cell in cells), separator)
        matrix, found = _without_labels([cells for _, cells in numbered])
    elif hasattr(matrix, "iloc"):
        if matrix.index.dtype.kind not in "iu":
            found = list(matrix.index)
            matrix = matrix[found] if set(matrix.columns) == set(found) else matrix
        elif matrix.columns.dtype.kind not in "iu":
            found = list(matrix.columns)
        matrix = matrix.to_numpy()
    square = _square(matrix, decimal, diagonal)
    given = found if names is None else list(names)
    if given is not None and len(given) != len(square):
        raise InputError(
            f"There are {counted(len(given), 'name')} for {counted(len(square), 'point')}. "
            "Give one name for each."
        )
    spelled = [f"X{i + 1}" for i in range(len(square))] if given is None else list(map(str, given))
    return square, spelled


def _without_labels(rows: list[list[Any]]) -> tuple[list[list[Any]], list[Any] | None]:
    top: list[Any] = []
    side: list[Any] = []
    if len(rows) > 2 and not any(map(looks_numeric, rows[0] + rows[1])):
        rows = rows[1:] if len(set(rows[0]) - {""}) == 1 else rows  # a title above the header
    if rows and sum(cell != "" for cell in rows[0]) > 1 and not any(map(looks_numeric, rows[0])):
        top, rows = [cell for cell in rows[0] if cell != ""], rows[1:]
    if rows and all(value(cells[0]) is None and not looks_numeric(cells[0]) for cells in rows):
        side, rows = [cells[0] for cells in rows], [cells[1:] for cells in rows]
    if top and side and top[-len(side) :] != side:
        if top[1:] == side[:-1]:  # a lower triangle with no diagonal
            return [[]] + [cells[: i + 1] for i, cells in enumerate(rows)], top[:1] + side
        raise InputError(f"The rows are {side} but the columns are {top}. Give them one order.")
    return rows, side or top or None


def _square(matrix: Any, decimal: str, own: float | None) -> Array:
    """The matrix with NaN where nothing was given. own is its diagonal; None for the highest."""
    if not _is_rows(matrix):
        raise InputError("Give the distances as rows, such as [[0, 2], [2, 0]] or [[0], [2, 0]].")
    within_limit("A table of distances", len(matrix), MAX_POINTS)
    count = len(matrix)
    if type(matrix) is np.ndarray and matrix.dtype.kind in "fiu" and matrix.shape == (count, count):
        rows: Any = ties.as_written(matrix)
        if not np.nan_to_num(rows.diagonal()).any():
            return rows
    rows = [[value(cell, decimal) for cell in cells] for cells in matrix]
    for r, cells in enumerate(rows):
        if None in cells:
            raise InputError(
                f"Row {r + 1}, column {cells.index(None) + 1} holds the text "
                f"{quoted(list(matrix)[r][cells.index(None)])}. Give a distance."
            )
    lengths = [len(cells) for cells in rows]
    rising = list(range(1, count + 1))
    if lengths == [count] * count and count > 1:
        return np.array(rows)
    if lengths == list(range(count)):
        square = np.full((count, count), np.nan)
        square[np.tril_indices(count, -1)] = np.concatenate(rows)
        return square
    if lengths not in (rising, rising[::-1]):
        raise InputError(
            f"The rows hold {quoted(lengths)} distances, which is neither a square nor a "
            "triangle. For coordinates, use load()."
        )
    lower = lengths == rising
    own = max(1, np.nanmax(np.concatenate(rows))) if own is None else own
    edge = np.array([cells[-1 if lower else 0] for cells in rows])
    diagonal = ((edge == own) | np.isnan(edge)).all()
    size, skip = (count, 0) if diagonal else (count + 1, 1)
    square = np.full((size, size), np.nan)
    triangle = np.tril_indices(size, -skip) if lower else np.triu_indices(size, skip)
    square[triangle] = np.concatenate(rows)
    return square


def _is_rows(matrix: Any) -> bool:
    return np.iterable(matrix) and {np.iterable(cells) for cells in matrix} == {True}


def _symmetric(square: Array, names: list[str], top: float = 0) -> Array:
    def refuse(wrong: Array, why: str) -> None:
        if wrong.any():
            a, b = np.unravel_index(wrong.argmax(), wrong.shape)
            given = "missing" if np.isnan(square[a, b]) else show(square[a, b], 8)
            raise InputError(f"The distance from {names[a]} to {names[b]} is {given}. {why}")

    refuse(np.diag(np.nan_to_num(square.diagonal()) != 0), "The diagonal must be 0.")
    np.fill_diagonal(square, 0)
    refuse((square < 0) | (square > LARGEST), "A distance is finite, and 0 or more.")
    if np.isnan(square).any():
        square = np.where(np.isnan(square), square.T, square)
        refuse(np.isnan(square), "Give every pair a distance.")
    if not (np.triu(square).any() and np.tril(square).any()):  # a triangle padded with zeros
        return square + square.T
    if (square != square.T).any():
        uneven = np.abs(square - square.T) > ties.slack(square, ties.slack(top))
        refuse(uneven, "The distance back differs from it; make the matrix symmetric.")
        return np.minimum(square, square.T)
    return square
