"""The steps of the deviation-based detector."""

from ...algorithms.outliers.deviation_outliers import deviation_outliers
from ...core.formula import formula, joined
from ...core.marks import Centres, Mark
from ...core.working import Block
from ..scoring import PointByPoint


class DeviationOutliers(PointByPoint, explains=deviation_outliers):
    symbol = "drop"
    outline = (
        ("find the variance: the mean squared distance to the mean", '"variance"'),
        ("for each point: find the variance without it", '"variance without"'),
        ("    drop = the variance - the variance without it", '"score"'),
        ("report the points, largest drop first", "return"),
    )

    def blur(self) -> float:
        return 1e-12 * self.noted("variance")

    def prepared(self) -> tuple[str, list[Block]]:
        values = joined("+", self.noted("squares"), 6), len(self.data), self.noted("variance")
        worked = formula(r"variance = \frac{#}{#} = #", *values)
        return "Average the squared distances to the mean.", [worked]

    def formulas(self, row: int) -> list[Block]:
        name, n = self.data.name(row), len(self.data)
        squares, without = self.noted("squares"), self.noted("variance without")[row]
        template = r"variance without # = \frac{# − # × # / #}{#} = #"
        return [
            "Take its squared distance from the total, and a little more, since the mean "
            "moves too.",
            formula(template, name, squares.sum(), squares[row], n, n - 1, n - 1, without),
            formula("drop(#) = # − # = #", name, self.noted("variance"), without, self.scores[row]),
        ]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.noted("mean")[None], legend="mean")]
