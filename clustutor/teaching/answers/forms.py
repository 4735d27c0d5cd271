"""The forms that an answer can take. A form reads one, and compares it with a run's own value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.checks import InputError, listed
from ...core.dataset import Dataset
from .grammar import readings
from .statements import Group, Item, Name, Reading
from .tokens import UnreadableError
from .typed import Typed

# Words that may stand around names. Any other is taken for a misspelt name.
FILLER = {
    "the", "a", "an", "is", "are", "of", "in", "with", "its", "it", "they", "then", "only",
    "just", "both", "as", "i", "think", "get", "got", "answer", "final", "point", "points",
    "cluster", "clusters", "group", "groups", "entry", "entries", "outlier", "outliers", "top",
    "core", "border", "medoid", "medoids", "neighbour", "neighbours", "neighbor", "neighbors",
    "merge", "merges", "join", "joins", "one", "two", "three", "no", "none", "nothing", "empty",
    "all", "there", "form", "first",
}  # fmt: skip


class Form:
    example: str  # how to type such an answer

    def read(self, reading: Reading) -> Any:
        """What the learner gave. It raises UnreadableError if that is not of this form."""
        raise NotImplementedError

    def fits(self, given: Any, value: Any) -> bool:
        raise NotImplementedError

    def fitting(self, given: Any, value: Any) -> list[bool]:
        """Whether each piece fits, for an answer that has several."""
        return [self.fits(given, value)]

    def show(self, value: Any) -> str:
        raise NotImplementedError

    def answer(self, value: Any) -> object:
        """The value as plain Python, which read() would take back."""
        raise NotImplementedError

    def read_back(self, value: Any, data: Dataset) -> Any:
        """A value, as if a learner had given it."""
        return self.read(replace(readings(self.answer(value), data)[0], named=True))

    def carried(self, given: Any, value: Any) -> Any:
        """What was given, in the shape of the value, for a run to carry on from."""
        return given

    def grid(self) -> tuple[Sequence[str], Sequence[str]] | None:
        """The names of its rows and its columns, if it is to be typed into a grid."""
        return None

    def is_whole(self, given: Any) -> bool:
        return True

    def astray(self, given: Any, value: Any) -> str:
        """Where a wrong answer first differs, if that can be said."""
        return ""

    def suspect(self, given: Any, value: Any) -> int | None:
        """The first point that a wrong answer has wrong."""
        return None

    def contrast(self, ours: Any, theirs: Any) -> tuple[str, str, str] | None:
        """Where two values first differ, and what each is there."""
        texts = self.show(ours), self.show(theirs)
        return None if texts[0] == texts[1] else ("", *texts)


def braced(data: Dataset, rows: Collection[int] | Ints) -> str:
    names = data.named(list(rows)[:13])
    return "{" + ", ".join(names if len(names) <= 12 else [*names[:8], "..."]) + "}"


def some_names(data: Dataset, start: int = 0, count: int = 2) -> str:
    return " ".join(data.named(range(len(data))[start : start + count]))


def rows_in(data: Dataset, groups: Sequence[Sequence[Item]]) -> list[list[int]]:
    """The points of each group. They may be given by name, by value, or by coordinates."""
    taken: set[int] = set()
    numbers = [item for group in groups for item in group if isinstance(item, Typed)]
    by_name = all(number.text in data or number.is_position for number in numbers)
    values = data.points[:, 0] if len(data.columns) == 1 else np.empty(0)
    by_value = not by_name and all(number.value in values for number in numbers)

    def at_place(place: Floats) -> int:
        rows = np.flatnonzero((data.points == place).all(axis=1)).tolist()
        if not rows:
            raise UnreadableError("No point has those coordinates.")
        return next((row for row in rows if row not in taken), rows[0])

    def row(item: Item) -> int:
        match item:
            case Name(text) | Typed(text=text) if text in data and not by_value:
                return data.row(text)
            case Name(text):
                return data.row(text)
            case Typed(value=value) if by_value:
                return at_place(np.array([value]))
            case Typed(value=value, is_position=True) if 0 <= value < len(data):
                return int(value)
            case Group(items) if is_point(data, item):
                return at_place(np.array([each.value for each in items]))  # type: ignore[union-attr]
            case str():
                try:
                    return data.row(item)
                except InputError as error:
                    raise UnreadableError(str(error)) from None
        raise UnreadableError("")

    found: list[list[int]] = []
    for group in groups:
        found.append([])
        for item in group:
            if not (isinstance(item, str) and item in FILLER):
                found[-1].append(row(item))
                if found[-1][-1] in taken:
                    raise UnreadableError(f"It names {data.name(found[-1][-1])} twice.")
                taken.add(found[-1][-1])
    return found


def is_point(data: Dataset, item: Item) -> bool:
    """Whether an item is coordinates, such as (2, 10)."""
    if (
        not isinstance(item, Group)
        or item.unordered
        or not 1 < len(data.columns) == len(item.items)
    ):
        return False
    return all(isinstance(each, Typed) and not each.is_position for each in item.items)


def points_in(data: Dataset, items: Sequence[Item]) -> list[Item]:
    """The items with their brackets opened, but for those that hold coordinates."""
    found: list[Item] = []
    for item in items:
        opens = isinstance(item, Group) and not is_point(data, item)
        found += points_in(data, item.items) if opens else [item]  # type: ignore[union-attr]
    return found


def flagged(data: Dataset, reading: Reading) -> list[int] | None:
    """The points that a flag for each one marks: True, PyOD's 1, or scikit-learn's -1."""
    flags = [leaf.value if isinstance(leaf, Typed) else leaf for leaf in reading.leaves]
    for no, yes in ("false", "true"), (0, 1), (1, -1):
        if len(flags) == len(data) > 2 and all(flag in (no, yes) for flag in flags):
            return [row for row, flag in enumerate(flags) if flag == yes]
    return None


@dataclass(frozen=True)
class Names(Form):
    """A set of points."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        return f"names, such as {some_names(self.data)}"

    def read(self, reading: Reading) -> Ints:
        if {"border", "core"} <= set(reading.words):
            raise UnreadableError("")  # a sentence about a role, and no list of points
        if len({each.label.words for each in reading.statements if each.items}) > 1:
            raise UnreadableError("")  # several sets, each with a label of its own
        rows = flagged(self.data, reading)
        if rows is None:
            (rows,) = rows_in(self.data, [points_in(self.data, reading.items)])
        if (
            not rows
            and reading.words
            and not {"no", "none", "nothing", "empty"} & set(reading.words)
        ):
            raise UnreadableError("")
        return np.sort(np.array(rows, dtype=int))

    def fits(self, given: Ints, value: Ints) -> bool:
        return np.array_equal(given, np.sort(value))

    def show(self, value: Ints) -> str:
        return braced(self.data, np.sort(value))

    def answer(self, value: Ints) -> object:
        return self.data.named(np.sort(value))

    def suspect(self, given: Ints, value: Ints) -> int | None:
        return min(np.setxor1d(given, value).tolist(), default=None)

    def astray(self, given: Ints, value: Ints) -> str:
        row = self.suspect(given, value)
        return "" if row is None else self.data.name(row)


@dataclass(frozen=True)
class Word(Form):
    """One of a few words, such as core, border or noise."""

    options: Sequence[str]

    @property
    def example(self) -> str:  # type: ignore[override]
        return listed(self.options, last="or")

    def read(self, reading: Reading) -> str:
        """A remark in brackets, or a cluster's number, may follow the word."""
        items = [item for item in reading.items if not isinstance(item, Group)] or reading.leaves
        words = [item for item in items if isinstance(item, str) and item in self.options]
        has_number = any(isinstance(item, Typed) for item in items) and "cluster" not in items
        if len(words) != 1 or has_number:
            raise UnreadableError("")
        return words[0]

    def fits(self, given: str, value: str) -> bool:
        return given == value

    def show(self, value: str) -> str:
        return str(value)

    def answer(self, value: str) -> object:
        return str(value)
