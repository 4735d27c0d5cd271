"""The form of an answer that puts points into clusters, under any numbering."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...core.arrays import NOISE, Array, Ints, numbered
from ...core.dataset import Dataset
from .forms import Form, braced, is_point, rows_in, some_names
from .statements import Group, Item, Name, Reading, leaves
from .tokens import UnreadableError
from .typed import Typed

NOISE_WORDS = ("noise", "outlier", "outliers")
CLUSTER_WORDS = ("labels", "cluster", "clusters", "entry", "noise")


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
        inside = ~np.isin(words, ["-1", "n", *NOISE_WORDS])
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
                if any(word in NOISE_WORDS for word in [*statement.label.words, *group]):
                    noise += [item for item in group if item not in NOISE_WORDS]
                else:
                    groups.append(group)
        *clusters, noisy = rows_in(self.data, [*groups, noise])
        clusters = [rows for rows in clusters if rows]
        said_none = {"no", "none", "nothing", "empty", "noise"} & set(reading.words)
        if not clusters and reading.words and not said_none:
            raise UnreadableError("")
        labels = np.full(len(self.data), NOISE)
        for cluster, rows in enumerate(clusters):
            labels[rows] = cluster
        said = [*reading.words, *(word for each in reading.statements for word in each.label.words)]
        unplaced = np.setdiff1d(np.flatnonzero(labels == NOISE), noisy)
        if set(NOISE_WORDS) & set(said) and clusters and len(unplaced):
            name = self.data.name(unplaced[0])
            raise UnreadableError(f"It has {name} in no cluster, and not among the noise.")
        return labels

    def left_out(self, labels: Ints) -> UnreadableError:
        name = self.data.name(int(np.argmax(labels == NOISE)))
        return UnreadableError(f"It leaves out {name}, and every point is in a cluster.")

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
