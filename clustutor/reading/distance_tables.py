"""from_distances(): a data set from a table of distances, square or triangular."""

import math
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, Remedy, counted, listed, quoted, within_limit
from ..core.dataset import LARGEST, Dataset
from ..core.formula import show
from .cells import decimal_mark, looks_numeric, value
from .files import File
from .loading import file_of
from .text import Rows

MAX_POINTS = 5_000
Names = Iterable[object] | None
Lines = list[list[object]]


def from_distances(
    matrix: object,
    names: Names = None,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """A data set known only by its distances.

    The matrix is square, or either triangle, with or without its diagonal of zeros; or it is
    SciPy's condensed vector. It may be an array, a list of rows, a DataFrame, a file or pasted
    text. The other parameters are as for load().

    >>> import clustutor as ct
    >>> ct.agglomerative(ct.from_distances([[2], [6, 5]], "abc")).heights
    array([2., 5.])
    """
    square, spelled = _read(matrix, names, 0, decimal, sheet, encoding)
    return Dataset(np.empty((len(square), 0)), (), spelled, matrix=_symmetric(square, spelled))


def from_similarities(
    matrix: object,
    names: Names = None,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """A data set known only by how similar its points are. The matrix is as for from_distances().

    Methods work on the distances 1 - similarity; if a similarity is above 1, on the highest less
    each. A hierarchy merges the most similar pair, and its heights are similarities.
    """
    square, spelled = _read(matrix, names, None, decimal, sheet, encoding)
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
            f"{show(top)}.",
            Remedy("read distances", "holds", "distances"),
        )
    np.fill_diagonal(square, top)
    distances = _symmetric(top - square, spelled, top)
    return Dataset(np.empty((len(square), 0)), (), spelled, matrix=distances, top_similarity=top)


def _read(
    matrix: Any,
    names: Names,
    diagonal: float | None,
    decimal: str | None,
    sheet: str | None,
    encoding: str | None,
) -> tuple[Array, list[str]]:
    found = None
    if isinstance(matrix, str | os.PathLike | File):
        matrix = file_of(matrix).table(sheet, encoding)
    if isinstance(matrix, Rows):
        cells = [cell for _, row in matrix.numbered for cell in row]
        decimal = decimal or decimal_mark(cells, cells, matrix.separator)
        matrix, found = _without_labels([row for _, row in matrix.numbered])
    elif hasattr(matrix, "iloc"):
        if matrix.index.dtype.kind not in "iu":
            found = list(matrix.index)
            matrix = matrix[found] if set(matrix.columns) == set(found) else matrix
        elif matrix.columns.dtype.kind not in "iu":
            found = list(matrix.columns)
        matrix = matrix.to_numpy()
    square = _square(_uncondensed(matrix), decimal or ".", diagonal)
    given = found if names is None else list(names)
    if given is not None and len(given) != len(square):
        raise InputError(
            f"There are {counted(len(given), 'name')} for {counted(len(square), 'point')}. "
            "Give one name for each."
        )
    spelled = [f"X{i + 1}" for i in range(len(square))] if given is None else list(map(str, given))
    return square, spelled


def _uncondensed(matrix: object) -> object:
    """SciPy's vector of the upper triangle, as a square with nothing on its diagonal."""
    if not (isinstance(matrix, np.ndarray) and matrix.ndim == 1 and matrix.dtype.kind in "fiu"):
        return matrix
    count = math.isqrt(2 * len(matrix)) + 1
    if count * (count - 1) // 2 != len(matrix):
        return matrix
    within_limit("A table of distances", count, MAX_POINTS)
    square = squareform(ties.as_written(matrix))
    np.fill_diagonal(square, np.nan)
    return square


def _without_labels(rows: Lines) -> tuple[Lines, list[object] | None]:
    """The cells that hold distances, and the names that stand along the top or down the side."""
    top: list[object] = []
    side: list[object] = []
    rows = [cells for cells in rows if not str(cells[0]).startswith("#")]
    while rows and all(cells[0] == "" for cells in rows):  # as a Markdown table begins
        rows = [cells[1:] for cells in rows]
    if len(rows) > 2 and not any(map(looks_numeric, rows[0] + rows[1])):
        rows = rows[1:] if len(set(rows[0]) - {""}) == 1 else rows  # a title above the header
    heading = [cell for cell in rows[0] if cell != ""] if rows else []
    firsts = [cells[0] for cells in rows[1:]]
    # Numbers are names where they are different, and run along the top and down the side alike.
    is_numbered = len(set(firsts)) == len(firsts) > 1 and heading[-len(firsts) :] == firsts
    if is_numbered and (rows[0][0] == "" or not looks_numeric(heading[0]) or heading == firsts):
        top, side, rows = heading, firsts, [cells[1:] for cells in rows[1:]]
    else:
        if len(heading) > 1 and not any(map(looks_numeric, heading)):
            top, rows = heading, rows[1:]
        if rows and all(value(cells[0]) is None for cells in rows):
            side, rows = [cells[0] for cells in rows], [cells[1:] for cells in rows]
    if top and side and str(top[-len(side) :]).lower() != str(side).lower():
        if top[1:] == side[:-1]:  # a lower triangle with no diagonal
            return [[], *(cells[: at + 1] for at, cells in enumerate(rows))], top[:1] + side
        if top[:-1] == side[1:]:  # an upper one
            return [cells[len(cells) - len(top) + at :] for at, cells in enumerate(rows)], side[
                :1
            ] + top
        raise InputError(
            f"The rows are {listed(side)}, but the columns are {listed(top)}. Give them one order."
        )
    return [
        cells[: len(rows)] if _is_padded(cells, len(rows)) else cells for cells in rows
    ], side or top or None


def _is_padded(cells: list[object], count: int) -> bool:
    return all(cell == "" for cell in cells[count:])


def _square(matrix: Any, decimal: str, own: float | None) -> Array:
    """The matrix with NaN where nothing was given. own is its diagonal; None for the highest."""
    if not _is_rows(matrix):
        raise InputError("Give the distances as rows, such as [[0, 2], [2, 0]] or [[0], [2, 0]].")
    within_limit("A table of distances", len(matrix), MAX_POINTS)
    count = len(matrix)
    if type(matrix) is np.ndarray and matrix.dtype.kind in "fiu" and matrix.shape == (count, count):
        rows: Any = ties.as_written(matrix)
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
            f"The rows hold {quoted(lengths)} distances, which is neither a square nor a triangle.",
            Remedy("read coordinates", "holds", "points"),
        )
    lower = lengths == rising
    edge = np.array([cells[-1 if lower else 0] for cells in rows])
    if own == 0 and count > 2 and (edge == 1).all() and np.nanmin(np.concatenate(rows)) < 1:
        raise InputError(
            "The triangle has a 1 all along its edge, so it looks like similarities. If it holds "
            "distances, write in its diagonal of zeros.",
            Remedy("read similarities", "holds", "similarities"),
        )
    own = max(1, np.nanmax(np.concatenate(rows))) if own is None else own
    diagonal = ((edge == own) | np.isnan(edge)).all()
    size, skip = (count, 0) if diagonal else (count + 1, 1)
    square = np.full((size, size), np.nan)
    triangle = np.tril_indices(size, -skip) if lower else np.triu_indices(size, skip)
    square[triangle] = np.concatenate(rows)
    return square


