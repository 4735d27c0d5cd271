"""The steps of the clustering-based detector."""

from collections.abc import Sequence

from ...algorithms.outliers.cluster_outliers import cluster_outliers
from ...core.arrays import Floats
from ...core.controls import Control, Slider
from ...core.formula import formula
from ...core.marks import Centres, Mark
from ...core.metrics import EUCLIDEAN
from ...core.working import Block
from ..partition import members, sizes
from ..scoring import PointByPoint


class ClusterOutliers(PointByPoint, explains=cluster_outliers):
    symbol = "distance"
    outline = (
        ("cluster the data with k-means", "kmeans("),
        ("for each point: find the distance to its centre", '"score"'),
        ("report the points, farthest first", "return"),
    )
    k: int
    seed: int

    def blur(self) -> Floats:
        return 2 * self.data.distances().search.blur

    def sliders(self) -> Sequence[Control]:
        clusters = Slider("k", "k", 1, min(len(self.data), max(10, self.k)))
        return [clusters, Slider("seed", "seed", 0, max(20, self.seed))]

    def prepared(self) -> tuple[str, list[Block]]:
        labels = self.noted("clusters")
        return f"k-means finds {sizes(labels)}", members(self.data, labels)

    def formulas(self, row: int) -> list[Block]:
        cluster = self.noted("clusters")[row]
        worked = EUCLIDEAN.worked(self.data.points[row], self.noted("centres")[cluster])
        return [
            formula("d(#, c_#) = # = #", self.data.name(row), cluster, worked, self.scores[row])
        ]

    def backdrop(self) -> list[Mark]:
        return [Centres(self.noted("centres"))]
