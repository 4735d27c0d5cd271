"""The working of the Dunn index."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.measures.dunn import dunn
from ...core.formula import formula
from ...core.marks import Links, Mark, Names
from ...core.working import Block
from .measure import Internal


class Dunn(Internal, explains=dunn):
    reading = "Higher is better."

    @cached_property
    def _ends(self) -> tuple[list[int], list[int]]:
        """The two points that make the smallest gap, and the two that make the largest diameter."""
        distances, clusters = self.noted("distances"), self.clusters
        a, c = int(np.nanargmin(self.noted("to others"))), int(np.nanargmax(self.noted("to own")))
        outside = clusters.rows[clusters.own != clusters.labels[a]]
        inside = clusters.rows[clusters.own == clusters.labels[c]]
        b = outside[distances.around(a)[outside].argmin()]
        d = inside[distances.around(c)[inside].argmax()]
        return [a, b], [c, d]

    def working(self) -> list[Block]:
        (closest, widest), gap, diameter = self._ends, self.noted("gap"), self.noted("diameter")
        return [
            formula("smallest gap = d(#, #) = #", *self.data.named(closest), gap),
            formula("largest diameter = d(#, #) = #", *self.data.named(widest), diameter),
            formula(r"Dunn = \frac{#}{#} = #", gap, diameter, self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        closest, widest = self._ends
        gap = Links(closest[:1], closest[1:], "accent", "smallest gap")
        width = Links(widest[:1], widest[1:], "strong", "largest diameter")
        return [*super().marks(), gap, width, Names([*closest, *widest])]
