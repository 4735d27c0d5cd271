"""The forms of an answer that is one number, a list of them, or a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ...core.checks import counted, listed
from ...core.dataset import Dataset
from ...core.formula import show
from .clusters import matching_order
from .forms import Form
from .statements import Group, Item, Label, Name, Reading, depth_of, leaves
from .tokens import UnreadableError
from .typed import Typed

Cells = list[Typed | None]  # in the order of the value's own numbers; None where none was given
Given = list[Cells]  # each way that the numbers may have been meant


def numbers_in(items: Sequence[Item]) -> Cells:
    """The numbers among some items. Words around them, such as units, are passed over."""
    cells: Cells = []
    for leaf in leaves(items):
        if leaf in ("nan", "inf", "-inf"):
            cells.append(None)
        elif leaf is None or isinstance(leaf, Typed):
            cells.append(leaf)
    return cells


class Numeric(Form):
    def where(self, cell: int) -> str:
        return ""

    def cells(self, given: Given, value: ArrayLike) -> Cells:
        """The way of meaning the numbers that is nearest to the value."""
        rights = np.ravel(value).tolist()
        return given[0] if len(given) == 1 else min(given, key=lambda way: _misfit(way, rights))

    def pairs(self, given: Given, value: ArrayLike) -> Iterator[tuple[int, Typed, float]]:
        """Each number that was given, with its cell and the value's number there."""
        rights = np.ravel(value).tolist()
        for cell, (typed, right) in enumerate(zip(self.cells(given, value), rights, strict=False)):
            if typed is not None:
                yield cell, typed, right

    def fitting(self, given: Given, value: ArrayLike) -> list[bool]:
        """In a list, the other numbers vouch for one that has a single digit."""
        pairs = list(self.pairs(given, value))
        if np.size(value) != len(given[0]):
            return [False for typed in given[0] if typed]
        return [
            typed.fits(right)
            or (len(pairs) > 1 and typed.decimals > 0 and typed.rounds_from(right))
            for _, typed, right in pairs
        ]

    def fits(self, given: Given, value: ArrayLike) -> bool:
        return all(self.fitting(given, value))

    def is_whole(self, given: Given) -> bool:
        return None not in given[0]

    def carried(self, given: Given, value: ArrayLike, slips_only: bool = False) -> Floats:
        numbers = np.array(value, dtype=float)
        for cell, typed, right in self.pairs(given, value):
            if not (slips_only and typed.fits(right)):
                numbers.flat[cell] = typed.value
        return numbers

    def first_wrong(self, given: Given, value: ArrayLike) -> int:
        """The first wrong cell. One that is only out in its last digit comes last."""
        wrong = [
            (typed.is_beside(right), cell)
            for cell, typed, right in self.pairs(given, value)
            if not typed.fits(right)
        ]
        return min(wrong, default=(False, 0))[1]

    def astray(self, given: Given, value: ArrayLike) -> str:
        return self.where(self.first_wrong(given, value))

    def contrast(self, ours: ArrayLike, theirs: ArrayLike) -> tuple[str, str, str] | None:
        if np.shape(ours) != np.shape(theirs):
            return super().contrast(ours, theirs)
        for cell in np.flatnonzero(np.ravel(ours) != np.ravel(theirs)).tolist():
            texts = show(np.ravel(ours)[cell]), show(np.ravel(theirs)[cell])
            if texts[0] != texts[1]:
                return self.where(cell), *texts
        return None

    def show(self, value: ArrayLike) -> str:
        numbers = np.asarray(value)
        if numbers.ndim == 2 and numbers.shape[1] > 1:
            return " ".join(f"({self.show(row)})" for row in numbers[:12])
        texts = [show(number) for number in numbers.ravel()[:31]]
        return ", ".join(texts if len(texts) <= 30 else [*texts[:8], "..."])

    def answer(self, value: ArrayLike) -> object:
        return np.asarray(value, dtype=float).tolist()


def _misfit(cells: Cells, rights: Sequence[float]) -> float:
    """How many numbers do not fit, with their distance to settle a draw."""
    pairs = zip(cells, rights, strict=False)
    gaps = [
        abs(typed.value - right)
        for typed, right in pairs
        if typed and not typed.rounds_from(right, 2)
    ]
    return len(gaps) + 0.5 - 0.5 / (1 + np.nansum(gaps))


def _exactly(cells: Cells, *counts: int) -> Cells:
    if len(cells) not in counts or not any(cells):
        raise UnreadableError("")
    return cells


class Number(Numeric):
    example = "a number, such as 1.28"

    def read(self, reading: Reading) -> Given:
        if sum(isinstance(leaf, Name) for leaf in reading.leaves) > 1:
            raise UnreadableError("It names points as well as a number. Give one at a time.")
        return [_exactly(numbers_in(reading.items), 1)]


