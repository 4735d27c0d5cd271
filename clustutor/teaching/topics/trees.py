"""What the two kinds of hierarchy share: the forms that an answer about a tree can take."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Ints
from ...core.checks import whole
from ...core.dataset import Dataset
from ...core.formula import show
from ...core.tree import Tree
from ..answers.clusters import CLUSTER_WORDS, Clusters, same_partition
from ..answers.forms import Form, braced, rows_in
from ..answers.numeric import Number, Numbers, numbers_in
from ..answers.statements import Group, Item, Reading, depth_of, leaves
from ..answers.tokens import UnreadableError
from ..answers.typed import Typed
from ..parts import Part, Slot
from ..topic import At

Node = frozenset[int]  # the points under one join
Joins = dict[Node, Typed | None]  # each with its height, if that was given


def nodes_of(tree: Tree) -> dict[Node, float]:
    members = [frozenset([row]) for row in range(tree.count)]
    heights = {}
    for (a, b), height in zip(tree.pairs.tolist(), tree.heights.tolist(), strict=True):
        members[a] |= members[b]
        heights[members[a]] = height
    return heights


def nested(data: Dataset, tree: Tree) -> str:
    if tree.count > 30:
        return f"a tree of {tree.count:,} points"
    texts = list(data.names)
    for a, b in tree.pairs.tolist():
        texts[a] = f"({texts[a]}, {texts[b]})"
    return texts[0]


@dataclass(frozen=True)
class WholeTree(Form):
    """Nested brackets, or SciPy's linkage matrix."""

    data: Dataset
    example = "nested brackets, such as ((X1, X2), X3)"

    def read(self, reading: Reading) -> Joins:
        count, numbers = len(self.data), numbers_in(reading.items)
        if len(numbers) == 4 * (count - 1) > 0 and all(numbers) and _is_table(reading.items):
            return self._from_matrix([numbers[at : at + 4] for at in range(0, len(numbers), 4)])
        joins: Joins = {}
        root = reading.items[0] if len(reading.items) == 1 else Group(reading.items)
        if len(self._node(root, joins)) != count or count < 3:
            raise UnreadableError("")
        return joins

    def _node(self, item: Item, joins: Joins) -> Node:
        if not isinstance(item, Group):
            return frozenset(rows_in(self.data, [[item]])[0])
        if len(item.items) not in (1, 2):
            raise UnreadableError("")
        sides = [self._node(each, joins) for each in item.items]
        if len(sides) == 2:
            if sides[0] & sides[1] or not all(sides):
                raise UnreadableError("")
            joins[sides[0] | sides[1]] = None
        return frozenset().union(*sides)

    def _from_matrix(self, rows: list[Any]) -> Joins:
        unused = {number: frozenset([number]) for number in range(len(self.data))}
        joins: Joins = {}
        for a, b, height, _ in rows:
            if a.value == b.value or not {a.value, b.value} <= unused.keys():
                raise UnreadableError("It is not a linkage matrix: each cluster merges once.")
            node = unused[len(self.data) + len(joins)] = unused.pop(a.value) | unused.pop(b.value)
            joins[node] = height
        return joins

    def _wrong(self, given: Joins, value: Tree) -> list[Node]:
        ours = nodes_of(value)
        return [
            node
            for node, height in given.items()
            if node not in ours or not (height is None or height.rounds_from(ours[node]))
        ]

    def fits(self, given: Joins, value: Tree) -> bool:
        return not self._wrong(given, value)

    def astray(self, given: Joins, value: Tree) -> str:
        smallest = min(self._wrong(given, value), key=len)
        return f"the join that makes {braced(self.data, sorted(smallest))}"

    def show(self, value: Tree) -> str:
        return nested(self.data, value)

    def contrast(self, ours: Tree, theirs: Tree) -> tuple[str, str, str] | None:
        if nodes_of(ours) == nodes_of(theirs):
            return None
        tops = show(ours.heights[-1]), show(theirs.heights[-1])
        return super().contrast(ours, theirs) or ("its height", *tops)


def _is_table(items: list[Item]) -> bool:
    return all(isinstance(item, Group) and len(leaves([item])) == 4 for item in items)


@dataclass(frozen=True)
class Cut(Clusters):
    """The clusters of a cut: into k, or into as many as the answer has."""

    k: int | None

    def read(self, reading: Reading) -> Ints:
        labels, count = super().read(reading), len(self.data)
        trivial = not self.k and count > 2 and labels.max() + 1 in (1, count)
        if labels.min() < 0 and numbers_in(reading.items) or trivial or depth_of(reading.items) > 2:
            raise UnreadableError("")
        return self._completed(labels) if labels.min() < 0 else labels

    def _completed(self, labels: Ints) -> Ints:
        """The points that were left out are each alone, or are the second of two clusters."""
        rest, given = np.flatnonzero(labels < 0), int(labels.max()) + 1
        if self.k == given + len(rest):
            labels[rest] = given + np.arange(len(rest))
        elif (self.k, given) == (2, 1):
            labels[rest] = 1
        else:
            raise self.left_out(labels)
        return labels

    def _cut(self, value: Tree, given: Ints | None = None) -> Ints:
        asked = 2 if given is None else max(int(given.max()) + 1, 1)
        return value.cut(self.k or min(asked, value.count))

    def fits(self, given: Ints, value: Any) -> bool:
        return same_partition(given, self._cut(value, given))

    def suspect(self, given: Ints, value: Any) -> int | None:
        return super().suspect(given, self._cut(value, given))

    def show(self, value: Any) -> str:
        return super().show(self._cut(value)) if self.k else nested(self.data, value)

    def contrast(self, ours: Tree, theirs: Tree) -> tuple[str, str, str] | None:
        unshown = not self.k and not np.array_equal(ours.pairs, theirs.pairs)
        return super().contrast(ours, theirs) or (("", "one tree", "another") if unshown else None)

    def answer(self, value: Any) -> object:
        return super().answer(self._cut(value))


def turn_of(run: Any, at: At) -> int:
    return whole("at, the merge,", at, 1, len(run.heights))


def height_part(run: Any, turn: int) -> Part:
    as_given = run.data.as_given
    slot = Slot(
        "height",
        turn,
        lambda height, _: as_given(height),
        lambda _, theirs, __: as_given(float(theirs)),
    )
    what, words = f"{run.scale} {turn}", ("height", "h#", "h", "diameter", "similarity")
    return Part(f"height {turn}", what, Number(), slot, words=words)


def tree_asks(run: Any, at: At, k_after: int | None, either_way: bool) -> Iterator[Part]:
    """k_after is the number of clusters after the merge or split that is asked about."""
    if at is not None:
        yield height_part(run, turn_of(run, at))
    elif len(run.heights):
        yield Part(
            "tree",
            "the tree",
            WholeTree(run.data),
            lambda each: each.tree,
            words=("tree", "dendrogram"),
        )
        names = [f"{run.scale} {turn + 1}" for turn in range(len(run.heights))]
        form = Numbers(names, "height", either_way)
        yield Part(
            "heights",
            "the heights",
            form,
            lambda each: each.heights,
            words=("heights", "height", "h#", "h"),
        )
    cut = Cut(run.data, run.k if at is None else k_after)
    yield Part(
        "clusters", "the clusters", cut, lambda each: each.tree, words=CLUSTER_WORDS, alone=False
    )
