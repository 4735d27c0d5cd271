"""A clustering-based detector: distance from the nearest k-means centre."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..clustering.kmeans import KMeans
from ..core.arrays import Array
from ..core.marks import Centres, Mark
from ..core.run import Choice, Slider
from ..core.working import Block
from .pointwise import Pointwise


class ClusterOutliers(Pointwise):
    """Score each point by its distance from the centre of its k-means cluster."""

    title, symbol = "Clustering-based outliers", "distance"
    pseudocode = (
        "cluster the data with k-means",
        "for each point: find the distance to its centre",
        "sort the points, farthest first",
    )

    def __init__(self, data: Any, k: int, seed: int = 0) -> None:
        self.run = run = KMeans(data, k, seed=seed)
        self.data, self.k, self.seed = run.data, run.k, seed
        self.scores = np.sqrt(run.errors(run.labels, run.centres))

    def blur(self) -> Array:
        return 2 * self.run.space.blur

    def sliders(self) -> Sequence[Slider | Choice]:
        return self.run.sliders()

    def prepared(self) -> tuple[str, list[Block]]:
        return self.run.summary(), self.run.closing()

    def formulas(self, row: int) -> list[Block]:
        return [self.run.to_centre(row, self.run.labels[row], self.run.centres)]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.run.centres)]