@dataclass(frozen=True)
class Numbers(Numeric):
    """A list of numbers, each with a name of its own."""

    names: Sequence[str]
    what: str = "number"
    either_way: bool = False  # it may be given backward
    symbols: Sequence[Sequence[str]] = ()  # for each number, the labels that it may have

    @property
    def example(self) -> str:  # type: ignore[override]
        sample = ", ".join(["1", "2", "3.5", "7"][: len(self.names)])
        more = ", ..." if len(self.names) > 4 else ""
        return f"{counted(len(self.names), self.what)}, such as {sample}{more}"

    def read(self, reading: Reading) -> Given:
        if any(isinstance(leaf, Name) for leaf in reading.leaves) or len(set(reading.names)) > 1:
            raise UnreadableError("Give the numbers alone, in order.")
        if depth_of(reading.items) > 2:  # a tree, and no list
            raise UnreadableError("")
        cells = _exactly(numbers_in(reading.items), len(self.names))
        labels = [statement.label for statement in reading.statements]
        if len(labels) == len(cells) > 1 and len(set(labels)) > 1:
            return [[cells[at] for at in self._order(labels)]]
        return [cells, cells[::-1]] if self.either_way else [cells]

    def _order(self, labels: list[Label]) -> list[int]:
        """Where each of our numbers is, among some that have a label each."""
        words = [label.words[-1] if label.words else "" for label in labels]
        known = [at for own in self.symbols for at, word in enumerate(words) if word in own]
        if len(known) == len(set(words)) == len(labels):
            return known
        if self.symbols or any(label.number is None for label in labels):
            raise UnreadableError("Give the numbers alone, in order.")
        return sorted(range(len(labels)), key=lambda at: labels[at].number or 0)

    def where(self, cell: int) -> str:
        return self.names[cell]

    def grid(self) -> tuple[Sequence[str], Sequence[str]] | None:
        return [""], self.names


@dataclass(frozen=True)
class ByPoint(Numeric):
    """A number for each of some points: all of them in order, or some of them by name."""

    data: Dataset
    rows: Sequence[int]
    template: str = "{}"  # the name of one point's number

    @property
    def example(self) -> str:  # type: ignore[override]
        first = self.data.name(self.rows[0])
        return f"{counted(len(self.rows), 'number')}, or some by name, such as {first}: 1.28"

    def read(self, reading: Reading) -> Given:
        named = self._named(reading)
        if named is None:
            return [_exactly(numbers_in(reading.items), len(self.rows))]
        return [_exactly([named.get(name) for name in self.data.named(self.rows)], len(self.rows))]

    def _named(self, reading: Reading) -> dict[str, Typed | None] | None:
        statements = reading.statements
        bare = len(statements) == 1 and not any(isinstance(leaf, Name) for leaf in reading.leaves)
        whole = len(self.rows) == len(numbers_in(reading.items))
        if bare and (whole or not statements[0].label.points):
            return None
        stream: list[Item] = []
        for statement in statements:
            stream += [*map(Name, statement.label.points[-1:]), *leaves(statement.items)]
        stream = [item for item in stream if isinstance(item, Name) or numbers_in([item])]
        names, numbers = stream[::2], numbers_in(stream[1::2])
        if len(names) != len(numbers) or not all(isinstance(name, Name) for name in names):
            raise UnreadableError("")
        return {name.text: number for name, number in zip(names, numbers, strict=True)}  # type: ignore[union-attr]

    def where(self, cell: int) -> str:
        return self.template.format(self.data.name(self.rows[cell]))

    def suspect(self, given: Given, value: ArrayLike) -> int | None:
        return self.rows[self.first_wrong(given, value)]

    def grid(self) -> tuple[Sequence[str], Sequence[str]] | None:
        return [""], self.data.named(self.rows)


