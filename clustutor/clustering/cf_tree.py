"""BIRCH's tree of clustering features."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from ..core import ties
from ..core.arrays import Array


@dataclass(frozen=True)
class Feature:
    """(n, LS, SS) of some points. It is held as a mean and the squares about that mean, which say
    the same, and lose no digits when the points are far from the origin.
    """

    n: int
    mean: Array
    squares: Array

    @property
    def ls(self) -> Array:
        return self.n * self.mean

    @property
    def ss(self) -> Array:
        return self.squares + self.n * self.mean**2

    @property
    def radius(self) -> float:
        return float(self.squares.sum() / self.n) ** 0.5

    def __add__(self, other: "Feature") -> "Feature":
        n, gap = self.n + other.n, other.mean - self.mean
        between = gap * gap * (self.n * other.n / n)
        return Feature(n, self.mean + gap * (other.n / n), self.squares + other.squares + between)


@dataclass(eq=False)
class Entry:
    feature: Feature
    children: list["Entry"] | None = None  # a leaf entry has none
    first: int = 0  # the row of the point that founded a leaf entry


@dataclass(frozen=True)
class Insertion:
    nearest: Feature | None  # the leaf entry that was tried, as it was before
    absorbed: bool
    first: int
    splits: int


class Tree:
    def __init__(self, threshold: float, branching: int) -> None:
        self.threshold, self.branching = threshold, branching
        self.root: list[Entry] = []

    def insert(self, row: int, point: Array) -> Insertion:
        new, node, path = Feature(1, point, 0 * point), self.root, []
        while node and (nearest := _nearest(node, point)).children:
            nearest.feature += new
            path.append((node, nearest))
            node = nearest.children
        tried = nearest.feature if node else None
        if tried and (grown := tried + new).radius <= self.threshold + ties.slack(self.threshold):
            nearest.feature = grown
            return Insertion(tried, True, nearest.first, 0)
        node.append(Entry(new, first=row))
        splits = 0
        while len(node) > self.branching:
            halves, splits = _split(node), splits + 1
            if not path:
                self.root = halves
                break
            node, parent = path.pop()
            node[node.index(parent) : node.index(parent) + 1] = halves
        return Insertion(tried, False, row, splits)

    def levels(self) -> Iterator[list[list[Entry]]]:
        """The nodes of each level, from the root down to the leaves."""
        nodes = [self.root]
        while nodes:
            yield nodes
            nodes = [entry.children for node in nodes for entry in node if entry.children]

    def leaves(self) -> list[Entry]:
        return sorted((e for node in list(self.levels())[-1] for e in node), key=lambda e: e.first)


def _nearest(node: list[Entry], point: Array) -> Entry:
    return node[
        ties.lowest(((np.array([e.feature.mean for e in node]) - point) ** 2).sum(axis=1)).argmax()
    ]


def _split(node: list[Entry]) -> list[Entry]:
    """The two entries farthest apart each found a node, and the rest join the nearer."""
    means = np.array([entry.feature.mean for entry in node])
    apart = ((means[:, None] - means) ** 2).sum(axis=2)
    a, b = divmod(int(np.triu(apart + 1e-300, 1).argmax()), len(node))
    with_b = apart[b] < apart[a]
    with_b[b] = True
    halves = [
        [entry for entry, goes in zip(node, with_b, strict=True) if goes == side] for side in (0, 1)
    ]
    return [Entry(reduce(add, (entry.feature for entry in half)), half) for half in halves]
