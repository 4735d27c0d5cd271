"""The steps of k-means."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...algorithms.clustering import repairs
from ...algorithms.clustering.centres import counts_squares, points_for
from ...algorithms.clustering.kmeans import kmeans
from ...algorithms.clustering.starts import Start
from ...core import ties
from ...core.arrays import Floats, Ints
from ...core.centres import squared_errors
from ...core.formula import Formula, formula, joined, vector
from ...core.marks import Mark, Regions
from ...core.metrics import EUCLIDEAN, Metric
from ...core.working import Block
from .nearest_centre import NearestCentre, outline_with


class KMeans(NearestCentre, explains=kmeans):
    metric: Metric
    centre_kind: str
    centres: Floats

    @property
    def outline(self) -> Sequence[tuple[str, str]]:  # type: ignore[override]
        return outline_with(f"move each centre to its cluster's {self.centre_kind}")

    @property
    def objective(self) -> str:  # type: ignore[override]
        return "SSE" if counts_squares(self.metric) else "total distance"

    @property
    def error(self) -> str:  # type: ignore[override]
        return "d^2" if self.metric == EUCLIDEAN else "d"

    @property
    def points(self) -> Floats:
        return points_for(self.data, self.centre_kind, self.metric)

    @property
    def sse(self) -> float:
        """The sum of squared distances to the centres. `cost` is what the metric minimises."""
        return float(squared_errors(self.points, self.labels, self.centres).sum())

    def split(self, cluster: int | None = None) -> Self:
        """A new run, with a cluster split in two: by default, the one with the largest error."""
        return self._from(repairs.split(self, cluster))

    def add_centre(self) -> Self:
        """A new run, with one more centre, at the point that is farthest from every centre."""
        return self._from(repairs.add_centre(self))

    def disperse(self, cluster: int | None = None) -> Self:
        """A new run, without a centre: by default, the one whose loss raises the error least."""
        return self._from(repairs.disperse(self, cluster))

    def merge(self, a: int | None = None, b: int | None = None) -> Self:
        """A new run, with two clusters merged: by default, those with the closest centres."""
        return self._from(repairs.merge(self, a, b))

    def _from(self, start: Start) -> Self:
        return self.rerun(k=len(start.centres), init=start, restarts=None)

    def tie_rule(self, rows: Ints) -> ties.TieRule:
        return self.data.tie_rule(self.metric, rows)

    def to_own_centre(self, rows: Ints) -> Floats:
        distances = self.data.distances_to(self.centres, self.metric, rows)
        return distances[np.arange(len(rows)), self.labels[rows]]

    def around(self, centres: Floats) -> list[Mark]:
        cone = self.metric.name == "cosine"
        if not (cone or self.metric.drawable):
            return []
        return [Regions(self.metric.embed(centres), self.metric)]

    def distance_worked(self, row: int, centre: Floats) -> Formula:
        return self.metric.worked(self.data.points[row], centre)

    def centre_worked(self, cluster: int, rows: Ints, centre: Floats) -> list[Block]:
        if len(centre) > 3:
            worked = formula("# of # points", self.centre_kind, len(rows))
        else:
            worked = vector(
                [self.coordinate_worked(rows, column) for column in self.points[rows].T]
            )
        sign = "→" if self.centre_kind == "direction" else "="  # it is then scaled to length 1
        return [formula(f"c_# = # {sign} #", cluster, worked, vector(centre))]

    def coordinate_worked(self, rows: Ints, values: Floats) -> Formula:
        if self.centre_kind == "median":
            return formula("median(#)", joined(",", np.sort(values), 7))
        return formula(r"\frac{#}{#}", joined("+", values, 5), len(values))
