"""The steps of incremental k-means: one for each visit to a point."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...algorithms.clustering.incremental_kmeans import UNPLACED, incremental_kmeans
from ...core.arrays import Floats, Ints
from ...core.checks import listed
from ...core.formula import Formula, formula, joined
from ...core.marks import Centres, Mark, Points, clustered, focused
from ...core.steps import Loop, Step, once
from ..partition import progress_chart
from .kmeans import KMeans


class IncrementalKMeans(KMeans, explains=incremental_kmeans):
    outline = (
        ("choose k starting centres", '"start"'),
        ("give each cluster the one point nearest to its centre", "founder ="),
        ("repeat, for each point in turn:", "for row"),
        ("    put it in the cluster of its nearest centre", '"joins"'),
        ("    at once, update the centres that it left and joined", "centre_of("),
        ("until a whole pass moves no point", "if converged"),
    )
    mass: Floats

    @property
    def error(self) -> str:  # type: ignore[override]
        return super().error if self.weights is None else f"w × {super().error}"

    def objective_after(self, turn: int) -> float:
        return self.noted("cost", turn)

    def painted(self, turn: int) -> list[Mark]:
        return clustered(self.labels)

    def last_visit(self, row: int) -> tuple[Floats, Floats]:
        _, centres = self._before((self.rounds, row))
        return centres, self.noted("distances", (self.rounds, row))[0]

    def coordinate_worked(self, rows: Ints, values: Floats) -> Formula:
        if self.weights is None:
            return super().coordinate_worked(rows, values)
        terms = [formula("# × #", *pair) for pair in zip(self.mass[rows], values, strict=True)]
        return formula(r"\frac{#}{#}", joined("+", terms, 5), self.mass[rows].sum())

    def turns(self) -> Sequence[Loop]:
        return [once(self._found), Loop(range(self.rounds * len(self.data)), [self._visit])]

    @cached_property
    def _moves(self) -> list[tuple[tuple[int, int], int]]:
        """Each move, as the pass and the row that it was noted at, and the cluster joined."""
        return [(entry.at, entry.value) for entry in self.trace.named("joins")]  # type: ignore[misc]

    def _before(self, visit: tuple[int, int]) -> tuple[Ints, Floats]:
        """The labels and the centres, as the moves before a visit had left them."""
        labels = self.noted("founders").copy()
        last = None
        for last, cluster in self._moves[: bisect_left(self._moves, (visit, 0))]:
            labels[last[1]] = cluster
        return labels, self.noted("moved", last)

    def _placed(self, labels: Ints, centres: Floats, passes: int) -> list[Mark]:
        placed = np.flatnonzero(labels != UNPLACED)
        return [
            Points(np.flatnonzero(labels == UNPLACED), "faint"),
            Points(placed, clusters=labels[placed]),
            Centres(centres),
            progress_chart("round", self.objective, *self.curve, passes),
        ]

    def _found(self) -> Step:
        labels, centres = self._before((1, 0))
        names = self.data.named(np.argsort(labels)[-self.k :])
        sentence = f"The clusters begin as {listed(names)}, and none will ever be empty."
        return Step(2, sentence, (), self._placed(labels, centres, 0), {"labels": labels})

    def _visit(self, visit: int) -> Step:
        passes, row = divmod(visit, len(self.data))
        turn, own = passes + 1, np.array([row])
        (before, _), (labels, centres) = self._before((turn, row)), self._before((turn, row + 1))
        working = self.distance_table(own, self.noted("distances", (turn, row)), labels[own])
        moved = before[row] != labels[row]
        if moved:
            for cluster in sorted({before[row], labels[row]} - {UNPLACED}):
                rows = np.flatnonzero(labels == cluster)
                working += self.centre_worked(cluster, rows, centres[cluster])
        verb = "joins" if moved else "stays in"
        sentence = f"Pass {turn}: {self.data.name(row)} {verb} cluster {labels[row]}."
        marks = [*self._placed(labels, centres, passes), *focused(row)]
        return Step(
            5 if moved else 4, sentence, working, marks, {"labels": labels, "centres": centres}
        )
