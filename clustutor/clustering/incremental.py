"""Incremental k-means: the centres move after every point, so the order of the rows matters."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array
from ..core.checks import listed, within_limit
from ..core.marks import Centres, Mark, Points, focused
from ..core.steps import Loop, Step, once

if TYPE_CHECKING:
    from .kmeans import KMeans

MAX_POINTS = 5_000


class Passes:
    pseudocode = (
        "choose k starting centres",
        "give each cluster the one point nearest to its centre",
        "repeat, for each point in turn:",
        "    put it in the cluster of its nearest centre",
        "    at once, update the centres that it left and joined",
        "until a whole pass moves no centre",
    )

    def __init__(self, run: "KMeans", centres: Array) -> None:
        count = len(run.points)
        within_limit("Incremental k-means", count, MAX_POINTS)
        self.run, self.trail, self.costs = run, [centres], []
        self.labels = labels = np.full(count, -1)
        for cluster, distances in enumerate(run.distances(centres)):
            labels[np.where(labels < 0, distances, np.inf).argmin()] = cluster
        self.founded = labels.copy()
        self.moves: list[tuple[int, int]] = []  # the visit, and the cluster that the point joins
        centres = self._centres(labels)
        for turn in range(run.max_rounds):
            for row in range(count):
                old, new = labels[row], run.nearest(centres, [row])[0]
                if new != old and (old < 0 or np.count_nonzero(labels == old) > 1):
                    labels[row] = new
                    self.moves.append((turn * count + row, new))
                    for cluster in {old, new} - {-1}:
                        centres[cluster] = run.centre_of(labels == cluster, centres[cluster])
            self.trail.append(centres.copy())
            self.costs.append(run.cost_of(labels, centres))
            if run.settled(*self.trail[-2:]) and (
                not self.moves or self.moves[-1][0] < turn * count
            ):
                break

    def _centres(self, labels: Array) -> Array:
        return np.array([self.run.centre_of(labels == c, x) for c, x in enumerate(self.trail[0])])

    def _labels_before(self, visit: int) -> Array:
        labels = self.founded.copy()
        for when, cluster in self.moves[: bisect_left(self.moves, (visit, 0))]:
            labels[when % len(labels)] = cluster
        return labels

    def loops(self) -> Sequence[Loop]:
        return [once(self._found), Loop(range(len(self.costs) * len(self.labels)), [self._visit])]

    def _picture(self, labels: Array, turn: int) -> list[Mark]:
        placed, chart = np.flatnonzero(labels >= 0), self.run.picture(None, turn)[-1]
        points = [
            Points(np.flatnonzero(labels < 0), "faint"),
            Points(placed, clusters=labels[placed]),
        ]
        return [*points, Centres(self._centres(labels)), chart]

    def _found(self) -> Step:
        names = self.run.data.named(np.argsort(self.founded)[-self.run.k :])
        sentence = f"The clusters begin as {listed(names)}, and none will ever be empty."
        return Step(2, sentence, (), self._picture(self.founded, 0), {"labels": self.founded})

    def _visit(self, visit: int) -> Step:
        run, (turn, row) = self.run, divmod(visit, len(self.labels))
        before, after = self._labels_before(visit), self._labels_before(visit + 1)
        centres, moved = self._centres(after), before[row] != after[row]
        working = run.distance_table(np.array([row]), self._centres(before))
        for cluster in sorted({before[row], after[row]} - {-1}) if moved else []:
            working += run.centre_worked(
                cluster, np.flatnonzero(after == cluster), centres[cluster]
            )
        verb = "joins" if moved else "stays in"
        sentence = f"Pass {turn + 1}: {run.data.name(row)} {verb} cluster {after[row]}."
        marks = [*self._picture(after, turn), *focused(row)]
        return Step(
            5 if moved else 4, sentence, working, marks, {"labels": after, "centres": centres}
        )
