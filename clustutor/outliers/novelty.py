"""Semi-supervised detection: score new points against data that is known to be normal."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, counted, listed, whole, within_limit
from ..core.dataset import Dataset
from ..core.formula import formula, joined
from ..core.loading import load
from ..core.marks import Ball, Centres, Mark
from ..core.run import Slider
from ..core.space import in_parts
from ..core.working import Block, Table
from .pointwise import Pointwise


class NoveltyOutliers(Pointwise):
    """OF1 of each new point, with neighbours from the normal data alone. So none masks another."""

    title, symbol = "Novelty", "OF1"
    pseudocode = (
        "keep the normal data as the only possible neighbours",
        "for each new point: average the distances to its k nearest",
        "sort the new points, highest first",
    )

    def __init__(self, data: Any, normal: Any, k: int, metric: str = "euclidean") -> None:
        self.data, self.normal, self.metric = load(data), load(normal), metric
        new, known = self.data.numbers(), self.normal.numbers()
        reordered = self.data.columns != self.normal.columns and set(self.data.columns) == set(
            self.normal.columns
        )
        if new.shape[1] != known.shape[1] or reordered:
            raise InputError(
                f"The new points have the columns {listed(self.data.columns)}, and the normal ones "
                f"{listed(self.normal.columns)}. Give both the same, in one order."
            )
        within_limit(
            "novelty_outliers", len(new) * len(known), 2 * 10**9, "new times normal points"
        )
        self.k = whole("k", k, 1, len(known), " (the number of normal points)")
        self.space = Dataset(np.vstack([new, known]), self.data.columns).space(metric)
        rows = np.arange(len(new))
        parts = in_parts(
            lambda part: np.nanmean(self._near(rows[part]), axis=1), len(new), len(known)
        )
        self.scores = np.concatenate(parts)

    def _near(self, rows: Array) -> Array:
        """The distances to the normal points, with NaN outside each neighbourhood."""
        distances = self.space.between(rows, slice(len(self.data), None))
        radii = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1]
        return np.where(distances <= self.space.reach(radii, rows)[:, None], distances, np.nan)

    def blur(self) -> Array:
        return self.space.blur[: len(self.data)]

    def sliders(self) -> Sequence[Slider]:
        return [Slider("k", "k", 1, min(len(self.normal), max(50, self.k)))]

    def prepared(self) -> tuple[str, list[Block]]:
        return f"The standard is set by {counted(len(self.normal), 'normal point')}.", []

    def formulas(self, row: int) -> list[Block]:
        distances = self._near(np.array([row]))[0]
        near = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        table = Table(
            ["normal point", *self.normal.named(near[:6])], [["distance", *distances[near[:6]]]]
        )
        terms = joined("+", distances[near], 6)
        return [
            table,
            formula(
                r"OF_1(#) = \frac{#}{#} = #",
                self.data.name(row),
                terms,
                len(near),
                self.scores[row],
            ),
        ]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.normal.points, "faint", "normal", np.full(len(self.normal), -1))]

    def reasons(self, row: int) -> list[Mark]:
        return [Ball(row, np.nanmax(self._near(np.array([row]))), self.space.metric, "k-distance")]