def _is_rows(matrix: Any) -> bool:
    return np.iterable(matrix) and {np.iterable(cells) for cells in matrix} == {True}


def _symmetric(square: Array, names: list[str], top: float = 0) -> Array:
    def refuse(wrong: Array, why: str, *remedies: Remedy) -> None:
        if wrong.any():
            a, b = np.unravel_index(wrong.argmax(), wrong.shape)
            given = "missing" if np.isnan(square[a, b]) else show(square[a, b], 8)
            raise InputError(
                f"The distance from {names[a]} to {names[b]} is {given}. {why}", *remedies
            )

    # As in 1 - corrcoef, a difference of two numbers may be a little off 0, or off its mirror.
    error = ties.slack(max(top, min(np.nanmax(np.abs(square), initial=0), LARGEST)))
    square = np.where((square < 0) & (square >= -error), 0, square)
    as_similarities = Remedy("read similarities", "holds", "similarities")
    own = np.abs(np.nan_to_num(square.diagonal()))
    refuse(np.diag(own > error), "The diagonal must be 0.", as_similarities)
    np.fill_diagonal(square, 0)
    refuse((square < 0) | (square > LARGEST), "A distance is finite, and 0 or more.")
    if np.isnan(square).any():
        square = np.where(np.isnan(square), square.T, square)
        refuse(np.isnan(square), "Give every pair a distance.")
    if not (np.triu(square).any() and np.tril(square).any()):  # a triangle padded with zeros
        return square + square.T
    if (square != square.T).any():
        uneven = np.abs(square - square.T) > error
        refuse(uneven, "The distance back differs from it; make the matrix symmetric.")
        return np.minimum(square, square.T)
    return square
