"""Matching the clusters of one partition with those of a reference, by Tanimoto similarity."""

import numpy as np

from ...core.arrays import NOISE, Ints


class Matching:
    """Two clusters match when more than half of either lies in the other.

    `own`, `other`, `shared`, `similarity` and `matched` describe each overlapping pair.
    `votes` gives each point the reference cluster that its own cluster stands for. A cluster with
    no counterpart gives none: -1, like noise.
    """

    def __init__(self, labels: Ints, reference: Ints) -> None:
        self.sizes = np.bincount(labels + 1)[1:]
        self.reference_sizes = np.bincount(reference + 1)[1:]
        both = np.flatnonzero((labels != NOISE) & (reference != NOISE))
        width = len(self.reference_sizes) + 1
        pairs, pair_of, self.shared = np.unique(
            labels[both] * width + reference[both], return_inverse=True, return_counts=True
        )
        self.own, self.other = np.divmod(pairs, width)
        own_size, other_size = self.sizes[self.own], self.reference_sizes[self.other]
        self.similarity = self.shared / (own_size + other_size - self.shared)
        self.nested = self.shared == np.minimum(own_size, other_size)
        self.matched = 2 * self.shared > np.minimum(own_size, other_size)

        best = np.full(len(self.sizes) + 1, NOISE)  # the last entry serves noise
        for pair in np.argsort(self.similarity, kind="stable"):
            if self.matched[pair]:
                best[self.own[pair]] = self.other[pair]
        self.votes = best[labels]
        # Where the reference has split a cluster, each point votes for the part that it is in.
        in_matched_part = both[self.matched[pair_of]]
        self.votes[in_matched_part] = reference[in_matched_part]

    def case(self, cluster: int) -> str:
        matches = self.matched & (self.own == cluster)
        if not matches.any():
            return "no counterpart"
        family = self.matched & np.isin(self.other, self.other[matches])
        if family.sum() == 1:
            return "renumbered" if self.similarity[matches][0] > 0.5 else "mostly contained"
        return "split" if self.nested[family].all() else "mostly contained"
