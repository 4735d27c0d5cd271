"""Fuzzy c-means: each point belongs to every cluster, and the more to the nearer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import between
from ..core.formula import formula, joined
from ..core.run import Choice, Slider
from ..core.working import Block
from .soft import Soft


class FuzzyCMeans(Soft):
    """The fuzzifier m is above 1. Near 1 this is k-means, and a large m shares points evenly."""

    title, objective = "Fuzzy c-means", "weighted SSE"
    pseudocode = (
        "choose k starting centres",
        "repeat",
        "    membership u is in proportion to 1 / d^(2 / (m - 1))",
        "    each centre is the mean of all points, weighted by u^m",
        "until the centres all but stop",
    )

    def __init__(
        self, data: Any, k: int, fuzzifier: float = 2.0, init: Any = "k-means++", seed: int = 0,
        max_rounds: int = 300, restarts: int | None = None,
    ) -> None:  # fmt: skip
        self.fuzzifier = between("fuzzifier", fuzzifier, 1, 50, ends=False)
        self.power = 2 / (self.fuzzifier - 1)
        self.solve(data, k, init, seed, max_rounds, restarts)

    def assign(self, centres: Array) -> Array:
        distances = self.distances(centres)
        # Scaled by the nearest distance, no term overflows, even for a point on a centre.
        pull = np.divide(
            distances.min(axis=0), distances, out=np.ones_like(distances), where=distances > 0
        )
        pull **= self.power
        return (pull / pull.sum(axis=0)).T

    def update(self, shares: Array, centres: Array) -> Array:
        return self.weighted_means(shares**self.fuzzifier, centres)

    def cost_of(self, shares: Array, centres: Array) -> float:
        return float((shares.T**self.fuzzifier * self.distances(centres) ** 2).sum())

    def sliders(self) -> Sequence[Slider | Choice]:
        m = self.fuzzifier
        return [
            *super().sliders(),
            Slider("fuzzifier", "fuzzifier m", min(1.1, m), max(6.0, m), 0.1),
        ]

    def shares_worked(self, row: int, centres: Array, shares: Array) -> list[Block]:
        distances, best = self.distances(centres, [row])[:, 0], shares.argmax()
        if not distances.all():
            return ["It is exactly on a centre, so it belongs to that one alone."]
        terms = [formula("1 / #^#", distance, self.power) for distance in distances]
        template = r"u_# = \frac{1 / d_#^#}{Σ 1 / d^#} = \frac{#}{#} = #"
        return [
            formula(
                template,
                best,
                best,
                self.power,
                self.power,
                terms[best],
                joined("+", terms, 4),
                shares[best],
            )
        ]

    def centre_worked(self, cluster: int, shares: Array, after: Array) -> list[Block]:
        return [self.mean_worked(cluster, shares**self.fuzzifier, after[cluster])]
