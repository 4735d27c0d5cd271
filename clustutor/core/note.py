"""`note`: the one hook through which an algorithm passes whatever a student would write down."""

import sys
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple, TypeVar

import numpy as np

from . import ties
from .arrays import Array, Flags, Ints, read_only
from .checks import InputError

Value = TypeVar("Value")
MAX_ENTRIES = 5_000_000
SMALL, LARGE, ROOM = 4_000, 1_000_000, 32_000_000  # bytes: always kept, never kept, and in all


class Note:
    """A note that keeps nothing and changes nothing. Every other note is a kind of this."""

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        """Write a quantity down, and go on with what comes back. at says which round or point."""
        return value

    def least(self, values: Array, tie_rule: ties.TieRule = ties.ARITHMETIC_ONLY) -> Ints:
        """Where the least value is; for a table, in each row. A tie goes to the first."""
        return self.among(ties.lowest(values, tie_rule))

    def among(self, tied: Flags, prefer: Ints | None = None) -> Ints:
        """One flagged place in each row: the preferred one if it is flagged, or else the first."""
        if prefer is None:
            return ties.first(tied)
        return np.where(tied[np.arange(len(tied)), prefer], prefer, ties.first(tied))

    def choose(self, tied: Iterable[Value]) -> Value:
        """One of some options that are equally good: the first."""
        return next(iter(tied))


SILENT = Note()


class Changing:
    """Something that its algorithm goes on to change, and that is too large to copy each time."""


class NotKept:
    """Stands in a trace for a value that has to be got again by a replay."""


class Entry(NamedTuple):
    name: str
    at: Hashable
    value: object
    line: int  # of the file that noted it


class Recorder(Note):
    """The note that keeps each value, as far as there is room."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.most_entries = MAX_ENTRIES
        self._room = ROOM

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        kept: object = value
        if isinstance(value, np.ndarray):
            size = value.nbytes
            if size <= SMALL or size <= min(LARGE, self._room):
                kept, self._room = value.copy("K"), self._room - size
            else:
                kept = NotKept
        elif isinstance(value, Changing):
            kept = NotKept
        elif isinstance(value, list | dict | set):
            kept = deepcopy(value)
        self.entries.append(Entry(name, at, kept, sys._getframe(1).f_lineno))
        if len(self.entries) > self.most_entries:
            raise InputError(f"A run may note at most {MAX_ENTRIES:,} values. Does its loop end?")
        return value


class Trace:
    """What a run noted, in order."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._positions: dict[tuple[str, Hashable], list[int]] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, position: int) -> Entry:
        entry = self._entries[position]
        if isinstance(entry.value, np.ndarray):
            read_only(entry.value)
        return entry

    def __iter__(self) -> Iterator[Entry]:
        return (self[position] for position in range(len(self)))

    def positions(self, name: str, at: Hashable = None) -> list[int]:
        """Where the entries with this name and place are."""
        if not self._positions:
            found: dict[tuple[str, Hashable], list[int]] = {}
            for position, entry in enumerate(self._entries):
                found.setdefault((entry.name, entry.at), []).append(position)
            self._positions = found
        return self._positions.get((name, at), [])

    def last(self, name: str) -> int:
        """Where the last entry with this name is."""
        return [at for at, entry in enumerate(self._entries) if entry.name == name][-1]

    def named(self, name: str) -> list[Entry]:
        """Every entry with this name, wherever it was noted."""
        return [self[at] for at, entry in enumerate(self._entries) if entry.name == name]
