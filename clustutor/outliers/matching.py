"""Matching the clusters of one partition with those of a reference, by Tanimoto similarity."""

import numpy as np
from scipy.sparse import coo_array

from ..core.arrays import Array
from ..core.formula import formula
from ..core.working import Block, Table, left_out

SHOWN = 5


class Matching:
    """Two clusters match when more than half of either lies in the other.

    `votes` gives each point the reference cluster that its own cluster stands for. A cluster with
    no counterpart gives none: -1, like noise.
    """

    def __init__(self, labels: Array, reference: Array) -> None:
        both = (labels >= 0) & (reference >= 0)
        self.sizes, self.reference_sizes = (np.bincount(x + 1)[1:] for x in (labels, reference))
        shape = (len(self.sizes) + 1, len(self.reference_sizes) + 1)
        table = coo_array((np.ones(both.sum()), (labels[both], reference[both])), shape)
        table.sum_duplicates()
        self.own, self.other, self.shared = table.row, table.col, table.data
        own_size, other_size = self.sizes[self.own], self.reference_sizes[self.other]
        self.similarity = self.shared / (own_size + other_size - self.shared)
        self.nested = self.shared == np.minimum(own_size, other_size)
        self.matched = 2 * self.shared > np.minimum(own_size, other_size)
        self.best = np.full(shape[0], -1)  # the last entry serves noise
        for at in np.flatnonzero(self.matched)[np.argsort(self.similarity[self.matched])]:
            self.best[self.own[at]] = self.other[at]
        # Where the reference has split a cluster, each point votes for the part that it is in.
        keys = self.own[self.matched].astype(np.int64) * shape[1] + self.other[self.matched]
        in_part = both & np.isin(labels * shape[1] + reference, keys)
        self.votes = np.where(in_part, reference, self.best[labels])

    def case(self, cluster: int) -> str:
        links = self.matched & (self.own == cluster)
        if not links.any():
            return "no counterpart"
        family = self.matched & np.isin(self.other, self.other[links])
        if family.sum() == 1:
            return "renumbered" if self.similarity[links][0] > 0.5 else "mostly contained"
        return "split" if self.nested[family].all() else "mostly contained"

    def worked(self) -> list[Block]:
        if not len(self.sizes):
            return ["It has no clusters to match."]
        columns = range(min(len(self.reference_sizes), SHOWN))
        similarity = dict(zip(zip(self.own, self.other, strict=True), self.similarity, strict=True))
        rows = [
            [cluster, size, *(similarity.get((cluster, c), 0) for c in columns), self.case(cluster)]
            for cluster, size in enumerate(self.sizes[: 2 * SHOWN])
        ]
        lit = [
            (r, c + 2)
            for r, c in zip(self.own[self.matched], self.other[self.matched], strict=True)
            if c in columns
        ]
        table = Table(["cluster", "size", *(f"ref {c}" for c in columns), "case"], rows, lit)
        working: list[Block] = [table, *left_out(len(rows), len(self.sizes), "all are matched")]
        for a, b, shared in zip(self.own[:1], self.other, self.shared, strict=False):
            template = (
                r"simi(#, ref #) = \frac{shared}{size + size − shared} = \frac{#}{# + # − #} = #"
            )
            sizes = self.sizes[a], self.reference_sizes[b]
            working.append(formula(template, a, b, shared, *sizes, shared, self.similarity[0]))
        return working
