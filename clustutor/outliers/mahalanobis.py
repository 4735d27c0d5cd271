"""A statistical detector: distance from the mean, in deviations of the data's own shape."""

from typing import Any

import numpy as np

from ..core.formula import formula, joined, vector
from ..core.loading import load
from ..core.marks import Centres, Ellipses, Mark
from ..core.working import Block, Remark, Table
from .pointwise import Pointwise


class MahalanobisOutliers(Pointwise):
    """Score each point by its Mahalanobis distance, under the sample mean and covariance."""

    title, symbol = "Mahalanobis outliers", "distance"
    pseudocode = (
        "find the mean and the covariance of the data",
        "for each point: measure its offset in deviations",
        "sort the points, farthest first",
    )

    def __init__(self, data: Any) -> None:
        self.data = load(data)
        points = self.data.numbers()
        self.mean, freedom = points.mean(axis=0), max(len(points) - 1, 1)
        self.covariance = (points - self.mean).T @ (points - self.mean) / freedom
        # The axes of the scaled data, so that a column in large units does not hide the others.
        along, lengths, _ = np.linalg.svd(self.data.scaled().points, full_matrices=False)
        self.deviations = along[:, lengths > 1e-8 * lengths.max()] * freedom**0.5
        self.scores = np.linalg.norm(self.deviations, axis=1)

    def blur(self) -> float:
        return 1e-9

    def prepared(self) -> tuple[str, list[Block]]:
        names = self.data.columns[:5]
        table = Table(
            ["covariance", *names],
            [[n, *row[:5]] for n, row in zip(names, self.covariance, strict=False)],
        )
        flat = Remark("The data does not vary in some directions, and those are left out.")
        working: list[Block] = [
            formula("mean = #", vector(self.mean)),
            table,
            *[flat] * (self.deviations.shape[1] < len(self.mean)),
        ]
        return (
            "The mean says where the data is, and the covariance S says what shape it has.",
            working,
        )

    def formulas(self, row: int) -> list[Block]:
        terms = joined(
            "+", [formula("#^2", z) for z in np.abs(self.deviations[row]).round(12)] or [0], 4
        )
        template = r"distance(#) = \sqrt{v^T S^{−1} v} = \sqrt{#} = #"
        return [
            formula(
                "v = # − mean = #", self.data.name(row), vector(self.data.points[row] - self.mean)
            ),
            "Each term is that offset along one uncorrelated direction, in standard deviations.",
            formula(template, self.data.name(row), terms, self.scores[row]),
        ]

    def backdrop(self) -> list[Mark]:
        rings = np.array([self.covariance * distance**2 for distance in (1, 2, 3)])
        return [
            Ellipses(np.array([self.mean] * 3), rings, legend="1, 2 and 3"),
            Centres(self.mean[None], legend="mean"),
        ]
