"""A deviation-based detector: an outlier is a point whose removal calms the data."""

from typing import Any

import numpy as np

from ..core.checks import InputError
from ..core.formula import formula, joined
from ..core.loading import load
from ..core.marks import Centres, Mark
from ..core.working import Block
from .pointwise import Pointwise


class DeviationOutliers(Pointwise):
    """Score each point by the drop in variance, summed over the columns, when it is left out."""

    title, symbol = "Deviation-based outliers", "drop"
    pseudocode = (
        "find the variance: the mean squared distance to the mean",
        "for each point: find how far it drops without that point",
        "sort the points, largest drop first",
    )

    def __init__(self, data: Any) -> None:
        self.data = load(data)
        points, n = self.data.numbers(), len(self.data)
        if n < 2:
            raise InputError("Without its only point the data has no variance. Give at least two.")
        self.mean = points.mean(axis=0)
        self.squares = ((points - self.mean) ** 2).sum(axis=1)
        self.variance = float(self.squares.mean())
        self.without = np.maximum(self.squares.sum() - self.squares * n / (n - 1), 0) / (n - 1)
        self.scores = self.variance - self.without

    def blur(self) -> float:
        return 1e-12 * self.variance

    def prepared(self) -> tuple[str, list[Block]]:
        worked = formula(
            r"variance = \frac{#}{#} = #",
            joined("+", self.squares, 6),
            len(self.data),
            self.variance,
        )
        return "Average the squared distances to the mean.", [worked]

    def formulas(self, row: int) -> list[Block]:
        name, n = self.data.name(row), len(self.data)
        template = r"variance without # = \frac{# − # × # / #}{#} = #"
        return [
            "Take its squared distance from the total, and a little more, since the mean "
            "moves too.",
            formula(
                template,
                name,
                self.squares.sum(),
                self.squares[row],
                n,
                n - 1,
                n - 1,
                self.without[row],
            ),
            formula(
                "drop(#) = # − # = #", name, self.variance, self.without[row], self.scores[row]
            ),
        ]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.mean[None], legend="mean")]
