"""Alternating methods that put each point in exactly one cluster, that of its nearest centre."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import ALL, Array
from ..core.checks import counted, listed
from ..core.formula import formula, joined, show
from ..core.marks import Mark, Points, clustered, focused
from ..core.steps import Loop, Step
from ..core.working import Block
from .alternating import Alternating
from .partition import COLUMNS, ROWS

EMPTY = {
    "farthest": "the point farthest from its centre",
    "largest-sse": "the farthest point of the cluster with the largest error",
}


class NearestCentre(Alternating):
    empty: str
    error: str  # what a point adds to the objective, as a formula writes it

    def errors(self, labels: Array, centres: Array) -> Array:
        """What each point adds to the objective."""
        return self.distances(centres)[labels, np.arange(len(labels))]

    def tying(self, distances: Array, rows: Any) -> Array:
        """Which centres tie for the nearest to each point."""
        return ties.lowest(distances.T).T

    def centre_worked(self, cluster: int, rows: Array, centre: Array) -> list[Block]:
        raise NotImplementedError

    def distance_worked(self, row: int, centre: Array) -> Any:
        raise NotImplementedError

    def cost_of(self, labels: Array, centres: Array) -> float:
        return float(self.errors(labels, centres).sum())

    def nearest(self, centres: Array, rows: Any = ALL) -> Array:
        return self.tying(self.distances(centres, rows), rows).argmax(axis=0)

    def assign(self, centres: Array) -> Array:
        return self.refilled(self.nearest(centres), centres)[0]

    def refilled(self, labels: Array, centres: Array) -> tuple[Array, list[int]]:
        """The labels with a point moved into each empty cluster, and those points."""
        moved = []
        for cluster in np.flatnonzero(np.bincount(labels, minlength=self.k) == 0):
            labels = labels.copy()
            shared = np.bincount(labels)[labels] > 1  # taking a lone point would empty its cluster
            errors = np.where(shared, self.errors(labels, centres), -1)
            if self.empty == "largest-sse":
                worst = ties.lowest(-np.bincount(labels, np.maximum(errors, 0))).argmax()
                errors[labels != worst] = -1
            moved.append(int(ties.lowest(-errors).argmax()))
            labels[moved[-1]] = cluster
            self._refills.add(centres.tobytes())
        return labels, moved

    @cached_property
    def _refills(self) -> set[bytes]:
        """The centres that left a cluster empty, so that their round has a step for it."""
        return set()

    def turns(self) -> Sequence[Loop]:
        todo = [
            (line, turn)
            for turn, centres in enumerate(self.trail[:-1])
            for line in (self.assigned, self._refill, self.updated)
            if line != self._refill or centres.tobytes() in self._refills
        ]
        return [Loop(todo, [lambda item: item[0](item[1])])]

    def painted(self, labels: Array | None, centres: Array) -> list[Mark]:
        return [Points(range(len(self.points)), "faint")] if labels is None else clustered(labels)

    def distance_table(self, rows: Array, centres: Array) -> list[Block]:
        distances = self.distances(centres, rows)
        nearest = self.tying(distances, rows)
        heads = [f"to c{cluster}" for cluster in range(self.k)]
        table = self.by_cluster(rows, distances.T, nearest.argmax(axis=0), heads)
        return [*table, *self.tied(rows[nearest.sum(axis=0) > 1])]

    def to_centre(self, row: int, cluster: int, centres: Array) -> Block:
        worked, distance = (
            self.distance_worked(row, centres[cluster]),
            self.distances(centres, [row]),
        )
        return formula(
            "d(#, c_#) = # = #", self.data.name(row), cluster, worked, distance[cluster, 0]
        )

    def assigned(self, turn: int) -> Step:
        centres = self.trail[turn]
        labels, rows = self.nearest(centres), np.arange(len(self.points))
        sentence = f"Round {turn + 1}: give each point to its nearest centre."
        marks = self.picture(labels, turn)
        if turn:
            changed = np.flatnonzero(labels != self.assign(self.trail[turn - 1]))
            who = (
                listed(self.data.named(changed))
                if len(changed) <= 6
                else counted(len(changed), "point")
            )
            sentence += f" Changing cluster: {who or 'none'}."
            marks += [Points(changed, "ring", "changed")] * (0 < len(changed) <= 40)
            rows = (
                rows if len(rows) <= ROWS else np.concatenate([changed, np.delete(rows, changed)])
            )
        rows = rows[: ROWS if len(rows) <= ROWS else 6]
        working = [
            self.to_centre(rows[0], self.k - 1, centres),
            *self.distance_table(rows, centres),
        ]
        return Step(3, sentence, working, marks, {"labels": labels, "centres": centres})

    def _refill(self, turn: int) -> Step:
        centres = self.trail[turn]
        nearest = self.nearest(centres)
        labels, moved = self.refilled(nearest, centres)
        sentence = (
            f"Cluster {listed(labels[moved])} is empty. Reseed it at {EMPTY[self.empty]}: "
            f"{listed(self.data.named(moved))}."
        )
        working = [self.to_centre(row, nearest[row], centres) for row in moved[:COLUMNS]]
        marks = [*self.picture(labels, turn), *focused(moved[0])]
        return Step(4, sentence, working, marks, {"labels": labels, "centres": centres})

    def updated(self, turn: int) -> Step:
        before, after = self.trail[turn : turn + 2]
        labels = self.assign(before)
        still = " No centre moves." * self.settled(before, after)
        sentence = f"Round {turn + 1}: update each centre from its points.{still}"
        working = [
            block
            for cluster in range(min(self.k, COLUMNS))
            for block in self.centre_worked(
                cluster, np.flatnonzero(labels == cluster), after[cluster]
            )
        ]
        state = {"labels": labels, "centres": after, "cost": self.cost_of(labels, after)}
        working.append(self.cost_worked(labels, after))
        return Step(5, sentence, working, self.picture(labels, turn + 1), state)

    def cost_worked(self, labels: Array, centres: Array) -> Block:
        errors = self.errors(labels, centres)
        few = len(errors) <= 10
        terms = joined("+", errors if few else np.bincount(labels, errors))
        over = formula("Σ_{points}" if few else "Σ_{clusters}")
        return formula(f"# = # {self.error} = # = #", self.objective, over, terms, errors.sum())

    def closing(self) -> list[Block]:
        return [*super().closing(), self.cost_worked(self.labels, self.trail[-1])]

    def about(self, row: int) -> Step:
        centres, name = self.trail[-1 if self.converged else -2], self.data.name(row)
        distance = show(self.distances(self.trail[-1], [row])[self.labels[row], 0])
        sentence = f"{name} ends in cluster {self.labels[row]}, at {distance} from its centre."
        nearest = np.argsort(self.distances(centres, [row])[:, 0], kind="stable")[:4]
        working = [self.to_centre(row, cluster, centres) for cluster in sorted(nearest)]
        working += self.distance_table(np.array([row]), centres)
        marks = [*self.picture(self.labels, self.rounds), *focused(row)]
        return Step(3, sentence, working, marks, {"point": name})

    def columns(self, rows: Array) -> dict[str, Any]:
        own = self.distances(self.trail[-1], rows)[self.labels[rows], np.arange(len(rows))]
        return {"cluster": self.labels[rows], "to its centre": own}
