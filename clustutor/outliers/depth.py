"""A depth-based detector: peel convex hulls, and suspect the outer layers."""

from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from ..core import ties
from ..core.arrays import Array
from ..core.checks import within_limit
from ..core.formula import formula
from ..core.loading import load
from ..core.marks import Mark, Outline
from ..core.working import Block, Table
from .pointwise import Pointwise


class DepthOutliers(Pointwise):
    """Score each point by 1 / depth. A point on the edge of a hull is in that layer."""

    title, symbol = "Depth-based outliers", "score"
    pseudocode = (
        "peel off the convex hull, layer by layer",
        "for each point: score = 1 / the number of its layer",
        "sort the points, outermost first",
    )

    def __init__(self, data: Any) -> None:
        self.data = load(data)
        points = self.data.numbers()
        within_limit("Hull peeling", points.shape[1], 3, "columns")
        within_limit("Hull peeling", len(points), 20_000)
        depths, rest = np.zeros(len(points), dtype=int), np.arange(len(points))
        spans = np.ptp(points, axis=0)
        spans[spans == 0] = 1  # stretching a column changes no hull
        allowed = ties.slack(1, (ties.blur(points).max(axis=0) / spans).sum())
        unit = (points - points.min(axis=0)) / spans
        while len(rest):
            depths[rest] += 1
            rest = rest[~_on_hull(unit[rest], allowed)]
        self.depths, self.scores = depths, 1 / depths

    def prepared(self) -> tuple[str, list[Block]]:
        counts = np.bincount(self.depths)[1:]
        table = Table(["layer", *range(1, len(counts) + 1)[:10]], [["points", *counts[:10]]])
        return "Stretch a band around the points, remove those that it touches, and repeat.", [
            table
        ]

    def formulas(self, row: int) -> list[Block]:
        return [
            formula(
                r"score(#) = \frac{1}{layer} = \frac{1}{#} = #",
                self.data.name(row),
                self.depths[row],
                self.scores[row],
            )
        ]

    def backdrop(self) -> list[Mark]:
        return [
            Outline(np.flatnonzero(self.depths == d + 1), -2, legend="layer")
            for d in range(min(self.depths.max(), 8))
        ]


def _on_hull(points: Array, allowed: float) -> Array:
    centred = points - points.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    along = along[:, np.ptp(along, axis=0) > 100 * allowed]  # a flat set is peeled within its flat
    if along.shape[1] < 2:
        return (
            (along <= along.min(axis=0) + allowed) | (along >= along.max(axis=0) - allowed)
        ).all(axis=1)
    faces = ConvexHull(along).equations
    return (along @ faces[:, :-1].T + faces[:, -1]).max(axis=1) >= -allowed
