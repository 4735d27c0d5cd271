"""DBSCAN: clusters are chains of dense neighbourhoods, and what no chain reaches is noise."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array, numbered
from ..core.checks import counted, listed, positive, whole
from ..core.loading import load
from ..core.run import Run, Slider
from ..core.steps import Loop, Step
from .core_graph import CoreGraph
from .dbscan_story import DensityStory
from .k_distance import KDistancePlot


class DBSCAN(Run):
    """Cluster by density. The Eps-neighbourhood holds the point itself, and points exactly at Eps.

    A border point joins its nearest core point; of several, the one in the earliest row.
    """

    title = "DBSCAN"
    pseudocode = (
        "for each point X: N(X) = all points within Eps of X",
        "    X is core if |N(X)| >= MinPts",
        "while a core point has no cluster: start one from it",
        "    add each core point within Eps of a member",
        "any other point within Eps of a core point is border",
        "the rest are noise",
        "report the clusters and the noise",
    )

    def __init__(self, data: Any, eps: float, min_pts: int, metric: str = "euclidean") -> None:
        self.data = load(data)
        self.space, self.metric = self.data.space(metric), metric
        self.eps = positive("eps", eps)
        self.min_pts = whole("min_pts", min_pts, 1)
        space, count = self.space, len(self.data)

        # Lines 1 and 2. Having MinPts within Eps is having a k-distance within Eps.
        distances, others = space.nearest(min(max(self.min_pts + 6, 2000 // count), count))
        self.k_distance_plot = KDistancePlot(self.data, min(self.min_pts, count), metric)
        reach = self.reach(space.first)
        core = (self.k_distance_plot.k_distances[space.first] <= reach) & (self.min_pts <= count)
        near = distances <= reach[:, None]

        # Lines 3 and 4.
        spreads = self.spreading(core, others, near)
        self.graph = CoreGraph(space, self.eps, spreads, others, near)
        labels = np.full(len(core), -1)
        labels[spreads], firsts = numbered(self.graph.component[spreads])
        self.seeds = np.flatnonzero(spreads)[firsts]

        # Lines 5 and 6. A point that is not core has all of its neighbourhood in the table.
        rest = np.flatnonzero(~spreads)
        to_core = np.where(near[rest] & core[others[rest]], distances[rest], np.inf)
        least = to_core.min(axis=1, keepdims=True)
        border = np.isfinite(least[:, 0])
        nearest = to_core <= space.reach(least, space.first[rest, None])
        labels[rest[border]] = labels[
            np.where(nearest, others[rest], len(core)).min(axis=1)[border]
        ]

        self.core, self.labels = core[space.place], labels[space.place]

    def spreading(self, core: Array, others: Array, near: Array) -> Array:
        """The places that pass a cluster on to their neighbours: only the core ones."""
        return core

    def reach(self, rows: Any) -> Any:
        """The largest distance from each of these points that counts as within Eps."""
        return self.space.reach(self.eps, rows)

    @property
    def roles(self) -> Array:
        """ "core", "border" or "noise" for each point."""
        return np.array(["noise", "border", "core"])[(self.labels >= 0) + 1 * self.core]

    @property
    def noise(self) -> tuple[str, ...]:
        return self.data.named(np.flatnonzero(self.labels < 0))

    @property
    def k_distances(self) -> Array:
        return self.k_distance_plot.k_distances

    @property
    def suggested_eps(self) -> float:
        return self.k_distance_plot.suggested_eps

    def neighbourhood(self, name: str) -> tuple[str, ...]:
        """N(X): every point within Eps, X among them, in the order of the data."""
        return self.data.named(self.within(self.data.row(name)))

    def within(self, row: int) -> Array:
        return np.flatnonzero(self.space.around(row) <= self.reach(row))

    def sliders(self) -> Sequence[Slider]:
        most = max(min(len(self.data), max(30, 2 * self.min_pts)), self.min_pts)
        return [self.k_distance_plot.eps_slider(self.eps), Slider("min_pts", "MinPts", 1, most)]

    def columns(self, rows: Array) -> dict[str, Any]:
        counts = self.space.count_within(rows, self.eps)
        return {"within Eps": counts, "role": self.roles[rows], "cluster": self.labels[rows]}

    def summary(self) -> str:
        core, noise = np.count_nonzero(self.core), np.flatnonzero(self.labels < 0)
        who = f" ({listed(self.data.named(noise))})" if 0 < len(noise) <= 8 else ""
        return (
            f"{counted(len(self.seeds), 'cluster')}: {core:,} core, "
            f"{len(self.data) - core - len(noise):,} border and {len(noise):,} noise{who}."
        )

    @cached_property
    def story(self) -> DensityStory:
        return DensityStory(self)

    def loops(self) -> Sequence[Loop]:
        return self.story.loops()

    def about(self, row: int) -> Step:
        return self.story.about(row)

    def chain(self, name: str) -> tuple[str, ...]:
        """The points that lead from the start of a cluster to this one. Noise has none."""
        return self.data.named(self.story.chain(self.data.row(name)))

    def relation(self, start: str, end: str) -> Step:
        """Whether end is directly reachable from start, reachable, or connected to it, and why."""
        return self.story.relation(self.data.row(start), self.data.row(end))
