"""The steps of the statistical detector."""

import numpy as np

from ...algorithms.outliers.mahalanobis_outliers import mahalanobis_outliers
from ...core.arrays import Floats
from ...core.formula import formula, joined, vector
from ...core.marks import Centres, Ellipses, Mark
from ...core.working import Block, Table, remark_if
from ..scoring import PointByPoint

DRAWN = 200  # columns, beyond which the covariance is too large to be worth its ellipses


class MahalanobisOutliers(PointByPoint, explains=mahalanobis_outliers):
    symbol = "distance"
    outline = (
        ("find the mean and the covariance of the data", '"mean"'),
        ("for each point: measure its offset in deviations", '"deviations"'),
        ("    distance = the length of that offset", '"score"'),
        ("report the points, farthest first", "return"),
    )

    def blur(self) -> float:
        return 1e-9

    def _covariance(self, columns: int) -> Floats:
        offsets = (self.data.points - self.noted("mean"))[:, :columns]
        return offsets.T @ offsets / max(len(offsets) - 1, 1)

    def prepared(self) -> tuple[str, list[Block]]:
        names, mean = self.data.columns[:5], self.noted("mean")
        lines = [[name, *line] for name, line in zip(names, self._covariance(5), strict=True)]
        flat = self.noted("deviations").shape[1] < len(mean)
        working = [
            formula("mean = #", vector(mean)),
            Table(["covariance", *names], lines),
            *remark_if(flat, "The data does not vary in some directions, and those are left out."),
        ]
        sentence = "The mean says where the data is, and the covariance S says what shape it has."
        return sentence, working

    def formulas(self, row: int) -> list[Block]:
        name, offset = self.data.name(row), self.data.points[row] - self.noted("mean")
        squares = [formula("#^2", z) for z in np.abs(self.noted("deviations")[row]).round(12)]
        template = r"distance(#) = \sqrt{v^T S^{−1} v} = \sqrt{#} = #"
        return [
            formula("v = # − mean = #", name, vector(offset)),
            "Each term is that offset along one uncorrelated direction, in standard deviations.",
            formula(template, name, joined("+", squares, 4) if squares else 0, self.scores[row]),
        ]

    def backdrop(self) -> list[Mark]:
        mean = self.noted("mean")
        centre = Centres(mean[None], legend="mean")
        if len(mean) > DRAWN:
            return [centre]
        rings = np.multiply.outer([1, 4, 9], self._covariance(DRAWN))
        return [Ellipses(np.tile(mean, (3, 1)), rings, legend="1, 2 and 3"), centre]