@dataclass(frozen=True)
class Table(Numeric):
    """Numbers by row and column. The clusters, down one side, may come in any order."""

    rows: Sequence[str]
    columns: Sequence[str]
    clusters: int | None = None  # the axis along which the clusters lie
    sample: str = ""

    @property
    def example(self) -> str:  # type: ignore[override]
        return (
            self.sample
            or f"{counted(len(self.rows), 'row')} of {counted(len(self.columns), 'number')}"
        )

    def read(self, reading: Reading) -> Given:
        shape = len(self.rows), len(self.columns)
        cells = _exactly(numbers_in(reading.items), shape[0] * shape[1])
        in_braces = [item for item in reading.items if isinstance(item, Group) and item.unordered]
        if shape[1] > 1 and len(in_braces) > 1 and not reading.named:  # sets, and not rows
            raise UnreadableError("")
        if order := list(dict.fromkeys(name for name in reading.names if name in self.rows)):
            if len(order) < len(self.rows):
                raise UnreadableError("Name every row, or none.")
            if order != list(self.rows):
                lines = np.array(cells).reshape(shape)
                return [lines[[order.index(name) for name in self.rows]].ravel().tolist()]
        turned = np.array(cells).reshape(shape[::-1]).T.ravel().tolist()
        return [cells] if self.clusters == 0 else [cells, turned]

    def cells(self, given: Given, value: ArrayLike) -> Cells:
        if self.clusters is None or np.shape(value) != (len(self.rows), len(self.columns)):
            return super().cells(given, value)
        return super().cells([self._matched(way, np.asarray(value)) for way in given], value)

    def _matched(self, cells: Cells, value: Floats) -> Cells:
        """The cells, with each of their clusters moved to the place of ours that is like it."""
        axis = self.clusters or 0
        theirs = np.moveaxis(np.array(cells).reshape(value.shape), axis, 0)
        ours = np.moveaxis(value, axis, 0).tolist()
        if not any(_misfit(line, own) for line, own in zip(theirs, ours, strict=True)):
            return cells
        costs = [[_misfit(line, own) for line in theirs] for own in ours]
        order = matching_order(np.array(costs))
        return np.moveaxis(theirs[order], 0, axis).ravel().tolist()

    def where(self, cell: int) -> str:
        row, column = divmod(cell, len(self.columns))
        if self.clusters == 0:
            return f"{self.columns[column]} of {self.rows[row]}"
        return f"{self.rows[row]}, {self.columns[column]}"

    def grid(self) -> tuple[Sequence[str], Sequence[str]] | None:
        return self.rows, self.columns


@dataclass(frozen=True)
class Triangle(Numeric):
    """A symmetric table: the whole square, or either triangle, with or without its diagonal."""

    names: Sequence[str]
    symbol: str = "d"

    @property
    def example(self) -> str:  # type: ignore[override]
        return "the lower triangle, a row to a line, such as 2; 6 5; 10 9 4"

    def read(self, reading: Reading) -> Given:
        n = len(self.names)
        pairs = [statement.label.points for statement in reading.statements]
        if pairs and all(len(pair) == 2 and set(pair) <= set(self.names) for pair in pairs):
            return [self._by_pair(reading)]
        order = list(dict.fromkeys(reading.names))
        if order != [name for name in self.names if name in order]:
            raise UnreadableError(f"Give the rows in the order {listed(self.names)}.")
        cells = _exactly(numbers_in(reading.items), n * n, n * (n - 1) // 2, n * (n + 1) // 2)
        if len(cells) == n * n:
            return [cells]
        skip = 1 if len(cells) == n * (n - 1) // 2 else 0
        ways = []
        for half in np.tril_indices(n, -skip), np.triu_indices(n, skip):
            square = np.full((n, n), None)
            square[half] = cells
            ways.append(square.ravel().tolist())
        widths = [len(leaves([item])) for item in reading.items if isinstance(item, Group)]
        if len(set(widths)) > 1:  # the rows say which triangle it is
            return ways[:1] if widths[0] < widths[-1] else ways[1:]
        return ways

    def _by_pair(self, reading: Reading) -> Cells:
        """Such as d(X1, X2) = 2, d(X1, X3) = 6."""
        cells: Cells = [None] * len(self.names) ** 2
        for statement in reading.statements:
            a, b = map(self.names.index, statement.label.points)
            (cells[a * len(self.names) + b],) = _exactly(numbers_in(statement.items), 1)
        return cells

    def is_whole(self, given: Given) -> bool:
        has = np.reshape([typed is not None for typed in given[0]], (len(self.names), -1))
        return bool((has | has.T | np.eye(len(has), dtype=bool)).all())

    def carried(self, given: Given, value: ArrayLike, slips_only: bool = False) -> Floats:
        ours, theirs = np.asarray(value), super().carried(given, value, slips_only)
        changed = np.abs(theirs - ours)  # of a cell and its mirror, the one that differs more wins
        square = np.where(changed >= changed.T, theirs, theirs.T)
        np.fill_diagonal(square, ours.diagonal())
        return np.minimum(square, square.T)

    def where(self, cell: int) -> str:
        a, b = sorted(divmod(cell, len(self.names)))
        return f"{self.symbol}({self.names[a]}, {self.names[b]})"

    def show(self, value: ArrayLike) -> str:
        rows = np.asarray(value)
        return "; ".join(Numeric.show(self, rows[at, :at]) for at in range(1, len(rows)))

    def grid(self) -> tuple[Sequence[str], Sequence[str]] | None:
        return self.names, self.names
