"""BIRCH's tree of clustering features."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import add

import numpy as np

from ...core import ties
from ...core.arrays import Floats
from ...core.note import Changing


@dataclass(frozen=True)
class Feature:
    """(n, LS, SS) of some points.

    It is held as a mean and the squares about that mean, which say the same, and lose no digits
    when the points are far from the origin.
    """

    n: int
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, point: Floats) -> "Feature":
        return cls(1, point, np.zeros(len(point)))

    @property
    def ls(self) -> Floats:
        return self.n * self.mean

    @property
    def ss(self) -> Floats:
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
    children: list["Entry"] = field(default_factory=list)  # a node; a leaf entry has none
    number: int = -1  # of a leaf entry, in the order that they were started


class CFTree(Changing):
    """A path is a list of entries, from one in the root down to a leaf entry."""

    def __init__(self, branching: int) -> None:
        self.branching = branching
        self.root: list[Entry] = []
        self.leaves: list[Entry] = []

    def path_to_nearest(self, point: Floats) -> list[Entry]:
        """At each level, go to the entry whose mean is nearest."""
        path, node = [], self.root
        while node:
            means = np.array([entry.feature.mean for entry in node])
            path.append(node[ties.first(ties.lowest(((means - point) ** 2).sum(axis=1)))])
            node = path[-1].children
        return path

    def absorb(self, path: list[Entry], feature: Feature) -> None:
        for entry in path:
            entry.feature += feature

    def start_entry(self, path: list[Entry], feature: Feature) -> Entry:
        """A new leaf entry, beside the one that the path ends in."""
        self.absorb(path[:-1], feature)
        self.leaves.append(Entry(feature, number=len(self.leaves)))
        self._nodes(path)[-1].append(self.leaves[-1])
        return self.leaves[-1]

    def split_full_nodes(self, path: list[Entry]) -> int:
        """Going up the path, split each node that has too many entries. How many were there?"""
        nodes, splits = self._nodes(path), 0
        while nodes and len(nodes[-1]) > self.branching:
            halves = _split(nodes.pop())
            splits += 1
            if nodes:
                at = nodes[-1].index(path[len(nodes) - 1])
                nodes[-1][at : at + 1] = halves
            else:
                self.root = halves
        return splits

    def levels(self) -> Iterator[list[list[Entry]]]:
        """The nodes of each level, from the root down to the leaves."""
        nodes = [self.root]
        while nodes:
            yield nodes
            nodes = [entry.children for node in nodes for entry in node if entry.children]

    def _nodes(self, path: list[Entry]) -> list[list[Entry]]:
        return [self.root, *(entry.children for entry in path[:-1])]


def _split(node: list[Entry]) -> list[Entry]:
    """The two entries farthest apart each found a node, and the rest join the nearer."""
    means = np.array([entry.feature.mean for entry in node])
    apart = ((means[:, None] - means) ** 2).sum(axis=2)
    firsts, seconds = np.triu_indices(len(node), 1)
    farthest = apart[firsts, seconds].argmax()
    a, b = firsts[farthest], seconds[farthest]
    with_b = apart[b] < apart[a]
    with_b[b] = True
    halves = [[node[at] for at in np.flatnonzero(side)] for side in (~with_b, with_b)]
    return [Entry(reduce(add, (entry.feature for entry in half)), half) for half in halves]
