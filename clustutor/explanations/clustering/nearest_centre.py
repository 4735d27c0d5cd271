"""The steps of a method that puts each point in the cluster of its nearest centre."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...core import ties
from ...core.arrays import Floats, Ints
from ...core.checks import counted, listed
from ...core.formula import Formula, formula, joined, show
from ...core.marks import Mark, Points, clustered, focused
from ...core.run import Columns
from ...core.steps import Loop, Step
from ...core.working import Block
from ..partition import COLUMNS, ROWS, by_cluster, tie_remark
from .rounds import Rounds

RESEEDED_AT = {
    "farthest": "the point farthest from its centre",
    "largest-sse": "the farthest point of the cluster with the largest error",
}


def outline_with(update: str) -> tuple[tuple[str, str], ...]:
    return (
        ("choose k starting centres", '"start"'),
        ("repeat", "for turn"),
        ("    give each point to its nearest centre", '"assignment"'),
        ("    reseed any cluster that is empty", '"reseeded"'),
        (f"    {update}", '"centres"'),
        ("until no centre moves", "if converged"),
    )


class NearestCentre(Rounds):
    error = "d"  # what a point adds to the objective, as a formula writes it

    def tie_rule(self, rows: Ints) -> ties.TieRule:
        return ties.ARITHMETIC_ONLY

    def distance_worked(self, row: int, centre: Floats) -> Formula:
        raise NotImplementedError

    def centre_worked(self, cluster: int, rows: Ints, centre: Floats) -> list[Block]:
        raise NotImplementedError

    def to_own_centre(self, rows: Ints) -> Floats:
        return self.noted("errors")[rows]

    def labels_in(self, turn: int) -> Ints:
        """The clusters that a round ends with."""
        if turn == self.rounds:
            return self.labels
        return self.noted(
            "reseeded" if self.trace.positions("reseeded", turn) else "assignment", turn
        )

    def turns(self) -> Sequence[Loop]:
        todo = []
        for turn in range(1, self.rounds + 1):
            reseeding = [self._reseed] if self.trace.positions("reseeded", turn) else []
            todo += [partial(line, turn) for line in (self.assigned, *reseeding, self.updated)]
        return [Loop(range(len(todo)), [lambda number: todo[number]()])]

    def painted(self, turn: int) -> list[Mark]:
        return clustered(self.labels_in(turn))

    def columns(self, rows: Ints) -> Columns:
        return {"cluster": self.labels[rows], "to its centre": self.to_own_centre(rows)}

    def distance_table(self, rows: Ints, distances: Floats, chosen: Ints) -> list[Block]:
        table = by_cluster(self.data, rows, distances, chosen, [f"to c{c}" for c in range(self.k)])
        tied = ties.lowest(distances, self.tie_rule(rows)).sum(axis=1) > 1
        return [*table, *tie_remark(self.data, rows[tied])]

    def to_centre(self, row: int, cluster: int, centres: Floats, distance: float) -> Block:
        worked = self.distance_worked(row, centres[cluster])
        return formula("d(#, c_#) = # = #", self.data.name(row), cluster, worked, distance)

    def assigned(self, turn: int) -> Step:
        centres, labels = self.centres_after(turn - 1), self.noted("assignment", turn)
        sentence = f"Round {turn}: give each point to its nearest centre."
        marks, rows = self.picture(clustered(labels), turn - 1), np.arange(len(labels))
        changed = np.flatnonzero(labels != self.labels_in(turn - 1)) if turn > 1 else rows[:0]
        if turn > 1:
            many = len(changed) > 6
            who = counted(len(changed), "point") if many else listed(self.data.named(changed))
            sentence += f" Changing cluster: {who or 'none'}."
        if 0 < len(changed) <= 40:
            marks.append(Points(changed, "ring", "changed"))
        if len(rows) > ROWS:
            rows = np.concatenate([changed, np.delete(rows, changed)])[:6]
        distances = self.noted("distances", turn)[rows]
        working = [
            self.to_centre(rows[0], self.k - 1, centres, distances[0, -1]),
            *self.distance_table(rows, distances, labels[rows]),
        ]
        return Step(3, sentence, working, marks, {"labels": labels, "centres": centres})

    def _reseed(self, turn: int) -> Step:
        nearest, labels = self.noted("assignment", turn), self.noted("reseeded", turn)
        centres, distances = self.centres_after(turn - 1), self.noted("distances", turn)
        moved = np.flatnonzero(labels != nearest)
        moved = moved[np.argsort(labels[moved])]
        sentence = (
            f"Cluster {listed(labels[moved])} is empty. Reseed it at "
            f"{RESEEDED_AT[self.params.get('empty', 'farthest')]}: "
            f"{listed(self.data.named(moved))}."
        )
        working = [
            self.to_centre(row, nearest[row], centres, distances[row, nearest[row]])
            for row in moved[:COLUMNS]
        ]
        marks = [*self.picture(clustered(labels), turn - 1), *focused(moved[0])]
        return Step(4, sentence, working, marks, {"labels": labels, "centres": centres})

    def updated(self, turn: int) -> Step:
        centres, labels = self.centres_after(turn), self.labels_in(turn)
        sentence = f"Round {turn}: update each centre from its points."
        if self.converged and turn == self.rounds:
            sentence += " No centre moves."
        working = []
        for cluster in range(min(self.k, COLUMNS)):
            working += self.centre_worked(
                cluster, np.flatnonzero(labels == cluster), centres[cluster]
            )
        so_far = self if turn == self.rounds else self.one_round(turn)
        state = {"labels": labels, "centres": centres, "cost": so_far.cost}
        marks = self.picture(clustered(labels), turn)
        return Step(5, sentence, [*working, so_far.cost_worked()], marks, state)

    def cost_worked(self) -> Block:
        errors = self.noted("errors")
        if len(errors) <= 10:
            over, terms = "Σ_{points}", errors
        else:
            over, terms = "Σ_{clusters}", np.bincount(self.labels, errors)
        template = f"# = {over} {self.error} = # = #"
        return formula(template, self.objective, joined("+", terms), self.cost)

    def closing(self) -> list[Block]:
        return [*super().closing(), self.cost_worked()]

    def last_visit(self, row: int) -> tuple[Floats, Floats]:
        """The centres when a point was last assigned, and its distances to them."""
        return self.centres_after(self.rounds - 1), self.noted("distances", self.rounds)[row]

    def about(self, row: int) -> Step:
        name, own, (centres, distances) = self.data.name(row), np.array([row]), self.last_visit(row)
        distance = show(self.to_own_centre(own)[0])
        sentence = f"{name} ends in cluster {self.labels[row]}, at {distance} from its centre."
        nearest = np.sort(np.argsort(distances, kind="stable")[:4])
        working = [self.to_centre(row, cluster, centres, distances[cluster]) for cluster in nearest]
        working += self.distance_table(own, distances[None], self.labels[own])
        return Step(3, sentence, working, [*self.finished().marks, *focused(row)], {"point": name})
