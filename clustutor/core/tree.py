"""A tree of nested clusters, however it was built, and the ways to cut it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .arrays import Flags, Floats, Frozen, Ints, labelled, numbered


class Tree(Frozen):
    """Merges from the bottom up. Each names its two clusters by their first points, a < b."""

    def __init__(self, count: int, merges: Sequence[tuple[int, int, float]] | Floats) -> None:
        table = np.array(merges, dtype=float).reshape(-1, 3)
        self.count = count  # of points
        self.pairs: Ints = table[:, :2].astype(np.intp)
        self.heights: Floats = table[:, 2]

    def owners(self, merges: int) -> Ints:
        """After so many merges, the first point of each point's cluster."""
        owner = np.arange(self.count)
        owner[self.pairs[:merges, 1]] = self.pairs[:merges, 0]
        while (owner != (above := owner[owner])).any():
            owner = above
        return owner

    def sides(self, merge: int) -> tuple[Ints, Ints]:
        """The points of the two clusters that a merge joins. Merges count from 0."""
        owner, (a, b) = self.owners(merge), self.pairs[merge]
        return np.flatnonzero(owner == a), np.flatnonzero(owner == b)

    def cut(self, k: int) -> Ints:
        """The labels of exactly k clusters."""
        return numbered(self.owners(self.count - k))[0]

    def cut_at(self, height: float) -> Ints:
        """The labels of the clusters that have formed before any join passes a height."""
        over = np.flatnonzero(self.heights > height)
        return numbered(self.owners(int(over[0]) if len(over) else len(self.heights)))[0]

    def without_tiny(self, k: int, least: float, among: Flags | None = None) -> tuple["Tree", Ints]:
        """The merges up to the last that leaves k clusters of `least` points, and their labels.

        A smaller cluster is noise, unless there never are k large ones. So is a point that is not
        among those flagged.
        """
        among = np.ones(self.count, dtype=bool) if among is None else among
        sizes, large = [1] * self.count, int(among.sum()) if least <= 1 else 0
        last = 0 if large >= k else None
        for merges, (a, b) in enumerate(self.pairs.tolist(), 1):
            large -= (sizes[a] >= least) + (sizes[b] >= least)
            sizes[a] += sizes[b]
            large += sizes[a] >= least
            if large >= k:
                last = merges
        if last is None:
            last, least = len(self.pairs), 1
        owner = self.owners(last)
        shorter = Tree(self.count, np.column_stack([self.pairs, self.heights])[:last])
        return shorter, labelled(owner, among & (np.bincount(owner)[owner] >= least))

    @cached_property
    def linkage(self) -> Floats:
        """The tree as SciPy writes it."""
        node, size, rows = list(range(self.count)), [1] * self.count, []
        for merge, (a, b) in enumerate(self.pairs.tolist()):
            size[a] += size[b]
            rows.append([*sorted((node[a], node[b])), self.heights[merge], size[a]])
            node[a] = self.count + merge
        return np.array(rows, dtype=float).reshape(-1, 4)
