"""The forms that an answer can take. A form reads one, and compares it with a run's own value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...core.arrays import NOISE, Array, Floats, Ints, numbered
from ...core.checks import InputError, listed
from ...core.dataset import Dataset
from .grammar import Group, Item, Name, Reading, leaves, readings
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
class Clusters(Form):
    """Labels in any numbering, or sets of names. A point that is left out is noise."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        sets = f"{{{some_names(self.data)}}} {{{some_names(self.data, 2)}}}"
        return f"sets, such as {sets}, or a label for each of the {len(self.data)} points"

    def read(self, reading: Reading) -> Ints:
        labels = self._by_point(reading)
        if labels is None:
            return self._from_sets(reading)
        return self.of_labels(np.array([_label_text(label) for label in labels]))

    def of_labels(self, words: Array) -> Ints:
        inside = ~np.isin(words, ["-1", "noise"])
        found = np.full(len(self.data), NOISE)
        found[inside] = np.unique(words[inside], return_inverse=True)[1]
        return found

    def _by_point(self, reading: Reading) -> list[Item] | None:
        """A label for each point, if that is how the answer is given."""
        data, statements, every = self.data, reading.statements, reading.leaves
        if statements and all(s.label.points and not s.label.words for s in statements):
            given = {s.label.points[0]: leaves(s.items)[-1:] for s in statements}
            if all(len(label) == 1 and not isinstance(label[0], Name) for label in given.values()):
                return [given.get(name, ["noise"])[0] for name in data.names]
        cells = [item.items if isinstance(item, Group) else [item] for item in reading.items]
        if len(cells) == 1 and not getattr(reading.items[0], "unordered", False):
            cells = [[item] for item in cells[0]]
        if len(statements) > 1 or not len(every) == len(cells) == len(data):
            return None
        if any(isinstance(leaf, Name) or getattr(leaf, "value", 0) % 1 for leaf in every):
            return None
        if "clusters" in reading.words:  # as in "no clusters"
            return None
        if any(getattr(item, "unordered", False) for item in reading.items):
            return None
        return None if {getattr(leaf, "text", "") for leaf in every} == set(data.names) else every

    def _from_sets(self, reading: Reading) -> Ints:
        groups: list[list[Item]] = []
        noise: list[Item] = []
        for statement in reading.statements:
            for group in self.groups_in(statement.items):
                if "noise" in statement.label.words or "noise" in group:
                    noise += [item for item in group if item != "noise"]
                else:
                    groups.append(group)
        clusters = [rows for rows in rows_in(self.data, [*groups, noise])[:-1] if rows]
        said_none = {"no", "none", "nothing", "empty", "noise"} & set(reading.words)
        if not clusters and reading.words and not said_none:
            raise UnreadableError("")
        labels = np.full(len(self.data), NOISE)
        for cluster, rows in enumerate(clusters):
            labels[rows] = cluster
        return labels

    def groups_in(self, items: Sequence[Item]) -> list[list[Item]]:
        """Each bracket is a group, and so is whatever stands outside them all."""
        brackets = [
            item for item in items if isinstance(item, Group) and not is_point(self.data, item)
        ]
        loose = [item for item in items if not any(item is bracket for bracket in brackets)]
        return [group for each in brackets for group in self.groups_in(each.items)] + [loose]

    def fits(self, given: Ints, value: Ints) -> bool:
        return same_partition(given, value)

    def carried(self, given: Ints, value: Ints) -> Ints:
        """Their clusters under our numbers. A point that was left out stays where we have it."""
        labels = renumbered(given, value[:, None] == np.arange(value.max() + 1))
        return np.where(labels == NOISE, value, labels)

    def sets(self, value: Ints) -> list[Ints]:
        return [np.flatnonzero(value == cluster) for cluster in np.unique(value[value != NOISE])]

    def show(self, value: Ints) -> str:
        sets = sorted(self.sets(value), key=min)
        return " ".join(braced(self.data, rows) for rows in sets[:12]) or "none"

    def answer(self, value: Ints) -> object:
        return [self.data.named(rows) for rows in self.sets(value)]

    def suspect(self, given: Ints, value: Ints) -> int | None:
        theirs = renumbered(given, value[:, None] == np.arange(value.max() + 1))
        return int(np.argmax((theirs != value) | ((given == NOISE) != (value == NOISE))))

    def astray(self, given: Ints, value: Ints) -> str:
        return f"the cluster of {self.data.name(self.suspect(given, value) or 0)}"


def _label_text(label: Item) -> str:
    if not isinstance(label, Typed | str):
        raise UnreadableError("")
    return f"{label.value:.0f}" if isinstance(label, Typed) else label


def same_partition(a: Ints, b: Ints) -> bool:
    return np.array_equal(a < 0, b < 0) and np.array_equal(numbered(a)[0], numbered(b)[0])


def matching_order(costs: Array) -> Ints:
    """For each of our clusters (a row), the one of theirs that suits it. A draw keeps order."""
    return linear_sum_assignment(costs - 0.001 * np.eye(len(costs)))[1]


def renumbered(given: Ints, allowed: Any) -> Ints:
    """The labels, renumbered so that most points are in a cluster (a column) that they are allowed.

    A cluster with no counterpart becomes -1.
    """
    inside, (count, k) = given != NOISE, (given.max() + 1, allowed.shape[1])
    if count * k > 1_000_000:
        return given
    overlap = 0.001 * np.eye(count, k)  # where it makes no difference, keep their numbers
    np.add.at(overlap, given[inside], allowed[inside])
    ours = np.full(count + 1, NOISE)
    theirs, matched = linear_sum_assignment(overlap, maximize=True)
    ours[theirs] = matched
    return ours[given]


@dataclass(frozen=True)
class Word(Form):
    """One of a few words, such as core, border or noise."""

    options: Sequence[str]

    @property
    def example(self) -> str:  # type: ignore[override]
        return listed(self.options, last="or")

    def read(self, reading: Reading) -> str:
        words = [word for word in reading.words if word in self.options]
        if len(words) != 1 or any(isinstance(leaf, Typed) for leaf in reading.leaves):
            raise UnreadableError("")
        return words[0]

    def fits(self, given: str, value: str) -> bool:
        return given == value

    def show(self, value: str) -> str:
        return str(value)

    def answer(self, value: str) -> object:
        return str(value)
