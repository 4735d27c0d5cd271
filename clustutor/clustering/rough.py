"""Lingras and West's rough k-means: a point is surely in one cluster, or possibly in several."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import ALL, Array
from ..core.checks import between, counted
from ..core.formula import formula, vector
from ..core.marks import Mark, Points
from ..core.run import Choice, Slider
from ..core.working import Block
from .soft import Soft


class RoughKMeans(Soft):
    """`lower` and `upper` are the approximations, as n by k Booleans. A point in several upper ones
    has its `memberships` shared equally, and its label is that of the nearest centre.
    """

    title, objective, tolerance = "Rough k-means", "shared SSE", 1e-12
    pseudocode = (
        "choose k starting centres",
        "repeat",
        "    a point may be in any cluster within ratio * nearest",
        "    centre = weighted means of sure and boundary points",
        "until no centre moves",
    )

    def __init__(
        self, data: Any, k: int, ratio: float = 1.5, lower_weight: float = 0.7,
        init: Any = "k-means++", seed: int = 0, max_rounds: int = 300, restarts: int | None = None,
    ) -> None:  # fmt: skip
        self.ratio = between("ratio", ratio, 1, 100)
        self.lower_weight = between("lower_weight", lower_weight, 0, 1)
        self.solve(data, k, init, seed, max_rounds, restarts)
        self.upper, self.lower = self.memberships > 0, self.memberships == 1

    def hardened(self) -> Array:
        return self.distances(self.trail[-2]).argmin(axis=0)

    def assign(self, centres: Array) -> Array:
        distances = self.distances(centres)
        upper = distances <= self.data.space().reach(self.ratio * distances.min(axis=0), ALL)
        return (upper / upper.sum(axis=0)).T

    def update(self, shares: Array, centres: Array) -> Array:
        lower, boundary = shares == 1, (shares > 0) & (shares < 1)
        edge = self.weighted_means(1.0 * boundary, self.weighted_means(1.0 * lower, centres))
        sure = self.weighted_means(1.0 * lower, edge)  # either stands alone if the other is empty
        return edge + self.lower_weight * (sure - edge)

    def cost_of(self, shares: Array, centres: Array) -> float:
        return float((shares.T * self.distances(centres) ** 2).sum())

    def sliders(self) -> Sequence[Slider | Choice]:
        ratio = Slider("ratio", "ratio", 1.0, max(4.0, self.ratio), 0.1)
        return [super().sliders()[0], ratio, Slider("lower_weight", "lower weight", 0.0, 1.0, 0.05)]

    def painted(self, shares: Array | None, centres: Array) -> list[Mark]:
        if shares is None:
            return super().painted(shares, centres)
        sure, unsure = (
            np.flatnonzero(shares.max(axis=1) == 1),
            np.flatnonzero(shares.max(axis=1) < 1),
        )
        return [
            Points(sure, "dot", "sure", shares[sure].argmax(axis=1)),
            Points(unsure, "hollow", "boundary"),
        ]

    def shares_worked(self, row: int, centres: Array, shares: Array) -> list[Block]:
        distances = self.distances(centres, [row])[:, 0]
        nearest, *others = np.argsort(distances, kind="stable")[:4]
        working: list[Block] = [formula("nearest: d_# = #", nearest, distances[nearest])]
        for other in others:
            template = f"d_# = # {'≤' if shares[other] else '>'} # × #"
            working.append(
                formula(template, other, distances[other], self.ratio, distances[nearest])
            )
        return working

    def centre_worked(self, cluster: int, shares: Array, after: Array) -> list[Block]:
        parts = [self.points[some] for some in (shares == 1, (shares > 0) & (shares < 1))]
        means = [vector(part.mean(axis=0)) for part in parts if len(part)]
        counts = (
            f"Cluster {cluster} has {counted(len(parts[0]), 'sure point')} and {len(parts[1]):,} "
            "in its boundary."
        )
        if len(means) < 2:
            return [counts, formula("c_# = #", cluster, vector(after[cluster]))]
        weight = self.lower_weight
        return [
            counts,
            formula(
                "c_# = # × # + # × # = #",
                cluster,
                weight,
                means[0],
                1 - weight,
                means[1],
                vector(after[cluster]),
            ),
        ]
