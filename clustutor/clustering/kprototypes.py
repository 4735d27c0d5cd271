"""k-prototypes and k-modes: k-means for categories, with mismatches for distance and modes for
means.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import groups
from ..core.arrays import ALL, Array
from ..core.checks import between, within_limit
from ..core.dataset import Dataset
from ..core.formula import Formula, formula, joined, vector
from ..core.loading import load
from ..core.metrics import METRICS
from ..core.run import Choice, Slider
from ..core.working import Block, Table
from .nearest_centre import NearestCentre

SQUARED = METRICS["sqeuclidean"]


class KPrototypes(NearestCentre):
    """Distance is alpha * mismatches + (1 - alpha) * squared numeric distance."""

    title, objective, error, empty = "k-prototypes", "cost", "d", "farthest"
    pseudocode = (
        "choose k starting centres",
        "repeat",
        "    give each point to its nearest centre",
        "    reseed any cluster that is empty",
        "    each centre takes its cluster's modes, and any means",
        "until no centre changes",
    )

    def __init__(
        self, data: Any, k: int, alpha: float = 0.5, init: Any = "k-means++", seed: int = 0,
        max_rounds: int = 300, restarts: int | None = None,
    ) -> None:  # fmt: skip
        self.data = self.categorised(load(data))
        within_limit(self.title, len(self.data), 100_000)
        numbers = self.data.points if self.data.text else self.data.numbers()
        self.alpha, self.width = between("alpha", alpha, 0, 1), numbers.shape[1]
        self.values = [values for values, _ in self.data.categories.values()]
        self.points = np.column_stack([numbers, *(c for _, c in self.data.categories.values())])
        counts = [self.alpha < 1] * self.width + [self.alpha > 0] * len(self.values)
        self.k = self.checked_k(k, len(np.unique(self.points * counts, axis=0)))
        self.fit(init, seed, max_rounds, restarts)
        self.labels, self.prototypes = self.assignment, [self.spelled(c) for c in self.trail[-1]]

    def categorised(self, data: Dataset) -> Dataset:
        return data

    def spelled(self, centre: Array) -> tuple[Any, ...]:
        modes = (
            str(values[int(code)])
            for values, code in zip(self.values, centre[self.width :], strict=True)
        )
        return (*centre[: self.width].tolist(), *modes)

    def sliders(self) -> Sequence[Slider | Choice]:
        mixed = bool(self.width and self.values)
        return [*super().sliders(), *[Slider("alpha", "alpha", 0.0, 1.0, 0.05)] * mixed]

    def distances(self, centres: Array, rows: Any = ALL) -> Array:
        points, width = self.points[rows], self.width
        mismatches = np.array(
            [(points[:, width:] != centre[width:]).sum(axis=1) for centre in centres]
        )
        numeric = SQUARED.between(centres[:, :width], points[:, :width]) if width else 0
        return self.alpha * mismatches + (1 - self.alpha) * numeric

    def update(self, labels: Array, centres: Array) -> Array:
        after = centres.copy()
        if self.width:
            after[:, : self.width] = groups.means(self.points[:, : self.width], labels, self.k)
        for column, values in enumerate(self.values, self.width):
            cells = labels * len(values) + self.points[:, column].astype(int)
            counts = np.bincount(cells, minlength=self.k * len(values)).reshape(self.k, -1) * 2
            counts[np.arange(self.k), centres[:, column].astype(int)] += 1  # a tie keeps the mode
            after[:, column] = counts.argmax(axis=1)
        return after

    def positions(self, centres: Array) -> Array:
        return self.data.embedded(centres[:, : self.width], list(centres[:, self.width :].T))

    def distance_worked(self, row: int, centre: Array) -> Formula:
        point, width = self.points[row], self.width
        mismatches = joined("+", 1 * (point != centre)[width:] if self.values else [0], 16)
        if not width and self.alpha == 1:
            return mismatches
        numeric = SQUARED.worked(point[:width], centre[:width]) if width else 0
        return formula("# × (#) + # × (#)", self.alpha, mismatches, 1 - self.alpha, numeric)

    def centre_worked(self, cluster: int, rows: Array, centre: Array) -> list[Block]:
        agreeing = (self.points[rows] == centre).sum(axis=0)
        how = ["mean"] * self.width + [f"{n} of {len(rows)}" for n in agreeing[self.width :]]
        lines = [["value", *self.spelled(centre)[:6]], ["held by", *how[:6]]]
        return [Table([f"c{cluster}", *[*self.data.columns, *self.data.text][:6]], lines)]

    def closing(self) -> list[Block]:
        centres = [formula("c_# = #", c, vector(p)) for c, p in enumerate(self.prototypes[:8])]
        return [*centres, *super().closing()]


class KModes(KPrototypes):
    """Distance is the number of columns that differ. Numbers are read as categories too."""

    title = "k-modes"

    def __init__(
        self, data: Any, k: int, init: Any = "k-means++", seed: int = 0, max_rounds: int = 300,
        restarts: int | None = None,
    ) -> None:  # fmt: skip
        super().__init__(data, k, 1, init, seed, max_rounds, restarts)

    def categorised(self, data: Dataset) -> Dataset:
        if data.text and not data.columns:
            return data
        numbers = zip(data.columns, (data.points if data.text else data.numbers()).T, strict=True)
        text = {column: np.char.mod("%.15g", values + 0) for column, values in numbers} | data.text
        notes = [*data.notes, "Numbers are read as categories."]
        return Dataset(
            data.points[:, :0], (), data.names, text=text, unused=data.unused, notes=notes
        )
