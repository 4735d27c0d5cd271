"""The steps of scoring new points against normal ones."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.outliers.novelty_outliers import novelty_outliers, to_neighbours
from ...core.arrays import Floats
from ...core.checks import counted
from ...core.controls import Control, Slider
from ...core.dataset import Dataset
from ...core.formula import formula, joined
from ...core.marks import Ball, Centres, Mark
from ...core.metrics import Metric
from ...core.working import Block, Table
from ..scoring import PointByPoint


class NoveltyOutliers(PointByPoint, explains=novelty_outliers):
    symbol = "OF1"
    outline = (
        ("keep the normal data as the only possible neighbours", '"distances"'),
        ("for each new point: average the distances to its k nearest", '"score"'),
        ("report the new points, highest first", 'return {"'),
    )
    normal: Dataset
    k: int
    metric: Metric

    def _to_neighbours(self, row: int) -> Floats:
        return to_neighbours(self.noted("distances"), len(self.data), slice(row, row + 1), self.k)[
            0
        ]

    def blur(self) -> Floats:
        return self.noted("distances").search.blur[: len(self.data)]

    def sliders(self) -> Sequence[Control]:
        return [Slider("k", "k", 1, min(len(self.normal), max(50, self.k)))]

    def prepared(self) -> tuple[str, list[Block]]:
        return f"The standard is set by {counted(len(self.normal), 'normal point')}.", []

    def formulas(self, row: int) -> list[Block]:
        distances = self._to_neighbours(row)
        near = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        header = ["normal point", *self.normal.named(near[:6])]
        values = joined("+", distances[near], 6), len(near), self.scores[row]
        return [
            Table(header, [["distance", *distances[near[:6]]]]),
            formula(r"OF_1(#) = \frac{#}{#} = #", self.data.name(row), *values),
        ]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.normal.points, "faint", "normal", np.full(len(self.normal), -1))]

    def reasons(self, row: int) -> list[Mark]:
        return [Ball(row, np.nanmax(self._to_neighbours(row)), self.metric, "k-distance")]
