"""The steps of CURE."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.clustering.cure import cure
from ...core.arrays import NOISE, Floats, Ints
from ...core.controls import Control, Slider
from ...core.formula import formula, vector
from ...core.marks import Centres, Mark, Points, focused
from ...core.metrics import EUCLIDEAN
from ...core.steps import Step
from ...core.working import Block
from .merges import Merges


class CURE(Merges, explains=cure):
    outline = (
        ("each point is a cluster, and its own representative", "proximity ="),
        ("repeat", "for turn"),
        ("    merge the clusters with the closest representatives", '"merge"'),
        ("    pick scattered points of it; shrink them to its mean", '"shrunk"'),
        ("stop at k clusters; any that stayed tiny are noise", "without_tiny"),
    )
    representatives: int
    shrink: float

    def sliders(self) -> Sequence[Control]:
        count = Slider("representatives", "representatives", 1, max(20, self.representatives))
        return [*super().sliders(), count, Slider("shrink", "shrink", 0.0, 1.0, 0.05)]

    def _standing_for(self, first: int, merges: int) -> Floats:
        """The representatives of the cluster with this first point, after so many merges."""
        grew = np.flatnonzero(self.tree.pairs[:merges, 0] == first)
        return self.noted("shrunk", int(grew[-1]) + 1) if len(grew) else self.data.points[[first]]

    def _final(self, cluster: int) -> Floats:
        return self._standing_for(int(np.argmax(self.labels == cluster)), len(self.tree.pairs))

    def opening(self) -> Step:
        sentence = "Each point is a cluster, and represents itself."
        return Step(1, sentence, (), [Points(range(len(self.data)))])

    def merge_worked(self, turn: int, a: Ints, b: Ints) -> tuple[list[Block], list[Mark]]:
        of_a, of_b = self._standing_for(a[0], turn - 1), self._standing_for(b[0], turn - 1)
        i, j = divmod(int(EUCLIDEAN.between(of_a, of_b).argmin()), len(of_b))
        closest = vector(of_a[i]), vector(of_b[j]), self.tree.heights[turn - 1]
        rows, shrunk = self.noted("scattered", turn), self.noted("shrunk", turn)
        point, mean = vector(self.data.points[rows[0]]), vector(self.noted("mean", turn))
        moved = self.data.name(rows[0]), point, self.shrink, mean, point, vector(shrunk[0])
        working: list[Block] = [
            formula("closest representatives: d(#, #) = #", *closest),
            "The new cluster's scattered points each move toward its mean, as the first does here:",
            formula("# → # + # × (# − #) = #", *moved),
        ]
        grey = np.full(len(rows), NOISE)
        return working, [
            Points(rows, "ring", "scattered"),
            Centres(shrunk, "start", "shrunk", grey),
        ]

    def extras(self) -> list[Mark]:
        each = [self._final(cluster) for cluster in range(self.labels.max() + 1)]
        clusters = np.arange(len(each)).repeat([len(own) for own in each])
        return [Centres(np.vstack(each), "centre", "representative", clusters)]

    def about(self, row: int) -> Step:
        working: list[Block] = ["Its cluster stayed under 2% of the points, and so was dropped."]
        if self.labels[row] != NOISE:
            standing = self._final(self.labels[row])
            gaps = EUCLIDEAN.between(self.data.points[[row]], standing)[0]
            values = self.data.name(row), vector(standing[gaps.argmin()]), gaps.min()
            working = [formula("nearest representative: d(#, #) = #", *values)]
        return Step(3, self.ending(row), working, [*self.finished().marks, *focused(row)])
