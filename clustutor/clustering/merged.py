"""The steps of a method that merges the best pair of clusters until k are left."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..core.arrays import Array, numbered
from ..core.marks import Mark, Outline, Points, clustered
from ..core.steps import Loop, Step, once
from ..core.working import Block
from .merging import Merge, owners
from .partition import Partition


class Merged(Partition):
    def record(self, merges: Iterator[Merge], inside: Array, least: float = 1) -> None:
        """Keep the merges among the points inside, up to the last that leaves k clusters.

        A cluster of fewer than `least` points does not count as one of the k, and is noise.
        """
        table = np.reshape(list(islice(merges, max(int(inside.sum()) - self.k, 0))), (-1, 3))
        pairs, sizes = table[:, :2].astype(int), np.ones(len(inside))
        counts = [int(inside.sum()) * (least <= 1)]
        for a, b in pairs:
            counts.append(counts[-1] - int(sizes[a] >= least) - int(sizes[b] >= least))
            sizes[a] += sizes[b]
            counts[-1] += int(sizes[a] >= least)
        enough = np.flatnonzero(np.array(counts) >= self.k)
        kept, least = (enough[-1], least) if len(enough) else (len(pairs), 1)
        self.pairs, self.proximities = pairs[:kept], table[:kept, 2]
        owner, labels = owners(self.pairs, len(inside)), np.full(len(inside), -1)
        inside = inside & (np.bincount(owner)[owner] >= least)
        labels[inside] = numbered(owner[inside])[0]
        self.labels = labels

    def opening(self) -> Step:
        raise NotImplementedError

    def merge_worked(self, turn: int, a: Array, b: Array) -> tuple[list[Block], list[Mark]]:
        raise NotImplementedError

    def loops(self) -> Sequence[Loop]:
        return [
            once(self.opening),
            Loop(range(len(self.pairs)), [self._merge]),
            once(self.finished),
        ]

    def _merge(self, turn: int) -> Step:
        before, after = (owners(self.pairs[:upto], len(self.data)) for upto in (turn, turn + 1))
        a, b = (np.flatnonzero(before == side) for side in self.pairs[turn])
        working, marks = self.merge_worked(turn, a, b)
        colours = np.where(np.bincount(after)[after] > 1, after, -1)
        picture: list[Mark] = [
            Points(range(len(after)), "dot", "", colours, False),
            Outline(np.r_[a, b], 0, "accent"),
        ]
        sentence = (
            f"Merge {turn + 1}: A = {{{self.data.brief(a)}}} with B = {{{self.data.brief(b)}}}."
        )
        return Step(
            3, sentence, working, [*picture, *marks], {"proximity": float(self.proximities[turn])}
        )

    def finished(self) -> Step:
        marks = [*clustered(self.labels), *self.extras()]
        return Step(
            len(self.pseudocode),
            self.summary(),
            self.members(self.labels),
            marks,
            {"labels": self.labels},
        )

    def extras(self) -> list[Mark]:
        return []
