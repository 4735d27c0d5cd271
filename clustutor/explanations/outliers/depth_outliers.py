"""The steps of the depth-based detector."""

import numpy as np

from ...algorithms.outliers.depth_outliers import depth_outliers
from ...core.arrays import Ints
from ...core.formula import formula
from ...core.marks import Mark, Outline
from ...core.working import Block, Table
from ..scoring import PointByPoint


class DepthOutliers(PointByPoint, explains=depth_outliers):
    outline = (
        ("peel off the convex hull, layer by layer", "while"),
        ("for each point: score = 1 / the number of its layer", '"score"'),
        ("report the points, outermost first", "return"),
    )
    depths: Ints

    def prepared(self) -> tuple[str, list[Block]]:
        counts = np.bincount(self.depths)[1:11]
        table = Table(["layer", *range(1, len(counts) + 1)], [["points", *counts]])
        sentence = "Stretch a band around the points, remove those that it touches, and repeat."
        return sentence, [table]

    def formulas(self, row: int) -> list[Block]:
        template = r"score(#) = \frac{1}{layer} = \frac{1}{#} = #"
        return [formula(template, self.data.name(row), self.depths[row], self.scores[row])]

    def backdrop(self) -> list[Mark]:
        layers = range(1, min(self.depths.max(), 8) + 1)
        return [Outline(self.noted("layer", layer), -2, legend="layer") for layer in layers]
