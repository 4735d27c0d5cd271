"""CURE: a cluster is a few scattered points of it, shrunk toward its mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import ALL, Array
from ..core.checks import between, whole, within_limit
from ..core.formula import formula, vector
from ..core.loading import load
from ..core.marks import Centres, Mark, Points, focused
from ..core.metrics import METRICS
from ..core.run import Slider
from ..core.steps import Step
from ..core.working import Block
from .merged import Merged
from .merging import closest_pairs

MAX_POINTS = 5_000
distances = METRICS["euclidean"].between


class CURE(Merged):
    """shrink = 0 with many representatives is single link, and shrink = 1 is centroid link."""

    title = "CURE"
    pseudocode = (
        "each point is a cluster, and its own representative",
        "repeat",
        "    merge the clusters with the closest representatives",
        "    pick scattered points of it; shrink them to its mean",
        "until k clusters are left",
    )

    def __init__(self, data: Any, k: int, representatives: int = 10, shrink: float = 0.2) -> None:
        self.data = load(data)
        points, space = self.data.numbers(), self.data.space()
        within_limit("CURE", len(points), MAX_POINTS)
        self.k, self.shrink = self.checked_k(k, len(space.first)), between("shrink", shrink, 0, 1)
        self.representatives = whole("representatives", representatives, 1, 100)
        # A representative is kept in the row of the point that it was shrunk from.
        owner, stands, at = np.arange(len(points)), np.ones(len(points), dtype=bool), points.copy()

        def merged_row(a: int, b: int) -> Array:
            owner[owner == b] = a
            members = np.flatnonzero(owner == a)
            rows, shrunk = self.scattered(members)
            stands[members], stands[rows], at[rows] = False, True, shrunk
            row = np.full(len(points), np.inf)
            np.minimum.at(
                row, owner[stands], distances(shrunk, at.compress(stands, axis=0)).min(axis=0)
            )
            return row

        self.record(
            closest_pairs(space.between(ALL), merged_row, space.reach), np.ones(len(points), bool)
        )

    def scattered(self, members: Array) -> tuple[Array, Array]:
        """The member farthest from the mean, then each farthest from those; and them shrunk."""
        points = self.data.points[members]
        mean, chosen = points.mean(axis=0), list(range(len(points)))
        if len(points) > self.representatives:
            chosen, gaps = [], distances(mean[None], points)[0]
            for _ in range(self.representatives):
                chosen.append(int(ties.lowest(-gaps).argmax()))
                to_new = distances(points[chosen[-1:]], points)[0]
                gaps = to_new if len(chosen) == 1 else np.minimum(gaps, to_new)
        return members[chosen], points[chosen] + self.shrink * (mean - points[chosen])

    def sliders(self) -> Sequence[Any]:
        count = Slider("representatives", "representatives", 1, max(20, self.representatives))
        return [*super().sliders(), count, Slider("shrink", "shrink", 0.0, 1.0, 0.05)]

    def opening(self) -> Step:
        return Step(
            1,
            "Each point is a cluster, and represents itself.",
            (),
            [Points(range(len(self.data)))],
        )

    def _shrunk(self, members: Array) -> Block:
        (row, *_), (shrunk, *_) = self.scattered(members)
        point, mean = vector(self.data.points[row]), vector(self.data.points[members].mean(axis=0))
        return formula(
            "# → # + # × (# − #) = #",
            self.data.name(row),
            point,
            self.shrink,
            mean,
            point,
            vector(shrunk),
        )

    def merge_worked(self, turn: int, a: Array, b: Array) -> tuple[list[Block], list[Mark]]:
        of_a, of_b, both = self.scattered(a)[1], self.scattered(b)[1], np.sort(np.r_[a, b])
        i, j = divmod(int(distances(of_a, of_b).argmin()), len(of_b))
        rows, shrunk = self.scattered(both)
        working: list[Block] = [
            formula(
                "closest representatives: d(#, #) = #",
                vector(of_a[i]),
                vector(of_b[j]),
                self.proximities[turn],
            ),
            "The new cluster's scattered points each move toward its mean, as the first does here:",
            self._shrunk(both),
        ]
        return working, [
            Points(rows, "ring", "scattered"),
            Centres(shrunk, "start", "shrunk", np.full(len(rows), -1)),
        ]

    def extras(self) -> list[Mark]:
        shrunk = [self.scattered(np.flatnonzero(self.labels == c))[1] for c in range(self.k)]
        clusters = np.arange(self.k).repeat([len(each) for each in shrunk])
        return [Centres(np.vstack(shrunk), "centre", "representative", clusters)]

    def about(self, row: int) -> Step:
        members, name = np.flatnonzero(self.labels == self.labels[row]), self.data.name(row)
        shrunk = self.scattered(members)[1]
        gaps = distances(self.data.points[[row]], shrunk)[0]
        working = [
            formula(
                "nearest representative: d(#, #) = #",
                name,
                vector(shrunk[gaps.argmin()]),
                gaps.min(),
            )
        ]
        return Step(
            3,
            f"{name} ends in cluster {self.labels[row]}.",
            working,
            [*self.finished().marks, *focused(row)],
        )
