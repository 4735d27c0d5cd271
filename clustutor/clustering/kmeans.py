"""k-means: give each point to its nearest centre, move each centre to its points, and repeat."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from ..core import groups, ties
from ..core.arrays import ALL, Array
from ..core.checks import InputError, one_of, within_limit
from ..core.formula import formula, joined, vector
from ..core.loading import load
from ..core.marks import Mark, Regions
from ..core.space import CoordinateSpace
from ..core.steps import Loop
from ..core.working import Block
from . import repairs
from .incremental import Passes
from .nearest_centre import EMPTY, NearestCentre

CENTRES = {"euclidean": "mean", "sqeuclidean": "mean", "manhattan": "median", "cosine": "direction"}


class KMeans(NearestCentre):
    """init is "k-means++", "random", "farthest", "hierarchical", point names or centres.

    Centres are means, medians under the Manhattan metric, and means of length 1 under the cosine.
    An empty cluster is reseeded at the "farthest" point, or from the cluster of "largest-sse".
    """

    title = "k-means"

    def __init__(
        self,
        data: Any,
        k: int,
        init: Any = "k-means++",
        metric: str = "euclidean",
        seed: int = 0,
        empty: str = "farthest",
        incremental: bool = False,
        max_rounds: int = 300,
        restarts: int | None = None,
    ) -> None:
        self.data = load(data)
        self.data.numbers()
        self.metric = one_of("metric for k-means", metric, CENTRES)
        self.space = cast(CoordinateSpace, self.data.space(metric))
        self.points, self.kind = self.space.points, CENTRES[self.metric]
        self.k = self.checked_k(k, len(self.space.first))
        within_limit("k-means", self.k * len(self.points), 30_000_000, "points times k")
        self.empty = one_of("policy for an empty cluster", empty, EMPTY)
        self.incremental = bool(incremental)
        self.objective = "SSE" if self.kind == "mean" else "total distance"
        self.error = "d^2" if self.metric == "euclidean" else "d"
        self.offset = groups.offset(self.points)
        self.shifted = self.points - self.offset if self.offset.any() else self.points
        # A centre is a rounded mean, so it is blurred even where the points are whole numbers.
        self.blur = 2 * self.space.blur + 4 * np.spacing(np.abs(self.offset)).sum()
        self.fit(init, seed, max_rounds, restarts)
        self.labels, self.centres = self.assignment, self.trail[-1]

    @property
    def sse(self) -> float:
        """The sum of squared distances to the centres. `cost` is what the metric minimises."""
        return float(groups.squared_errors(self.points, self.labels, self.centres).sum())

    @property
    def pseudocode(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.incremental:
            return Passes.pseudocode
        return (
            "choose k starting centres",
            "repeat",
            "    give each point to its nearest centre",
            "    reseed any cluster that is empty",
            f"    move each centre to its cluster's {self.kind}",
            "until no centre moves",
        )

    def begin(self, centres: Array) -> Array:
        if self.kind != "direction":
            return centres
        if not centres.any(axis=1).all():
            raise InputError("A starting centre is all zeros, so it has no direction for cosine.")
        return centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def distances(self, centres: Array, rows: Any = ALL) -> Array:
        return self.space.metric.between(centres, self.points[rows])

    def tying(self, distances: Array, rows: Any) -> Array:
        metric = self.space.metric
        least = metric.length(distances.min(axis=0))
        return distances <= metric.distance(least + ties.slack(least, self.blur[rows]))

    def assigner(self) -> Callable[[Array], Array]:
        if len(self.points) < 2000 or self.k == 1:
            return self.assign
        # A point keeps its cluster until the centres have moved far enough to use up its lead:
        # how much nearer its own centre was than the next. Only the others need measuring again.
        metric, last = self.space.metric, [np.zeros((self.k, self.points.shape[1]))]
        labels, lead = np.zeros(len(self.points), dtype=np.intp), np.zeros(len(self.points))

        def assign(centres: Array) -> Array:
            moves = np.linalg.norm(centres - last[0], metric.p, axis=1)
            last[0] = centres
            np.subtract(lead, (moves + moves.max()).take(labels), out=lead)
            rows = np.flatnonzero(lead <= 0)
            distances = metric.between(centres, self.points.take(rows, axis=0))
            labels[rows] = own = self.tying(distances, rows).argmax(axis=0)
            at = own, np.arange(len(rows))
            to_own, distances[at] = metric.length(distances[at]), np.inf
            lead[rows] = metric.length(distances.min(axis=0)) - to_own * (1 + 1e-9) - margin
            return self.refilled(labels, centres)[0]

        margin = 2 * self.blur.max()
        return assign

    def update(self, labels: Array, centres: Array) -> Array:
        if self.kind == "mean":
            return self.offset + groups.means(self.shifted, labels, self.k)
        return np.array([self.centre_of(labels == c, centres[c]) for c in range(self.k)])

    def centre_of(self, members: Array, before: Array) -> Array:
        if self.kind == "median":
            return np.median(self.points[members], axis=0)
        mean = self.offset + self.shifted[members].mean(axis=0)
        if self.kind == "mean":
            return mean
        length = np.linalg.norm(mean)
        return mean / length if length > 1e-12 else before  # opposite directions cancel

    def errors(self, labels: Array, centres: Array) -> Array:
        if self.kind == "mean":
            return groups.squared_errors(self.points, labels, centres)
        return super().errors(labels, centres)

    def alternate(self, centres: Array) -> tuple[list[Array], Array]:
        if not self.incremental:
            return super().alternate(centres)
        passes = Passes(self, centres)
        return passes.trail, passes.labels

    def turns(self) -> Sequence[Loop]:
        return self._passes.loops() if self.incremental else super().turns()

    def cost_after(self, turn: int) -> float:
        return self._passes.costs[turn - 1] if self.incremental else super().cost_after(turn)

    @cached_property
    def _passes(self) -> Passes:
        return Passes(self, self.trail[0])

    def painted(self, labels: Array | None, centres: Array) -> list[Mark]:
        return [Regions(centres, self.space.metric), *super().painted(labels, centres)]

    def distance_worked(self, row: int, centre: Array) -> Any:
        return self.space.metric.worked(self.data.points[row], centre)

    def centre_worked(self, cluster: int, rows: Array, centre: Array) -> list[Block]:
        if self.kind == "median":
            parts = [
                formula("median(#)", joined(",", np.sort(x), 7)) for x in self.points[rows].T[:7]
            ]
        else:
            parts = [
                formula(r"\frac{#}{#}", joined("+", x, 5), len(rows))
                for x in self.points[rows].T[:7]
            ]
        scaled = "→" if self.kind == "direction" else "="  # of points of length 1, and then scaled
        worked = (
            vector(parts) if len(parts) <= 3 else formula("# of # points", self.kind, len(rows))
        )
        return [formula(f"c_# = # {scaled} #", cluster, worked, vector(centre))]

    # The four repairs. Each returns a new run, whose first step says what was done.

    def split(self, cluster: int | None = None) -> "KMeans":
        """Split a cluster in two: by default, the one with the largest error."""
        return self._from(repairs.split(self, cluster))

    def add_centre(self) -> "KMeans":
        """Add a centre at the point that is farthest from every centre."""
        return self._from(repairs.add_centre(self))

    def disperse(self, cluster: int | None = None) -> "KMeans":
        """Remove a centre: by default, the one whose loss raises the error least."""
        return self._from(repairs.disperse(self, cluster))

    def merge(self, a: int | None = None, b: int | None = None) -> "KMeans":
        """Merge two clusters: by default, those with the closest centres."""
        return self._from(repairs.merge(self, a, b))

    def _from(self, start: Any) -> "KMeans":
        return self.rerun(k=len(start.centres), init=start, restarts=None)
